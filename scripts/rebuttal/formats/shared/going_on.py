"""Asks the user whether a long debate should go on."""

import re

from rebuttal.engine.debate import Debate
from rebuttal.text.comparing import same_words

OPTIONS = ("Go on", "Stop here")
YES_WORDS = "y|yes|ok|okay|sure|go on|go ahead|continue|keep going|more|please|1"
STOP_WORDS = (
    "n|no|nope|stop|here|now|there|enough|that s|end|finish|done|quit|wrap|it|up|conclude"
    "|summari[sz]e|and|please|thanks|let s|2"
)
YES = re.compile(rf"(?:(?:{YES_WORDS})(?: |$))+")  # "yes, keep going"
STOP = re.compile(rf"(?:(?:{STOP_WORDS})(?: |$))+")  # "no, wrap it up"


def go_on(debate: Debate, key: str, question: str, *, terminal_only: bool = False) -> bool:
    """Whether to continue. An answer that is more than a yes or a no guides the next turns."""
    answer = debate.ask(key, question, OPTIONS, terminal_only=terminal_only)
    if answer is None:
        return not terminal_only
    words = same_words(answer)
    if STOP.fullmatch(words):
        return False
    if not YES.fullmatch(words):
        debate.tell(answer)
    return True
