#!/usr/bin/env python3
"""Runs `debate` from a clone or a plugin folder, with no install step.

Standard library only, and Python 3.9 syntax: it must start on whatever `python3` is. Where that
Python lacks a dependency, or has a version that pyproject.toml does not allow, the pinned ones are
installed once into the user's cache folder. Nothing is written beside this file or in the project.
"""

from __future__ import annotations

import operator
import os
import re
import shutil
import subprocess
import sys
import zlib
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType
from typing import NoReturn

HERE = os.path.dirname(os.path.abspath(__file__))
ROOT = os.path.dirname(HERE)
CACHE = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "rebuttal")
CONFIG = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
GATE_SWITCH = os.path.join(CONFIG, "rebuttal", "gate.on")  # rebuttal/hosts/gate/state.py writes it
OLDEST = (3, 11)
NEWEST_MINOR = 20  # of the python3.N names that are looked for
COMPARISONS = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
}


def refuse(message: str) -> NoReturn:
    """Ends the program as for any other fault in the set-up."""
    print(f"debate: {message}", file=sys.stderr)
    sys.exit(0 if is_the_hook() else 2)  # a host takes a hook's 2 for a denial


def is_the_hook() -> bool:
    """Whether a host is asking the plan gate about a plan."""
    return sys.argv[1:3] == ["gate", "--hook"]


def is_the_server() -> bool:
    """Whether this is `debate mcp`, rather than its help or a topic that starts with that word."""
    flags = sys.argv[2:3]
    return sys.argv[1:2] == ["mcp"] and all(re.match("-(?!h|-help)", flag) for flag in flags)


def run_quietly(command: list[str], cwd: str | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command that must neither print nor take the input that was meant for us."""
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, cwd=cwd
    )


def use_a_newer_python() -> NoReturn:
    """Starts this script again under a Python that is new enough."""
    oldest = ".".join(map(str, OLDEST))
    pythons = [[f"python3.{minor}"] for minor in range(NEWEST_MINOR, OLDEST[1] - 1, -1)]
    uv_run = ["uv", "run", "--quiet", "--no-project", "--no-config"]
    pythons.append([*uv_run, "--python", f">={oldest}", "python"])
    check = ["-c", f"import sys; sys.exit(sys.version_info < {OLDEST})"]
    for python in pythons:
        if shutil.which(python[0]) and run_quietly(python + check).returncode == 0:
            os.execvp(python[0], [*python, os.path.abspath(__file__), *sys.argv[1:]])
    ours = sys.version.split()[0]
    refuse(f"Python {oldest} or newer is needed, and this is {ours}. Install a newer one, or uv.")


def has_the_dependencies(extra: str | None = None) -> bool:
    """Whether this Python has all that pyproject.toml asks for, or all that one extra adds."""
    import tomllib  # noqa: PLC0415  # new in Python 3.11

    with open(os.path.join(ROOT, "pyproject.toml"), "rb") as file:
        project = tomllib.load(file)["project"]
    requirements = project["optional-dependencies"][extra] if extra else project["dependencies"]
    return all(is_met(requirement) for requirement in requirements)


def is_met(requirement: str) -> bool:
    """Whether a requirement such as "pydantic>=2.8,<3" is installed."""
    from importlib import metadata  # noqa: PLC0415  # too slow to load for a gate that is off

    name = re.split(r"[^\w.-]", requirement)[0]
    try:
        installed = release(metadata.version(name))
    except metadata.PackageNotFoundError:
        return False
    bounds = re.findall(r"([<>=!~]+) *([\d.]+)", requirement)
    return all(COMPARISONS[sign](installed, release(bound)) for sign, bound in bounds)


def release(version: str) -> list[int]:
    """A version's leading numbers, in a form that compares: [3, 1] for "3.1.0rc1"."""
    numbers = [int(number) for number in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])]
    while numbers and numbers[-1] == 0:
        numbers.pop()
    return numbers


def pins_of(name: str) -> str:
    """The file that holds a set of pinned packages."""
    return os.path.join(ROOT, "requirements", f"{name}.txt")


def private_folder(name: str) -> str:
    """Where a set of pins is installed for this Python."""
    with open(pins_of(name), "rb") as file:
        digest = zlib.crc32(file.read())
    platform = f"{sys.implementation.cache_tag}-{os.uname().machine}"
    return os.path.join(CACHE, f"{name}-{platform}-{digest:08x}")


