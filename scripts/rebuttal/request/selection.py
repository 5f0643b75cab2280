"""Turns the paths, folders and globs of --context into files, and notes what it leaves out."""

import glob
import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from rebuttal.errors import UsageError, nearest
from rebuttal.request.documents import seen_from
from rebuttal.request.line_ranges import LineRange, split_range
from rebuttal.text.files import STANDARD_INPUT
from rebuttal.text.paths import is_secret, why_off_limits
from rebuttal.workspace.folders import list_folder
from rebuttal.workspace.project import project_top
from rebuttal.workspace.screening import BINARY, EXCLUDED, SECRET, Screen, listed
from rebuttal.workspace.snapshot import SNIFFED, UNREADABLE

KEYWORDS = ("diff", "none")
BY_NAME = "file="
WIDE_TEXT = (BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)  # the text that has zeros in it
PIPES = ("/dev/fd/", "/dev/stdin", "/proc/self/fd/")  # as a shell makes of <(command)
IGNORED = "ignored"
MOST_LISTED = 20


@dataclass(frozen=True)
class Wanted:
    """A file to read."""

    path: str  # as this process opens it
    lines: LineRange | None = None
    by_name: bool = False  # so it is sent or refused, and never just left out


class Selection:
    """The files that the specs mean, in their order."""

    def __init__(self, folder: str, exclude: Sequence[str], runs: Path) -> None:
        self.files: list[Wanted] = []
        self._left_out: dict[str, str] = {}
        self._folder = folder
        self._project = Path(os.path.realpath(project_top(folder)))
        self._screen = Screen(exclude)
        self._runs = runs.resolve()

    def add(self, spec: str, alone: bool) -> None:
        """Where a path is not `alone`, a shell may have made it of a wildcard."""
        typed, lines = split_range(os.path.expanduser(spec.removeprefix(BY_NAME)), self._folder)
        path = seen_from(self._folder, typed)
        by_name = alone or spec.startswith(BY_NAME)
        if not typed:
            raise UsageError("--context has no path. Give a file, a folder, a glob, diff or none.")
        if lines or path == STANDARD_INPUT or path.startswith(PIPES):
            self.files.append(Wanted(path, lines, by_name=True))
        elif os.path.lexists(path):
            self._add_path(path, by_name)
        elif glob.has_magic(typed):
            self._add_matches(typed)
        elif nearest(spec, KEYWORDS, cutoff=0.75):
            meant = nearest(spec, KEYWORDS)
            raise UsageError(f'There is no file "{spec}" for --context. Did you mean "{meant}"?')
        else:
            self.files.append(Wanted(path, by_name=True))  # reading it says that it is missing

    def leave_out(self, path: str | Path, why: str) -> None:
        """Notes a file or a folder that is not sent."""
        name = os.path.relpath(path, self._folder)
        is_folder = os.path.isdir(path) and not os.path.islink(path)
        self._left_out[f"{name}/" if is_folder else name] = why

    @property
    def omissions(self) -> str:
        """A sentence that names what was left out. Empty if nothing was."""
        named = {os.path.relpath(each.path, self._folder) for each in self.files if each.by_name}
        reasons = {name: why for name, why in self._left_out.items() if name not in named}
        entries = sorted(listed(reasons), key=lambda entry: entry.why != SECRET)
        names = [str(entry) for entry in entries]
        if len(names) > MOST_LISTED:
            names[MOST_LISTED:] = [f"and {len(names) - MOST_LISTED} more"]
        return f"Left out of the context: {', '.join(names)}." if names else ""

    def _add_path(self, path: str, by_name: bool) -> None:
        why = None if by_name else self._why_not(path)
        if why:
            self.leave_out(path, why)
        elif os.path.isdir(path):
            self._add_folder(Path(path).resolve())
        else:
            self.files.append(Wanted(path, by_name=by_name))

    def _add_folder(self, folder: Path) -> None:
        listing = list_folder(folder, self._project)
        for path in listing.ignored:
            self.leave_out(path, SECRET if is_secret(Path(path.name)) else IGNORED)
        top = self._top_for(folder)
        for path in listing.files:
            why = self._why_not_in(top, path) or self._screen.why(str(path.relative_to(top)))
            if not why and not os.path.isfile(path):
                why = "link to a folder" if os.path.islink(path) else UNREADABLE
            if why:
                self.leave_out(path, why)
            else:
                self.files.append(Wanted(str(path)))

    def _add_matches(self, pattern: str) -> None:
        """As a shell would, except that `**` passes over what is ignored, if anything else fits."""
        if "**" not in pattern:
            matches = glob.glob(pattern, root_dir=self._folder)
            paths = [seen_from(self._folder, match) for match in sorted(matches)]
        else:
            paths = self._deep_matches(pattern)
        if not paths:
            raise UsageError(f"No file matches {pattern}. Check the pattern, and the folder.")
        for path in paths:
            self._add_path(path, by_name=False)

    def _deep_matches(self, pattern: str) -> list[str]:
        parts = Path(pattern).parts
        plain = list(takewhile(lambda part: not glob.has_magic(part), parts))
        start = Path(self._folder, *plain).resolve()
        rest = os.path.join(*parts[len(plain) :])
        matches = [start / match for match in glob.glob(rest, root_dir=start, recursive=True)]
        files = sorted(filter(os.path.isfile, matches))
        if not files:
            return []
        listing = list_folder(start, self._project)
        kept = sorted(set(listing.files).intersection(files))
        if kept:
            passed_over = {folder for file in set(files).difference(kept) for folder in _up(file)}
            for path in passed_over.intersection(listing.ignored):
                self.leave_out(path, IGNORED)
        return [str(path) for path in kept or files]

    def _why_not(self, path: str) -> str | None:
        whole = Path(os.path.abspath(path))
        return self._why_not_in(self._top_for(whole.parent), whole)

    def _top_for(self, folder: Path) -> Path:
        """What no link in a folder may leave."""
        return self._project if folder.is_relative_to(self._project) else folder

    def _why_not_in(self, top: Path, path: Path) -> str | None:
        name = path.relative_to(top)
        if is_secret(top.name / name):
            return SECRET
        if self._screen.excludes(str(name)):
            return EXCLUDED
        if path.is_relative_to(self._runs) and not self._project.is_relative_to(self._runs):
            return "saved run"
        if os.path.realpath(path) != str(path):
            why = why_off_limits(path, within=top)
            if why:
                return f"link: {why}"
        return _why_not_text(path)


def _up(path: Path) -> tuple[Path, ...]:
    return (path, *path.parents)


def _why_not_text(path: Path) -> str | None:
    """As far as its start tells."""
    if not os.path.isfile(path):
        return None if os.path.isdir(path) else UNREADABLE
    try:
        with open(path, "rb", buffering=0) as file:
            start = file.read(SNIFFED)
    except OSError:
        return UNREADABLE
    return BINARY if b"\0" in start and not start.startswith(WIDE_TEXT) else None
