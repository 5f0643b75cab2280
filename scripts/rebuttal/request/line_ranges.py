"""Reads the lines that follow a file's name, as in `file.py:900-1000`."""

import os
import re
from dataclasses import dataclass

from rebuttal.errors import UsageError

# a.py:900-1000, a.py:900, a.py:900- and, as a web page's address has it, a.py#L900-L1000
NUMBER = r"\d{1,9}"
RANGE = re.compile(
    rf"(?P<path>.+?)(?::L?|#L)(?P<first>{NUMBER})(?:(?P<to>[-–,:]|\.\.)L?(?P<last>{NUMBER})?)?"
)


@dataclass(frozen=True)
class LineRange:
    """Counted from 1, with both ends in it. With no `last`, it runs to the file's end."""

    first: int
    last: int | None

    def check(self, name: str, length: int) -> None:
        """Refuses a range that holds no line of a file of that length."""
        if self.first < 1 or (self.last is not None and self.last < self.first):
            raise UsageError(
                f"{name} has no lines {self.first} to {self.last or 'the end'}. "
                f"Count from 1, and give the lower number first, as in {name}:10-20."
            )
        if self.first > length:
            raise UsageError(f"{name} ends at line {length}, so it has no line {self.first}.")


def split_range(spec: str, folder: str = "") -> tuple[str, LineRange | None]:
    """A path and its lines. A file that really has such a name is taken whole."""
    match = RANGE.fullmatch(spec)
    if not match or os.path.lexists(os.path.join(folder, spec)):
        return spec, None
    first = int(match["first"])
    if match["last"]:
        return match["path"], LineRange(first, int(match["last"]))
    return match["path"], LineRange(first, None if match["to"] else first)
