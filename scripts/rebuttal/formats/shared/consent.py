"""Reads the user's answer to "Go on?". More turns cost money, so a doubt is never a yes."""

import re
from typing import Literal

from rebuttal.text.comparing import same_words

Meaning = Literal["yes", "guidance", "no", "unclear"]

BETWEEN_CLAUSES = re.compile(r"[,;:.!?\n–—]| - |\b(?:but|and|then)\b", re.IGNORECASE)
NOT = r"(?:do not|don t|dont|no need to|no reason to|let s not|not|never)"
GOING_ON = (
    r"(?:go on|go ahead|go for it|do it|carry on|continue|proceed|resume"
    r"|keep (?:going|on|arguing|debating|talking)|more(?: rounds?| messages)?|another round)"
)
STOPPING = (
    r"(?:stop|enough|end|finish(?:ed)?|done|quit|exit|halt|cancel|abort|conclude|summari[sz]e"
    r"|wrap(?: it| this)? up|sum(?: it)? up|verdict|call it(?: a day)?|leave it|will do|that s all)"
)
AGREEING = r"(?:y|yes|yeah|yep|yup|sure|absolutely|definitely|of course|why not|true|1)"
DECLINING = r"(?:n|no|nope|nah|false|2)"
# These say nothing beside other words: "ok, stop", "no thank you".
COURTESY = r"(?:ok|okay|alright|fine|good|great|well|oh|please|pls|thanks|thank you|thx)"
PADDING = (
    r"(?:the|this|that|it|s|is|i|m|am|ve|have|heard|seen|we|re|are|can|you|let|us|me|just|now|here"
    r"|there|for|a|few|five|bit|do|think|want|to|give|write|already|arguing"
    r"|debate|dialogue|discussion)"
)
# A request about the subject: "focus on cost", "do not forget the rollback".
STEERS = re.compile(
    r"(?:(?:please|now|also|just|do not|don t|let s) )*"
    r"(?:focus|concentrate|consider|assume|compare|discuss|address|explore|examine|weigh|ignore"
    r"|forget|remember|include|cover|prefer|avoid|look at|use|try|check|mind|add|explain"
    r"|evaluate|estimate|dig into|think of"
    r"|(?:go on|continue) with|(?:think|talk|what|how) about) \w"
)
# Beside other words, these may be a way to say stop: "I have what I need", "it is going nowhere".
HESITATES = re.compile(
    rf"\b(?:{GOING_ON}|no|nope|nah|not|don t|dont|never|nothing|nowhere|circles|pointless"
    r"|useless|wast\w+|spen[dt]\w*|maybe|perhaps|unsure|dunno|whatever|later|thanks?|satisfied"
    r"|sufficient|plenty|decided|convinced|what i (?:need|want)\w*|up my mind|up to you|move on"
    r"|your answer|nein|non|genug|reicht|basta|suffit|нет|стоп|хватит)\b"
)
FEWEST_TELLING_WORDS = 3  # in guidance that is put as a statement: "latency matters most"


def meaning_of(answer: str) -> Meaning:
    """What an answer asks for. One that both stops and steers is unclear."""
    if same_words(answer) in ("ok", "okay"):
        return "yes"
    kinds = []
    for clause in BETWEEN_CLAUSES.split(answer):
        words = same_words(clause)
        if _without(words, COURTESY, PADDING):
            kinds.append(_kind_of(words))
    if set(kinds) == {"no"}:
        return "no"
    if set(kinds) == {"yes"}:
        return "unclear" if answer.rstrip().endswith("?") else "yes"
    if not kinds or "no" in kinds or "stopping" in kinds:
        return "unclear"
    if kinds[0] == "yes" or "steering" in kinds:
        return "guidance"
    telling = _without(same_words(answer), COURTESY, PADDING).split()
    if "hesitation" in kinds or len(telling) < FEWEST_TELLING_WORDS:
        return "unclear"
    return "guidance"


def _kind_of(clause: str) -> str:
    if _is_only(clause, f"{NOT} {STOPPING}(?: yet)?", GOING_ON, AGREEING):
        return "yes"
    if _is_only(clause, f"(?:{NOT}|no)(?: want to)? {GOING_ON}", "no need", STOPPING, DECLINING):
        return "no"
    if STEERS.match(clause) and not clause.endswith((" it", " this", " that")):
        return "steering"
    if re.search(rf"\b{STOPPING}\b", clause):
        return "stopping"
    if HESITATES.search(clause):
        return "hesitation"
    return "statement"


def _is_only(clause: str, *patterns: str) -> bool:
    return not _without(clause, *patterns, COURTESY, PADDING)


def _without(words: str, *patterns: str) -> str:
    return re.sub(rf"\b(?:{'|'.join(patterns)})\b", "", words).strip()
