"""Examples and seeded properties for the code that reads what people and models write."""

import json
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig.fake_tool import events

from rebuttal import UsageError
from rebuttal.agents.parsers import parser_for
from rebuttal.agents.protocol import Failure
from rebuttal.engine.blinding import name_mask
from rebuttal.engine.citations import read_claims
from rebuttal.engine.evidence import Evidence
from rebuttal.engine.ledger import Ledger
from rebuttal.engine.markers import gist, read_markers
from rebuttal.engine.schemas import json_objects
from rebuttal.formats import presentation_of
from rebuttal.model.events import Cancelled, Turn
from rebuttal.model.replies import Marker
from rebuttal.model.request import Context
from rebuttal.request.words import Grammar
from rebuttal.service.history import load
from rebuttal.store.writer import writing
from rebuttal.text.markdown import inert
from rebuttal.text.redact import Redactor

TOOLS = ["claude", "codex", "gemini"]
MARKERS = [
    "[CONVERGED]",
    "[CONCEDE O1]",
    "[ASK_USER: Why so?]",
    "[OBJECTION low: Slow]",
    "AGREED: Yes to it.",
]
prose = st.text("abc dé,.", max_size=30)
scraps = st.lists(
    st.sampled_from(
        [
            *MARKERS,
            *TOOLS,
            *"[]{}`\"'\n>*:|( -",
            " vs ",
            "about ",
            "```",
            "3 rounds",
            "a.py:1",
            "\u2028",
            "\r",
        ]
    )
    | st.text(max_size=3)
).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("### 1. **[OBJECTION Blocker: Uses `a[0]`]** why", [("objection", "Uses `a[0]`")]),
        (
            "- [OBJECTION high] No index\n- [OBJECTION: Vague]",
            [("objection", "No index"), ("objection", "Vague")],
        ),
        (
            "[CONCEDE O1, O2] [DEFEND O3] so",
            [("concede", "O1"), ("concede", "O2"), ("defend", "O3")],
        ),
        ('So I ask: [ASK_USER] Is it 5" or more? | Yes', [("ask_user", 'Is it 5" or more?')]),
        ("[ASK_USER: Over\ntwo lines?]", [("ask_user", "Over\ntwo lines?")]),
        (
            "[ASK_USER: Never closed?\n\n[CONVERGED]",
            [("ask_user", "Never closed?"), ("converged", "")],
        ),
        ("> They said no.\n[DEFEND O1] But yes.", [("defend", "O1")]),
        ('A stray " or ` here.\n[DEFEND O1] and " or ` there', [("defend", "O1")]),
        ("1. First\n\n    [CONCEDE O1] inside the item", [("concede", "O1")]),
        ("Text.\n\n    [CONCEDE O1] is indented code", []),
        ("I need no [ASK_USER] here, nor '[ASK_USER: this?]'. See a[0] [CONVERGED]", []),
        (
            "[OBJECTION high: title]\n[ASK_USER: question | option]\n"
            "AGREED: conclusion\n[CONCEDE id]",
            [],
        ),
        ("[converged]\nAgreed: yes", []),
    ],
)
def test_markers(text, found):
    assert [(marker.kind, marker.text or marker.target) for marker in read_markers(text)] == found


@given(
    st.sampled_from(MARKERS),
    prose,
    st.sampled_from(
        ["```\n{}\n```", "~~~\n{}", "> {}", "`{}`", '"{}"', "“so {}”", 'He said "so\n{}" once']
    ),
)
def test_a_marker_counts_in_prose_and_not_in_code_or_quotations(marker, before, wrapping):
    assert len(read_markers(f"x{before}\n\n{marker}")) == 1
    assert read_markers(f"x{before}\n\n{wrapping.format(marker)}") == []


@given(scraps)
def test_readers_take_any_text_and_invent_nothing(text):
    assert all(marker.text in text for marker in read_markers(text) if marker.kind == "ask_user")
    assert all(claim.path in text and claim.quote in text for claim in read_claims(text))
    assert len(gist(text)) <= 160
    assert Redactor()(text).count("\n") == text.count("\n")
    with suppress(UsageError):
        assert Grammar(TOOLS).parse(text).topic in text


@given(
    st.permutations(TOOLS),
    st.sampled_from(
        [
            "{} vs {}",
            "have {} and {} debate",
            "{} Versus {}",
            "between {} and {}",
            "let {} and {} argue",
        ]
    ),
    st.integers(1, 5),
    st.lists(
        st.sampled_from(
            ["quick", "5 rounds", "claude", "or", "about", "it's", "--force", "$5", "日本語"]
        ),
        min_size=1,
    ),
    st.data(),
)
def test_clauses_in_any_order_leave_the_topic_alone(tools, seats, rounds, words, data):
    clauses = data.draw(st.permutations([seats.format(*tools), f"{rounds} rounds", "thoroughly"]))
    topic = f"whether {' '.join(words)} works"
    found = Grammar(TOOLS).parse(f"{', '.join(clauses)} about {topic}")
    assert (found.tools, found.rounds, found.effort, found.topic) == (
        tuple(tools[:2]),
        rounds,
        "high",
        topic,
    )


@given(
    st.dictionaries(st.text(), values, min_size=1),
    prose,
    st.sampled_from(["{}", "```json\n{}\n```", "{{ so }} {} }}"]),
)
def test_json_is_found_whatever_surrounds_it(value, around, wrapping):
    assert list(
        json_objects(around + wrapping.format(json.dumps(value, ensure_ascii=False)) + around)
    ) == [value]


EVENT_TOOLS = st.sampled_from(["claude", "codex", "gemini", "opencode", "copilot", "agy"])


