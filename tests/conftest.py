import os

import pytest
from hypothesis import settings
from rig.world import World

IN_CI = os.environ.get("CI") == "true"
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def world(tmp_path, cache):
    return World(tmp_path, cache)


@pytest.fixture
def inside(world, monkeypatch):
    """The world, entered by this process, for tests of the library."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(world.project)
    return world


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and IN_CI:
        report.outcome, report.longrepr = (
            "failed",
            f"A skip fails under CI=true. {report.longrepr[2]}",
        )
    return report
