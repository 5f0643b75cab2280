"""Asks the user whether a long debate should go on."""

from dataclasses import dataclass

from rebuttal.engine.debate import Debate
from rebuttal.formats.shared.consent import Meaning, meaning_of

OPTIONS = ("Go on", "Stop here")
MOST_TRIES = 3  # a program may give the same answer for ever
AGAIN = (
    "That was neither a clear yes nor a clear no, and more turns cost money. Go on? "
    "After a yes, the debaters are told what you wrote."
)


@dataclass(frozen=True)
class Understood:
    """What an answer was taken to mean. It is recorded, so that a replay takes the same way."""

    meaning: Meaning


def go_on(debate: Debate, key: str, question: str, *, terminal_only: bool = False) -> bool:
    """Whether to continue. Only a clear yes or guidance does; in doubt, the user is asked again."""
    guidance = []
    for attempt in range(MOST_TRIES):
        asked = f"{key}/again{attempt}" if attempt else key
        answer = debate.ask(asked, question, OPTIONS, terminal_only=terminal_only)
        if answer is None:
            return not (terminal_only or attempt)
        meaning = _meaning(debate, asked, answer)
        if meaning == "no":
            return False
        if meaning != "yes":
            guidance.append(answer)
        if meaning != "unclear":
            for text in guidance:
                debate.tell(text)
            return True
        question = AGAIN
    return False


def _meaning(debate: Debate, key: str, answer: str) -> Meaning:
    def understand() -> Understood:
        meaning = meaning_of(answer)
        # A run from before meanings were recorded shows by its later turns that it went on.
        went_on = len(debate.run.said) > len(debate.said)
        return Understood("guidance" if went_on and meaning != "yes" else meaning)

    return debate.step(key, Understood, understand).meaning
