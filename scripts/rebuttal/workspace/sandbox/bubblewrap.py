"""The sandbox on Linux: an empty file system in memory, with the copy at the project's own path."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from rebuttal.workspace.sandbox.dependencies import NODE_CACHES
from rebuttal.workspace.sandbox.protocol import SCRIPT, Cell
from rebuttal.workspace.sandbox.reach import Reach, is_inside

# Without --cap-drop, a script run by root could mount a read-only folder again as writable.
ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
OURS = Path("/run/probe")
UBUNTU_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
UBUNTU_REMEDY = (
    "Ubuntu restricts the user namespaces that it needs. Allow them for bubblewrap alone: "
    "sudo apt install apparmor-profiles && sudo install -m 644 "
    "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
    "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"
)
REMEDY = "It needs user namespaces, which a container or another sandbox may forbid."


class Bubblewrap:
    """Confines a script with bwrap."""

    name = "bubblewrap"

    def __init__(self, program: str, ubuntu_switch: Path = UBUNTU_SWITCH) -> None:
        self.program = program
        self._ubuntu_switch = ubuntu_switch

    @contextmanager
    def cell(self, reach: Reach, tree: Path, folder: Path) -> Iterator[Cell]:
        """A sandbox whose files are all in memory, and so vanish with its last process."""
        arguments = [*ISOLATION, "--proc", "/proc", "--dev", "/dev", "--dir", "/tmp"]
        in_memory = [Path("/"), Path("/dev")]

        shown = [*reach.system, *reach.readable]
        for path in sorted({*shown, *reach.hidden}):  # a folder comes before what is inside it
            if path not in shown:
                arguments += ["--tmpfs", str(path)]
                in_memory.append(path)
            elif path != path.resolve() and is_inside(path.resolve(), shown):
                arguments += ["--symlink", str(path.resolve()), str(path)]
            else:
                arguments += ["--ro-bind", str(path), str(path)]

        arguments += ["--dir", str(reach.project)]
        for place, real in reach.dependencies.items():
            arguments += ["--ro-bind", str(real), str(reach.project / place)]
            for cache in _caches_in(real):
                arguments += ["--tmpfs", str(reach.project / place / cache)]
                in_memory.append(reach.project / place / cache)

        arguments += ["--dir", str(OURS / "home")]
        for place, target in reach.home_links.items():
            arguments += ["--symlink", str(target), str(OURS / "home" / place)]
        arguments += ["--ro-bind", str(tree), str(OURS / "tree")]
        arguments += ["--ro-bind", str(folder / SCRIPT), str(OURS / SCRIPT)]
        yield Cell(
            launcher=[self.program, *arguments, "--"],
            launcher_env={},
            pristine=OURS / "tree",
            script=OURS / SCRIPT,
            top=reach.project,
            home=OURS / "home",
            tmp=Path("/tmp"),
            written=partial(_written, in_memory),
        )

    def remedy(self) -> str:
        """What to try when bwrap does not start."""
        with suppress(OSError):
            if self._ubuntu_switch.read_text().strip() == "1":
                return UBUNTU_REMEDY
        return REMEDY


def _caches_in(folder: Path) -> list[str]:
    caches = [folder / name for name in NODE_CACHES]
    return [cache.name for cache in caches if cache.is_dir() and not cache.is_symlink()]


def _written(mounts: list[Path], processes: list[psutil.Process]) -> int:
    """What the sandbox's file systems hold, seen through any process that is inside it."""
    for process in processes:
        root = Path(f"/proc/{process.pid}/root")
        with suppress(OSError):
            if not root.samefile("/"):
                return sum(shutil.disk_usage(f"{root}{mount}").used for mount in mounts)
    return 0
