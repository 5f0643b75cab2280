"""Markers as models really write them, and what is said of those that cannot be applied."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebuttal.engine.markers import gist, read_markers, read_reply

RIVAL = "[OBJECTION high: The cache is never cleared on logout]\n[DEFEND O1] No.\n[CONVERGED]"


def kinds(text):
    return [(marker.kind, marker.text or marker.target) for marker in read_markers(text)]


@pytest.mark.parametrize(
    "written",
    [
        "[OBJECTION blocker - No rollback]",
        "[OBJECTION blocker — No rollback]",
        "[OBJECTION **blocker**: No rollback]",
        "[OBJECTION **blocker:** No rollback]",
        "[OBJECTION `blocker`: No rollback]",
        "[OBJECTION (blocker): No rollback]",
        "[OBJECTION(blocker) No rollback]",
        "[OBJECTION [blocker]: No rollback]",
        "[OBJECTION P0: No rollback]",
        "[OBJECTION_BLOCKER: No rollback]",
        "**[OBJECTION blocker]** **No rollback**",
        "&#91;OBJECTION blocker: No rollback&#93;",
        "[OBJECTION blocker：No rollback]",
        "[OBJECTION: blocker: No rollback]",
        "[OBJECTION - CRITICAL - No rollback]",
        "[OBJECTION 🔴 blocker: No rollback]",
        "[OBJECTION O3, severity=blocker | No rollback]",
        "[OBJECTION #2 blocker severity: No rollback]",
        "[OBJECTION high/blocker: No rollback]",
        "[OBJECTION: No rollback (blocker)]",
        "[OBJECTION: No rollback]\n**Severity:** blocker",
        "[OBJECTION blocker]: No rollback",
        "[OBJECTION] blocker: No rollback",
        "[OBJECTION blocker: No rollback",
        "[**OBJECTION** blocker: No rollback]",
        "[ Objection blocker: No rollback ]",
        "\\[OBJECTION blocker: No rollback\\]",
        "【OBJECTION blocker：No rollback】",
    ],
)
def test_a_blocker_is_a_blocker_however_it_is_spelt(written):
    reading = read_reply(f"My view.\n\n{written}\nIt cannot be undone.")
    assert [(each.severity, each.text) for each in reading.markers] == [("blocker", "No rollback")]
    assert reading.doubts == []


@pytest.mark.parametrize(
    ("inside", "severity"),
    [
        (" spicy: No rollback", "high"),
        (": No rollback", "high"),
        (" non-blocker: No rollback", "high"),
        (" Low-level crash", "high"),
        (": Low memory ends it", "high"),
        (" blocker no rollback", "blocker"),
    ],
)
def test_an_unknown_severity_is_not_lowered_and_is_said_aloud(inside, severity):
    reading = read_reply(f"[OBJECTION{inside}]")
    assert [each.severity for each in reading.markers] == [severity]
    assert [each.text for each in reading.doubts] == [f"[OBJECTION{inside}]"]


MARKERS = {
    "[OBJECTION blocker: Uses `a[0]`]": ("objection", "Uses `a[0]`"),
    "[CONCEDE O1]": ("concede", "O1"),
    "[CONCEDE O2 in part]": ("concede_in_part", "O2"),
    "[SAME O6 O1]": ("same", "O1"),
    "[WITHDRAW O12]": ("withdraw", "O12"),
    "[ASK_USER: Is p99 for jobs[0] low?]": ("ask_user", "Is p99 for jobs[0] low?"),
    "[CONVERGED]": ("converged", ""),
}
BLOCKS = ["", " ", "- ", "* ", "+ ", "1. ", "12) ", "### ", "- 1. ", "- [ ] ", "- [x] "]
LABELS = ["", "1. ", "(a) ", "iv. ", "F1 — ", "SEC-2: ", "Finding 3: ", "#4 ", "🔴 ", "⚠️ ", "→ "]
INLINE = ["{}", "**{}**", "*{}*", "__{}__", "***{}***", "<b>{}</b>", "&nbsp;{}"]
NEIGHBOURS = [
    "",
    "Some prose.\n",
    'A 5" disk, and a ` too.\n',
    "## A heading\n",
    "> They said so.\n",
    "```python\nx = 1\n```\n",
    "| a | b |\n|---|---|\n| 1 | 2 |\n\n",
    "<details>\n",
    "".join(f"{'  ' * depth}- deep\n" for depth in range(12)) + "\n",
]
WRAPPINGS = [
    lambda reply: reply,
    lambda reply: f"```markdown\n{reply}\n```",
    lambda reply: f"````\n{reply}\n````",
    lambda reply: f"Look:\n\n````python\nleft = open\n\n{reply}",
    lambda reply: "\n".join(f"> {line}" for line in reply.split("\n")),
    lambda reply: "\n".join(f"    {line}" for line in reply.split("\n")),
    lambda reply: reply.replace("\n", "\r\n"),
]


@given(*map(st.sampled_from, (sorted(MARKERS), BLOCKS, LABELS, INLINE, NEIGHBOURS, WRAPPINGS)))
def test_a_marker_at_the_start_of_a_rendered_line_counts(marker, block, label, inline, above, wrap):
    reading = read_reply(wrap(f"{above}{block}{inline.format(label + marker)} So.\nMore."))
    assert [(each.kind, each.text or each.target) for each in reading.markers] == [MARKERS[marker]]
    assert reading.doubts == []


@given(
    st.sampled_from(sorted(MARKERS)),
    st.sampled_from(
        ["So. {}", "`{}`", '"{}"', "> {}", "    {}", "```\n{}\n```", "~~{}~~", "**Note:** {}"]
    ),
)
def test_a_marker_in_a_doubtful_place_is_applied_or_named(marker, place):
    reading = read_reply(f"My view.\n\n{place.format(marker)}\n\nThe end.")
    assert len(reading.markers) + len(reading.doubts) == 1


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("> [OBJECTION high: Slow]\nIt is.", [("objection", "Slow")]),
        ("> [CONVERGED]", [("converged", "")]),
        ("> [CONVERGED]\n\nNot I.", []),
        ("```py\na = 1\n\n[DEFEND O1]\n\n```py\nb = 2\n```", [("defend", "O1")]),
        ("| No | What |\n|---|---|\n| 1 | [OBJECTION low: Slow] |", [("objection", "Slow")]),
        ("[DEFEND O1-O3]", [("defend", "O1"), ("defend", "O2"), ("defend", "O3")]),
        ("[Concede **o1** and O02]", [("concede", "O1"), ("concede", "O2")]),
        ("[DEFEND: O1 - unlike O2]", [("defend", "O1")]),
        (
            "[CONCEDE O1 (partly)]\n[CONCEDE in part: O2]",
            [("concede_in_part", f"O{n}") for n in "12"],
        ),
        ("[CONCEDE O1: it failed in part of the fleet]", [("concede", "O1")]),
        ("[ASK\\_USER: Why?]", [("ask_user", "Why?")]),
    ],
)
def test_other_spellings(text, found):
    assert kinds(text) == found


@pytest.mark.parametrize(
    "line",
    [
        "OBJECTION blocker: No rollback",
        "**CONCEDE O1**",
        "[OBJETCION blocker: No rollback]",
        "[BLOCKER: No rollback]",
        "[ISSUE high: No rollback]",
        "[OBJECTION blocker: title]",
        "[ACCEPT O1]",
        "[CONCEDE]",
        "[DEFEND the first]",
        "[SAME O1]",
        "[PROBE]",
        "[converged]",
        "[CONVERGED: not yet]",
        "Objection (blocker): No rollback",
        "My answer: `[CONCEDE O1]`",
        "I have no more. [CONVERGED]",
        "So I must [CONCEDE O1] here.",
    ],
)
def test_a_near_miss_is_named_and_not_applied(line):
    reading = read_reply(f"My view.\n\n{line}", shown=[RIVAL])
    assert reading.markers == []
    assert len(reading.doubts) == 1
    assert reading.doubts[0].text in line


@pytest.mark.parametrize(
    "line",
    [
        "> [OBJECTION high: The cache is never cleared on logout]",
        "> **[OBJECTION high: The cache is never…]**",
        "```\n[DEFEND O1]\n```",
        '"[CONVERGED]", they say.',
        "Their [DEFEND O1] misses it.",
        'They wrote "[OBJECTION low: In other words]".',
        "I am not ready to say [CONVERGED].",
        "The form is: [OBJECTION high: title]",
        "```python\nassert read('[CONCEDE O9]')\n```",
        "[CONFIG_KEY] and [OBJECT_ID] are unset.\n[object Object]\n[Same as before](a.md)\n[TODO]",
        "OBJECTION: none\n[OBJECTION: none]",
        "Agreed: it is slow, but so what?",
    ],
)
def test_a_quotation_or_a_mention_raises_no_alarm(line):
    for reply in (f"My view.\n\n{line}\n\nNot so.", f"{line}\n\nNot so."):
        reading = read_reply(reply, shown=[RIVAL])
        assert (reading.markers, reading.doubts) == ([], [])


@pytest.mark.parametrize(
    ("text", "conclusion"),
    [
        ("AGREED:\n- One\n- Two\n- Three\n\nThanks.", "- One\n- Two\n- Three"),
        ("**AGREED:**\n\n1. One\n\n2. Two\n\n[CONVERGED]", "1. One\n\n2. Two"),
        ("AGREED: Do both:\n\n- One\n- Two", "Do both:\n\n- One\n- Two"),
        ("AGREED:\n• One\n• Two\n\nThanks.", "• One\n• Two"),
        ("- AGREED:\n  - One\n  - Two\n- Not this", "- One\n  - Two"),
        ("AGREED:\n\nUse Redis.\n\nThanks.", "Use Redis."),
        ("AGREED: Use Redis for\nthe sessions.\nThanks.", "Use Redis for\nthe sessions."),
        ("**AGREED: Use Redis.**\n\n- An aside", "Use Redis."),
    ],
)
def test_a_conclusion_is_read_whole(text, conclusion):
    assert read_markers(text)[0].text == conclusion


def test_same_names_the_lowest_id_first():
    (marker,) = read_markers("[SAME O10, O2 and O6] One fault.")
    assert (marker.kind, marker.target, marker.others) == ("same", "O2", ["O6", "O10"])


def test_a_probe_keeps_its_place_and_its_script_stays_out_of_the_argument():
    reply = (
        "1. **[OBJECTION high: Off by one]** — It skips a row.\n\n   Twice, even.\n\n"
        "   [PROBE]\n   ```sh\n   test -f a\n     echo '[CONVERGED]'\n   ```\n\n   So fix it.\n\n"
        "## Answers\n\n2. [DEFEND O1]\n- It holds.\n- Always.\n[PROBE]\n~~~\ntrue\n~~~"
    )
    assert [(each.kind, each.text, each.note) for each in read_markers(reply)] == [
        ("objection", "Off by one", "It skips a row.\n\n   Twice, even.\n\nSo fix it."),
        ("probe", "test -f a\n  echo '[CONVERGED]'\n", ""),
        ("defend", "", "- It holds.\n- Always."),
        ("probe", "true\n", ""),
    ]


@pytest.mark.parametrize("rest", ["```sh\nrm a\nAnd some prose.", "[DEFEND O1]\n```sh\ntrue\n```"])
def test_a_probe_without_a_closed_block_of_its_own_is_not_run(rest):
    reading = read_reply(f"[PROBE]\n{rest}")
    assert "probe" not in [each.kind for each in reading.markers]
    assert [each.text for each in reading.doubts] == ["[PROBE]"]


def test_a_long_argument_is_cut_only_between_sentences():
    sentence = "This is one of many reasons, e.g. a good one. "
    assert read_markers(f"[DEFEND O1] {sentence * 80}")[0].note == (sentence * 80).strip()
    assert read_markers(f"[DEFEND O1] {sentence * 200}")[0].note == f"{sentence * 86}[…]"


@pytest.mark.parametrize(
    "text",
    [
        "**Position**\n\nSet [CONFIG_KEY] to `**2`, e.g. at start. More.",
        "**Position**\nSet [CONFIG_KEY] to `**2`, e.g. at start.",
        "Position\n---\n\nMy view:\n- **Set [CONFIG_KEY] to `**2`, e.g. at start.**",
        "```markdown\n# A\n> No.\n\nSet [CONFIG_KEY] to `**2`,\ne.g. at start.\n```",
        "**[DEFEND O1]** Set [CONFIG_KEY] to `**2`, e.g. at start.",
        "[OBJECTION low: Set [CONFIG_KEY] to `**2`, e.g. at start] Because.",
    ],
)
def test_a_turns_one_line_is_its_first_sentence(text):
    assert gist(text) == "Set [CONFIG_KEY] to `**2`, e.g. at start."