def parsed(tool, stream, size):
    parser = parser_for(tool)(lambda kind, text: None, 10**6, Path("nowhere"))
    data = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in stream).encode()
    for start in range(0, len(data), size):
        parser.stdout(data[start : start + size])
    return parser.result(0)


@given(
    EVENT_TOOLS,
    st.text(min_size=1).filter(lambda text: text.strip() and "\\@" not in text),
    st.integers(1, 40),
)
def test_a_reply_survives_any_chunking_but_not_the_loss_of_its_final_event(tool, text, size):
    assert parsed(tool, [{"type": "unheard of"}, *events(tool, text)], size).text == text
    with pytest.raises(Failure):
        parsed(tool, events(tool, text)[:-1], size)


@given(EVENT_TOOLS, st.data())
def test_an_event_of_the_wrong_shape_gives_a_reply_or_a_failure(tool, data):
    stream = events(tool, "A reply.")
    node = data.draw(st.sampled_from(stream))
    while isinstance(node[key := data.draw(st.sampled_from(sorted(node)))], dict) and data.draw(
        st.booleans()
    ):
        node = node[key]
    node[key] = data.draw(values)
    with suppress(Failure):
        reply = parsed(tool, stream, 1000)
        assert reply.text.strip()
        assert all(isinstance(figure, int | float | None) for figure in vars(reply.spent).values())


moves = st.builds(
    Marker,
    st.sampled_from(["concede", "defend", "escalate", "maintain", "withdraw"]),
    target=st.sampled_from(["O1", "O2", "O3"]),
)
raising = st.builds(Marker, st.just("objection"), st.sampled_from("abcd"), severity=st.just("high"))


@given(st.sampled_from([["a", "b", "c"], ["critic1", "critic2", "strategist"]]), st.data())
def test_no_objection_is_lost_or_settled_by_the_wrong_side(roles, data):
    ledger, final = Ledger("strategist" if "strategist" in roles else None), {}
    for batch in data.draw(
        st.lists(
            st.dictionaries(st.sampled_from(roles), st.lists(moves | raising, max_size=4)),
            max_size=8,
        )
    ):
        before = set(ledger.objections)
        made = ledger.moves(
            [Turn(role, role, "tool", "", markers=markers) for role, markers in batch.items()]
        )
        ledger.apply(made)
        assert list(ledger.objections) == [
            f"O{number + 1}" for number in range(len(ledger.objections))
        ]
        assert before <= set(ledger.objections)
        assert all(ledger.objections[id].status == status for id, status in final.items())
        final = {
            id: each.status
            for id, each in ledger.objections.items()
            if each.status in ("conceded", "withdrawn")
        }
        for move in (move for move in made if move.action != "raise"):
            assert move.id in before
            assert (move.role == ledger.objections[move.id].raised_by) == (
                move.action in ("withdraw", "maintain")
            )
            assert (
                "strategist" not in roles
                or move.action in ("withdraw", "maintain")
                or move.role == "strategist"
            )


@given(
    st.lists(prose, min_size=1, max_size=9),
    st.data(),
    st.sampled_from(['{}:{} "{}"', "`{}:{}`: `{}`", "({}:{} says “{}”)"]),
)
def test_a_quotation_is_found_moved_or_not_found_as_it_should_be(lines, data, style):
    lines = [f"line{number}={text};" for number, text in enumerate(lines, 1)]
    cited, quoted = data.draw(st.integers(1, len(lines) + 1)), data.draw(st.integers(0, len(lines)))
    text = "See " + style.format("a/b.py", cited, lines[quoted - 1] if quoted else "invented")
    (citation,) = Evidence(None, [Context("file", "a/b.py", "\n".join(lines))], str).check(
        Turn("k", "a", "tool", text)
    )
    assert citation.status == (
        "not_found" if not quoted else "found" if cited == quoted else "moved"
    )


@given(st.data())
def test_a_journal_cut_at_any_byte_opens_with_every_whole_turn(tmp_path_factory, data):
    whole = (Path(__file__).parent / "data/journals/v1/review-finished.jsonl").read_bytes()
    kept = whole[: data.draw(st.integers(whole.index(b"\n") + 1, len(whole)))]
    folder = tmp_path_factory.mktemp("cut")
    (folder / "journal.jsonl").write_bytes(kept)
    with writing(folder, presentation_of) as writer:
        writer.record(Cancelled())
    run = load(folder)
    assert (run.state, len(run.turns)) == (
        "cancelled",
        kept.rpartition(b"\n")[0].count(b'{"type": "turn"'),
    )


@pytest.mark.parametrize(
    "piece",
    [
        "[",
        "[ASK_USER: a ",
        "[CONCEDE O1]\n",
        "`a ``b ",
        ' "a',
        " “a",
        " 'a",
        "a.py:1 ",
        'a.py:1 "',
        "a/",
        "a",
        "- ",
        "> ",
        " ",
        '{"a":',
        '{"a" ',
        "sk-",
        "eyJ",
        "\x1b]",
        "<a",
        "As Codex ",
        "-----BEGIN PRIVATE KEY-----",
    ],
)
def test_the_readers_work_grows_in_line_with_the_text(piece):
    """By processor time, with room to spare: square work would cost 256 times as much."""

    def cost(size):
        text = f"[CONVERGED] a.py:1\n\n{piece * (size // len(piece))}"
        began = time.process_time()
        for read in (
            read_markers,
            read_claims,
            json_objects,
            Redactor(),
            inert.__wrapped__,
            name_mask(["Codex"], "Codex"),
        ):
            list(read(text))
        return time.process_time() - began

    assert cost(320_000) < 64 * max(cost(20_000), 0.02)
