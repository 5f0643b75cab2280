"""Keeps somebody's text as text in Markdown."""

import re
from functools import lru_cache

from rebuttal.text.prose import HIDDEN, ends_inside_code, without_code

# Tags, images, link definitions, entities, and backslashes that a renderer would swallow.
ACTIVE = re.compile(r"<(?=[A-Za-z/!?])|!(?=\[)|(?<=\]):|\\(?=[\\.<!])|&(?=#?\w{1,10};)")
INERT = {"<": "&lt;", "!": "!\\", ":": "\\:", "\\": "\\\\", "&": "&amp;"}


@lru_cache(maxsize=1024)
def inert(text: str) -> str:
    """Somebody's Markdown, with nothing in it that would run, load, vanish or spill into what follows."""
    if ACTIVE.search(text):
        visible = without_code(text)
        text = ACTIVE.sub(lambda match: match[0] if visible[match.start()] == HIDDEN else INERT[match[0]], text)
    return f"{text}\n{fence}" if (fence := ends_inside_code(text)) else text
