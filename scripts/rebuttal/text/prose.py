"""Tells a speaker's own prose from code and quotations. Each mask keeps every character's position."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

HIDDEN = "\0"
MAY_HOLD_A_BLOCK = re.compile(r"```|~~~|\t|    ")
BLOCK_QUOTE = re.compile(r"^(?:[ \t]|[-*+] |\d{1,9}[.)] )*+>.*", re.MULTILINE)
PARAGRAPH = re.compile(r"(?:[^\n]++|\n(?![ \t]*+(?:\n|[-*+#]++ |\d{1,9}[.)] )))++")
TICKS = re.compile(r"(?<!\\)`++")
QUOTATIONS = [
    re.compile(r'(?<![^\s(\[:*_—-])"(?=\S)[^"]*+(?<=\S)"'),
    re.compile(r"“[^“”]*+”|«[^«»]*+»|「[^「」]*+」"),
    re.compile(r"(?<![^\s(])['‘](?=\S)(?:[^'‘’\n]++|(?<=\w)['’](?=\w))*+(?<=\S)['’](?!\w)"),
]


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join", "reference", "lheading"])


def _hide(text: str) -> str:
    return "\n".join(HIDDEN * len(line) for line in text.split("\n"))


@lru_cache(maxsize=4)  # markers, citations and the transcript each ask about the same reply
def without_code_blocks(text: str) -> str:
    if not MAY_HOLD_A_BLOCK.search(text):
        return text
    lines = text.split("\n")
    for token in _block_parser().parse(text.replace("\r", " ")):
        if token.type in ("fence", "code_block") and token.map:
            first, last = token.map
            lines[first:last] = map(_hide, lines[first:last])
    return "\n".join(lines)


def without_code(text: str) -> str:
    # Line by line, so that a stray backtick hides neither a later marker nor a later tag.
    lines = without_code_blocks(text).split("\n")
    return "\n".join(_without_code_spans(line) if "`" in line else line for line in lines)


def own_prose(text: str) -> str:
    """The text with code, block quotes and quotations hidden."""
    text = BLOCK_QUOTE.sub(lambda line: _hide(line[0]), without_code(text))
    return PARAGRAPH.sub(lambda paragraph: _without_quotations(paragraph[0]), text)


def _without_quotations(paragraph: str) -> str:
    for pattern in QUOTATIONS:
        paragraph = pattern.sub(lambda quotation: _hide(quotation[0]), paragraph)
    return paragraph


def _without_code_spans(line: str) -> str:
    runs = [run.span() for run in TICKS.finditer(line)]
    closer: dict[int, int] = {}  # a run of backticks -> the next run of the same length
    latest: dict[int, int] = {}
    for index, (start, end) in enumerate(runs):
        if end - start in latest:
            closer[latest[end - start]] = index
        latest[end - start] = index
    pieces, done = [], 0
    for index, (start, _) in enumerate(runs):
        if start >= done and index in closer:
            end = runs[closer[index]][1]
            pieces += [line[done:start], _hide(line[start:end])]
            done = end
    return "".join([*pieces, line[done:]])


def ends_inside_code(text: str) -> str:
    """The fence that a text leaves open, or nothing."""
    if "```" not in text and "~~~" not in text:
        return ""
    last = _block_parser().parse(text + "\n\nend")[-1]
    return last.markup if last.type == "fence" else ""
