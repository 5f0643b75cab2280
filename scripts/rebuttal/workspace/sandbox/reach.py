"""Decides all that a script can read: the system's programs, toolchains and dependencies."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rebuttal.workspace.sandbox import dependencies, toolchains

SYSTEM = """
    usr bin sbin lib lib32 lib64 libx32 nix/store
    etc/alternatives etc/ld.so.* etc/passwd etc/group etc/nsswitch.conf etc/hosts etc/localtime
    etc/timezone etc/os-release etc/services etc/protocols etc/mime.types etc/fonts etc/ssl/certs
    etc/ssl/openssl.cnf etc/java* etc/python3* etc/perl etc/php etc/maven/m2.conf etc/maven/logging
    System Library/Developer Library/Frameworks Library/Java Library/Apple Applications/Xcode.app
    private/var/db/timezone private/var/db/dyld private/var/db/xcode_select_link private/var/select
""".split()  # noqa: SIM905
HOMEBREW = ("opt/homebrew", "home/linuxbrew/.linuxbrew")
HOMEBREW_PARTS = ("bin", "lib", "opt", "Cellar", "share", "include", "Frameworks")
# People's own data and settings, inside the folders above.
PRIVATE = ("/usr/local/var", "/usr/local/etc", "/usr/home", "/System/Volumes/Data")
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


@dataclass(frozen=True, kw_only=True)
class Reach:
    """What a script can read beside its copy of the project. All of it is read-only."""

    project: Path
    home: Path  # the user's, which stays hidden
    system: tuple[Path, ...]
    hidden: tuple[Path, ...]  # private folders that lie inside one which can be read
    readable: tuple[Path, ...]  # toolchains, and the folders that the user named
    dependencies: Mapping[Path, Path]  # each place in the project, and the real folder behind it
    home_links: Mapping[Path, Path]  # each place in the private home, and what it leads to
    path: tuple[Path, ...]
    python_path: tuple[Path, ...]


def survey(
    project: Path, trees: Sequence[Path], read: Sequence[Path], hidden: Iterable[Path]
) -> Reach:
    """Finds what the project needs in order to run. It runs nothing."""
    home = Path.home()
    system = _system()
    installed = dependencies.find(project, trees, named=read)
    own_programs = dependencies.program_folders(project, installed)
    programs = toolchains.find_programs(own_programs)
    caches = toolchains.caches(home)

    needed = [*caches.values(), *read]
    for program in programs:
        needed += toolchains.needs_of(program, keep_out=(home, project))
    private = [folder.resolve() for folder in (home, project, *map(Path, PRIVATE), *hidden)]
    private = [folder for folder in private if folder.is_dir() and folder != Path("/")]
    covered = [folder for folder in private if is_inside(folder, system)]
    readable = _outermost(
        path
        for path in _both_spellings(needed)
        if not path.is_relative_to(project)
        and (is_inside(path, covered) or not is_inside(path, system))
    )

    covered += [folder for folder in private if is_inside(folder.parent, readable)]
    links = {path.relative_to(home): path for path in readable if home in path.parents} | caches
    path = [*own_programs, *(program.parent for program in programs), *map(Path, SYSTEM_PATH)]
    return Reach(
        project=project,
        home=home,
        system=system,
        hidden=tuple(covered),
        readable=readable,
        dependencies=installed,
        home_links={place: links[place] for place in _outermost(links)},
        path=tuple(dict.fromkeys(path)),
        python_path=dependencies.python_roots(project, [*installed.values(), *readable]),
    )


def is_inside(path: Path, folders: Iterable[Path]) -> bool:
    """Whether a path is one of these folders, or lies beneath one."""
    return any(path.is_relative_to(folder) for folder in folders)


def _system() -> tuple[Path, ...]:
    patterns = SYSTEM + [f"{root}/{part}" for root in HOMEBREW for part in HOMEBREW_PARTS]
    found = [path for pattern in patterns for path in sorted(Path("/").glob(pattern))]
    return tuple(path for path in found if path.exists())


def _both_spellings(paths: Iterable[Path]) -> list[Path]:
    """Each path that exists, as it was named and as it really is."""
    existing = [path for path in paths if os.path.exists(path)]
    return existing + [path.resolve() for path in existing]


def _outermost(paths: Iterable[Path]) -> tuple[Path, ...]:
    kept: list[Path] = []
    for path in sorted(paths):
        if not is_inside(path, kept):
            kept.append(path)
    return tuple(kept)
