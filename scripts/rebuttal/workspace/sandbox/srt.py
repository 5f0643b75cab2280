"""The sandbox where there is no bubblewrap, as on macOS: Anthropic's srt, on a copy elsewhere."""

import json
import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rebuttal.workspace.sandbox.dependencies import NODE_MODULES, link_packages
from rebuttal.workspace.sandbox.protocol import SCRIPT, Cell
from rebuttal.workspace.sandbox.reach import SYSTEM_PATH, Reach

KERNEL = (Path("/dev"), Path("/proc"), Path("/sys"))
FACTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Srt:
    """Confines a script with srt, which allows every read that it is not told to deny."""

    name = "srt"

    def __init__(self, program: str) -> None:
        self.program = program

    @contextmanager
    def cell(self, reach: Reach, tree: Path, folder: Path) -> Iterator[Cell]:
        """A sandbox that can write in one folder. The user's own copy of the project is hidden."""
        writable = folder / "cell"
        top, home, tmp = writable / "project", writable / "home", writable / "tmp"
        for each in (top, home, tmp):
            each.mkdir(parents=True)
        for place, target in reach.home_links.items():
            _link(home / place, target)
        for place, real in reach.dependencies.items():
            if place.name == NODE_MODULES:
                link_packages(real, top / place, reach.project, top)
            else:
                _link(top / place, real)

        settings = folder / "settings.json"
        settings.write_text(json.dumps(self._settings(reach, [tree, folder / SCRIPT], writable)))
        # srt puts sockets in its temporary folder, and a socket's path must be short.
        with tempfile.TemporaryDirectory(prefix="srt-", dir="/tmp") as own:
            yield Cell(
                launcher=[self.program, "--settings", str(settings), "--"],
                launcher_env={"PATH": _search_path(), "HOME": own, "TMPDIR": own},
                pristine=tree,
                script=folder / SCRIPT,
                top=top,
                home=home,
                tmp=tmp,
                written=lambda _: _size_of(writable),
            )

    def remedy(self) -> str:
        """What to try when srt does not start."""
        return "It needs Node.js and ripgrep, and on Linux also bubblewrap and socat."

    def _settings(self, reach: Reach, ours: list[Path], writable: Path) -> dict[str, object]:
        package = Path(self.program).resolve().parents[1]
        helpers = package / "vendor"  # srt starts these inside the sandbox
        shown = [*reach.system, *reach.readable, *reach.dependencies.values(), helpers]
        # uv reaches a Python through a link to its folder, and srt must be given that link itself.
        pythons = [path.parent for path in reach.readable if path.match("uv/python/*/bin")]
        shown += [folder for folder in pythons if folder.is_symlink()]
        tops = [path for path in Path("/").iterdir() if not path.is_symlink()]
        denied = [path for path in tops if path not in (*KERNEL, *reach.system)]
        return {
            "network": {"allowedDomains": [], "deniedDomains": []},
            "filesystem": {
                "denyRead": _literally([*denied, *reach.hidden]),
                "allowRead": _literally([*shown, *map(Path.resolve, shown), *ours, writable]),
                "allowWrite": _literally([writable]),
                "denyWrite": _literally(
                    Path(path) for path in FACTS["shared"] if os.path.exists(path)
                ),
            },
        }


def _search_path() -> str:
    """The user's Node.js, then the system's shell: srt starts it where the user's may be hidden."""
    node = Path(shutil.which("node") or "/usr/bin/node").resolve()
    return os.pathsep.join([str(node.parent), *SYSTEM_PATH, *os.get_exec_path()])


def _literally(paths: Iterable[Path]) -> list[dict[str, object]]:
    """srt would read a bare string as a pattern."""
    return [{"path": str(path), "literal": True} for path in dict.fromkeys(paths)]


def _link(place: Path, target: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(target)


def _size_of(folder: Path) -> int:
    blocks = 0
    for parent, _, files in os.walk(folder):
        for name in files:
            with suppress(OSError):  # the script is still at work
                blocks += os.lstat(os.path.join(parent, name)).st_blocks
    return blocks * 512
