"""Where a Markdown text has prose, code and quotations, as markdown-it reads it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, backtick
from markdown_it.token import Token

HIDDEN = "\0"
# The library reads nothing that is nested deeper. Its default stops at a list ten deep.
MOST_NESTING = 40

# A line of a block quote that has a ">" of its own: "- > They said".
QUOTE_SIGN = re.compile(r"[-*+.)\d \t]*+>")

# "so", but not the inches in: 5" or 6"
DOUBLE_QUOTED = r'(?<![^\s(\[:*_—-])"(?=\S)[^"]*+(?<=\S)"'
TYPOGRAPHIC = r"“[^“”]*+”|«[^«»]*+»|「[^「」]*+」"
APOSTROPHE = r"(?<=\w)['’](?=\w)"
# 'it's so', but not the apostrophes in: the users' and admins' files
SINGLE_QUOTED = rf"(?<![^\s(])['‘](?=\S)(?:[^'‘’\n]++|{APOSTROPHE})*+(?<=\S)['’](?!\w)"
QUOTED = re.compile(f"{DOUBLE_QUOTED}|{TYPOGRAPHIC}|{SINGLE_QUOTED}")


class Span(NamedTuple):
    """A stretch of a text, from `start` up to but not including `end`."""

    start: int
    end: int


@dataclass(frozen=True)
class Fence:
    """A fenced block of code."""

    span: Span
    markup: str  # the backticks or tildes that open it
    info: str  # what follows them, usually a language
    code: str
    closed: bool


def _record_code_span(state: StateInline, silent: bool) -> bool:
    """The library's rule for backticks, which by itself keeps no positions."""
    start, tokens_before = state.pos, len(state.tokens)
    matched = backtick(state, silent)
    if len(state.tokens) > tokens_before:
        state.env["spans"].append(Span(start, state.pos))
    return matched


def markdown_reader() -> MarkdownIt:
    """A parser that takes tags, links, images and entities for plain text."""
    reader = MarkdownIt("commonmark", {"html": False, "maxNesting": MOST_NESTING})
    return reader.enable("table").disable(["image", "link", "autolink", "reference", "entity"])


_BLOCKS = markdown_reader().disable(["inline", "text_join"])
_INLINE = markdown_reader().disable("emphasis")
_INLINE.inline.ruler.at("backticks", _record_code_span)


def code_spans_in(words: str) -> list[Span]:
    """The code spans of one paragraph, heading or cell, with their backticks."""
    spans: list[Span] = []
    _INLINE.parseInline(words, {"spans": spans})
    return spans


def hide(text: str, spans: Iterable[Span]) -> str:
    """The text with those spans masked. Every line break and position stays as it was."""
    pieces = []
    done = 0
    for start, end in sorted(spans):
        start = max(start, done)
        if start < end:
            masked_lines = [HIDDEN * len(line) for line in text[start:end].split("\n")]
            pieces += [text[done:start], "\n".join(masked_lines)]
            done = end
    return "".join([*pieces, text[done:]])


def span_at(spans: list[Span], position: int) -> Span | None:
    """Which of these spans, in order and apart, holds that position."""
    index = bisect_right(spans, position, key=lambda span: span.start) - 1
    if index >= 0 and position < spans[index].end:
        return spans[index]
    return None


class Layout:
    """The parts of one text, each as a span of its characters."""

    def __init__(self, text: str) -> None:
        self.text = text
        # The library would take a carriage return for a line break, and count lines differently.
        self._source = text.replace("\r", " ")
        self.tokens = _BLOCKS.parse(self._source)
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def span_of(self, token: Token) -> Span:
        """The whole lines that a block takes up, without the last line break."""
        first, after = token.map or (0, 1)
        if after < len(self._line_starts):
            return Span(self._line_starts[first], self._line_starts[after] - 1)
        return Span(self._line_starts[first], len(self.text))

    def line_at(self, position: int) -> Span:
        """The line that holds a position, without its line break."""
        number = bisect_right(self._line_starts, position)
        if number < len(self._line_starts):
            return Span(self._line_starts[number - 1], self._line_starts[number] - 1)
        return Span(self._line_starts[-1], len(self.text))

    def _blocks(self, *kinds: str) -> list[Span]:
        return [self.span_of(token) for token in self.tokens if token.type in kinds]

    @cached_property
    def paragraphs(self) -> list[Span]:
        """The paragraphs, those in lists and block quotes too."""
        return self._blocks("paragraph_open")

    @cached_property
    def passages(self) -> list[Span]:
        """Whatever holds words: paragraphs, headings and the rows of tables."""
        return self._blocks("paragraph_open", "heading_open", "tr_open")

    @cached_property
    def lists(self) -> dict[int, Span]:
        """The lists, by where they start. Of those that start on one line, the outermost."""
        spans = self._blocks("bullet_list_open", "ordered_list_open")
        return {span.start: span for span in reversed(spans)}

    @cached_property
    def code_blocks(self) -> list[Span]:
        """The fenced and the indented blocks."""
        return self._blocks("fence", "code_block")

    @cached_property
    def fences(self) -> list[Fence]:
        """The fenced blocks, with what they hold."""
        fences = []
        for token in self.tokens:
            if token.type == "fence" and token.map:
                first, after = token.map
                code_lines = token.content.removesuffix("\n").count("\n") + bool(token.content)
                closed = after - first > code_lines + 1
                span = self.span_of(token)
                fences.append(Fence(span, token.markup, token.info.strip(), token.content, closed))
        return fences

    @cached_property
    def code_spans(self) -> list[Span]:
        """The inline code, with its backticks."""
        spans = []
        block = None
        position = 0
        for token in self.tokens:
            if token.type != "inline" or "`" not in token.content:
                continue
            if token.map != block:  # the cells of a row share one line
                block, position = token.map, self.span_of(token).start
            # The library strips bullets and indents from a block's words, but never a backtick.
            in_text = {}
            for tick in re.finditer("`", token.content):
                position = self.text.index("`", position) + 1
                in_text[tick.start()] = position - 1
            for start, end in code_spans_in(token.content):
                spans.append(Span(in_text[start], in_text[end - 1] + 1))
        return spans

    @cached_property
    def quoted_lines(self) -> list[Span]:
        """The lines of block quotes. One that runs on with no ">" is the writer's own again."""
        lines: list[Span] = []
        done = -1
        for quote in self._blocks("blockquote_open"):
            if quote.start > done:
                done = quote.end
                lines += self._lines_with_a_quote_sign(quote)
        return lines

    def _lines_with_a_quote_sign(self, quote: Span) -> Iterator[Span]:
        position = quote.start
        while position < quote.end:
            line = self.line_at(position)
            if QUOTE_SIGN.match(self.text, *line):
                yield line
            position = line.end + 1

    @cached_property
    def without_code(self) -> str:
        """The text with its code masked, except a span that runs over a line's end.

        That is nearly always two stray backticks, which must not hide the lines between them.
        """
        spans = [span for span in self.code_spans if "\n" not in self.text[span.start : span.end]]
        return hide(self.text, self.code_blocks + spans)

    @cached_property
    def quotations(self) -> list[Span]:
        """What stands between quotation marks, with the marks."""
        words = hide(self.without_code, self.quoted_lines)
        spans = []
        for passage in self.passages:
            spans += [Span(*match.span()) for match in QUOTED.finditer(words, *passage)]
        return spans

    @cached_property
    def own_prose(self) -> str:
        """The text with code, block quotes and quotations masked."""
        return hide(self.without_code, self.quoted_lines + self.quotations)
