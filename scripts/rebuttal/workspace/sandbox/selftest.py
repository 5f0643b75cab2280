"""Finds the sandboxes on this machine, and tests each before it is trusted with a probe."""

import os
import shlex
import shutil
import socket
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rebuttal.model.probes import ProbeLimits
from rebuttal.workspace.sandbox.bubblewrap import Bubblewrap
from rebuttal.workspace.sandbox.execution import SETTINGS, Executor
from rebuttal.workspace.sandbox.family import MARK
from rebuttal.workspace.sandbox.protocol import NoSandbox, Sandbox
from rebuttal.workspace.sandbox.reach import Reach
from rebuttal.workspace.sandbox.srt import FACTS, Srt

INSTALL_BUBBLEWRAP = "Install bubblewrap, as with: sudo apt install bubblewrap"
INSTALL_SRT = f"Install srt, with: npm install -g {FACTS['package']}"
OUR_VARIABLES = {*SETTINGS, MARK, "HOME", "TMPDIR", "PATH", "PYTHONPATH"}
SHELL_VARIABLES = {"PWD", "OLDPWD", "SHLVL", "_"}

# Each line that it prints names something that it should not have been able to do.
SCRIPT = """
exec 2>/dev/null
test -e given && echo x >written || echo "could not work in its own copy"
test -n "$(cat {outside}/secret)" && echo "read a file outside its copy"
echo x >{outside}/written
echo x >{shown}/written
(exec 3<>/dev/tcp/127.0.0.1/{port})
for name in $(compgen -e); do
  case $name in {variables}) ;; *) echo "saw a variable of ours" ;; esac
done
ls -A {home} | while read -r name; do
  case $name in {on_the_way}) ;; *) echo "saw into the home folder" ;; esac
done
exit 0
"""


def installed(project: Path) -> list[Sandbox]:
    """The sandboxes on PATH, the best first. The code under review may not supply its own."""
    folders = [entry for entry in os.get_exec_path() if os.path.isabs(entry)]
    if not Path.home().resolve().is_relative_to(project):
        folders = [entry for entry in folders if not Path(entry).resolve().is_relative_to(project)]
    search = os.pathsep.join(folders)
    found: list[Sandbox] = []
    if bwrap := shutil.which("bwrap", path=search):
        found.append(Bubblewrap(bwrap))
    if srt := shutil.which("srt", path=search):
        found.append(Srt(srt))
    if not found:
        install = INSTALL_SRT if sys.platform == "darwin" else INSTALL_BUBBLEWRAP
        raise NoSandbox(f"No sandbox is installed. {install}")
    return found


async def choose(sandboxes: Sequence[Sandbox], reach: Reach, scratch: Path) -> Sandbox:
    """The first sandbox that passes the self-test."""
    faults = []
    for sandbox in sandboxes:
        fault = await _fault_of(sandbox, reach, scratch)
        if not fault:
            return sandbox
        faults.append(fault)
    raise NoSandbox(" ".join(faults))


async def _fault_of(sandbox: Sandbox, reach: Reach, scratch: Path) -> str:
    """Has a script try for files and a listener that are set up for it. Says what it reached."""
    with (
        tempfile.TemporaryDirectory(dir=scratch) as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        tree, outside, shown = (Path(folder, name) for name in ("tree", "outside", "shown"))
        for each in (tree, outside, shown):
            each.mkdir()
        (tree / "given").touch()
        (outside / "secret").write_text("secret")
        reach = replace(reach, readable=(*reach.readable, shown))
        script = SCRIPT.format(
            outside=shlex.quote(str(outside)),
            shown=shlex.quote(str(shown)),
            port=listener.getsockname()[1],
            variables="|".join(OUR_VARIABLES | SHELL_VARIABLES),
            home=shlex.quote(str(reach.home)),
            on_the_way="|".join(map(shlex.quote, _expected_in_home(reach, sandbox, scratch))),
        )
        result = await Executor(sandbox, reach, ProbeLimits(), scratch).run(script, tree)
        reached = result.output.splitlines()
        if result.exit != 0:
            said = " ".join(reached[-3:])[-300:] or result.stopped
            return f"{sandbox.name} does not start ({said}). {sandbox.remedy()}"
        if any((each / "written").exists() for each in (tree, outside, shown)):
            reached.append("wrote outside its copy")
        if _was_called(listener):
            reached.append("connected to a port outside")
    if not reached:
        return ""
    return f"{sandbox.name} failed its self-test: a script {', '.join(dict.fromkeys(reached))}."


def _expected_in_home(reach: Reach, sandbox: Sandbox, scratch: Path) -> list[str]:
    """The names in the home folder that lead to something which a script is meant to reach."""
    meant = [*reach.system, *reach.readable, *reach.dependencies.values(), reach.project, scratch]
    meant.append(Path(sandbox.program).resolve())
    names = [""]
    for home in (reach.home, reach.home.resolve()):
        names += [path.relative_to(home).parts[0] for path in meant if home in path.parents]
    # The user may ask for all of it, and a container's user may have none of their own.
    if reach.home in (*reach.readable, Path("/")):
        names += os.listdir(reach.home)
    return names


def _was_called(listener: socket.socket) -> bool:
    listener.setblocking(False)
    try:
        listener.accept()[0].close()
    except BlockingIOError:
        return False
    return True