def use_private(name: str) -> None:
    """Puts a set of pins ahead of this Python's own packages, installing it if need be."""
    folder = private_folder(name)
    if not os.path.isdir(folder):
        try:
            install_once(pins_of(name), folder)
        except OSError as error:
            refuse(
                f"Cannot install the dependencies in {CACHE}: {error.strerror}. In a host's "
                "sandbox, run this outside the sandbox. Otherwise set XDG_CACHE_HOME to a folder "
                "that you can write."
            )
    sys.path.insert(1, folder)


def install_once(pins: str, folder: str) -> None:
    """Installs the pins, unless another first use does so meanwhile."""
    import fcntl  # noqa: PLC0415  # Windows has none, and must get as far as our refusal

    os.makedirs(CACHE, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if os.path.isdir(folder):
            return
        if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
            refuse(
                "The first use needs the network, and this sandbox has none. "
                "Run it outside the sandbox."
            )
        notice = f"debate: first use, so installing the dependencies into {CACHE}"
        print(notice, file=sys.stderr, flush=True)
        install(pins, folder)


def install(pins: str, folder: str) -> None:
    """Tries each installer that this machine has. The folder appears whole or not at all."""
    draft, venv = f"{folder}.draft", f"{folder}.venv"
    arguments = ["install", "--quiet", "--no-deps", "--target", draft, "-r", pins]
    ways = [
        [["uv", "pip", *arguments, "--compile-bytecode", "--python", sys.executable]],
        [[sys.executable, "-m", "pip", *arguments]],
        [[sys.executable, "-m", "venv", venv], [f"{venv}/bin/python", "-m", "pip", *arguments]],
        [["pip3", "--python", sys.executable, *arguments]],
    ]
    complaints = []
    for commands in ways:
        if not shutil.which(commands[0][0]):
            continue
        shutil.rmtree(draft, ignore_errors=True)
        complaint = first_complaint(commands)
        shutil.rmtree(venv, ignore_errors=True)
        if complaint is None:
            os.rename(draft, folder)
            return
        complaints.append(complaint)
    refuse(
        "The dependencies could not be installed. Check the network, and that uv or pip is there "
        '(on Debian: "apt install python3-pip").\n' + "\n".join(dict.fromkeys(complaints))
    )


def first_complaint(commands: list[list[str]]) -> str | None:
    """Runs the commands until one fails, and returns the end of what that one said."""
    for command in commands:
        done = run_quietly(command, cwd=CACHE)
        if done.returncode:
            return (done.stderr or done.stdout).strip()[-400:]
    return None


class CachedElsewhere(SourceFileLoader):
    """Keeps our bytecode in the cache folder rather than in the plugin's."""

    def get_code(self, fullname: str) -> CodeType | None:
        """Loads one module, with its bytecode under the cache folder."""
        usual = sys.pycache_prefix
        sys.pycache_prefix = os.path.join(CACHE, "bytecode")
        try:
            return super().get_code(fullname)
        finally:
            sys.pycache_prefix = usual


def our_finder(path: str) -> FileFinder:
    """An import hook that takes only our own folders."""
    if path != HERE and not path.startswith(os.path.join(HERE, "rebuttal")):
        raise ImportError
    return FileFinder(path, (CachedElsewhere, [".py"]))


def main() -> int:
    """Makes the package and its dependencies importable, and hands over to the command line."""
    if is_the_hook() and (os.environ.get("DEBATE_RUN") or not os.path.exists(GATE_SWITCH)):
        return 0
    if os.name == "nt":
        refuse('Native Windows is not supported. Run Rebuttal in WSL: "wsl --install" sets it up.')
    if sys.version_info < OLDEST:
        use_a_newer_python()
    sys.path[:] = [HERE, *(path for path in sys.path if path != HERE)]
    sys.path_hooks.insert(0, our_finder)
    sys.path_importer_cache.pop(HERE, None)
    only_asks = sys.argv[1:] in ([], ["-h"], ["--help"], ["-V"], ["--version"])
    if not only_asks and not has_the_dependencies():
        use_private("runtime")
    if is_the_server() and not has_the_dependencies("mcp"):
        use_private("mcp")
    from rebuttal.cli.main import Launcher, main  # noqa: PLC0415

    # As it was typed, if possible: the commands that we print must match a host's permission rule.
    path = sys.argv[0] if os.path.isabs(sys.argv[0]) else os.path.abspath(__file__)
    return main(launcher=Launcher(path, use_private))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:  # before the package took over, as during the first install
        sys.exit(130)
