"""Finds each place that a reply cites, however it is spelt, with the quotation that follows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from rebuttal.engine.reading.quotations import Quotation, quotation_after
from rebuttal.engine.reading.wrapping import reply_layout
from rebuttal.text.layout import Layout, Span, hide, span_at

LONGEST_PATH = 300
PLAN = "plan"  # stands for the plan under review, whatever its file is called

ROUTE_FOLDER = r"(?<=/)[(\[]{1,2}[\w.-]{1,40}[)\]]{1,2}"  # app/[id]/page.tsx, app/(shop)/a.tsx
PATH = rf"(?<![\w./@~\\+$…-])(?:[A-Za-z]:(?=\\))?(?:[\w./@~\\+$…-]|{ROUTE_FOLDER})++"
# Only a code span can show that a name holds spaces: `my notes.md:1`.
SPACED_PATH = r"(?<=`)\w[\w./-]{0,99}+(?: [\w./-]{1,99}+){1,4}(?<=\w)(?=:[\d–-]{1,19}`)"
WORD = re.compile(f"{SPACED_PATH}|{PATH}")
LETTER = re.compile(r"[^\W\d]")
ADDRESS = re.compile(r"\b(?!file:)[a-z]{2,8}://[^\s`)\]]++")

NUMBER = r"L?\d{1,9}+"
WHOLE = r"(?![A-Za-z0-9/%]|\.\d)"  # not 3.11, 80/tcp or 3rd
COLUMN = r"(?::\d{1,4}+|C\d{1,4}+)?+"
DASH = r"[-–‑]|\.\."
# Only after the word "lines", since "set a.py:3 to 600" is no range.
DASH_IN_WORDS = rf"{DASH}|—| [-–] | to | through "
RANGE = re.compile(rf"L?(\d+){COLUMN}(?:(?:{DASH_IN_WORDS})L?(\d+){COLUMN})?")
ENDS_THE_LIST = r"(?=[`;:)\]]|[.,](?!\d)| ?$| (?:and \d|of |in )| [\"“`])"  # not ", 90 times"


def _ranges(dash: str) -> str:
    """A pattern for "3", "3-5", "3:7", "1,90" and "3, 5 and 9-12"."""
    one = rf"{NUMBER}{COLUMN}(?:(?:{dash}){NUMBER}{COLUMN})?+{WHOLE}"
    return rf"(?P<ranges>{one}(?:,{one}|(?:,? and|,| &) {one}{ENDS_THE_LIST}){{0,20}}+)"


CLOSING = r"[`*\"'”\]]{0,4}+"
OPENING = r"(?:the |your |this )?(?:file )?[`*\"'“\[]{0,3}"
LINES_IN_WORDS = rf"(?:(?i:lines?) ?[#~]?|(?=L\d)){_ranges(DASH_IN_WORDS)}"
OF = r"[`*]{0,3} (?:of|in) "
# After a path: ":3", ":1,90", "#L3-L5".
NUMBERS_AFTER = re.compile(rf"{CLOSING}(?:[:：]|#(?=L)){_ranges(DASH)}", re.MULTILINE)
# After a path: " line 90", " (lines 3 and 9)", ", at line 3", but not ", line 3 of b.py".
WORDS_AFTER = re.compile(
    rf"{CLOSING}[,:]? [(`*]{{0,2}}(?:(?:at|on|in|around|near) )?{LINES_IN_WORDS}"
    rf"(?!{OF}{OPENING}(?:{PLAN}|[\w/-]*\.\w))",
    re.MULTILINE,
)
# Before a path: "line 90 of ", "lines 3 and 9 in the `".
WORDS_BEFORE = re.compile(rf"\b{LINES_IN_WORDS}{OF}{OPENING}\Z")
# With no path of its own: "`:90`", but not the slice in "rows[1, :90]".
BARE = re.compile(rf"(?<=[\s`(]):{_ranges(DASH)}(?!\])", re.MULTILINE)
ONLY_A_JOIN = re.compile(r"(?:[\s`*,;/&(]|and|or|also)*")
# "HEAD~1:", "main:", "1a2b3c4:". Code reads only the files as they stand.
OTHER_REVISION = re.compile(r"(?:HEAD[~^]\d*|\b(?:main|master|base|[0-9a-f]{7,40})[~^]?\d*):\Z")

SOURCE_ENDINGS = frozenset(
    """
    py pyi ipynb js jsx mjs cjs ts tsx vue svelte go rs c h cc cpp hpp cs java kt kts scala swift m
    mm rb php pl lua r dart ex exs erl hs ml clj zig sh bash zsh ps1 sql graphql proto prisma tf hcl
    nix html css scss md mdx rst txt json jsonl yaml yml toml ini cfg conf xml csv lock env gradle
    mk cmake j2 diff patch log pem key
    """.split()  # noqa: SIM905
)
SOURCE_NAMES = ("Makefile", "Dockerfile", "Gemfile", "Procfile", "Jenkinsfile", "README", "LICENSE")
ALSO_DOMAINS = ("sh", "rs", "pl", "ml", "cc", "tf", "md", "py", "mm", "mk")
WEB_PORTS = (80, 443, 3000, 5000, 8000, 8080, 8443, 9000)
LIBRARY = re.compile(r"[A-Z]\w*\.js|(?:node|next|nuxt|vue|three|d3|chart|express)\.js")
HIDDEN_FILE = re.compile(r"\.(?!net$)[a-z].*")


@dataclass(frozen=True)
class Claim:
    """A place that a reply cites."""

    path: str
    line: int
    end_line: int | None = None
    quote: str = ""
    surely_quoted: bool = False  # else `quote` may be a name, a paraphrase or a proposed fix
    why_unsure: str = ""  # why a mismatch would not show that it is false

    @property
    def last_line(self) -> int:
        """The end of the range, which may be its only line."""
        return self.end_line or self.line

    @property
    def looks_like_a_file(self) -> bool:
        """Tells `cache.py:12` from `localhost:8080` and `Chart.js:4` where no such file exists."""
        path = PurePosixPath(self.path.replace("\\", "/"))
        ending = path.suffix[1:].lower()
        if path.name in SOURCE_NAMES or HIDDEN_FILE.fullmatch(path.name):
            return True
        if len(path.parts) > 1:
            starts_with_a_host = "." in path.parts[0].lstrip(".")  # ghcr.io/app/api.v2:3
            return ending in SOURCE_ENDINGS or (ending.isalpha() and not starts_with_a_host)
        if self.surely_quoted:
            return ending in SOURCE_ENDINGS
        is_a_host = ending in ALSO_DOMAINS and (self.line in WEB_PORTS or len(path.suffixes) > 1)
        return ending in SOURCE_ENDINGS and not is_a_host and not LIBRARY.fullmatch(path.name)


@dataclass(frozen=True)
class _Mention:
    """A path in a reply, with the lines that are written beside it."""

    path: str
    span: Span
    ranges: str = ""
    why_unsure: str = ""


def read_claims(text: str) -> Iterator[Claim]:
    """The places that a reply cites outside its blocks of code, in order."""
    layout = reply_layout(text)
    quoted_until = 0
    for mention in _mentions(layout):
        if mention.span.start < quoted_until:
            continue  # it is a part of the cited file's own text
        quotation = quotation_after(layout, mention.span.end)
        if quotation.certain:
            quoted_until = quotation.end
        yield from _claims(layout, mention, quotation)


def _claims(layout: Layout, mention: _Mention, quotation: Quotation) -> Iterator[Claim]:
    why_unsure = mention.why_unsure
    start = mention.span.start
    if span_at(layout.quotations, start) or span_at(layout.quoted_lines, start):
        why_unsure = "it stands in a quotation"
    ranges = RANGE.findall(mention.ranges)
    # With several lines, the quotation may be from any one of them.
    certain = quotation.certain and len(ranges) == 1
    quote = quotation.text
    if _is_a_place(quote):
        quote, certain = "", False
    for first, last in ranges:
        end_line = int(last) if last and int(last) > int(first) else None
        yield Claim(mention.path, int(first), end_line, quote, certain, why_unsure)


def _is_a_place(text: str) -> bool:
    path = WORD.match(text)
    return bool(NUMBERS_AFTER.fullmatch(text, path.end() if path else 0))


def _mentions(layout: Layout) -> Iterator[_Mention]:
    """Each path that has lines beside it, and each bare line under the path before it."""
    addresses = [Span(*match.span()) for match in ADDRESS.finditer(layout.text)]
    prose = hide(layout.text, layout.code_blocks + addresses)
    last = None
    for mention in sorted([*_paths(prose), *_bare_lines(prose)], key=lambda each: each.span):
        if not mention.path and last:
            mention = _under_the_last_path(prose, mention, last)
        if mention.path:
            last = mention
            if mention.ranges:
                yield mention


def _paths(prose: str) -> Iterator[_Mention]:
    """Each word that has lines beside it, or that looks like a file even without them."""
    done = 0
    for word in WORD.finditer(prose):
        path = word[0].rstrip(".")
        if word.start() < done or len(path) > LONGEST_PATH or not LETTER.search(path):
            continue
        span = Span(word.start(), word.start() + len(path))
        if mention := _with_its_lines(prose, span, max(done, span.start - 120)):
            done = mention.span.end
            yield mention


def _with_its_lines(prose: str, span: Span, nearby: int) -> _Mention | None:
    path = prose[span.start : span.end]
    is_a_name = "." in path or "/" in path or path in SOURCE_NAMES or path.lower() == PLAN
    after = NUMBERS_AFTER.match(prose, span.end)
    if not after and (is_a_name or prose.startswith("`", span.end)):
        after = WORDS_AFTER.match(prose, span.end)
    if after:
        mention = _Mention(path, Span(span.start, after.end()), after["ranges"])
        if OTHER_REVISION.search(prose, nearby, span.start):
            return replace(mention, why_unsure="it is of another revision")
        return mention
    if not is_a_name:
        return None
    if before := WORDS_BEFORE.search(prose, nearby, span.start):
        return _Mention(path, span, before["ranges"])
    if Claim(path, 0).looks_like_a_file:
        return _Mention(path, span)
    return None


def _bare_lines(prose: str) -> Iterator[_Mention]:
    for bare in BARE.finditer(prose):
        yield _Mention("", Span(*bare.span()), bare["ranges"])


def _under_the_last_path(prose: str, bare: _Mention, last: _Mention) -> _Mention:
    """Reads ":90" as a line of the file named before it, which is sure only in a list of lines."""
    if bare.span.start < last.span.end:
        return bare  # it was read with its path: `a.py`:90
    if ONLY_A_JOIN.fullmatch(prose, last.span.end, bare.span.start):
        return replace(bare, path=last.path, why_unsure=last.why_unsure)
    if bare.ranges in map(str, WEB_PORTS):
        return bare
    return replace(bare, path=last.path, why_unsure="it names no file, so it may mean another")
