"""The Python library, and the API seats that let it work with no CLI."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
from rig.real import verdict_or
from rig.standin import Refuse, StandIn
from rig.world import ROOT, until

from rebuttal import DebateFailed, DebateInput, DebateOrchestrator, UsageError

TABS = DebateInput(question="Tabs or spaces?", context="A team of three")
ASKS = {"turn": "opening/ethical", "say": "[ASK_USER: Which editor? | vim | nano]"}


@pytest.fixture
def models():
    with StandIn(lambda request: verdict_or("Spaces.", request)) as server:
        yield server


def test_the_first_example_prints_nothing_and_asks_nothing(inside, capfd):
    inside.script(ASKS)
    result = DebateOrchestrator().run_debate(TABS)
    assert (result.final_judgment, result.confidence, result.questions) == (
        "The recommendation of the judge.",
        0.8,
        [],
    )
    assert [(each.round, each.agent) for each in result.debate_log][:3] == [
        (1, "analytical"),
        (1, "ethical"),
        (2, "analytical"),
    ]
    assert "A team of three" in inside.prompt("opening/analytical")
    assert capfd.readouterr() == ("", "")


def test_the_example_file_runs(world):
    command = [sys.executable, str(ROOT / "examples/tabs_or_spaces.py")]
    output = subprocess.check_output(
        command, cwd=world.project, env=world.env | {"PYTHONPATH": str(ROOT / "scripts")}, text=True
    )
    assert "(confidence 0.8)" in output


def test_a_question_is_a_topic_and_never_a_request(inside):
    debate = DebateInput(
        "codex vs gemini, 3 rounds",
        format="challenge",
        tools=["gemini", "claude:opus"],
        judge="codex",
        rounds=1,
        effort="low",
    )
    result = DebateOrchestrator().run_debate(debate)
    assert (result.topic, [seat["tool"] for seat in result.seats]) == (
        debate.question,
        ["gemini", "claude", "codex"],
    )
    assert result.usage["calls"] == 3


def test_a_review_takes_its_plan_from_the_context(inside):
    result = DebateOrchestrator().run_debate(
        DebateInput("Is it sound?", "The plan.", format="review", rounds=1)
    )
    assert result.verdict["outcome"] == "APPROVED"
    assert '<plan name="context">\n1| The plan.' in inside.prompt("critique0/critic1")


def test_a_model_sits_everywhere_and_a_useless_temperature_is_a_warning(inside):
    result = DebateOrchestrator(model="claude-opus-5-6", temperature=0.2).run_debate(TABS)
    assert {(call.tool, call.argv[-1]) for call in inside.calls()} == {
        ("claude", "claude-opus-5-6")
    }
    assert any("temperature" in warning for warning in result.warnings)


def test_callbacks_in_a_running_loop_both_blocking_and_async(inside):
    inside.script(ASKS)
    turns = []

    async def answer(question):
        return question.options[1]

    async def notebook():
        blocking = DebateOrchestrator(
            on_turn=turns.append, on_question=lambda question: "vim"
        ).run_debate(TABS)
        return blocking, await DebateOrchestrator().arun_debate(
            TABS, on_question=answer, on_turn=lambda turn: 1 / 0
        )

    blocking, awaited = asyncio.run(notebook())
    assert sorted(turns, key=blocking.debate_log.index) == blocking.debate_log
    assert [each.questions[0]["answer"] for each in (blocking, awaited)] == ["vim", "nano"]
    assert any("ZeroDivisionError" in warning for warning in awaited.warnings)


def test_cancelling_the_task_ends_the_tools(inside):
    inside.script({"before": "time.sleep(120)"})

    async def impatient():
        task = asyncio.ensure_future(DebateOrchestrator().arun_debate(TABS))
        await asyncio.to_thread(until, lambda: len(inside.calls()) == 2)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(impatient())
    assert not inside.survivors()
    assert inside.json("status")["state"] == "cancelled"


def test_errors_are_typed(inside):
    for bad in (
        DebateInput(" "),
        DebateInput("x", rounds=9),
        DebateInput("x", tools=["nobody"]),
        DebateInput("x", effort="all"),
    ):
        with pytest.raises(UsageError):
            DebateOrchestrator().run_debate(bad)
    inside.script({"turn": "conclusion/ethical", "times": 1, "exit": 1, "err": "Quota exceeded"})
    with pytest.raises(DebateFailed) as failure:
        DebateOrchestrator().run_debate(TABS)
    assert failure.value.kind == "quota"
    assert DebateOrchestrator().resume(failure.value.run_id).usage["calls"] == 11


def test_with_only_a_key_in_dotenv_the_real_sdk_takes_every_seat(inside, models, monkeypatch):
    inside.uninstall("claude", "codex", "gemini")
    key = "a-key-of-no-known-shape"
    inside.write(".env", f"ANTHROPIC_API_KEY={key}\nANTHROPIC_BASE_URL=http://127.0.0.1:1\n")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", models.url)
    result = DebateOrchestrator(temperature=0.3).run_debate(
        DebateInput("Tabs or spaces?", f"Oops: {key}")
    )
    assert (result.debate_log[0].message, result.debate_log[0].tokens_in) == ("Spaces.", 100)
    first, last = models.requests[0], models.requests[-1]
    assert (first.body["model"], first.body["temperature"]) == ("claude-sonnet-5-6", 0.3)
    assert "cannot read the project" in first.text
    assert key not in first.text
    assert "winner" in last.body["output_config"]["format"]["schema"]["properties"]


def test_an_openai_compatible_server_gets_only_its_own_key_and_options_that_it_takes(world, models):
    world.configure(
        {"tools": {"local": {"transport": "openai", "base_url": f"{models.url}/v1", "model": "m"}}}
    )
    usual = models.respond
    models.respond = lambda request: (
        Refuse(400, "Unsupported: reasoning_effort")
        if "reasoning_effort" in request.body
        else usual(request)
    )
    result = world.json(
        "local vs local about x", env=world.env | {"OPENAI_API_KEY": "for-openai-only"}
    )
    assert (result["seats"][2]["tool"], result["usage"]["tokens_out"]) == ("local", 120)
    assert models.requests[-1].body["response_format"]["type"] == "json_schema"
    assert "for-openai-only" not in str([request.headers for request in models.requests])


@pytest.mark.parametrize("tool", ["anthropic", "openai"])
@pytest.mark.parametrize(
    ("status", "kind", "calls"), [(401, "login", 1), (404, "model", 1), (529, "transient", 3)]
)
def test_api_errors_are_classed(world, models, tool, status, kind, calls):
    world.configure({"tools": {tool: {"base_url": models.url}}, "retry": {"delay": 0}})
    models.respond = lambda request: Refuse(status)
    result = world.json(
        f"{tool}:m vs codex about x", exit=1, env=world.env | {f"{tool.upper()}_API_KEY": "dummy"}
    )
    assert (result["error"]["kind"], len(models.requests)) == (kind, calls)


def test_an_api_seat_without_a_key_or_a_model_is_refused(world):
    assert "ANTHROPIC_API_KEY" in world.debate("anthropic:m vs codex about x", exit=2).err
    assert "openai:MODEL" in world.debate("x", "--tools", "openai,codex", exit=2).err


def test_paths_and_numbers_as_text_are_taken_for_what_they_mean(inside):
    inside.script(ASKS)
    orchestrator = DebateOrchestrator(temperature="0.5", timeout="60", on_question=lambda _: 0)
    debate = DebateInput("x", Path("plan.md"), tools=iter(["codex", " claude"]), rounds="1")
    result = orchestrator.run_debate(debate)
    assert "There is no rollback." in inside.prompt("opening/analytical")
    assert (result.to_dict()["rounds"], result.questions[0]["answer"]) == (1, "0")
    assert inside.events("opened")[0]["timeout"] == 60
    assert orchestrator.resume(inside.run).id == result.id


@pytest.mark.parametrize(
    ("setup", "debate", "named"),
    [
        ({}, "Tabs or spaces?", "Expected a DebateInput"),
        ({}, DebateInput(None), "question"),
        ({}, DebateInput("x", context={"a": 1}), "context"),
        ({}, DebateInput("x", context=Path("missing.md")), "missing.md"),
        ({}, DebateInput("x", rounds="many"), "rounds"),
        ({}, DebateInput("x", rounds=1.5), "rounds"),
        ({}, DebateInput("x", tools=[1, 2]), "tools"),
        ({}, DebateInput("x", judge=["claude"]), "judge"),
        ({"timeout": "soon"}, TABS, "timeout"),
        ({"timeout": -1}, TABS, "timeout"),
        ({"model": 4}, TABS, "model"),
        ({"runs_dir": 4}, TABS, "runs_dir"),
        ({"on_question": "yes"}, TABS, "on_question"),
    ],
)
def test_a_value_of_the_wrong_kind_is_a_usage_error_that_names_it(inside, setup, debate, named):
    with pytest.raises(UsageError, match=named):
        DebateOrchestrator(**setup).run_debate(debate)
    assert not inside.runs.exists()
