"""The words that the request grammar knows, as patterns over single-spaced text in any case."""


def _any_of(*choices: str) -> str:
    return f"(?:{'|'.join(choices)})"


# Rounds: "3 rounds", "for just two rounds", "a single-round", "rounds: 3". Group 1 is the number.
NUMBERS = {
    "single": 1,
    "a couple of": 2,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
}
_NUMBER = _any_of(r"\d{1,4}", *NUMBERS)
_BEFORE_ROUNDS = "(?:(?:for|in|over|with|up to|at most) )?(?:(?:a|just) )?"
ROUNDS = f"{_BEFORE_ROUNDS}({_NUMBER})[ -]?rounds?(?: of debate)?"
LABELLED_ROUNDS = r"rounds[:=] ?(\d{1,4})"
EXTENDED = "extended"

# Effort: "at max effort" (group 1), "effort: low" (group 2), "thoroughly".
_LEVEL = "(low|medium|high|max)(?:imum)?"
NAMED_EFFORT = f"(?:(?:at|with|on) )?(?:{_LEVEL}[ -]effort|effort[:=]? ?{_LEVEL})"
EFFORT_WORDS = {
    "low": "quick(?:ly)?|fast|brief(?:ly)?",
    "high": "thorough(?:ly)?|deep(?:ly)?|careful(?:ly)?|in[ -]depth",
    "max": "max(?:imum)?",
}
ADVERB_ENDINGS = ("ly", "depth")
DEEP = "deep"  # asks for more rounds as well as more effort

# Verbs, some of which choose a format.
_AGREEMENT = "(?:consensus|agreement)"
UNTIL_AGREED = "(?:and )?(?:until|till) " + _any_of(
    f"they(?: both)? (?:agree|reach (?:a )?{_AGREEMENT})", _AGREEMENT
)
AGREEING_FORMAT = "consensus"  # no other verb overrules it: "until they agree, discuss X"
FORMAT_VERBS = {
    AGREEING_FORMAT: _any_of(
        UNTIL_AGREED,
        rf"(?:reach|find|come to) (?:an? )?{_AGREEMENT}(?= (?:on|about|over)\b|:)",
    ),
    "dialogue": _any_of(
        "discuss",
        "(?:work|talk|hash|figure|sort) (?:(?:it|this) )?(?:out|over|through)",
        r"(?:discussion|dialogue)(?= (?:between|with|about|on)\b|:)",
    ),
}
ARGUE = _any_of(
    "/?debates?", "argues?", "(?:fight|battle|argue) (?:it|this) out", "argument(?= between)"
)

# What leads up to the tools, and what means nothing: "could you have them both ...".
INVITATION = "have|get|let|ask|make|pit|with|between|using|use|panel(?: of)?"
WEAK_INVITATION = "use"  # "use A and B or only one?" is a topic
AFTER_WEAK_INVITATION = " to|,? about"
FILLER = _any_of(
    "please|can you|could you|i want|i['’]d like|let['’]s",
    "to|them|both|too|also|and|then|an?|the|start|run|do|hold",
    "should(?= (?:debate|argue|discuss))",
    "(?<=rounds )of|(?<=round )of",
    "(?:this|it|that|the following)(?= ?:| (?:for|in|until|with) )",
)
NEVER_A_TOOL = _any_of(FILLER, INVITATION, ARGUE, "discuss")

# What opens a topic.
_INTRO_WORDS = _any_of(
    "about|regarding|concerning",
    "on the (?:topic|question|subject) of",
    "topic(?=:)|re(?=:)",
    "on|over",
)
INTRO = rf"""{_INTRO_WORDS}(?=[\s:"“'])"""
WEAK_INTROS = ("on", "over")  # "on call rotation" is a topic
QUESTION = r"(?:whether|if|should|shall|which|what|who|how|why|when|do|does|can)\b"
CHOOSING = r"\b{}\b".format(
    _any_of(
        "which|what|who|better|best|cheaper|faster", "use|choose|pick|prefer|replace|switch|compare"
    )
)

# What stands between and after tools.
VERSUS = r"vs\.?|v\.?|versus|against"
OPPOSED_TO = _any_of(f",? (?:{VERSUS}|(?:debates?|argues?)(?: with| against)?) ", "-vs-")
LISTED_WITH = _any_of(" ?[&+/] ?", ",? (?:and|with) ", ", ?")
AS_WELL = r" (?:too|also|as well)(?! (?!and|to|about|on|whether|if)\w)"  # but not "too slow"
AFTER_TOOLS = r"(?:debate|discuss|argue|until|\w+ rounds?)\b"
PRO = "(?:argues? )?(?:for|proposes|proposing|in favou?r)"
CON = "(?:argues? )?(?:against|challenges|challenging)"
JUDGES = " (?:judges?|judging|to judge|will judge|(?:as|is) (?:the )?judge)"
JUDGED_BY = "(?:judged by|judge(?: is|:)?) "

# What ties a closing clause to a topic with no comma between: "caching for 3 rounds".
LEADS_TO_JUDGE = "judged|with"
LEADS_TO_SETTING = "for|in|over|at|with"
LEADS_TO_TOOLS = "with|between|using|ask"
# A closing sentence: "Should we shard? Have A and B debate it."
SENTENCE_VERB = r"\b(?:debate|argue|discuss|work it out|too)\b"
PRONOUNS = ("it", "this", "that")

# After one of these, a flag is what the sentence is about: "should we drop --json".
BEFORE_A_MENTION = _any_of(
    "an?|the|our|my|its|their|your",
    "of|to|for|with|without|about|on|in|by|like|via|than|behind|from",
    "or|and|vs|versus|is|be|called|named",
    "(?:add|drop|keep|support|need|allow|accept|want|offer|prefer|expect|honou?r)(?:s|p?ing)?",
    "(?:us|remov|renam|deprecat|requir|tak|ignor|enabl|disabl|expos|replac)(?:es?|ing)",
    "pass(?:es|ing)?|have|has|having",
)
AFTER_A_MENTION = r"(?:or|vs|versus|is|should be)\b"  # "--json or --format json?"
