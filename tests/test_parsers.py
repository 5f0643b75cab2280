"""What the parsers make of each tool's events, and of what models write in them."""

import copy
import json
from contextlib import suppress
from pathlib import Path

import pytest
from rig.fake_events import STREAMS, events

from rebuttal.agents.failures import classify
from rebuttal.agents.parsers import parser_for
from rebuttal.agents.protocol import Failure

ANSWER = "Use a queue.\n\n[OBJECTION high: No way back]\nIt has no rollback."
SCHEMA = {"type": "object", "properties": {"winner": {"type": "string"}}}
# Events that only a call in trouble has.
TROUBLE = {
    "claude": [
        {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 2e9}},
        {"type": "user", "isSynthetic": True, "message": {"content": []}},
        {"type": "assistant", "error": "x", "message": {"stop_details": {"category": "x"}}},
        {"type": "result", "is_error": True, "stop_reason": "refusal", "api_error_status": 400},
    ],
    "codex": [
        {"type": "error", "message": "x"},
        {"type": "turn.failed", "error": {"message": "x"}},
    ],
    "gemini": [{"type": "error", "message": "x"}, {"type": "result", "error": {"message": "x"}}],
    "opencode": [{"type": "error", "error": {"data": {"message": "x", "statusCode": 401}}}],
    "copilot": [{"type": "session.error", "data": {"message": "x", "statusCode": 401}}],
    "agy": [{"event": "result", "result": {"status": "ERROR", "error": "x"}}],
}
MISSING = object()


def parsed(tool, stream, schema=None, progress=lambda kind, text: None):
    parser = parser_for(tool)(progress, 10**6, Path("nowhere"), schema)
    parser.stdout("".join(json.dumps(event) + "\n" for event in stream).encode())
    return parser.result(0)


