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
# Asking for a second opinion. TOOLS stands for one tool or a list.
OPINION_FORMAT = "opinion"
_OPINION = "(?:(?:quick|honest) )?(?:(?:second|2nd) )?(?:opinions?|takes?|views?|thoughts)"
_THINK = "(?:thinks?|says?|makes?(?= of))"
_THEN_A_TOPIC = r"(?= (?:on|about|of|regarding)\b| ?[:,.?]|$)"
ASKS_AN_OPINION = (
    f"(?:another )?{_OPINION} from TOOLS",
    f"(?:what(?:['’]s| is) |for )?TOOLS['’]s {_OPINION}{_THEN_A_TOPIC}",
    f"TOOLS what (?:it|they) {_THINK}",
    f"what (?:does|do|would) TOOLS {_THINK}{_THEN_A_TOPIC}",
    f"TOOLS (?:for|(?:to )?give(?: me| us)?) (?:an?|its|their) {_OPINION}{_THEN_A_TOPIC}",
    f"(?:see |find out )?what TOOLS {_THINK}{_THEN_A_TOPIC}",
    f"TOOLS[,:] what do you {_THINK}",
    "TOOLS (?:to )?weigh in",
    "(?:check(?: (?:it|this))? with|run (?:it|this) (?:by|past)) TOOLS(?=:| (?:whether|if)\\b)",
    "(?<=ask )TOOLS(?= (?:how|what) (?:it|they) would\\b)",
    r"(?<=ask )TOOLS(?= (?:is|are|was|will|would|could)\b)",
    f"(?:for an? )?(?:second|2nd) opinions?{_THEN_A_TOPIC}",
)
ARGUE = _any_of(
    "/?debates?", "argues?", "(?:fight|battle|argue) (?:it|this) out", "argument(?= between)"
)

# What leads up to the tools, and what means nothing: "could you have them both ...".
INVITATION = "have|get|let|ask|make|pit|with|between|using|use|panel(?: of)?"
WEAK_INVITATION = "use"  # "use A and B or only one?" is a topic
AFTER_WEAK_INVITATION = " to|,? about"
FILLER = _any_of(
    "please|(?:can|could) (?:you|(?:i|we)(?= get| have))",
    "i want|i need|i['’]d like|give me|let['’]s",
    "to|them|both|too|also|and|then|an?|the|start|run|do|hold",
    "should(?= (?:debate|argue|discuss))",
    "(?<=rounds )of|(?<=round )of",
    "(?:this|it|that|the following)(?= ?:| (?:for|in|until|with|about|regarding) )",
)
NEVER_A_TOOL = _any_of(FILLER, INVITATION, ARGUE, "discuss")

