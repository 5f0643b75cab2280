"""Tells a script that could not do its work from one that found a fault."""

import re

from rebuttal.workspace.sandbox.execution import Execution

CANNOT_START = (126, 127)  # the shell's statuses for a program that is unfit or missing

SHELL = r"probe\.sh: (?:line \d+: )?"
NO_SUCH_FILE = "No such file or directory"
# A later line of the script may well hide any of these behind an ordinary status.
MISSING_PROGRAM = [
    # probe.sh: line 2: pytest: command not found
    re.compile(rf"{SHELL}([^:\n]+): (?:command not found|cannot execute|.*bad interpreter)"),
    # probe.sh: line 2: .venv/bin/python: No such file or directory
    re.compile(rf"{SHELL}([^:\n]*bin/[^:\n]+): {NO_SUCH_FILE}"),
    # /usr/bin/env: 'node': No such file or directory
    re.compile(rf"env: \W?([\w.+-]+)\W?: {NO_SUCH_FILE}"),
    # pyenv: pytest: command not found
    re.compile(r"env: ([\w.+-]+): command not found"),
    # /usr/bin/python3: No module named pytest
    re.compile(r"python[\d.]*: No module named ([\w.]+)"),
    # node: error while loading shared libraries: libuv.so.1: cannot open shared object file
    re.compile(r": error while loading shared libraries: ([^:\n]+)"),
]
MISSING_MODULE = re.compile(r"(?:No module named|Cannot find (?:module|package)) '([^'\n]+)'")
READ_ONLY = re.compile(r"[Rr]ead-only file system")


def trouble_of(execution: Execution) -> str:
    """Why a run says nothing about the code, as in "could not start pytest". Empty if it does."""
    if execution.stopped:
        return execution.stopped
    for pattern in MISSING_PROGRAM:
        if missing := pattern.search(execution.output):
            return f"could not start {missing[1][:100]}"
    if execution.exit in CANNOT_START:
        return "could not start a program"
    if execution.exit != 0 and READ_ONLY.search(execution.output):
        return "needed to write in a folder that is read-only"
    return ""


def missing_module(after: Execution, before: Execution | None) -> str:
    """A module that neither side could load. The sandbox lacks it, whatever the change did."""
    missing = MISSING_MODULE.findall(after.output)
    if before:
        missing_before = MISSING_MODULE.findall(before.output) if before.exit != 0 else []
        missing = [name for name in missing if name in missing_before]
    return f"could not load {missing[0][:100]}" if missing else ""
