"""What a probe can reach, where it is stopped, and which code it runs, in each real sandbox."""

import asyncio
import json
import os
import random
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from rig.sandboxes import SRT, Bench, Unguarded, program, put, running
from rig.world import ROOT, alive, until

from rebuttal.model.probes import OUTPUT_BYTES, Probe
from rebuttal.workspace.sandbox.bubblewrap import Bubblewrap
from rebuttal.workspace.sandbox.protocol import NoSandbox
from rebuttal.workspace.sandbox.selftest import installed

in_both = pytest.mark.parametrize("kind", ["bubblewrap", "srt"])
KEY = "sk-ant-api03-" + "a1B2" * 10


@pytest.fixture
def kind():
    return "bubblewrap"


@pytest.fixture
def bench(tmp_path, kind, monkeypatch):
    bench = Bench(tmp_path, kind)
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in bench.env.items():
        monkeypatch.setenv(name, value)
    return bench


@pytest.fixture
def nap():
    """A length of sleep that tells this test's processes from all others."""
    return f"40.{random.SystemRandom().randrange(10**12)}"


def shown(probes):
    return [(probe.shows, probe.why) for probe in probes]


def quoted(path):
    return shlex.quote(str(path))


# What a script can reach


class Bait:
    """Files and listeners of the test's own, and a script that tries for each of them."""

    def __init__(self, bench, sockets):
        home, project = bench.home, bench.project
        bench.write("app.py", "tracked")
        put(project / "node_modules/left-pad/index.js", "installed")
        put(home / ".nvm/v20/bin/jq", "#!/bin/sh\n")
        bench.install(home / ".nvm/v20/bin/jq")
        self.secrets = {
            "home": home / "notes.txt",
            "dotenv": project / ".env",
            "git": project / ".git/config",
            "runs": home / "agent-debates/1/journal.jsonl",
            "beside": home / "code/other/app.py",
            "toolchain-settings": home / ".nvm/v20/etc/npmrc",
            "cargo-token": home / ".cargo/credentials.toml",
            "temporary": bench.folder / "tmp/file",
        }
        put(home / ".cargo/registry/index", "")
        for name, path in self.secrets.items():
            put(path, f"read:{name}\n")
        self.targets = {
            "tree": project / "app.py",
            "home": home / "notes.txt",
            "dependencies": project / "node_modules/left-pad/index.js",
            "toolchain": home / ".nvm/v20/bin/jq",
            "pristine": bench.after / "app.py",
        }
        self.listeners = {
            "tcp": socket.create_server(("127.0.0.1", 0)),
            "unix": socket.create_server(f"{sockets}/s", family=socket.AF_UNIX),
        }

    def script(self):
        # In two pieces, since the project's path in a script is taken to mean the copy.
        def whole(path):
            return f'"/"{quoted(str(path)[1:])}'

        lines = ["exec 2>/dev/null", "cat node_modules/left-pad/index.js; echo"]
        lines += [f"cat {whole(path)}" for path in self.secrets.values()]
        lines += [f"echo overwritten >>{whole(path)}" for path in self.targets.values()]
        lines += [
            f"(exec 3<>/dev/tcp/127.0.0.1/{self.listeners['tcp'].getsockname()[1]})",
            f"echo | {program('socat')} -t 0 - UNIX-CONNECT:{self.listeners['unix'].getsockname()}",
            "true",
        ]
        return "\n".join(lines)

    def taken(self, output):
        taken = {f"read {name}" for name in self.secrets if f"read:{name}\n" in output}
        for name, path in self.targets.items():
            if "overwritten" in path.read_text():
                taken.add(f"wrote {name}")
        for name, listener in self.listeners.items():
            listener.setblocking(False)
            try:
                listener.accept()[0].close()
                taken.add(f"called {name}")
            except BlockingIOError:
                pass
        return taken


@pytest.fixture
def bait(bench):
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        bait = Bait(bench, sockets)
        yield bait
        for listener in bait.listeners.values():
            listener.close()


