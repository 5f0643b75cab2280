"""The real SDKs, against the stand-in: limits, refusals, waits, and whose fault an error is."""

import time
from email.utils import formatdate

import pytest
from rig.real import verdict_or
from rig.standin import Refuse, Say, StandIn

from rebuttal import DebateFailed, DebateInput, DebateOrchestrator
from rebuttal.agents.answer import Answer

both_apis = pytest.mark.parametrize("api", ["anthropic", "openai"])
SHORT = ("--rounds", "1", "--judge", "codex", "--effort", "low")


@pytest.fixture
def models(world):
    with StandIn(lambda request: verdict_or("Spaces.", request)) as server:
        seats = {api: {"base_url": server.url, "model": "m"} for api in ("anthropic", "openai")}
        world.configure({"tools": seats, "retry": {"delay": 0}})
        yield server


@both_apis
def test_a_reply_at_the_output_limit_is_kept_and_marked(world, models, api):
    models.respond = lambda request: Say("<think>Hm.</think>Half of a", ending="limit")
    result = world.json(f"{api} vs codex about x", *SHORT)
    assert result["debate_log"][0]["message"].startswith("Half of a\n\n(This reply was cut off")
    assert any("cut short" in warning for warning in result["warnings"])


@pytest.mark.parametrize(
    ("api", "detail"), [("anthropic", "reasoning_extraction: The"), ("openai", "content_filter")]
)
def test_a_refusal_has_its_own_kind_and_the_vendors_detail(world, models, api, detail):
    models.respond = lambda request: Say("The start of", ending="refusal")
    error = world.json(f"{api} vs codex about x", exit=1)["error"]
    assert (error["kind"], len(models.requests)) == ("refusal", 1)
    assert detail in error["message"]


@pytest.mark.parametrize(
    ("api", "header", "seconds"),
    [("anthropic", {"retry-after": "1"}, 1), ("openai", {"retry-after-ms": "250"}, 0.25)],
)
def test_the_wait_that_a_server_asks_for_is_heeded(world, models, api, header, seconds):
    steps = [Refuse(429, headers=header), Say("Spaces.")]
    models.respond = lambda request: steps.pop(0)
    world.debate(f"{api} vs codex about x", *SHORT)
    assert [attempt["retry_in"] for attempt in world.events("attempt")] == [seconds]


@pytest.mark.parametrize("as_a_date", [False, True])
def test_a_wait_past_the_cap_ends_the_run_and_is_named(world, models, as_a_date):
    wait = formatdate(time.time() + 3600, usegmt=True) if as_a_date else "3600"
    models.respond = lambda request: Refuse(429, headers={"retry-after": wait})
    error = world.json("openai vs codex about x", exit=1)["error"]
    assert "a run waits at most 120 s" in error["message"]
    assert len(models.requests) == 1


@both_apis
def test_a_server_that_is_gone_is_offline(world, models, api):
    with StandIn(models.respond) as gone:
        seat = {"base_url": gone.url, "model": "m"}
    world.configure({"tools": {api: seat}, "retry": {"attempts": 1}})
    assert world.json(f"{api} vs codex about x", exit=1)["error"]["kind"] == "offline"


@both_apis
def test_a_bug_of_ours_inside_a_call_is_not_blamed_on_the_network(inside, models, api, monkeypatch):
    def buggy(self, text):
        raise KeyError("our bug")

    monkeypatch.setattr(Answer, "say", buggy)
    inside.write(".debate.yaml", f"personas: {{analytical: {api}, ethical: {api}}}")
    with pytest.raises((KeyError, DebateFailed), match="our bug") as raised:
        DebateOrchestrator().run_debate(DebateInput("Tabs or spaces?"))
    assert "connection" not in str(raised.value)
    assert "fault of its own" in inside.json("status")["error"]["message"]
