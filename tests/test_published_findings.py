"""Findings as SARIF, and as a review of a pull request."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rig.sarif import results_in

from rebuttal.model.change import Change, Hunk, LeftOut, Target
from rebuttal.model.findings import Finding
from rebuttal.views.comment import pull_request_review
from rebuttal.views.disarming import JOINER, disarmed
from rebuttal.views.sarif import sarif_log

CHANGE = Change(
    target=Target("pr", "7"),
    summary="pull request 7",
    head="a" * 40,
    files=("my shop/prices.py",),
    hunks=(Hunk("my shop/prices.py", 10, 20),),
    left_out=(LeftOut("uv.lock", "lock file"),),
)
ROUNDING = Finding(
    id="O1",
    severity="blocker",
    title="Cents are lost",
    path="my shop/prices.py",
    line=19,
    end_line=22,
    code=("    total = int(total)", "    return total"),
    argument="Use `round`.",
    status="confirmed",
    why="Both found it.",
)
OUTSIDE = replace(ROUNDING, id="O2", title="A caller breaks", line=90, status="unsure", code=("x",))
NOWHERE = Finding(id="O3", severity="low", title="No migration", status="confirmed")
DISMISSED = replace(ROUNDING, id="O4", title="A false alarm", line=11, status="dismissed")
FINDINGS = [ROUNDING, OUTSIDE, NOWHERE, DISMISSED]
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def texts_of(review):
    return [review["body"], *(comment["body"] for comment in review["comments"])]


def prints_of(*findings):
    return [result["partialFingerprints"] for result in results_in(sarif_log(findings, CHANGE))]


def test_sarif_holds_what_stands_each_at_a_place():
    results = results_in(sarif_log(FINDINGS, CHANGE))
    assert [result["level"] for result in results] == ["error", "warning", "note"]
    first, _, last = (result["locations"][0]["physicalLocation"] for result in results)
    assert first["artifactLocation"]["uri"] == "my%20shop/prices.py"
    assert first["region"] == {"startLine": 19, "startColumn": 1, "endLine": 20, "endColumn": 17}
    assert last["region"]["startLine"] == 10
    assert "names no line" in results[2]["message"]["text"]
    assert results_in(sarif_log([], CHANGE)) == []


def test_a_fingerprint_outlasts_shifted_lines_and_new_words():
    later = replace(ROUNDING, id="O5", line=40, end_line=None, title="Totals are truncated")
    assert prints_of(replace(later, code=("\ttotal = int(total)",))) == prints_of(ROUNDING)
    assert prints_of(replace(ROUNDING, path="tax.py")) != prints_of(ROUNDING)
    assert len({str(each) for each in prints_of(ROUNDING, later, OUTSIDE)}) == 3


def test_a_models_text_is_no_link_or_placeholder_in_sarif():
    (result,) = results_in(sarif_log([replace(ROUNDING, argument="[a](b) {0} c[1]")], CHANGE))
    assert r"\[a\](b) {{0}} c[1]" in result["message"]["text"]


def test_a_finding_is_inline_only_where_the_diff_shows_its_line():
    review = pull_request_review(FINDINGS, CHANGE, "BLOCKED")
    (comment,) = review["comments"]
    assert (comment["path"], comment["start_line"], comment["line"]) == (ROUNDING.path, 19, 20)
    assert "**Blocker:** Cents are lost\n\nUse `round`.\n\nBoth found it." in comment["body"]
    for words in ("BLOCKED", "A caller breaks (`my shop/prices.py:90`)", "No migration", "uv.lock"):
        assert words in review["body"]
    assert "false alarm" not in str(review)


@pytest.mark.parametrize("findings", [FINDINGS, []])
def test_posting_twice_adds_nothing(findings):
    posted = texts_of(pull_request_review(findings, CHANGE, "BLOCKED"))
    reworded = [replace(finding, argument="In other words.") for finding in findings]
    assert pull_request_review(reworded, CHANGE, "BLOCKED", posted) is None


def test_after_a_push_only_new_findings_get_a_comment():
    posted = texts_of(pull_request_review([ROUNDING], CHANGE, "BLOCKED"))
    new = replace(DISMISSED, status="confirmed", code=("tax = 0",))
    findings = [replace(ROUNDING, line=15), new]
    review = pull_request_review(findings, replace(CHANGE, head="b" * 40), "BLOCKED", posted)
    assert [comment["start_line"] for comment in review["comments"]] == [11]
    assert "still standing:\n- **Blocker:** Cents are lost" in review["body"]


def test_a_flood_of_findings_fits_githubs_limits():
    flood = [replace(ROUNDING, id=f"O{n}", argument="word " * 20_000) for n in range(80)]
    review = pull_request_review(flood, CHANGE, "BLOCKED")
    assert len(review["comments"]) == 30
    assert max(map(len, texts_of(review))) < 65_536
    assert "saved report" in review["body"]


PIECES = [
    *("@team", "&#64;team", "/deploy", "#12", "<!-- rebuttal x -->", "<img src=x>", "![a](b)"),
    *("https://x.invalid", "```suggestion", "`", "``", "```", "~~~", "\\", "|", "-|-", "[a]: b"),
    *("\n", "\n\n", "\r", " ", "    ", "- ", "> ", "1. ", "word"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_a_models_text_mentions_commands_and_hides_nothing(text):
    finding = replace(OUTSIDE, title=text, argument=text, why=text, path=f"a{text}")
    body = pull_request_review([finding], CHANGE, "BLOCKED")["body"]
    assert not re.search(r"@team|^\s*/deploy|<!-- rebuttal x", body, re.MULTILINE)
    page = GITHUB.render(body)
    assert not re.search(r"<(a|img|table)\b|language-", page)
    assert page.count("<!-- rebuttal") == 2
    prose = re.sub(r"<code>.*?</code>", "", page, flags=re.DOTALL)
    assert not re.search(r"@team|#12|https://", prose)


def test_a_models_text_still_reads_as_it_was_written():
    page = GITHUB.render(disarmed("Call `a<b>(@x)` on __init__ & *args.\n\n```py\nx = y[0]\n```"))
    assert page.replace(JOINER, "") == (
        "<p>Call <code>a&lt;b&gt;(@x)</code> on __init__ &amp; *args.</p>\n"
        "<pre><code>x = y[0]\n</code></pre>\n"
    )
