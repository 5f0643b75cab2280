"""Checks citations against the project and the context. A match proves only that the text exists."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path, PurePath

from rebuttal.engine.citations import Claim, read_claims
from rebuttal.errors import UsageError
from rebuttal.model.events import Turn
from rebuttal.model.replies import Citation
from rebuttal.model.request import Context
from rebuttal.text.files import read_text
from rebuttal.text.paths import is_secret

MOST_CHECKED = 200  # in one turn
LARGEST_FILE = 5 * 2**20
MOST_FILES = 50_000  # searched for a path that was given without its folders
EXCERPT_LINES = 6
SKIPPED_FOLDERS = ("node_modules", "__pycache__", "venv")
BEST_FIRST = ("found", "moved", "not_found")


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("'", '"').replace('\\"', '"')


class Source:
    """The numbered lines of a file, or of those parts of it that a diff shows."""

    def __init__(self, lines: dict[int, str]) -> None:
        self.lines = lines

    @classmethod
    def of(cls, text: str) -> "Source":
        return cls(dict(enumerate(text.removesuffix("\n").split("\n"), 1)))

    @cached_property
    def _index(self) -> tuple[str, list[int], list[int]]:
        squeezed = [_squeezed(line) for line in self.lines.values()]
        return "".join(squeezed), [0, *accumulate(map(len, squeezed))], list(self.lines)

    def locate(self, quote: str, from_line: int = 0) -> tuple[int, int] | None:
        """The first and last line of the first match that reaches `from_line`. Spacing is ignored."""
        text, offsets, numbers = self._index
        parts = [part for part in map(_squeezed, re.split(r"\[?(?:\.\.\.|…)\]?", quote)) if part] or [_squeezed(quote)]
        floor = offsets[bisect_right(numbers, from_line - 1)]
        start = text.find(parts[0], max(0, floor - len(parts[0]) + 1))
        end = start + len(parts[0])
        for part in parts[1:]:
            if (position := text.find(part, end, end + 2000)) < 0:
                return None
            end = position + len(part)
        if start < 0:
            return None
        return numbers[bisect_right(offsets, start) - 1], numbers[bisect_right(offsets, end - 1) - 1]

    def excerpt(self, first: int, last: int) -> str:
        numbers = range(first, min(last, first + EXCERPT_LINES - 1) + 1)
        return "\n".join(f"{number}: {self.lines[number][:200]}" for number in numbers if number in self.lines)

    def check(self, cited: Citation) -> Citation:
        first, last = cited.line, cited.end_line or cited.line
        exists = first in self.lines and last in self.lines
        cited = replace(cited, excerpt=self.excerpt(first, last))
        # Writers put the sentence's own full stop inside the quotation marks.
        quote = cited.quote.rstrip(".,;") or cited.quote
        if not quote:
            return replace(cited, status="found") if exists else replace(cited, note="the file has no such line")
        if exists and (span := self.locate(quote, first)) and span[0] <= last:
            shown = (first, last) if span[1] < first + EXCERPT_LINES and span[1] <= last else span
            return replace(cited, status="found", excerpt=self.excerpt(*shown))
        if span := self.locate(quote):
            note = f"the quotation is at line {span[0]}"
            return replace(cited, status="moved", found_at=span[0], note=note, excerpt=self.excerpt(*span))
        return replace(cited, note="the quotation is not in that file")


def _diffed_files(diff: str) -> Iterator[tuple[str, Source]]:
    """Each file of a diff, before and after."""
    for section in re.split(r"^diff --git .*\n", diff, flags=re.MULTILINE):
        header, *hunks = re.split(r"^@@ -(\d+)\S* \+(\d+).*\n", section, flags=re.MULTILINE)
        for side, (mark, prefix) in enumerate((("-", "--- a/"), ("+", "+++ b/"))):
            if name := re.search(rf"^{re.escape(prefix)}([^\t\n]+)", header, re.MULTILINE):
                lines: dict[int, str] = {}
                for start, body in zip(hunks[side::3], hunks[2::3], strict=True):
                    lines.update(enumerate((row[1:] for row in body.split("\n") if row[:1] in (mark, " ")), int(start)))
                yield name[1], Source(dict(sorted(lines.items())))


class Unchecked(Exception):
    """Why a file is not opened."""


class Evidence:
    def __init__(self, project: str | None, context: Sequence[Context], redact: Callable[[str], str]) -> None:
        self.root = Path(project).resolve() if project else None
        self.context = context
        self.redact = redact
        self._opened: dict[Path, Source] = {}

    def check(self, turn: Turn) -> list[Citation]:
        self._opened.clear()  # the project may change between turns
        citations: list[Citation] = []
        for number, claim in enumerate(dict.fromkeys(read_claims(turn.text))):
            if " " in claim.path and not self._exists(claim.path):
                claim = replace(claim, path=claim.path.rpartition(" ")[2])
            cited = Citation(turn.key, claim.path, claim.line, "not_found", claim.end_line, claim.quote)
            if len(citations) >= MOST_CHECKED or number >= 10 * MOST_CHECKED:
                note = f"only the first {MOST_CHECKED} citations of a turn are checked"
                citations += [replace(cited, status="unchecked", note=note)] if claim.looks_like_a_file else []
            elif claim.looks_like_a_file or self._exists(claim.path):
                citations.append(self._check(claim, cited))
        return citations

    def _exists(self, path: str) -> bool:
        return path in self._given or bool(self.root and os.path.isfile(self.root / path))

    def _check(self, claim: Claim, cited: Citation) -> Citation:
        sources = list(self._given.get(claim.path.removeprefix("./"), ()))
        try:
            sources = self._files(claim.path, search=not sources) + sources
        except Unchecked as why:
            if not sources:
                return replace(cited, status="unchecked", note=str(why))
        results = [source.check(cited) for source in sources] or [replace(cited, note="there is no such file")]
        return min(results, key=lambda result: BEST_FIRST.index(result.status))

    @cached_property
    def _given(self) -> dict[str, list[Source]]:
        given: dict[str, list[Source]] = {}
        for item in self.context:
            for name in {item.name, PurePath(item.name).name}:
                given.setdefault(name, []).append(Source.of(item.text))
            for name, source in _diffed_files(item.text) if item.kind == "diff" else ():
                given.setdefault(name, []).append(source)
        return given

    def _files(self, path: str, search: bool) -> list[Source]:
        if self.root is None:
            raise Unchecked("the project was not shared")
        if source := self._open(self.root, path):
            return [source]
        namesakes = self._by_name.get(PurePath(path).name, ()) if search else ()
        fitting = islice((each for each in namesakes if each.endswith(f"/{path}")), 20)
        return [source for each in fitting if (source := self._open(self.root, each))]

    def _open(self, root: Path, path: str) -> Source | None:
        real = Path(os.path.realpath(root / path))
        if path.startswith("~") or not real.is_relative_to(root):
            raise Unchecked("it is outside the project")
        if is_secret(real.relative_to(root)) or is_secret(PurePath(path)):
            raise Unchecked("it is a secret file")
        if real not in self._opened and os.path.isfile(real):
            try:
                self._opened[real] = Source.of(self.redact(read_text(real, LARGEST_FILE)))
            except UsageError:
                raise Unchecked("it is binary, too large or unreadable") from None
        return self._opened.get(real)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        def walk() -> Iterator[tuple[str, str]]:
            for folder, folders, names in os.walk(str(self.root)):
                folders[:] = sorted(each for each in folders if each[0] != "." and each not in SKIPPED_FOLDERS)
                yield from ((name, f"{folder}/{name}") for name in names)

        paths: dict[str, list[str]] = {}
        for name, path in islice(walk(), MOST_FILES):
            paths.setdefault(name, []).append(path)
        return paths
