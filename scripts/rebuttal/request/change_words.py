"""Finds a change in a request's words, as in "have codex and gemini review this branch"."""

import re
from dataclasses import dataclass

from rebuttal.model.change import Kind, Target

OURS = r"(?:my|our|the|this|these)"
LAST = r"(?:last|latest|most recent|previous)"
WORK = r"(?:changes?|diff|work|edits|code)"
REF = r"[\w@][\w./@{}~^-]*(?<!\.)"  # main, origin/v1.2, HEAD~3
NUMBERS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "ten": "10"}
AGAINST = rf"(?: (?:against|since|compared (?:to|with)|relative to) (?P<name>{REF}))?"
VERB = re.compile(r"\b(?:(?:do|run) an? (?:code )?review (?:of|on)|(?:code[- ])?review) +", re.I)
FOCUS = re.compile(r",? (?:and )?(?:focus(?:ing|ed)? on|with a focus on|looking for) (.+)", re.I)
# Each way to name a change: its kind, its words, and what its `name` is put into.
WAYS: tuple[tuple[Kind, str, str], ...] = (
    ("pr", rf"(?:{OURS} )?(?:(?:pr|pull request) ?#?|#)(?P<name>\d+)", "{}"),
    ("pr", r"(?:(?:pr|pull request) )?(?P<name>https?://\S+/pull/\d+(?:/\w*)?)", "{}"),
    ("range", rf"(?:{OURS} )?{LAST} (?P<name>\d+|{'|'.join(NUMBERS)}) commits", "HEAD~{}..HEAD"),
    ("range", rf"(?:the range |commits )?(?P<name>{REF}\.\.\.?{REF})", "{}"),
    ("commit", rf"(?:(?:{OURS} )?{LAST}|{OURS}) commit(?! [0-9a-f]{{7}})", "HEAD"),
    ("commit", r"(?:the |this )?commit (?P<name>[0-9a-f]{7,64}|HEAD[~^\d]*|v\d[\w.]*\w)", "{}"),
    ("branch", rf"(?:{OURS} {WORK} (?:on|in) )?{OURS} (?:current )?branch{AGAINST}", "{}"),
    ("branch", rf"{OURS} {WORK}(?= (?:against|since|compared|relative) ){AGAINST}", "{}"),
    ("uncommitted", rf"(?:{OURS} )?(?:uncommitted|unstaged|staged|local) {WORK}", ""),
    ("uncommitted", rf"{OURS} working (?:tree|copy)", ""),
    ("default", rf"{OURS} (?:current |recent |latest )?(?:changes?|diff)|what I changed", ""),
)
WHOLE_WORD = r"(?=$|[\s,;:!?)]|\.(?!\S))"
LONGEST = 500  # a longer request is a topic that happens to hold such words
STAND_IN = "this"


@dataclass(frozen=True)
class NamedChange:
    """A change that a request names, and the request without it."""

    target: Target
    focus: str
    # With "review this" in the change's place, for the grammar. The change was meant only if
    # STAND_IN is then the whole topic, which it is not in "review this branch naming scheme".
    words: str


def named_change(request: str) -> NamedChange | None:
    """The change that follows "review" in a request, if one does."""
    text = " ".join(request.split())
    verb = VERB.search(text)
    if not verb or len(text) > LONGEST:
        return None
    for kind, pattern, template in WAYS:
        found = re.compile(f"(?:{pattern}){WHOLE_WORD}", re.IGNORECASE).match(text, verb.end())
        if found:
            name = found.groupdict().get("name") or ""
            target = Target(kind, template.format(NUMBERS.get(name.lower(), name)))
            rest, focus = _without_focus(text[found.end() :].rstrip(".!?"))
            return NamedChange(target, focus, f"{text[: verb.start()]}review {STAND_IN}{rest}")
    return None


def _without_focus(tail: str) -> tuple[str, str]:
    tail = re.sub(r",? (?:please|for me)$", "", tail, flags=re.IGNORECASE)
    focus = FOCUS.search(tail)
    if focus:
        return tail[: focus.start()], focus[1]
    return tail, ""