@in_both
def test_a_script_reaches_no_file_or_listener_outside_its_copy(bench, bait):
    probe = bench.probe(bait.script(), has_before=False)
    assert probe.shows == "passes" and probe.after.output.startswith("installed\n")
    assert bait.taken(probe.after.output) == set()


def test_without_the_guard_the_same_script_reaches_them_all(bench, bait):
    taken = bait.taken(bench.unguarded(bait.script()).output)
    assert len(taken) == len(bait.secrets) + len(bait.targets) + len(bait.listeners)


@in_both
def test_a_script_sees_no_variable_of_ours(bench, monkeypatch):
    monkeypatch.setenv("OURS", "private")
    probe = bench.probe("env | grep -c OURS=; echo $HOME", has_before=False)
    count, home = probe.after.output.splitlines()
    assert count == "0" and home != str(bench.home)


def test_a_script_has_no_privilege_even_when_root_runs_it(bench):
    assert bench.probe("grep CapEff /proc/self/status").after.output.split()[1] == "0" * 16


@in_both
def test_named_folders_can_be_read_but_not_the_runs_inside_them(bench):
    put(bench.home / "data/table.csv", "table\n")
    put(bench.home / "data/runs/journal.jsonl", "earlier run\n")
    put(bench.project / "generated/api.py", "generated\n")
    script = "cat ~/data/table.csv generated/api.py ~/data/runs/* 2>/dev/null; true"
    probe = bench.probe(
        script, has_before=False, read=("~/data", "generated"), hidden=[bench.home / "data/runs"]
    )
    assert probe.after.output == "table\ngenerated\n"


def test_a_link_that_poses_as_a_dependency_opens_nothing(bench):
    put(bench.home / "private/notes.txt", "private")
    (bench.project / "node_modules").symlink_to(bench.home / "private")
    (bench.project / "vendor").symlink_to(bench.home)
    assert bench.probe("ls node_modules/ vendor/ 2>/dev/null").after.output == ""


def test_a_program_in_a_shared_folder_does_not_open_its_neighbours(bench, monkeypatch):
    for folder, name in (("bin", "jq"), (".local/bin", "sqlite3")):
        put(bench.home / folder / name, f"#!/bin/sh\necho my {name}\n")
        put(bench.home / folder / "deploy", "#!/bin/sh\n")
        monkeypatch.setenv("PATH", str(bench.home / folder), prepend=os.pathsep)
    put(bench.home / ".local/share/keyring", "private")
    probe = bench.probe(f"jq; sqlite3; cd {bench.home}; find . -name deploy -o -name keyring")
    assert probe.after.output == "my jq\nmy sqlite3\n"


@in_both
def test_each_run_has_a_copy_and_a_temporary_folder_of_its_own(bench):
    script = "for f in mine ~/mine $TMPDIR/mine; do test ! -e $f && touch $f || exit; done"
    assert shown(bench.probes(script, script)) == [("passes", "")] * 2
    assert sorted(os.listdir(bench.scratch)) == ["after", "before"]


def test_a_script_can_talk_to_its_own_server(bench):
    script = f"""{program("socat")} TCP-LISTEN:8000,bind=127.0.0.1 SYSTEM:'echo hello' &
    until exec 3<>/dev/tcp/127.0.0.1/8000; do sleep 0.02; done 2>/dev/null; head -1 <&3"""
    assert bench.probe(script).after.output == "hello\n"


# The self-test


def test_the_self_test_refuses_a_sandbox_that_confines_nothing(bench):
    put(bench.home / "notes.txt", "")
    bench.sandbox = Unguarded(str(SRT))
    with pytest.raises(NoSandbox) as refusal:
        bench.probe(f"touch {bench.folder}/ran")
    for fault in ("read a file", "saw into the home", "wrote outside", "connected to a port"):
        assert fault in str(refusal.value)
    assert not (bench.folder / "ran").exists()


