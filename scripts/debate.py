#!/usr/bin/env python3
"""Runs `debate` from a clone or a plugin folder, with no install step.

Standard library only, and Python 3.9 syntax: it must start on whatever `python3` is. Missing dependencies are
installed once into the user's cache folder. Nothing is written beside this file or into the user's project.
"""

from __future__ import annotations

import os
import sys
import zlib
from importlib.machinery import FileFinder, PathFinder, SourceFileLoader
from types import CodeType

HERE = os.path.dirname(os.path.abspath(__file__))
CACHE = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "rebuttal")
# The other dependencies are installed when a seat asks for them.
NEEDED = ("yaml", "jinja2", "json5", "rich", "markdown_it", "pydantic", "psutil", "filelock", "charset_normalizer")
OLDEST = (3, 11)


class CachedElsewhere(SourceFileLoader):
    """Keeps our bytecode in the cache folder rather than in the plugin's."""

    def get_code(self, fullname: str) -> CodeType | None:
        before, sys.pycache_prefix = sys.pycache_prefix, os.path.join(CACHE, "bytecode")
        try:
            return super().get_code(fullname)
        finally:
            sys.pycache_prefix = before


def our_finder(path: str) -> FileFinder:
    if path != HERE and not path.startswith(os.path.join(HERE, "rebuttal")):
        raise ImportError
    return FileFinder(path, (CachedElsewhere, [".py"]))


def refuse(message: str) -> None:
    print(f"debate: {message}", file=sys.stderr)
    sys.exit(2)


def use_a_newer_python() -> None:
    import shutil
    import subprocess

    check = ["-c", f"import sys; sys.exit(sys.version_info < {OLDEST})"]
    found = (shutil.which(f"python3.{minor}") for minor in range(20, OLDEST[1] - 1, -1))
    commands = [[path] for path in found if path]
    if uv := shutil.which("uv"):
        commands.append([uv, "run", "--quiet", "--no-project", "--no-config", "--python", ">=3.11", "python"])
    for command in commands:
        if subprocess.run(command + check, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0:
            os.execv(command[0], [*command, os.path.abspath(__file__), *sys.argv[1:]])
    refuse(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}. Install a newer one, or uv.")


def private_folder(name: str) -> tuple[str, str]:
    """A set of pins, and where it is installed for this Python."""
    pins = os.path.join(os.path.dirname(HERE), "requirements", f"{name}.txt")
    with open(pins, "rb") as file:
        digest = zlib.crc32(file.read())
    return pins, os.path.join(CACHE, f"{name}-{sys.implementation.cache_tag}-{os.uname().machine}-{digest:08x}")


def use_private(name: str) -> None:
    pins, folder = private_folder(name)
    if not os.path.isdir(folder):
        try:
            install(pins, folder)
        except OSError as error:
            refuse(
                f"Cannot install the dependencies in {CACHE}: {error.strerror}. In a host's sandbox, "
                "run this outside the sandbox. Otherwise set XDG_CACHE_HOME to a folder that you can write."
            )
    sys.path.insert(1, folder)


def install(pins: str, folder: str) -> None:
    import fcntl
    import shutil
    import subprocess

    os.makedirs(CACHE, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if os.path.isdir(folder):
            return
        if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
            refuse("The first use needs the network, and this sandbox has none. Run it outside the sandbox.")
        print(f"debate: first use, so installing the dependencies into {CACHE}", file=sys.stderr, flush=True)
        draft, venv = f"{folder}.draft", f"{folder}.venv"
        into = ["install", "--quiet", "--no-deps", "--target", draft, "-r", pins]
        ways = [
            [["uv", "pip", *into, "--compile-bytecode", "--python", sys.executable]],
            [[sys.executable, "-m", "pip", *into]],
            [[sys.executable, "-m", "venv", venv], [f"{venv}/bin/python", "-m", "pip", *into]],
            [["pip3", "--python", sys.executable, *into]],
        ]
        complaints = []
        for way in (way for way in ways if shutil.which(way[0][0])):
            shutil.rmtree(draft, ignore_errors=True)
            for command in way:
                done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, cwd=CACHE)
                if done.returncode:
                    complaints.append((done.stderr or done.stdout).strip()[-400:])
                    break
            shutil.rmtree(venv, ignore_errors=True)
            if done.returncode == 0:
                os.rename(draft, folder)  # whole or not at all
                return
    refuse(
        "The dependencies could not be installed. Check the network, and that uv or pip is there "
        '(on Debian: "apt install python3-pip").\n' + "\n".join(dict.fromkeys(complaints))
    )


def main() -> int:
    if os.name == "nt":
        refuse('Native Windows is not supported. Run Rebuttal in WSL: "wsl --install" sets it up.')
    if sys.version_info < OLDEST:
        use_a_newer_python()
    sys.path[:] = [HERE, *(path for path in sys.path if path != HERE)]
    sys.path_hooks.insert(0, our_finder)
    sys.path_importer_cache.pop(HERE, None)
    only_asks = sys.argv[1:] in ([], ["-h"], ["--help"], ["-V"], ["--version"])
    if not only_asks and not all(map(PathFinder.find_spec, NEEDED)):
        use_private("runtime")
    from rebuttal.cli.main import Launcher, main

    # As it was typed, if possible: the commands that we print must match the host's permission rule.
    path = sys.argv[0] if os.path.isabs(sys.argv[0]) else os.path.abspath(__file__)
    return main(launcher=Launcher(path, use_private))


if __name__ == "__main__":
    sys.exit(main())
