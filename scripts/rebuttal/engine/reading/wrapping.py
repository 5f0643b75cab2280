"""Undoes what a tool or a slip of the pen puts around a reply, which would hide its own words."""

import re
from functools import lru_cache
from textwrap import dedent

from rebuttal.text.layout import Fence, Layout

PROSE_LANGUAGES = ("markdown", "md")
PLAIN_LANGUAGES = ("", "text", "txt", "plaintext")
CLOSING_FENCE = re.compile(r"\n(?:`{3,}|~{3,})\Z")
QUOTE_SIGN = re.compile(r"^> ?", re.MULTILINE)
UNQUOTED_LINE = re.compile(r"^[^>\n]", re.MULTILINE)


@lru_cache(maxsize=16)  # its markers, its gist and its citations are each read from it
def reply_layout(reply: str) -> Layout:
    """The layout of a reply as its speaker meant it."""
    text = dedent(reply).strip("\n").rstrip().removeprefix("\ufeff")
    if not UNQUOTED_LINE.search(text):
        text = QUOTE_SIGN.sub("", text)
    layout = Layout(text)
    if _is_fenced_whole(layout):
        layout = Layout(CLOSING_FENCE.sub("", text).partition("\n")[2])
    left_open = [fence for fence in layout.fences if _was_left_open(fence)]
    if not left_open:
        return layout
    # Where such a block was meant to end is unknown, so it is read as if it had not begun.
    characters = list(layout.text)
    for fence in left_open:
        start = layout.text.index(fence.markup, fence.span.start)
        end = layout.line_at(start).end
        characters[start:end] = " " * (end - start)
    return Layout("".join(characters))


def _is_fenced_whole(layout: Layout) -> bool:
    if not layout.fences or layout.fences[0].span.start > 0:
        return False
    fence = layout.fences[0]
    holds_everything = fence.span.end == len(layout.text)
    if fence.info.lower() in PROSE_LANGUAGES:
        # The first block of code inside it seems to close it.
        return holds_everything or _opens_another(fence)
    return holds_everything and fence.info.lower() in PLAIN_LANGUAGES


def _opens_another(fence: Fence) -> bool:
    return bool(re.search(rf"^ *{fence.markup}\w", fence.code, re.MULTILINE))


def _was_left_open(fence: Fence) -> bool:
    if fence.closed:
        return _opens_another(fence)
    # A bare fence before the reply's last line was opened to show that line.
    return bool(fence.info) or "\n" in fence.code.strip()
