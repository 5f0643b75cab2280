"""Hides from the judge which tool sat where, and names the seats again for the reader."""

import re
from collections.abc import Callable, Collection, Sequence

HIDDEN = "[name hidden]"
VENDORS = ("Google", "OpenAI", "Anthropic", "Meta")  # they also sell what a debater may be recommending
MODELS = ("Claude", "ChatGPT", "GPT", "Gemini", "Gemma", "Llama", "Qwen", "Mistral", "DeepSeek", "Grok", *VENDORS)
INTRODUCES = r"(?:\bI am|\bI['’]m|\bmy name is|\bthis is|\bspeaking as|\bI,|(?:^|(?<=[.!?] ))[*_]*As) (?:an? |the )?"


def name_mask(seated: Collection[str], material: str) -> Callable[[str], str]:
    """Masks every use of a seated tool's names, outside paths and code.

    A name that the topic or context uses, or that a tool's model may go by, is masked only where a speaker takes it.
    """
    names = sorted({*seated, *MODELS}, key=lambda name: (-len(name), name))
    discussed = [name for name in _among(seated, material) if re.search(_word([name]), material, re.I)]
    unguarded = set(seated).difference(discussed, VENDORS)

    def mask(text: str) -> str:
        if not (used := _among(names, text)):
            return text
        text = _introduction(_word(used)).sub(_hidden, text)
        return re.sub(_word([name for name in used if name in unguarded]), HIDDEN, text, flags=re.I)

    return mask


def _among(names: Collection[str], text: str) -> list[str]:
    text = text.lower()
    return [name for name in names if name.lower() in text]


def _introduction(name: str) -> re.Pattern[str]:
    """A speaker taking a name, as in "As NAME, I" or in a signature. The groups hold the words before the name."""
    maker = rf"(?:,? (?:an? [\w -]{{1,30}} )?(?:made|built|trained|created|developed)? ?(?:by|from) {name})?"
    return re.compile(
        rf"({INTRODUCES})(?:{name}(?:['’]s)? ?){{1,4}}{maker}(?= ?[,.;:)*\n]| ?I\b| ?and\b| ?(?:model|assistant)|$)"
        rf"|^([—–-]{{1,2}} ?){name}$|^(){name}(?= here\b)",
        re.I | re.M,
    )


def _hidden(match: re.Match[str]) -> str:
    return "".join(filter(None, match.groups())) + HIDDEN + " " * match[0].endswith(" ")


def _word(names: Sequence[str]) -> str:
    choices = "|".join(map(re.escape, names)) or "(?!)"
    return rf"(?<![\w/.`])(?:{choices})(?:[- ]\d[\w.]*(?<!\.))?(?![\w/`]|[.-]\w)"
