"""Puts line numbers on a document or a diff, so that a reader who cannot open it can cite it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

FILE_HEADER = re.compile(r"^(?=diff --git )", re.MULTILINE)


@lru_cache(maxsize=16)  # every prompt of a run shows the same context
def numbered_context(kind: str, text: str, first_line: int | None = None) -> str | None:
    """A plan, file or diff as a seat is shown it. None for a kind that is not cited by line."""
    if kind == "diff":
        return numbered_diff(text)
    if kind in ("plan", "file"):
        return numbered(text, first_line or 1)
    return None


def numbered(text: str, first_line: int = 1) -> str:
    """Each line after its number, as in `12| text`."""
    lines = text.removesuffix("\n").split("\n")
    return "\n".join(f"{number}| {line}" for number, line in enumerate(lines, first_line))


def numbered_diff(diff: str) -> str:
    """A unified diff in which each kept or added line has its number in the new file."""
    shown = []
    for section, files in diff_sections(diff):
        lines = section.removesuffix("\n").split("\n")
        for file in files:
            for hunk in file:
                width = len(str(hunk.target_start + hunk.target_length - 1))
                for line in hunk:
                    if line.diff_line_no:
                        index = line.diff_line_no - 1
                        lines[index] = f"{line.target_line_no or '':>{width}}| {lines[index]}"
        shown += lines
    return "\n".join(shown)


def diff_sections(diff: str) -> Iterator[tuple[str, list[PatchedFile]]]:
    """Each file's part of a diff, with what unidiff reads in it. A damaged part spoils no other."""
    for section in filter(None, FILE_HEADER.split(diff)):
        try:
            yield section, PatchSet(section.removesuffix("\n") + "\n")
        except UnidiffParseError:
            yield section, []
