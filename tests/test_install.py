"""The ways in: a bare Python, a wheel, and a git address. These reach the package index."""

import os
import shutil
import subprocess
import sys

import pytest
from rig.clone import commit_a_copy
from rig.real import verdict_or
from rig.standin import StandIn
from rig.world import LAUNCHER

REQUEST = "codex vs gemini about caching"
UV = [sys.executable, "-m", "uv"]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return commit_a_copy(tmp_path_factory.mktemp("clone with a space"))


def run(*command, exit=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == exit, done.stdout + done.stderr
    return done.stdout + done.stderr


def online(world):
    """The world, with this machine's way of reaching its package index."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(("PIP_", "UV_", "SSL_")) or name.upper().endswith(("_PROXY", "_CA_BUNDLE"))
    }
    return kept | world.env | {"XDG_CACHE_HOME": str(world.folder / "cache")}


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_the_first_use_on_a_bare_python_installs_once_and_writes_only_to_the_cache(world, clone, installer):
    run(sys.executable, "-m", "venv", "--without-pip", world.folder / "bare")
    if installer == "uv":
        (world.bin / "uv").symlink_to(shutil.which("uv", path=os.path.dirname(sys.executable)))
    command, options = (
        [world.folder / "bare/bin/python", clone / "scripts/debate.py"],
        {"cwd": world.project, "env": online(world)},
    )
    first, second = run(*command, REQUEST, "--host", **options), run(*command, REQUEST, **options)
    assert all("State: done" in output for output in (first, second))
    assert ("first use" in first, "first use" in second) == (True, False)
    assert run("git", "status", "--porcelain", "--ignored", cwd=clone) == ""
    assert os.listdir(world.project) == ["plan.md"]
    if installer == "uv":
        with StandIn(lambda request: verdict_or("Yes.", request)) as models:
            world.configure({"tools": {"anthropic": {"base_url": models.url}}})
            assert "State: done" in run(*command, "anthropic:m vs codex about x", "--host", **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs_outside_the_checkout(world, clone, source):
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(*UV, "build", "--out-dir", world.folder / "dist", clone)
        (package,) = (world.folder / "dist").glob("*.whl")
    run(*UV, "venv", "--python", sys.executable, world.folder / "venv")
    run(*UV, "pip", "install", "--python", world.folder / "venv", package)
    debate, options = world.folder / "venv/bin/debate", {"cwd": world.project, "env": world.env}
    world.write("yaml.py", "raise SystemExit('the project shadowed a dependency')")
    assert "State: done" in run(debate, REQUEST, "--wait", "60", **options)
    assert "not found" in run(debate, "demo", "--output", "demo.html", **options)
    assert "<style>" in (world.project / "demo.html").read_text()
    assert 'pip install ".[api]"' in run(debate, "anthropic:m vs codex about x", exit=2, **options)
    assert list((world.folder / "venv").rglob("rebuttal/py.typed"))


def test_native_windows_is_refused(world):
    pretend = f"import os, runpy, pkgutil; os.name = 'nt'; runpy.run_path({LAUNCHER[1]!r}, run_name='__main__')"
    assert "WSL" in run(sys.executable, "-c", pretend, exit=2, env=world.env)