def places(value, path=()):
    """The path to every value inside a stream."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def changed(stream, path, value):
    node = stream = copy.deepcopy(stream)
    for key in path[:-1]:
        node = node[key]
    if value is MISSING:
        del node[path[-1]]
    else:
        node[path[-1]] = value
    return stream


@pytest.mark.parametrize("tool", STREAMS)
def test_a_parser_finds_all_that_its_tool_reports(tool):
    told = []
    stream = events(tool, ANSWER, first="Let me look.", model="big")
    reply = parsed(tool, stream, progress=lambda kind, text: told.append((kind, text)))
    steps = 2 if tool == "opencode" else 1
    assert reply.text == ANSWER
    assert reply.model == ("big" if tool in ("claude", "gemini", "copilot") else None)
    if tool != "copilot":  # its counts come in a file
        assert (reply.spent.tokens_in, reply.spent.tokens_out) == (100 * steps, 20 * steps)
    if tool != "agy":
        assert [text for kind, text in told if kind == "activity"][-1].endswith("plan.md")


@pytest.mark.parametrize("tool", STREAMS)
def test_no_parser_trips_over_a_field_that_is_missing_or_of_another_type(tool):
    good = events(tool, "Done.", first=ANSWER)
    for stream in (good, TROUBLE[tool]):
        for path in places(stream):
            for value in (MISSING, None, 7, 1e99, "x", [], [{}], {}, {"type": []}):
                with suppress(Failure):
                    assert parsed(tool, changed(stream, path, value)).text.strip()


@pytest.mark.parametrize("tool", STREAMS)
@pytest.mark.parametrize(
    ("first", "last", "kept"),
    [
        (ANSWER, "That is all.", f"{ANSWER}\n\nThat is all."),
        (ANSWER, "", ANSWER),
        (ANSWER, f"I checked.\n\n{ANSWER}", f"I checked.\n\n{ANSWER}"),
        ("[CONCEDE O1]", "Done.", "[CONCEDE O1]\n\nDone."),
        ("No. Let me check the tests.", "Done.", "No. Let me check the tests.\n\nDone."),
        ("Let me be clear: no.", "Done.", "Let me be clear: no.\n\nDone."),
        ("I’ll start by reading plan.md. Then I'll check the tests.", ANSWER, ANSWER),
        ("<think>Hm.</think>Now let me look.", f"<think>Ah.</think>{ANSWER}", ANSWER),
    ],
)
def test_what_came_before_a_read_is_kept_unless_it_only_announced_it(tool, first, last, kept):
    assert parsed(tool, events(tool, last, first=first)).text == kept


@pytest.mark.parametrize("tool", STREAMS)
def test_under_a_schema_only_the_last_result_is_handed_on(tool):
    heron, otter = '{"winner": "Heron"}', 'On reflection: {"winner": "Otter"}'
    assert parsed(tool, events(tool, otter, first=heron), SCHEMA).text == otter
    assert parsed(tool, events(tool, 'Done {"ok": 1}', first=heron), SCHEMA).text == heron


def test_claude_needs_no_partial_messages():
    whole = [each for each in events("claude", "Done.", ANSWER) if each["type"] != "stream_event"]
    assert parsed("claude", whole).text == f"{ANSWER}\n\nDone."


@pytest.mark.parametrize(
    ("tool", "retry"),
    [
        ("claude", {"type": "system", "subtype": "api_retry"}),
        ("codex", {"type": "error", "message": "Reconnecting... 1/5 (stream disconnected)"}),
        ("copilot", {"type": "assistant.turn_retry"}),
    ],
)
def test_the_text_of_a_stream_that_broke_is_dropped(tool, retry):
    broken = events(tool, "A false start")[: 3 if tool != "claude" else 5]
    assert parsed(tool, [*broken, retry, *events(tool, ANSWER)]).text == ANSWER


def said(text):
    parser = parser_for("plain")(lambda kind, text: None, 10**6, Path())
    parser.stdout(text.encode())
    return parser.result(0).text


@pytest.mark.parametrize(
    "draft",
    [
        "<think>[ASK_USER: Which?]</think>",
        "\n<THINK>\n```\n[OBJECTION high: x]\n</THINK>\n\n",
        "<thinking>a</thinking>\n<think>b</think>\n",
        "[OBJECTION high: a template opened this draft]\n</think>\n\n",
        "[THINK]a[/THINK]",
        "Thinking...\n[ASK_USER: Which?]\n...done thinking.\n\n",
    ],
)
def test_only_what_follows_a_draft_counts(draft):
    assert said(draft + ANSWER) == ANSWER


@pytest.mark.parametrize(
    "text",
    [
        "Strip `<think>` and `</think>` before parsing.",
        "A lone </think> tag breaks it.",
        "It prints:\n\n```\n<think>a</think>\n```\n\nThat is the fault.",
        "It prints:\n\n```\na\n</think>\n```\n\nThat is the fault.",
        "Thinking...\nNo, the plan is wrong.",
        '{"summary": "It leaves </think> in."}',
    ],
)
def test_a_reply_about_such_tags_is_left_whole(text):
    assert said(text) == text


def test_a_draft_that_never_ends_is_no_reply():
    with pytest.raises(Failure, match="empty"):
        said("<think>\n[OBJECTION high: perhaps")


@pytest.mark.parametrize(
    ("text", "status", "kind"),
    [
        ("Your refresh token was already used. Please log out and sign in again.", None, "login"),
        ("Your workspace is out of credits. Ask its owner to add more.", None, "quota"),
        ("You hit your spend cap set by the owner of your workspace.", None, "quota"),
        ("Server is temporarily limiting requests (not your usage limit)", 429, "transient"),
        ("Quota exceeded for metric: requests, limit: 0, model: gemini-pro", 429, "model"),
        ("Quota exceeded for metric: requests, limit: 250, model: gemini-pro", 429, "quota"),
        ("getaddrinfo ENOTFOUND api.example.invalid", None, "offline"),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'x'", None, "other"),
        ("ModuleNotFoundError: No module named 'x'", None, "other"),
        ("Rate limit: 0.5 requests a second", 429, "transient"),
        ('Model "auto" does not support reasoning effort configuration', None, "option"),
        ('invalid model selection (--effort "low"): m conflicts with --effort=low', None, "option"),
        ('invalid model selection: --effort is not supported for model "m"', None, "option"),
        ('invalid model selection (--effort "low"): model m is not recognized', None, "model"),
        ("Your prompt was flagged as potentially violating our usage policy", 400, "refusal"),
    ],
)
def test_a_vendors_complaint_is_classed(text, status, kind):
    assert classify(text, status) == kind
