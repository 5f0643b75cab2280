"""A text that can be cited, and the search for a quotation in it."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from itertools import accumulate

from rebuttal.text.numbering import diff_sections

EXCERPT_LINES = 6
EXCERPT_WIDTH = 200

# Whoever copies a line changes these freely: spacing, escapes, and the style of quotes and dashes.
SPACES = " \t\r\f\v\u00a0\u2009\u200b\u202f\u3000"
EXACT = str.maketrans("'“”‘’–—‑", '"""""---', SPACES + "\\`")
# These come and go with emphasis, comments, lists and diffs, but can also change what code means.
DECORATION = re.compile(r'[*_#/>|+"-]')
COPIED_PREFIX = re.compile(r"^ *\d+ ?[|:] ?|\\n", re.MULTILINE)  # "12| ", or "\n" for a line break
ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")


def _exactly(text: str) -> str:
    return text.translate(EXACT).replace("**", "")


def _roughly(text: str) -> str:
    return DECORATION.sub("", text.translate(EXACT)).casefold()


def _line_starts(text: str, line_break: int) -> Sequence[int]:
    """Where each line starts, if a line break took that many characters.

    An array, because a list of the lines themselves takes fifty times a large file's size.
    """
    lengths = (len(line) - 1 + line_break for line in StringIO(text + "\n"))
    return array("I", accumulate(lengths, initial=0))


class _Search:
    """A text as one run of characters, less those that do not count in a comparison."""

    def __init__(self, text: str, squeeze: Callable[[str], str]) -> None:
        lines = squeeze(text)
        self._squeeze = squeeze
        self._starts = _line_starts(lines, line_break=0)
        self._text = lines.replace("\n", "")

    def find(self, quote: str, first: int, last: int) -> tuple[int, int] | None:
        """The rows of a match, by preference one that touches the rows from first to last."""
        parts = [self._squeeze(part).replace("\n", "") for part in ELLIPSIS.split(quote)]
        parts = list(filter(None, parts))
        if not parts:
            return None
        floor = max(0, self._starts[first] - len(parts[0]) + 1)
        near = self._rows(parts, floor)
        if near and near[0] <= last:
            return near
        # Where "..." skips lines, the first part may also occur long before the rest.
        return self._rows(parts, 0, tight=True)

    def _rows(
        self, parts: Sequence[str], floor: int, tight: bool = False
    ) -> tuple[int, int] | None:
        end = floor
        for part in parts:
            found = self._text.find(part, end)
            if found < 0:
                return None
            end = found + len(part)
        start = self._text.find(parts[0], floor)
        if tight:
            start = end
            for part in reversed(parts):
                start = self._text.rfind(part, 0, start)
        return bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1


@dataclass(frozen=True)
class Unchecked:
    """Stands for a source that cannot be looked at."""

    why: str


class Source:
    """The numbered lines of a file, or those of them that a diff shows."""

    def __init__(
        self,
        text: str,
        file: str | None = None,
        *,
        numbers: Sequence[int] | None = None,
        before_the_change: bool = False,
        is_ambiguous: bool = False,
    ) -> None:
        self.file = file  # relative to the project
        self.is_whole = numbers is None
        self.before_the_change = before_the_change
        self.is_ambiguous = is_ambiguous  # whether the cited path fits another file as well
        self._text = text.removesuffix("\n")
        self._numbers = numbers or range(1, self._text.count("\n") + 2)

    def has_line(self, number: int) -> bool:
        """Whether that line is among these."""
        row = bisect_left(self._numbers, number)
        return row < len(self._numbers) and self._numbers[row] == number

    def locate(self, quote: str, first: int, last: int) -> tuple[int, int] | None:
        """The first and last line of a quotation, by preference one that touches those lines."""
        return self._lines_of(self._exact, quote, first, last)

    def resembles(self, quote: str) -> bool:
        """Whether the quotation is here but for its case, its decoration or copied line numbers."""
        return bool(self._lines_of(self._rough, COPIED_PREFIX.sub("", quote), 0, 0))

    def excerpt(self, first: int, last: int, quote: str = "") -> str:
        """Those lines with their numbers. Of a long one, the part that holds the quotation."""
        rows = range(bisect_left(self._numbers, first), bisect_right(self._numbers, last))
        shown = []
        for row in rows[: EXCERPT_LINES * (2 if quote else 1)]:
            line = self._text[self._starts[row] : self._starts[row + 1] - 1]
            width = EXCERPT_WIDTH + len(quote)
            start = line.find(quote[:20])
            if len(line) > width and start > EXCERPT_WIDTH:
                line = "…" + line[start - EXCERPT_WIDTH // 2 :]
            shown.append(f"{self._numbers[row]}: {line[:width]}")
        return "\n".join(shown)

    def _lines_of(
        self, search: _Search, quote: str, first: int, last: int
    ) -> tuple[int, int] | None:
        first_row = bisect_left(self._numbers, first)
        rows = search.find(quote, first_row, bisect_right(self._numbers, last) - 1)
        if not rows:
            return None
        return self._numbers[rows[0]], self._numbers[rows[1]]

    @cached_property
    def _starts(self) -> Sequence[int]:
        return _line_starts(self._text, line_break=1)

    @cached_property
    def _exact(self) -> _Search:
        return _Search(self._text, _exactly)

    @cached_property
    def _rough(self) -> _Search:
        return _Search(self._text, _roughly)


def sources_in(diff: str) -> Iterator[tuple[str, Source]]:
    """What a diff shows of each file, by name: as it is after the change, and as it was before."""
    for _, files in diff_sections(diff):
        for file in files:
            lines = [line for hunk in file for line in hunk]
            after = {it.target_line_no: it.value for it in lines if it.target_line_no}
            before = {it.source_line_no: it.value for it in lines if it.source_line_no}
            if after:
                yield file.path, _part_of(file.path, after, before_the_change=False)
            if before:
                old_part = _part_of(file.path, before, before_the_change=True)
                yield file.path, old_part
                if file.is_rename:
                    yield file.source_file.removeprefix("a/"), old_part


def _part_of(path: str, lines: dict[int, str], before_the_change: bool) -> Source:
    numbers = sorted(lines)
    text = "".join(lines[number] for number in numbers)
    return Source(text, path, numbers=numbers, before_the_change=before_the_change)
