"""A model's words as Markdown for GitHub that mentions nobody, and commands and hides nothing."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

JOINER = "\u2060"  # shows as nothing, and breaks a word for whatever searches for it
# Bots search a comment's source, code and all: for @name, and for /deploy or .deploy on a new line.
TRIGGER = re.compile(r"@(?=\w)|<(?=!--)|^[ \t]*(?=[/.!][A-Za-z])", re.MULTILINE)
# GitHub links these by itself, outside code: #12, GH-12, https://host and www.host
AUTOLINK = re.compile(r"#(?=\d)|\bGH-(?=\d)|:(?=//)|\bwww(?=\.)", re.IGNORECASE)
MARKUP = re.compile(r"[\\`<>\[\]&|#~$*_]")
READER = MarkdownIt("zero").enable(["fence", "backticks"])


def disarmed(text: str) -> str:
    """Paragraphs, in which only code keeps its markup."""
    blocks = []
    for token in READER.parse(text):
        if token.type == "fence":
            fence = _ticks_around(token.content, least=3)
            code = token.content.removesuffix("\n")
            # With no language: "suggestion" would offer the code as a commit.
            blocks.append(f"{fence}\n{_without_triggers(code)}\n{fence}")
        elif token.type == "inline":
            blocks.append(_spans(token))
    return "\n\n".join(blocks)


def disarmed_line(text: str) -> str:
    """One line, in which only code keeps its markup."""
    return "".join(_spans(token) for token in READER.parseInline(" ".join(text.split())))


def code_span(text: str) -> str:
    """Text as code within a line."""
    ticks = _ticks_around(text, least=1)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{_without_triggers(' '.join(text.splitlines()))}{padding}{ticks}"


def _spans(inline: Token) -> str:
    pieces = []
    for child in inline.children or ():
        if child.type == "code_inline":
            pieces.append(code_span(child.content))
        else:
            prose = AUTOLINK.sub(rf"\g<0>{JOINER}", _without_triggers(child.content))
            pieces.append(MARKUP.sub(r"\\\g<0>", prose))
    return "".join(pieces)


def _without_triggers(text: str) -> str:
    return TRIGGER.sub(rf"\g<0>{JOINER}", text)


def _ticks_around(code: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", code)), default=0)
    return "`" * max(least, longest + 1)
