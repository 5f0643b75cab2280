"""How one marker is spelt, with all the latitude that models take."""

import re
from dataclasses import dataclass, replace

from rebuttal.model.doubts import UNREAD
from rebuttal.model.objections import SEVERITIES
from rebuttal.model.replies import Marker, MarkerKind
from rebuttal.text.words import clip

MOVES: tuple[MarkerKind, ...] = ("concede", "defend", "escalate", "maintain", "withdraw")
SIGNALS: tuple[MarkerKind, ...] = ("converged", "confirm", "object")
KINDS: tuple[MarkerKind, ...] = ("objection", "ask_user", "same", "probe", *MOVES, *SIGNALS)
# The words that stand in the prompts' own markers.
PLACEHOLDERS = {"title", "question", "conclusion", "id", "id id", "id in part"}
LONGEST_TITLE = 200
LONGEST_RANGE = 30  # of ids, as in O1-O4

SEVERITY_WORDS = {
    "blocker": ("blocker", "blocking", "critical", "fatal", "showstopper", "p0"),
    "high": ("high", "major", "severe", "serious", "p1"),
    "medium": ("medium", "med", "moderate", "p2"),
    "low": ("low", "minor", "nit", "trivial", "p3"),
}
SEVERITY_OF = {word: level for level, words in SEVERITY_WORDS.items() for word in words}
# An objection of unknown weight is taken seriously until its speaker says otherwise.
ASSUMED_SEVERITY = "high"

WORD = rf"(?<![^\W_])(?:{'|'.join(SEVERITY_OF)})(?![^\W_])"
ORNAMENT = r"[^\w\n]|_"  # emphasis, brackets, colons, emoji
NUMBER = r"[of]?\d{1,4}(?![^\W_])"  # the speaker's own numbering: "O3", "2"
LABEL = r"severity|priority"
BEFORE_SEVERITY = rf"(?:{ORNAMENT}|{NUMBER}|{LABEL}){{0,20}}+"
SEVERITY = rf"(?P<severity>{WORD}(?: ?[/-] ?{WORD}| (?:to|or) {WORD})*)"  # "high", "medium/high"
AFTER_SEVERITY = rf"(?: (?:{LABEL}))?[*_`\"']*+"
# Without one, the word is the start of the title: "Low memory ends it", "Low-level crash".
SEPARATOR = r"\s*+(?:$|[)\]）][*_]*+\s*+[:：—–-]?|[:：|,;.—–]|-+\s)|\s++(?:-+|(?=\())"
# "blocker: x", "**blocker** - x", "(P0): x", "2, severity=high: x"
GRADED = re.compile(rf"{BEFORE_SEVERITY}{SEVERITY}{AFTER_SEVERITY}(?:{SEPARATOR})", re.IGNORECASE)
GRADED_AT_THE_END = re.compile(rf"[(\[]{SEVERITY}[)\]]$", re.IGNORECASE)  # "x (blocker)"
EMPTY_LABEL = re.compile(rf"\s*(?:{NUMBER}|severity)?[*_]*\s*[:：]", re.IGNORECASE)
SEVERITY_WORD = re.compile(WORD, re.IGNORECASE)

