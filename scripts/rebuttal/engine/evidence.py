"""Checks citations against the project and the context. A match proves only that the text exists.

The judge discounts what is `not_found`, so that is said only when code is sure.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePath

from rebuttal.engine.citations import PLAN, Claim, read_claims
from rebuttal.engine.reading.project_files import ProjectFiles, ends_with, spellings
from rebuttal.engine.reading.sources import EXCERPT_LINES, Source, Unchecked, sources_in
from rebuttal.model.events import Turn
from rebuttal.model.replies import Citation, CitationStatus
from rebuttal.model.request import Context

MOST_CHECKED = 200  # in one turn
MOST_NAMESAKES = 20
SHORTEST_TELLING_QUOTE = 20  # anything shorter may be elsewhere in the file by chance
BEST_FIRST = ("found", "moved", "unchecked", "not_found")
BEFORE_THE_CHANGE = "as the file was before the change"


class Evidence:
    """What the speakers of one run may cite."""

    def __init__(
        self,
        project: str | None,
        context: Sequence[Context],
        redact: Callable[[str], str],
        start_folder: str | None = None,
    ) -> None:
        self._project = project
        self._context = context
        self._redact = redact
        self._start_folder = start_folder

    def check(self, turn: Turn) -> list[Citation]:
        """Each citation in a turn, with what became of it."""
        files = self._project_files()  # anew, since the project may change between turns
        claims = self._claims(turn.text, files)
        by_path: dict[str, list[Claim]] = {}
        for claim in claims[:MOST_CHECKED]:
            by_path.setdefault(claim.path, []).append(claim)
        results: dict[Claim, Citation] = {}
        for path, alike in by_path.items():
            results |= _check_all(alike, self._sources(path, files))
        for claim in claims[MOST_CHECKED:]:
            note = f"only the first {MOST_CHECKED} citations of a turn are checked"
            results[claim] = _citation(claim, "unchecked", note)
        return list(dict.fromkeys(replace(results[claim], turn=turn.key) for claim in claims))

    def _project_files(self) -> ProjectFiles | None:
        if not self._project:
            return None
        top = Path(self._project).resolve()
        start_folder = Path(self._start_folder or top).resolve()
        if not start_folder.is_relative_to(top):
            start_folder = top
        return ProjectFiles(top, start_folder, self._redact)

    def _claims(self, text: str, files: ProjectFiles | None) -> list[Claim]:
        """The claims about files, each under the spelling of its path that names one."""
        claims: dict[Claim, None] = {}
        for number, claim in enumerate(dict.fromkeys(read_claims(text))):
            is_in_reach = len(claims) < MOST_CHECKED and number < 10 * MOST_CHECKED
            if is_in_reach and (path := self._known_path(claim, files)):
                claims[replace(claim, path=path)] = None
            elif claim.looks_like_a_file:
                claims[replace(claim, path=claim.path.rpartition(" ")[2])] = None
        return list(claims)

    def _known_path(self, claim: Claim, files: ProjectFiles | None) -> str | None:
        plans = [item.name for item in self._context if item.kind == "plan"]
        if claim.path.lower() == PLAN and plans:
            return plans[0]
        for path in spellings(claim.path):
            if path in self._given or (files and files.at(path)):
                return path
            if not claim.looks_like_a_file:
                continue
            if self._given_at(path) or (files and files.ending_in(path)):
                return path
        return None

    def _sources(self, path: str, files: ProjectFiles | None) -> Iterator[Source | Unchecked]:
        """What a path may mean, the likeliest first, or why that cannot be looked at."""
        given = self._given_at(path)
        if not files:
            yield from given
            if not given:
                yield Unchecked("the project was not shared")
            return
        # A name with no folders most likely means a file of the diff that the speakers were shown.
        changed = [file for source in given if source.file for file in files.at(source.file)]
        named = files.at(path) or list(dict.fromkeys(changed))
        yield from map(files.open, named)
        yield from given
        namesakes = [file for file in files.ending_in(path) if file not in named]
        is_ambiguous = len(namesakes) > 1 or bool(named or given)
        for file in namesakes[:MOST_NAMESAKES]:
            yield files.open(file, is_ambiguous)
        if namesakes[MOST_NAMESAKES:]:
            yield Unchecked("too many files have that name")
        if not (named or given or namesakes) and (why := files.why_it_may_exist(path)):
            yield Unchecked(why)

    def _given_at(self, path: str) -> list[Source]:
        if path in self._given:
            return self._given[path]
        fitting = [name for name in self._given if ends_with(name, path)]
        return [source for name in fitting for source in self._given[name]]

    @cached_property
    def _given(self) -> dict[str, list[Source]]:
        given: dict[str, list[Source]] = {}
        for item in self._context:
            shown = Source(item.text, numbers=item.line_numbers)
            for name in {item.name, PurePath(item.name).name}:
                given.setdefault(name, []).append(shown)
            if item.kind == "diff":
                for name, source in sources_in(item.text):
                    given.setdefault(name, []).append(source)
        return given


def _check_all(
    claims: Sequence[Claim], sources: Iterator[Source | Unchecked]
) -> dict[Claim, Citation]:
    """Keeps no file once it is read, and stops at the first that bears out every claim."""
    results: dict[Claim, list[Citation | None]] = {claim: [] for claim in claims}
    pending = list(claims)
    for source in sources:
        for claim in list(pending):
            result = _compare(claim, source)
            results[claim].append(result)
            if result and result.status == "found":
                pending.remove(claim)
        if not pending:
            break
    return {claim: _best(claim, results[claim]) for claim in claims}


def _best(claim: Claim, results: Sequence[Citation | None]) -> Citation:
    telling = [result for result in results if result]
    if results and not telling:
        return _citation(claim, "unchecked", "the diff or the context does not show that line")
    best = min(telling, key=_rank, default=_citation(claim, "not_found", "there is no such file"))
    if best.status == "not_found" and claim.why_unsure:
        return replace(best, status="unchecked", note=f"{best.note}, but {claim.why_unsure}")
    return best


def _rank(result: Citation) -> tuple[int, bool]:
    # Where a line is now says more than where it was.
    if result.note == BEFORE_THE_CHANGE:
        return BEST_FIRST.index("moved"), True
    return BEST_FIRST.index(result.status), False


def _compare(claim: Claim, source: Source | Unchecked) -> Citation | None:
    """What one source says of a claim. A part of a file may say nothing."""
    if isinstance(source, Unchecked):
        return _citation(claim, "unchecked", source.why)
    result = _by_its_quotation(claim, source) or _by_its_lines(claim, source)
    if source.before_the_change:
        if result.status not in ("found", "moved"):
            return None
        result = replace(result, status="found", note=BEFORE_THE_CHANGE, found_at=None)
    shows_the_lines = source.has_line(claim.line) and source.has_line(claim.last_line)
    if result.status == "not_found" and not (source.is_whole or shows_the_lines):
        return None
    if source.is_ambiguous and result.status == "found" and not result.quote:
        return _citation(claim, "unchecked", "more than one file has that name")
    return replace(result, file=source.file)


def _by_its_quotation(claim: Claim, source: Source) -> Citation | None:
    # Writers put the sentence's own full stop inside the quotation marks.
    quote = claim.quote.rstrip(".,;:!?")
    if not re.search(r"\w", quote):
        return None
    lines = source.locate(quote, claim.line, claim.last_line)
    if lines and lines[0] <= claim.last_line and lines[1] >= claim.line:
        excerpt = source.excerpt(*_to_show(claim, lines), quote)
        return replace(_citation(claim, "found"), quote=claim.quote, excerpt=excerpt)
    is_telling = " " in quote and len(quote) >= SHORTEST_TELLING_QUOTE
    if lines and (claim.surely_quoted or is_telling):
        moved = _citation(claim, "moved", f"the quotation is at line {lines[0]}")
        excerpt = source.excerpt(*lines, quote)
        return replace(moved, quote=claim.quote, found_at=lines[0], excerpt=excerpt)
    if not claim.surely_quoted:
        return None
    result = _citation(claim, "not_found", "the quotation is not in that file")
    if source.resembles(quote):
        result = _citation(claim, "unchecked", "the file has those words, but not exactly so")
    return replace(result, excerpt=source.excerpt(claim.line, claim.last_line))


def _to_show(claim: Claim, quoted: tuple[int, int]) -> tuple[int, int]:
    """The cited lines, unless an excerpt of them would miss the quotation."""
    last_shown = min(claim.last_line, claim.line + EXCERPT_LINES - 1)
    if claim.line <= quoted[0] and quoted[1] <= last_shown:
        return claim.line, last_shown
    return quoted


def _by_its_lines(claim: Claim, source: Source) -> Citation:
    # Editors and tools number the empty line after a file's last line break.
    has_its_end = source.has_line(claim.last_line) or source.has_line(claim.last_line - 1)
    result = _citation(claim, "found")
    if not (source.has_line(claim.line) and has_its_end):
        result = _citation(claim, "not_found", "the file has no such line")
    return replace(result, quote="", excerpt=source.excerpt(claim.line, claim.last_line))


def _citation(claim: Claim, status: CitationStatus, note: str = "") -> Citation:
    return Citation(
        turn="",
        path=claim.path,
        line=claim.line,
        end_line=claim.end_line,
        quote=claim.quote if claim.surely_quoted else "",
        status=status,
        note=note,
    )
