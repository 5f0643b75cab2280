"""Each real tool takes a seat, and its errors are classed."""

import json

import pytest
from rig.real import CLIS, OVER_ACP, SEATED, verdict_or
from rig.standin import Refuse

SHORT = ("--rounds", "1", "--effort", "low")


@pytest.mark.parametrize("program", SEATED)
def test_it_debates_and_judges(real, models, program):
    tool = real.use(program)
    topic = "/etc or `x`: it's $5 for @property, {{ x }} and 日本語\u2028"
    plan = "A line of the plan.\n" * 10_000
    real.write("plan.md", plan)
    result = real.json(
        topic + "?",
        "--tools",
        f"{tool},scripted",
        "--judge",
        tool,
        "--context",
        "file=plan.md",
        *SHORT,
    )
    turn = result["debate_log"][0]
    assert (turn["message"], turn["tokens_in"], turn["tokens_out"]) == (
        "Use a cache, as @property does.",
        100,
        20,
    )
    assert result["verdict"]["winner"] == "proposer"
    assert not [warning for warning in result["warnings"] if "refused" in warning]
    sent = models.requests[0].text.replace("\\@", "@")
    assert topic in sent
    assert "".join(f"{number}| A line of the plan.\n" for number in range(1, 10_001)) in sent
    assert len(models.requests) == 2


@pytest.mark.parametrize(
    ("tool", "status", "kind"),
    [(tool, *fault) for tool in SEATED for fault in ((401, "login"), (404, "model"))],
)
def test_its_errors_are_classed(real, models, tool, status, kind):
    tool = real.use(tool)
    models.respond = lambda request: Refuse(status)
    result = real.json("caching", "--tools", f"{tool},scripted", exit=1)
    assert (result["error"]["kind"], result["debate_log"], result["usage"]["calls"]) == (
        kind,
        [],
        1,
    )


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini", "copilot"])
def test_signed_out_it_fails_at_once_and_doctor_says_so(real, models, tool):
    models.respond = lambda request: Refuse(401)
    real.env = {
        name: value
        for name, value in real.env.items()
        if not name.endswith("_KEY") and "COPILOT" not in name
    }
    (real.home / ".codex/config.toml").write_text(f'openai_base_url = "{models.url}/v1"\n')
    (real.home / ".gemini/settings.json").unlink()
    assert "not signed in" in real.debate("caching", "--tools", f"{tool},scripted", exit=1).err
    real.uninstall(*(each for each in CLIS if each != tool))
    (row,) = [each for each in real.json("doctor")["tools"] if each["name"] == tool]
    assert row["signed_in"] is not True


@pytest.mark.parametrize(
    ("tool", "word"),
    [
        ("claude", "WebSearch"),
        ("gemini", "google_web_search"),
        ("opencode", "webfetch"),
        ("opencode2", "webfetch"),
    ],
)
def test_web_tools_come_only_with_the_flag(real, models, tool, word):
    tool = real.use(tool)
    for flags in ([], ["--web"]):
        real.debate("caching", "--tools", f"{tool},scripted", "--judge", "scripted", *SHORT, *flags)
        assert (f'"{word}"' in json.dumps(models.requests[-1].body["tools"])) == bool(flags)


@pytest.mark.parametrize("program", SEATED)
def test_it_accepts_web_together_with_no_repo(real, models, program):
    tool = real.use(program)
    result = real.json(
        "caching",
        "--tools",
        f"{tool},scripted",
        "--judge",
        "scripted",
        "--web",
        "--no-repo",
        *SHORT,
    )
    assert not [warning for warning in result["warnings"] if "refused" in warning]
    assert str(real.project) not in json.dumps(models.requests[0].body)


@pytest.mark.parametrize(("program", "flag"), OVER_ACP)
def test_acp(real, models, program, flag):
    command = [real.use(program), flag]
    real.configure({"tools": {"peer": {"command": command, "transport": "acp"}}})
    result = real.json("peer vs peer about @caching", *SHORT)
    assert result["debate_log"][0]["message"] == "Use a cache, as @property does."
    assert result["verdict"]["winner"] == "proposer"
    models.respond = lambda request: Refuse(401, "Unauthorized")
    assert real.json("peer vs peer about caching", exit=1)["error"]["kind"] == "login"


def test_llm(real, models):
    entry = f"- {{model_id: local, model_name: local, api_base: '{models.url}/v1'}}\n"
    real.settings(".config/io.datasette.llm/extra-openai-models.yaml", entry)
    result = real.json("llm:local vs llm:local about caching", "--temperature", "0.3", *SHORT)
    assert (result["verdict"]["winner"], result["debate_log"][0]["tokens_in"]) == ("proposer", 100)
    assert models.requests[0].body["temperature"] == 0.3
    assert "cannot read the project" in models.requests[0].text
    assert real.json("llm:none vs llm:local about caching", exit=1)["error"]["kind"] == "model"


def test_a_default_review(real, models):
    def respond(request):
        if "You are the strategist" in request.text:
            return verdict_or("[CONCEDE O1] True.\n[CONCEDE O2] True.", request)
        opening = "Critique the plan" in request.text
        return verdict_or(
            '[OBJECTION blocker: No way back]\nplan.md:4 "no rollback"'
            if opening
            else "[CONVERGED]",
            request,
        )

    models.respond = respond
    result = real.json("review", "plan.md")
    assert [seat["tool"] for seat in result["seats"]] == ["gemini", "codex", "claude", "claude"]
    assert (result["verdict"]["outcome"], result["usage"]["calls"]) == ("CONDITIONAL", 7)
    assert {citation["status"] for citation in result["citations"]} == {"found"}


def test_doctor_spends_nothing_unless_live(real, models):
    rows = {row["name"]: row for row in real.json("doctor")["tools"]}
    assert all(rows[tool]["version"] and rows[tool]["ready"] for tool in CLIS)
    assert not models.requests
    real.uninstall("llm")
    rows = {row["name"]: row for row in real.json("doctor", "--live")["tools"]}
    assert [rows[tool]["live"] for tool in CLIS] == ["answered"] * 5