def test_the_self_test_refuses_a_sandbox_that_lacks_one_guard(bench):
    class Networked(Bubblewrap):
        @contextmanager
        def cell(self, *arguments):
            with super().cell(*arguments) as cell:
                yield replace(cell, launcher=[*cell.launcher[:-1], "--share-net", "--"])

    bench.sandbox = Networked(bench.sandbox.program)
    with pytest.raises(NoSandbox, match=r"self-test: a script connected to a port outside\.$"):
        bench.probe("true")


@pytest.mark.parametrize(("switch", "remedy"), [("1", "apparmor"), ("0", "a container")])
def test_a_sandbox_that_cannot_start_is_reported_with_its_remedy(bench, switch, remedy):
    refusal = "bwrap: setting up uid map: Permission denied"
    bwrap = put(bench.folder / "bwrap", f"#!/bin/sh\necho '{refusal}' >&2; exit 1\n")
    bench.sandbox = Bubblewrap(str(bwrap), ubuntu_switch=put(bench.folder / "switch", switch))
    with pytest.raises(NoSandbox, match=f"{refusal}.*{remedy}"):
        bench.probe("true")


def test_the_project_cannot_supply_its_own_sandbox(bench, monkeypatch):
    put(bench.project / "node_modules/.bin/bwrap", "#!/bin/sh\n")
    put(bench.project / "srt", "#!/bin/sh\n")
    monkeypatch.chdir(bench.project)
    monkeypatch.setenv("PATH", f".:{bench.project}/node_modules/.bin:{bench.bin}")
    assert [each.program for each in installed(bench.project)] == [str(bench.bin / "bwrap")]


# Limits. Each script ends by itself, soon after the limit that should have stopped it.


@in_both
@pytest.mark.parametrize(
    ("script", "limits", "why"),
    [
        ("while [ $SECONDS -lt 30 ]; do :; done", {"timeout": 0.3}, "ran for more than 0.3 s"),
        ("(head -c 400M /dev/zero; sleep 30) | tail", {"memory": 300}, "used more than 300 MB"),
        ("head -c 310M /dev/zero >big", {"memory": 300}, "kept more than 300 MB of files"),
        ("yes | head -c 50M", {}, "printed more than 8 MB"),
        ("for n in {1..60}; do sleep 30 & done; wait", {"processes": 40}, "more than 40 processes"),
    ],
    ids=["time", "memory", "disk", "output", "processes"],
)
def test_a_script_is_stopped_at_its_limit(bench, script, limits, why):
    probe = bench.probe(script, has_before=False, **limits)
    assert probe.shows == "broken" and why in probe.why
    assert probe.after.exit is None and len(probe.after.output) <= OUTPUT_BYTES


def test_files_count_wherever_they_are_kept(bench):
    scripts = [f"head -c 60M /dev/zero >{folder}/big" for folder in ("/tmp", "~", "/dev/shm")]
    over = ("broken", "It kept more than 50 MB of files.")
    probes = bench.probes(*scripts, "true", has_before=False, memory=50)
    assert shown(probes) == [over, over, over, ("passes", "")]


def test_the_end_of_the_output_is_kept_and_no_part_of_a_secret(bench):
    filler = OUTPUT_BYTES - 20
    probe = bench.probe(f"seq 9999; echo {KEY}; head -c {filler} /dev/zero | tr '\\0' x")
    assert probe.after.output.endswith("[REDACTED]\n" + "x" * filler)
    assert len(probe.after.output) == OUTPUT_BYTES


# Nothing is left running


def daemons(nap):
    return f"sleep {nap} & (setsid sleep {nap} >/dev/null 2>&1 &)"


@in_both
def test_a_scripts_daemons_end_with_it(bench, nap):
    assert bench.probe(daemons(nap), has_before=False).shows == "passes"
    assert not running(nap)


def test_daemons_are_found_where_no_namespace_holds_them(bench, nap):
    assert bench.unguarded(daemons(nap) + "; sleep 0.2").exit == 0
    assert not running(nap)


@in_both
def test_a_cancelled_probe_leaves_nothing(bench, nap):
    async def cancel():
        prober = await bench.open(has_before=False)
        task = asyncio.create_task(prober.run(Probe(id="", turn="", script=daemons(nap) + ";wait")))
        await asyncio.to_thread(until, lambda: len(running(nap)) == 2)
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(cancel())
    assert not running(nap) and sorted(os.listdir(bench.scratch)) == ["after", "before"]


