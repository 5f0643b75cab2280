"""Makes somebody's Markdown safe to place in ours: nothing runs, loads, vanishes or spills over."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rebuttal.text.layout import Layout, Span, code_spans_in, hide

# Renderers drop all that follows level 20. A list takes two levels, and we may add two lists.
DEEPEST_LEVEL = 15

MEANT_AS_AN_ESCAPE = r"(?P<kept>\\[`*_|\[\]#~])"  # \*
# \\server and \.txt, and a backslash that ends a line
BACKSLASH = r"\\(?=[!-/:-@\[-`{-~]|$)\\?"
TAG = r"<(?=[^\s<=]|=\S*@)"  # <img, <!--, <1@example.com>
ENTITY = r"&(?=#?\w{1,32};)"  # &copy;
LINK = r"(?<=\])\("  # [words](address), ![words](address)
DEFINITION = r"\[(?=(?:[^\[\]\\]|\\[^\n]|\\\n){0,999}+\]:)"  # [name]: address
DUNDER = r"\b__[a-z]{1,30}__\b"  # __init__
STRAY_BACKTICK = r"`"
ACTIVE = re.compile(
    "|".join(
        [MEANT_AS_AN_ESCAPE, BACKSLASH, TAG, ENTITY, LINK, DEFINITION, DUNDER, STRAY_BACKTICK]
    ),
    re.MULTILINE,
)
ENTITIES = {"<": "&lt;", "&": "&amp;"}

# The place for a backslash in a line that would open a block: "# a", "> a", "- a", "~~~", "1. a".
BLOCK_SIGN = re.compile(r"^(?=>|~~~|#{1,6}(?: |$)|[-+*](?: |$)|[-*_= ]+$)|^\d{1,9}(?=[.)](?: |$))")
CLOSING_HASHES = re.compile(r"(?<= )(?=#+$)")  # a heading drops them
TAG_THAT_OPENS_A_LINE = re.compile(r"\n[ \t>]*+<")
PIPE = re.compile(r"(?<!\\)\|")

Edit = tuple[Span, str]


@lru_cache(maxsize=1024)  # the transcript is written again after every turn
def inert(text: str) -> str:
    """Blocks of Markdown, to be placed at the start of a line with a blank line after them."""
    # An indent at the start would make the text a part of any list before it.
    layout = Layout(re.sub(r"\r\n?", "\n", text).lstrip())
    for repair in (_show_deep_blocks, _mend_fences, _escape_pipes_in_code, _escape_spare_pipes):
        if edits := list(repair(layout)):
            layout = Layout(_edited(layout.text, edits))
    code = layout.code_blocks.copy()
    for span in layout.code_spans:
        # To a renderer that allows HTML, such a tag ends the paragraph and so the span.
        if not TAG_THAT_OPENS_A_LINE.search(layout.text, *span):
            code.append(span)
    return _escaped(layout.text, code)


@lru_cache(maxsize=4096)
def inert_line(text: str) -> str:
    """The text as one line, to be placed anywhere: in a heading, a list item or a sentence."""
    line = " ".join(text.split())
    line = _escaped(line, code_spans_in(line))
    line = BLOCK_SIGN.sub(r"\g<0>\\", line, count=1)
    return CLOSING_HASHES.sub(r"\\", line)


def inert_after(label: str, text: str) -> str:
    """Our label and then the text: on the same line if it has only one, and else below."""
    if "\n" in text.strip():
        return f"{label}\n\n{inert(text)}"
    return f"{label} {inert_line(text)}".rstrip()


def inert_cell(text: str) -> str:
    """The text as one cell of a table."""
    return inert_line(text).replace("|", "\\|")


def verbatim(text: str, language: str = "") -> str:
    """The text as a block of code, in a fence that nothing in it can close."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    body = text.removesuffix("\n")
    return f"{fence}{language}\n{body}\n{fence}"


def _edited(text: str, edits: Iterable[Edit]) -> str:
    pieces = []
    done = 0
    for span, replacement in edits:
        pieces += [text[done : span.start], replacement]
        done = span.end
    return "".join([*pieces, text[done:]])


def _escaped(text: str, code: list[Span]) -> str:
    prose = hide(text, code)
    edits = []
    for match in ACTIVE.finditer(text):
        is_prose = prose[match.start()] == text[match.start()]
        if is_prose and not match["kept"]:
            escape = ENTITIES.get(match[0]) or re.sub(r"[\W_]", r"\\\g<0>", match[0])
            edits.append((Span(*match.span()), escape))
    return _edited(text, edits)


def _show_deep_blocks(layout: Layout) -> Iterator[Edit]:
    outermost = None
    for token in layout.tokens:
        if token.level == 0 and token.map:
            outermost = layout.span_of(token)
        if token.level > DEEPEST_LEVEL and outermost:
            yield outermost, verbatim(layout.text[outermost.start : outermost.end]) + "\n"
            outermost = None


def _mend_fences(layout: Layout) -> Iterator[Edit]:
    """Closes a fence that was left open, and brings out words that stand in a language's place."""
    outermost = {layout.span_of(token) for token in layout.tokens if token.level == 0 and token.map}
    for fence in layout.fences:
        after_markup = layout.text.index(fence.markup, fence.span.start) + len(fence.markup)
        before_markup = layout.text[fence.span.start : after_markup - len(fence.markup)]
        if " " in fence.info or (fence.info and not fence.code):
            # The new line stays in the same list item or block quote.
            indent = re.sub(r"[^>\s]", " ", before_markup)
            yield Span(after_markup, after_markup), f"\n{indent}"
        if not fence.closed and fence.span in outermost and not before_markup.strip():
            yield Span(fence.span.end, fence.span.end), f"\n{fence.markup}"


def _escape_pipes_in_code(layout: Layout) -> Iterator[Edit]:
    """A table is split into cells before its code is read, which would cut `a | b` in two."""
    for token in layout.tokens:
        if token.type == "tr_open":
            row = layout.span_of(token)
            for start, end in code_spans_in(layout.text[row.start : row.end]):
                for pipe in PIPE.finditer(layout.text, row.start + start, row.start + end):
                    yield Span(*pipe.span()), "\\|"


def _escape_spare_pipes(layout: Layout) -> Iterator[Edit]:
    """A row loses any cells past those of the header, so they join its last one."""
    columns = 0
    for token in layout.tokens:
        if token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and columns:
            row = layout.span_of(token)
            line = layout.text[row.start : row.end]
            # A pipe at either edge of the row parts no cells.
            first = row.end - len(line.lstrip("> \t")) + 1
            last = row.start + len(line.rstrip()) - 1
            for pipe in list(PIPE.finditer(layout.text, first, last))[columns - 1 :]:
                yield Span(*pipe.span()), "\\|"
