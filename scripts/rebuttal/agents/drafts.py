"""Removes the drafts that local reasoning models write before their answer."""

import re

from markdown_it import MarkdownIt

# What opens a draft, and what closes it.
DELIMITERS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<seed:think>": "</seed:think>",
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "thinking...\n": "...done thinking.",  # as `ollama run` prints it
}
ANY_OPENING = "|".join(map(re.escape, DELIMITERS))
ANY_CLOSING = "|".join(map(re.escape, DELIMITERS.values()))
FLAGS = re.IGNORECASE | re.ASCII | re.MULTILINE
OPENING = re.compile(rf"^ {{0,3}}({ANY_OPENING})", FLAGS)
# At either end of a line. In the middle of one, a debater is writing about the tag.
LONE_CLOSING = re.compile(rf"^(?:{ANY_CLOSING})|(?:{ANY_CLOSING})[ \t\r]*$", FLAGS)
MOST_DRAFTS = 20  # each costs a reading of the text before it


def without_drafts(text: str) -> str:
    """The text less its drafts. A tag in a block of code, or within a sentence, stays."""
    text = _after_unopened_draft(text)
    position = 0
    for _ in range(MOST_DRAFTS):
        opening = OPENING.search(text, position)
        if opening is None:
            break
        before = text[: opening.start()]
        closing = re.compile(re.escape(DELIMITERS[opening[1].lower()]), FLAGS)
        closed = closing.search(text, opening.end())
        if _ends_in_code(text[: opening.end()]):
            position = opening.end()
        elif closed:
            text = (before + text[closed.end() :].lstrip()).lstrip("\n")
        elif not before.strip() and not opening[1].endswith("\n"):
            return ""  # the model never finished its draft
        else:
            position = opening.end()
    return text


def _after_unopened_draft(text: str) -> str:
    """Some chat templates write the opening tag themselves, so a reply has only the closing one."""
    closing = LONE_CLOSING.search(text)
    if closing is None:
        return text
    draft = text[: closing.end()]
    if re.search(ANY_OPENING, draft, FLAGS) or _ends_in_code(draft):
        return text
    return text[closing.end() :].lstrip()


def _ends_in_code(text: str) -> bool:
    blocks = [token for token in MarkdownIt().disable("inline").parse(text) if token.nesting == 0]
    return bool(blocks) and blocks[-1].type in ("fence", "code_block")