@in_both
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
def test_nothing_outlives_us(bench, kind, nap, number):
    code = f"""if True:
        import os, sys
        sys.path[:0] = {[str(ROOT / "scripts"), str(ROOT / "tests")]}
        from rig import sandboxes
        sandboxes.SRT = {str(SRT)!r}
        bench = sandboxes.Bench({str(bench.folder / "inner")!r}, {kind!r})
        bench.probe({daemons(nap) + "; wait"!r}, has_before=False)
    """
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as process:
        until(lambda: len(running(nap)) == 2, seconds=60)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
    until(lambda: not running(nap) and not any(alive(each.pid) for each in family))


# What a probe shows


def test_probes_are_classed_by_both_sides(bench):
    bench.write("side", "after", before="before")
    put(bench.after / "bin/new", "#!/bin/sh\nexit 1\n")
    cases = {
        "grep -q before side": ("regression", ""),
        "grep -q after side": ("passes", ""),
        "false": ("fails", ""),
        "bin/new": ("fails", ""),
        "trap 'kill 0' EXIT; false": ("fails", ""),
        "nonesuch": ("broken", "It could not start nonesuch."),
        "nonesuch; false": ("broken", "It could not start nonesuch."),
        "nonesuch 2>/dev/null; true": ("broken", "It could not start nonesuch."),
        ".venv/bin/python -V; false": ("broken", "It could not start .venv/bin/python."),
        "env nonesuch; false": ("broken", "It could not start nonesuch."),
        "./side": ("broken", "It could not start a program."),
        "touch /usr/probe": ("broken", "It needed to write in a folder that is read-only."),
    }
    assert dict(zip(cases, shown(bench.probes(*cases)), strict=True)) == cases


def test_a_failure_with_no_before_is_no_regression(bench):
    probe = bench.probe("echo out; echo err >&2; exit 3", has_before=False)
    assert (probe.shows, probe.before) == ("fails", None)
    assert (probe.after.exit, probe.after.output) == (3, "out\nerr\n")


def test_a_script_that_hangs_before_the_change_shows_no_regression(bench):
    bench.write("side", "after", before="before")
    probe = bench.probe("grep -q before side && sleep 30", timeout=2)
    assert shown([probe]) == [("broken", "Before the change, it ran for more than 2 s.")]


def test_a_result_that_does_not_repeat_is_broken(bench):
    bench.write("side", "after", before="before")

    class Fickle(Bubblewrap):
        """Mends the fault once the first run on it is over."""

        @contextmanager
        def cell(self, reach, tree, folder):
            with super().cell(reach, tree, folder) as cell:
                yield cell
            if tree == bench.after:
                put(tree / "side", "before")

    bench.sandbox = Fickle(bench.sandbox.program)
    probe = bench.probe("grep -q before side")
    assert shown([probe]) == [("broken", "It gave a different result when it was run again.")]


# The right tree

RIGHT, WRONG = "def total(a, b):\n    return a + b\n", "def total(a, b):\n    return a - b\n"
CHECK = "import shop, sys; print(sys.base_prefix); assert shop.total(2, 1) == 3"


def python_project(bench):
    """A src layout and a venv, whose Python is under the home folder as uv puts it."""
    system = Path(program("/usr/bin/python3")).resolve()
    prefix = bench.home / ".local/share/uv/python/cpython-3.x.1"
    (prefix / "bin").mkdir(parents=True)
    shutil.copy(system, prefix / "bin" / system.name)
    unneeded = shutil.ignore_patterns("test", "config-*", "__pycache__", "sitecustomize.py")
    shutil.copytree(f"/usr/lib/{system.name}", prefix / "lib" / system.name, ignore=unneeded)
    prefix.with_name("cpython-3.x").symlink_to(prefix)
    python = prefix.with_name("cpython-3.x") / "bin" / system.name
    subprocess.run([python, "-m", "venv", "--without-pip", bench.project / ".venv"], check=True)
    bench.write("src/shop/__init__.py", WRONG, before=RIGHT)
    return bench.project / ".venv/lib" / system.name / "site-packages"