ID = re.compile(r"(?<![^\W_])O-?(\d{1,6})(?![^\W_])", re.IGNORECASE)
ID_RANGE = re.compile(r"O(\d{1,3}) ?(?:[-–—]|\.\.+|to|through) ?O?(\d{1,3})\b", re.IGNORECASE)
ANOTHER_MOVE = re.compile(rf"(?:{'|'.join(MOVES).upper()}) O\d")
IN_PART = r"in[ _-]part|part(?:ly|ially|ial)"
# The ids that a move begins with: "O1", "**O1**, O2 and O4", "in part: O1", "O1-O3".
TARGETS = re.compile(
    rf"[\s:：]*+(?:(?:{ID_RANGE.pattern}|{ID.pattern}|and|as|{IN_PART})(?![^\W_])"
    rf"|(?<=part)[:：]|[\s,&/+=*_`#()<>])*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Parsed:
    """What one pair of brackets holds. With a problem it is in doubt, markers or not."""

    markers: tuple[Marker, ...] = ()
    problem: str = ""


EXAMPLE = Parsed(problem="it only repeats the example in the prompt")


def parse_marker(kind: MarkerKind, inside: str, after: str) -> Parsed:
    """Reads what follows a marker's word: `inside` its brackets, and the line `after` them."""
    if kind == "objection":
        return _objection(inside.strip(), after)
    if kind == "same" or kind in MOVES:
        return _move(kind, inside)
    inside = inside.lstrip("*_").strip(":： \n")
    if kind == "ask_user":
        return _question(inside or after)
    if kind == "agreed":
        if _is_placeholder(inside):
            return EXAMPLE
        return _requiring(inside, Marker(kind=kind, text=inside), "it states no conclusion")
    if kind == "probe":
        ids = _ids(inside)
        return Parsed((Marker(kind=kind, target=ids[0] if ids else ""),))
    if kind != "object" and re.match(r"(?i)not?\b(?! (?:more|further|new))", inside):
        return Parsed(problem="it says no")
    return Parsed((Marker(kind=kind),))


def _is_placeholder(text: str) -> bool:
    text = text.strip()
    return text.strip("<>.… ").lower() in PLACEHOLDERS or text in ("...", "…")


def _requiring(text: str, marker: Marker, problem: str) -> Parsed:
    if text:
        return Parsed((marker,))
    return Parsed(problem=problem)


def _objection(inside: str, after: str) -> Parsed:
    severity, title = _graded(inside)
    if not severity:
        # "[OBJECTION] blocker: x", or "[OBJECTION: x]" and then "Severity: blocker"
        severity, rest = _graded(after)
        if severity:
            after = rest
    title = clip(title or after.replace("**", ""), LONGEST_TITLE)
    if _is_placeholder(title):
        return EXAMPLE
    if title.lower().rstrip(".") == "none":
        return Parsed()
    marker = Marker(kind="objection", text=title, severity=severity)
    if severity or not title:
        return _requiring(title, marker, "it has no title")
    assumed = ASSUMED_SEVERITY
    if SEVERITY_OF.get(title.split()[0].lower()) == "blocker":
        assumed = "blocker"
    problem = f"its severity is none of {', '.join(SEVERITIES)}, so it counts as {assumed}"
    return Parsed((replace(marker, severity=assumed),), problem)


def _graded(text: str) -> tuple[str, str]:
    """The severity that a text gives, or nothing, and the rest of the text."""
    if graded := GRADED.match(text):
        title = re.sub(r"^[*_]+(?=\s)", "", text[graded.end() :])
        return _gravest(graded["severity"]), title.strip()
    if label := EMPTY_LABEL.match(text):
        text = text[label.end() :].strip()
    if graded := GRADED_AT_THE_END.search(text):
        return _gravest(graded["severity"]), text[: graded.start()].strip()
    return "", text


def _gravest(words: str) -> str:
    levels = [
        SEVERITY_OF.get(word.lower(), ASSUMED_SEVERITY) for word in SEVERITY_WORD.findall(words)
    ]
    return min(levels, key=SEVERITIES.index)


def _question(text: str) -> Parsed:
    question, *options = (part.strip() for part in text.split(" | "))
    if _is_placeholder(question):
        return EXAMPLE
    marker = Marker(kind="ask_user", text=question, options=list(filter(None, options)))
    return _requiring(question, marker, "it holds no question")


def _move(kind: MarkerKind, inside: str) -> Parsed:
    if _is_placeholder(inside):
        return EXAMPLE
    if kind == "withdraw" and inside.strip().lower() == UNREAD:
        return Parsed((Marker(kind=kind, target=UNREAD),))
    ids = _ids(inside)
    if not ids:
        return Parsed(problem="it names no objection by its id, such as O1")
    if kind == "same":
        if len(ids) < 2:
            return Parsed(problem="it needs the ids of two objections")
        lowest, *others = sorted(ids, key=lambda each: int(each[1:]))
        return Parsed((Marker(kind=kind, target=lowest, others=others),))
    before_reason = re.split("[:：]", inside.lstrip(":： "))[0]
    if kind == "concede" and re.search(IN_PART, before_reason, re.IGNORECASE):
        kind = "concede_in_part"
    markers = tuple(Marker(kind=kind, target=target) for target in ids)
    if ANOTHER_MOVE.search(inside):
        return Parsed(markers, "only its first move counts, since each needs brackets of its own")
    return Parsed(markers)


def _ids(inside: str) -> list[str]:
    """The ids at the start of a move. Any that its reason mentions are not its targets."""
    targets = TARGETS.match(inside[:300])
    listed = ID_RANGE.sub(_spelt_out, targets[0]) if targets else ""
    return list(dict.fromkeys(f"O{int(number)}" for number in ID.findall(listed)))


def _spelt_out(ids: re.Match[str]) -> str:
    first, last = sorted([int(ids[1]), int(ids[2])])
    if last - first > LONGEST_RANGE:
        return ""
    return " ".join(f"O{number}" for number in range(first, last + 1))
