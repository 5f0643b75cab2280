"""Finds a change or a plan in a request's words, as in "have A and B review this branch"."""

import os
import re
from dataclasses import dataclass

from rebuttal.model.change import Kind, Target

OURS = r"(?:my|our|the|this|these)"
LAST = r"(?:last|latest|most recent|previous)"
WORK = r"(?:changes?|diff|work|edits|code)"
REF = r"[\w@][\w./@{}~^-]*(?<!\.)"  # main, origin/v1.2, HEAD~3
NUMBERS = {"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "ten": "10"}
AGAINST = rf"(?: (?:against|since|compared (?:to|with)|relative to) (?P<name>{REF}))?"
VERB = re.compile(
    r"\b(?:(?:do|run) an? (?:code )?review (?:of|on)|(?:code[- ])?review|(?:look|go) over) +",
    re.IGNORECASE,
)
FOCUS = re.compile(r",? (?:and )?(?:focus(?:ing|ed)? on|with a focus on|looking for) (.+)", re.I)
POLITE_ENDING = re.compile(r",? (?:please|for me)$", re.IGNORECASE)
SEATS_AFTER = re.compile(r",? (?:with|using) (?P<tools>\S+?)(?P<rest>(?:, .*)?)", re.I)  # with A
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
PLAN_VERB = re.compile(
    rf"{VERB.pattern}|\b(?:stress[- ]test|critique|poke holes in) +", re.IGNORECASE
)
# "docs/plan", "the plan in plan.md", "`my plan.md`"
PLAN = re.compile(
    rf"(?:{OURS} (?:plan|design|file|doc|document) (?:in |at )?)?"
    r"""(?:(?P<quote>["'`])(?P<quoted>.+?)(?P=quote)|@?(?P<bare>[^\s,;]*[^\s,;:.!?]))""",
    re.IGNORECASE,
)
REVISING = re.compile(r",? (?:and|then|and then) (?:revise|rewrite) it\b", re.IGNORECASE)
FILE_NAME = re.compile(r".+\.[A-Za-z]\w{0,7}")
WHOLE_WORD = r"(?=$|[\s,;:!?)]|\.(?!\S))"
LONGEST = 500  # a longer request is a topic that happens to hold such words
STAND_IN = "this"


@dataclass(frozen=True)
class NamedChange:
    """A change that a request names, and the request without it."""

    target: Target
    focus: str
    # The request with STAND_IN for the change, as the grammar might understand it. The change was
    # meant only if that is then the whole topic, which it is not in "review this branch policy".
    wordings: tuple[str, ...]


@dataclass(frozen=True)
class NamedPlan:
    """A file that a request wants reviewed, and the request without it, as in `NamedChange`."""

    path: str
    revise: bool
    wordings: tuple[str, ...]


def named_plan(request: str) -> NamedPlan | None:
    """The file that follows "review" in a request, if one does. It may be missing."""
    text = " ".join(request.split())
    verb = PLAN_VERB.search(text) if len(text) <= LONGEST else None
    found = verb and PLAN.match(text, verb.end())
    if not verb or not found:
        return None
    path = found["quoted"] or found["bare"]
    if not (os.path.isfile(path) or FILE_NAME.fullmatch(path)):
        return None
    rest = POLITE_ENDING.sub("", text[found.end() :].rstrip(".!?"))
    rest, revisions = REVISING.subn("", rest)
    return NamedPlan(path, bool(revisions), _wordings(text[: verb.start()], rest))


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
            return NamedChange(target, focus, _wordings(text[: verb.start()], rest))
    return None


def _wordings(head: str, tail: str) -> tuple[str, ...]:
    as_it_stands = f"{head}debate about {STAND_IN}{tail}"
    seats = SEATS_AFTER.fullmatch(tail)
    if seats:
        return as_it_stands, f"have {seats['tools']} debate about {STAND_IN}{seats['rest']}"
    return (as_it_stands,)


def _without_focus(tail: str) -> tuple[str, str]:
    tail = POLITE_ENDING.sub("", tail)
    focus = FOCUS.search(tail)
    if focus:
        return tail[: focus.start()], focus[1]
    return tail, ""