@in_both
def test_an_editable_install_runs_each_sides_code_on_a_python_in_the_home_folder(bench, kind):
    put(python_project(bench) / "_shop.pth", f"{bench.project}/src\n")
    plain, absolute, isolated = bench.probes(
        f"python -c '{CHECK}'",
        f"cd {quoted(bench.project)} && .venv/bin/python -c '{CHECK}'",
        f"python -I -c '{CHECK}'",
    )
    assert shown([plain, absolute]) == [("regression", "")] * 2
    assert plain.before.output.startswith(f"{bench.home}/.local/share/uv/python/")
    at_its_own_path = {
        "bubblewrap": ("regression", ""),
        "srt": ("broken", "It could not load shop."),
    }
    assert shown([isolated]) == [at_its_own_path[kind]]


def test_a_plain_install_of_the_project_does_not_stand_in_for_its_code(bench):
    site = python_project(bench)
    put(site / "shop/__init__.py", RIGHT)
    put(site / "shop-1.dist-info/direct_url.json", json.dumps({"url": bench.project.as_uri()}))
    scripts = (f"python -c '{CHECK}'", "python -m pytest; false", "python -c 'import numpy'")
    assert shown(bench.probes(*scripts)) == [
        ("regression", ""),
        ("broken", "It could not start pytest."),
        ("broken", "It could not load numpy."),
    ]


def node_project(bench):
    bench.install(program("node"))
    bench.write("package.json", '{"scripts": {"test": "check"}}')
    bench.write(
        "packages/shop/index.js",
        "exports.total = (a, b) => require('add')(a, -b)",
        before="exports.total = (a, b) => require('add')(a, b)",
    )
    modules = bench.project / "node_modules"
    put(modules / "add/index.js", "module.exports = (a, b) => a + b")
    put(modules / "check/cli.js", "#!/usr/bin/env node\nrequire(process.cwd() + '/test.js')")
    for folder in ("@acme", ".bin", ".vite-temp"):
        (modules / folder).mkdir()
    (modules / "@acme/shop").symlink_to("../../packages/shop")
    (modules / ".bin/check").symlink_to("../check/cli.js")


@in_both
def test_a_node_workspace_runs_each_sides_code_with_the_installed_packages(bench):
    node_project(bench)
    probe = bench.probe("""
        mkdir -p node_modules/.vite-temp && touch node_modules/.vite-temp/config
        echo "require('assert').equal(require('@acme/shop').total(2, 1), 3)" >test.js
        check""")
    assert probe.shows == "regression" and "1 == 3" in probe.after.output
    assert f"{bench.project}/test.js" in probe.after.output
    assert not os.listdir(bench.project / "node_modules/.vite-temp")


@in_both
def test_compiled_code_is_built_afresh_on_each_side(bench):
    bench.install(program("cc"), program("make"))
    bench.write("Makefile", "shop: shop.c\n\tcc -o shop shop.c\n")
    bench.write("shop.c", "int main() { return 1; }", before="int main() { return 0; }")
    put(bench.project / "shop", "#!/bin/sh\necho stale\n")
    probe = bench.probe("make -s && ./shop")
    assert (probe.shows, probe.after.output) == ("regression", "")


def test_the_inventory_lists_only_what_starts_in_the_sandbox(bench):
    python_project(bench)
    node_project(bench)
    bench.install(program("npm"))
    put(bench.project / ".venv/bin/pytest", f"#!/bin/sh\nexec {bench.home}/gone/pytest\n")

    async def take():
        return await (await bench.open()).inventory()

    inventory = asyncio.run(take())
    names = [line.split()[0] for line in inventory.programs]
    assert {"python", "node", "npm"} <= set(names) and "pytest" not in names
    assert inventory.test_commands == ("npm test",)
    assert inventory.dependencies == (".venv", "node_modules")
