"""Finds the user's interpreters and compilers, and the least that each needs in order to run."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

PROGRAMS = """
    python python3 pytest node npm npx pnpm yarn bun deno cargo rustc go java javac mvn
    ruby bundle php perl cc c++ make cmake sqlite3 jq bash
""".split()  # noqa: SIM905
# An installation's code. Its `etc` and its dot files may hold tokens.
INSTALLATION = ("bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg")
ALSO_INSTALLED = {
    "go": ("src", "pkg", "VERSION", "go.env"),
    "java": ("conf", "jmods", "release"),
    "mvn": ("boot", "conf/logging"),
}
# Each is a variable that moves a folder, the folder's usual place in the home folder, and the
# parts of it that hold code. ~/.cargo, for one, also holds credentials.
CACHES = (
    ("RUSTUP_HOME", ".rustup", ("toolchains", "settings.toml")),
    ("CARGO_HOME", ".cargo", ("registry", "git/db", "git/checkouts")),
    ("GOPATH", "go", ("pkg/mod",)),
    ("PYTHONUSERBASE", ".local", ("lib/python3*",)),
    ("MAVEN_USER_HOME", ".m2", ("repository",)),
)
MOST_LINKS = 20


def find_programs(first: Sequence[Path]) -> list[Path]:
    """The known programs in the project's own folders and on PATH, in the order of the search."""
    folders = [*first, *(Path(entry) for entry in os.get_exec_path() if os.path.isabs(entry))]
    search = os.pathsep.join(map(str, folders))
    found = [Path(path) for name in PROGRAMS if (path := shutil.which(name, path=search))]
    return sorted(found, key=lambda program: folders.index(program.parent))


def caches(home: Path) -> dict[Path, Path]:
    """Downloaded toolchains and packages, by their usual place in a home folder."""
    found = {}
    for variable, usual, parts in CACHES:
        root = home / (os.environ.get(variable) or usual)
        for part in parts:
            for path in root.glob(part):
                found[usual / path.relative_to(root)] = path
    return found


def needs_of(program: Path, keep_out: Iterable[Path]) -> list[Path]:
    """What must be readable for a program to start. No folder of `keep_out` is ever part of it."""
    keep_out = [spelling for folder in keep_out for spelling in (folder, folder.resolve())]
    needs = []
    for step in _chain(program):
        needs.append(step)
        prefix = step.parent.parent
        if prefix.name == ".local" or any(each.is_relative_to(prefix) for each in keep_out):
            continue  # a folder that all sorts of things share is no installation
        if step.parent.name == "shims":  # pyenv, rbenv and their kind choose a version as they run
            needs.append(prefix)
        elif step.parent.name == "bin":
            parts = INSTALLATION + ALSO_INSTALLED.get(step.name, ())
            needs += [prefix / part for part in parts]
    return needs


def _chain(program: Path) -> list[Path]:
    """A program and each link on the way to its file, with the Python behind a venv."""
    chain = [program]
    while chain[-1].is_symlink() and len(chain) < MOST_LINKS:
        link = chain[-1]
        chain.append(Path(os.path.normpath(link.parent.resolve() / link.readlink())))
    chain.append(program.resolve())
    return chain + _base_python(program.parent.parent / "pyvenv.cfg")


def _base_python(config: Path) -> list[Path]:
    """A venv made with --copies has no link to the Python that it came from."""
    if not config.is_file():
        return []
    for line in config.read_text(errors="replace").splitlines():
        name, _, value = line.partition("=")
        python = Path(value.strip(), "python3")
        if name.strip() == "home" and python.is_absolute() and python.exists():
            return [python, python.resolve()]
    return []
