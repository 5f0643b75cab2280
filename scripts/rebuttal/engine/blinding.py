"""Hides from the judge which tool sat where."""

import re
from collections.abc import Callable, Collection

from rebuttal.agents.preferences import MODEL_NAMES, VENDOR_NAMES

HIDDEN = "[name hidden]"

VERSION = r"(?:[- ]\d[\w.]*(?<!\.))?"  # "-4o", " 2.5"
NOT_IN_CODE_BEFORE = r"(?<![\w/.`])"
NOT_IN_CODE_AFTER = r"(?![\w/`]|[.-]\w)"

SAYS_WHO = r"\b(?:I am|I['’]m|my name is|this is|speaking as|I,)"
OPENS_WITH_AS = r"(?:^|(?<=[.!?] ))[*_]*As"
INTRODUCES = f"(?:{SAYS_WHO}|{OPENS_WITH_AS}) (?:an? |the )?"
MADE_BY = r",? (?:an? [\w -]{1,30} )?(?:made|built|trained|created|developed)? ?(?:by|from) "
ENDS_INTRODUCTION = r"(?= ?(?:[,.;:)*\n]|I\b|and\b|model|assistant)|$)"
SIGNATURE_DASH = r"^[—–-]{1,2} ?"


def name_mask(
    seated: Collection[str], material: str, configured: Collection[str] = ()
) -> Callable[[str], str]:
    """Builds a function that masks every use of a seated tool's names, outside paths and code.

    Some names are masked only where a speaker takes them: those that the topic or context uses,
    those that a tool's model may go by, vendors', whose products a debater may be recommending,
    and those `configured` by the user, which may be any word, such as "local".
    """
    introduction = _introduction(_any_name({*seated, *configured, *MODEL_NAMES, *VENDOR_NAMES}))
    telling = set()
    for name in seated:
        if name not in VENDOR_NAMES and not re.search(_any_name([name]), material, re.IGNORECASE):
            telling.add(name)
    any_use = re.compile(_any_name(telling), re.IGNORECASE)

    def mask(text: str) -> str:
        return any_use.sub(HIDDEN, introduction.sub(_hide_the_name, text))

    return mask


def _any_name(names: Collection[str]) -> str:
    """A pattern for one of the names as a word of prose, with its version if it has one."""
    longest_first = sorted(names, key=len, reverse=True)
    choices = "|".join(map(re.escape, longest_first)) or "(?!)"
    return f"{NOT_IN_CODE_BEFORE}(?:{choices}){VERSION}{NOT_IN_CODE_AFTER}"


def _introduction(name: str) -> re.Pattern[str]:
    """A pattern for a speaker who takes a name. Its groups hold the words before the name."""
    full_name = f"(?:{name}(?:['’]s)? ?){{1,4}}"  # "VENDOR's MODEL"
    maker = f"(?:{MADE_BY}{name})?"  # ", an assistant made by VENDOR"
    in_a_sentence = f"(?P<words>{INTRODUCES}){full_name}{maker}{ENDS_INTRODUCTION}"  # "As NAME, I"
    signature = f"(?P<dash>{SIGNATURE_DASH}){name}$"  # "— NAME"
    greeting = rf"^{name}(?= here\b)"  # "NAME here"
    return re.compile(f"{in_a_sentence}|{signature}|{greeting}", re.IGNORECASE | re.MULTILINE)


def _hide_the_name(introduction: re.Match[str]) -> str:
    before = introduction["words"] or introduction["dash"] or ""
    after = " " if introduction[0].endswith(" ") else ""
    return before + HIDDEN + after
