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
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )
    assert done.returncode == exit, done.stdout + done.stderr
    return done.stdout + done.stderr


def online(world):
    """The world, with this machine's way of reaching its package index."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(("PIP_", "UV_", "SSL_"))
        or name.upper().endswith(("_PROXY", "_CA_BUNDLE"))
    }
    return kept | world.env | {"XDG_CACHE_HOME": str(world.folder / "cache")}


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_the_first_use_on_a_bare_python_installs_once_and_writes_only_to_the_cache(
    world, clone, installer
):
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
            assert "State: done" in run(
                *command, "anthropic:m vs codex about x", "--host", **options
            )
        server = subprocess.run([*command, "mcp"], input=b"", capture_output=True, **options)
        assert (server.returncode, server.stdout) == (0, b"")
        assert b"first use" in server.stderr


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
    assert 'pip install ".[mcp]"' in run(debate, "mcp", exit=2, **options)
    assert list((world.folder / "venv").rglob("rebuttal/py.typed"))


def pretend_installed(world, package, version):
    """The world's variables, with a release of a package that comes first and cannot be used."""
    site = world.folder / "site"
    (site / f"{package}-{version}.dist-info").mkdir(parents=True)
    (site / f"{package}-{version}.dist-info/METADATA").write_text(
        f"Name: {package}\nVersion: {version}\n"
    )
    (site / f"{package}.py").write_text("raise SystemExit('the wrong release was used')")
    return online(world) | {"PYTHONPATH": str(site)}


def test_an_older_jinja_than_we_require_is_passed_over(world):
    (world.bin / "uv").symlink_to(shutil.which("uv", path=os.path.dirname(sys.executable)))
    output = world.debate(REQUEST, env=pretend_installed(world, "jinja2", "3.1.2"))
    assert "first use" in output.err
    assert "State: done" in output.out


@pytest.mark.parametrize(
    ("package", "version", "will_do"),
    [
        ("jinja2", "2.11.3", False),
        ("pydantic", "1.10.26", False),
        ("pydantic", "3.0.0b1", False),
        ("pexpect", "4.7", False),
        ("pexpect", "4.10.post1", True),
    ],
)
def test_the_launcher_holds_each_dependency_to_its_range(world, package, version, will_do):
    offline = pretend_installed(world, package, version) | {"CODEX_SANDBOX_NETWORK_DISABLED": "1"}
    output = world.debate("list", exit=0 if will_do else 2, env=offline)
    assert ("first use needs the network" in output.err) != will_do


def test_native_windows_is_refused(world):
    pretend = (
        # The standard library must load first, as the system that it really is.
        "import importlib.metadata, os, pkgutil, runpy, shutil, subprocess; os.name = 'nt'; "
        f"runpy.run_path({LAUNCHER[1]!r}, run_name='__main__')"
    )
    assert "WSL" in run(sys.executable, "-c", pretend, exit=2, env=world.env)