# What opens a topic.
_INTRO_WORDS = _any_of(
    "about|regarding|concerning",
    "on the (?:topic|question|subject) of",
    "topic(?=:)|re(?=:)",
    "on|over",
    "(?:(?<=think )|(?<=thinks )|(?<=make )|(?<=makes )|(?<=opinion )|(?<=view ))of",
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
BEFORE_THE_JUDGE = "(?:(?:and|but|then) )*(?:(?:with|let|have|ask|get|make|use) )?"
JUDGES = " " + _any_of(
    "(?:(?:to|will|should|can) )?judge(?: it| them)?",
    "judges|judging",
    "(?:as|is|(?:(?:to|will|should) )?be) (?:the )?judge",
    "the judge",
)
JUDGED_BY = "(?:and )?(?:judged by|(?:the )?judge(?: is|:)?) "

# Every installed tool: "ask everyone about X". But "let everyone deploy" is a topic.
EVERY_TOOL = ("all", "everyone", "everybody")  # in place of a list of tools
EVERYONE = _any_of(
    "every(?:one|body)|every (?:tool|model)", "all (?:of them|three|four|(?:the )?(?:tools|models))"
)
_BUT = "(?:but|except(?: for)?|other than|apart from|besides)"
AFTER_EVERYONE = f" (?:about|{QUESTION}|(?:to )?{AFTER_TOOLS})"

# Leaving tools out. TOOLS stands for one or a list, and may hold a vendor.
_DO_NOT = "(?:don['’]?t|do not|never)"
_USE = "(?:use|ask|include|involve|seat|call|pick)"
BEFORE_LEAVING_OUT = "(?:(?:and|but|just|please|i|we) )*"
AFTER_LEAVING_OUT = "(?: involved| at all| please| this time| for this| as (?:the )?judge)?"
TIES_ON_LEAVING_OUT = "but|(?:with|using) any\\w+"  # with no comma before it
EVERYONE_BUT = f"{EVERYONE} {_BUT} TOOLS"
LEAVES_OUT = (
    f"{_DO_NOT} (?:{_USE}|want(?: to {_USE})?|send (?:\\w+ ){{1,2}}to) TOOLS",
    "(?:without|not)(?: (?:with|using|asking|involving))? TOOLS",
    "(?:no|neither|exclud(?:e|ing)|skip(?:ping)?|avoid(?:ing| using)?|omit) TOOLS",
    "leav(?:e|ing) out TOOLS",
    "(?:leav(?:e|ing)|keep(?:ing)?) TOOLS out(?: of (?:it|this))?",
    f"(?:(?:with|use|using|ask) )?any(?:one|body|thing| tools?| models?) {_BUT} TOOLS",
    "except(?: for)? TOOLS",
)
BEFORE_THE_LAST_LEFT_OUT = _any_of(" ?[&/] ?", ",? (?:and|or|nor) ")

# Stances: "A argues for Postgres, B for SQLite", and "compare Postgres and SQLite for the log".
ADVOCATES = "(?:(?:to|should|will) )?" + _any_of(
    "(?:argu(?:es?|ing)|advocat(?:es?|ing)|makes? the case) (?:for|that|in favou?r of)",
    "defend(?:s|ing)?|champions?|backs?|takes?|advocates?",
    r"argu(?:es?|ing)(?! (?:for|against|with|about|over|on|and|it|this)\b)",
)
ADVOCATES_ALONE = "argu.* (?:for|of|that)|advocat|make"  # "A takes too long" gives no stance
BETWEEN_ADVOCATES = f"(?:[,;.]? (?:and|while|but|{VERSUS})|[,;.]) "
AFTER_A_STANCE = r"[,;:?!](?= |$)|\.(?= |$)| about | [—–-] | for (?=\w+ rounds?\b)|$"
COMPARE = "(?:please )?compare"
BETWEEN_OPTIONS = f",? (?:and|or|&|{VERSUS}) |, "
BETWEEN_TWO_OPTIONS = " (?:with|to) "
PAST_THE_LAST_OPTION = r"(?P<last> (?:and|or) [^,]+), .*"
AFTER_OPTIONS = r" (?:for|as|in|on|when|by) |[:;?!(]|\.(?= |$)| [—–-] "
# "compare and swap", "compare the cost and speed of Redis", "compare A and B, be quick"
NO_OPTION = r"^(?:and|or|it|this|that|these|them|how|what|which|be|keep)\b|\b(?:of|rounds?)\b"

# What ties a closing clause to a topic with no comma between: "caching for 3 rounds".
LEADS_TO_JUDGE = "judged|with|and"
LEADS_TO_SETTING = "for|in|over|at|with"
LEADS_TO_AN_ADVISER = "from"
LEADS_TO_TOOLS = "with|between|using|ask"
# A closing sentence: "Should we shard? Have A and B debate it."
SENTENCE_VERB = r"\b(?:debate|argues?|defends?|discuss|work it out|too|opinion|thinks?)\b"
PRONOUNS = ("it", "this", "that")

# In a topic, what shows that a tool is the subject: "should we use A", "A is too slow".
BETWEEN_CLAUSES = r"[,;:.?!] | [—–-] | \(| and (?=(?:ask|let|have|get|bring|include|keep)\b)"
WEIGHING = r"\b(?:which|better|best|cheaper|faster|choose|prefer|replace|switch|migrate|compare)\b"
OF_A_SEAT = r"\b(?:debate|opinion|weigh in)\b|\b(?:too|as well)\W*$"
NEGATION = r"\b(?:not|never|without|avoid|exclude|dont)\b|n['’]t\b"
UNAVAILABLE = r"\b(?:is|are) (?:down|unavailable|rate[- ]limited|out of (?:quota|credits?))\b"
THEN_THE_REQUEST = r"[,;:.] (?:(?:so|just|please) )*(?:debate|discuss)\b"  # "A is slow, debate X"
THEN_THE_TOPIC = r"(?: \S+)? about"  # "A vs B mini about X"
ASKS_OF_US = "(?:can|could|would|will) you"
ASKS_ABOUT = f"{QUESTION}|is|are|will|would|could"
SAID_OF_A_SUBJECT = r" (?:or|is|are|was|were|has|costs?|too \w+|api|sdk)"

# Where only a tool makes sense, so that a word which is nearly one is a slip. Group 1 is the word.
PLACE_OF_A_TOOL = r"\b{} ([a-z]{{4,}})\b".format(
    _any_of(f"{_DO_NOT} use", f"(?:one|body) {_BUT}", "without|leave|opinion from|ask|judged by")
)
NEARLY_A_TOOL = "code[cdrs]?s?|clauses?|pilots?|encode|opcodes?|open\\w*|llamas?|any"

# Instructions that the grammar does not read, under the flag that gives each.
BEFORE_THE_TOPIC = r"(?P<order>(?:in|like|as|for|at|only|but|using) (?:\S+ ){1,4})about "
BEFORE_AN_ORDER = "(?:(?:and|but|please|just) )*"
_AT_MOST = (
    "(?:under|below|within|to|at most|max(?:imum)?|up to|(?:no |not )?(?:more|less) than|over)"
)
_LIMIT = _any_of(
    f"(?:(?:keep|cap|limit) (?:it|this|them|the \\w+)|stay|(?:{_DO_NOT} )?(?:spend|take|use|go)"
    f"|finish|stop|in|for) (?:{_AT_MOST}|at|after)",
    "(?:with )?(?:an? )?(?:budget|limit|cap)(?: of| is)?",
    _AT_MOST.replace("|to|", "|"),
)
_MONEY = r"(?:[$€£] ?\d+(?:\.\d+)?|[\w.]+ (?:dollars?|bucks|cents|usd))"
UNREAD_ORDERS = {
    "--max-cost": f"{_LIMIT} {_MONEY}|{_MONEY} (?:max|at most|tops|budget|limit)",
    "--max-minutes": rf"{_LIMIT} \w+ ?(?:min(?:ute)?s?)|\w+ minutes (?:max|at most|tops)",
    "--max-calls": rf"{_LIMIT} \w+ calls|\w+ calls (?:max|at most|tops)",
    "--rounds": rf"{_LIMIT} \w+ rounds?|\w+ rounds? (?:max|at most|tops|only)",
    "--effort": "(?:keep|make) (?:it|this) (?:short|brief|quick|cheap|fast)",
    "--output": r"(?:save|write|export) (?:it|this|the (?:result|verdict|report)) (?:to|as|in)",
    "--no-questions": f"no questions|{_DO_NOT} ask(?: me)?(?: any)?(?: questions|thing)?$",
    "--web": "(?:let them )?(?:search|use|browse) the (?:web|internet)",
    "--tools": f"(?:get )?(?:an? )?{_OPINION} from .*",
    "--no-repo": f"{_DO_NOT} (?:let them )?(?:read|look at) (?:the|my|our) (?:repo|code|files)",
}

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
