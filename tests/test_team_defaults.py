"""What a team's config settles for everyone: budgets, gates, where runs go, and who sees code."""

import json
import shutil
import subprocess
import sys

import pytest
from rig.world import ROOT

from rebuttal import DebateInput, DebateOrchestrator, UsageError
from rebuttal.request.options import Options
from rebuttal.request.runs_folder import runs_root
from rebuttal.request.trust import trust
from rebuttal.service import start
from rebuttal.service.tools import settings_in

OBJECTION = "[OBJECTION high] There is no rollback\nA bad deploy would lose every session."


def prepared(world, folder=None, config=None, **options):
    options = {"words": "caching"} | options
    return start.prepare(Options(**options), settings_in(folder or world.project, config))


def tools_of(request):
    return {seat.tool for seat in (*request.seats, *request.spare_judges)}


def called(world):
    return {call.tool for call in world.calls()}


def test_budgets_come_from_the_config_and_a_flag_beats_them(inside):
    inside.write(".debate.yaml", "max_calls: 5\nmax_minutes: 2.5\nmax_cost: $1.50\n")
    request = prepared(inside)
    assert (request.max_calls, request.max_minutes, request.max_cost) == (5, 2.5, 1.5)
    assert request.most_calls == 5
    assert prepared(inside, max_calls=6).max_calls == 6


def test_a_review_takes_its_gate_and_its_critics_from_the_config(inside):
    inside.write(".debate.yaml", "debaters: [codex, claude]\nreview: {fail_at: High}\n")
    review = prepared(inside, words="", plan="plan.md", format="review")
    assert [seat.tool for seat in review.debaters[:2]] == ["codex", "claude"]
    assert (review.fail_at, review.no_questions) == ("high", False)
    assert prepared(inside).fail_at is None

    inside.script({"turn": "*critic1", "say": OBJECTION, "times": 1})
    inside.debate("review", "plan.md", "--rounds", "1", exit=3)
    assert inside.events("start")[0]["request"]["no_questions"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_calls: 0", "max_calls is '0', but input should be greater"),
        ("max_cost: lots", "max_cost is 'lots'"),
        ("review: {fail_on: red}", "review.fail_on is 'red', but it should be one of blocked"),
        ("review: {failat: high}", 'Did you mean "fail_at"'),
        ("allow: [claude:opus]", "without their models"),
        ("allow: {claude: yes}", "allow is"),
        ("allow: [cluade]", 'Is it "claude"'),
        ("allow: []", "No tool may be called here"),
        ("gate: maybe", "gate.enabled is 'maybe'"),
        ("review:\n\tfail_at: high\n  fail_on: blocked", "Line 2 is indented with a tab"),
    ],
)
def test_a_bad_value_is_named(inside, text, message):
    inside.write(".debate.yaml", text)
    with pytest.raises(UsageError) as refusal:
        prepared(inside)
    assert message in str(refusal.value)


def test_only_a_trusted_file_moves_the_runs_or_sets_the_gate(inside, monkeypatch):
    config = inside.write(".debate.yaml", "runs_dir: saved\ngate: false\n".encode("utf-16"))
    assert runs_root() == inside.runs
    settings = settings_in(inside.project)
    assert settings.config.gate.enabled
    assert "were skipped: runs_dir, gate" in settings.warnings[0]

    trust([config])
    below = inside.write("src/a.py", "").parent
    assert runs_root(folder=str(below)) == inside.project / "saved"
    assert not settings_in(below).config.gate.enabled
    monkeypatch.setenv("AGENT_DEBATE_DIR", "/from/the/environment")
    assert str(runs_root()) == "/from/the/environment"
    assert runs_root("flag", str(below)) == below / "flag"


def test_commands_find_a_run_where_the_config_saved_it(world):
    world.configure("runs_dir: ~/kept")
    run = world.json("caching", "--rounds", "1")
    assert (world.home / "kept" / run["id"]).is_dir() and not world.runs.exists()
    world.configure("runs_dir: ~/kept\nrounds: many")
    assert world.json("status")["id"] == run["id"]

    world.configure("")
    other = world.write("ci.yaml", "runs_dir: ../home/kept")
    assert [each["id"] for each in world.json("list", "--config", other)["runs"]] == [run["id"]]


def test_status_loads_no_config_parser(world):
    world.write(".debate.yaml", "effort: high")
    code = "import sys; from rebuttal.cli.main import main; main(['status']); print(*sys.modules)"
    env = world.env | {"PYTHONPATH": str(ROOT / "scripts")}
    out = subprocess.check_output([sys.executable, "-c", code], cwd=world.project, env=env)
    assert "No runs found" in out.decode()
    assert not {"yaml", "rebuttal.request.config"} & set(out.decode().split())


def test_only_allowed_tools_are_picked_and_personal_seats_give_way(inside):
    inside.configure({"debaters": ["claude", "codex"], "judge": "claude:opus"})
    inside.write(".debate.yaml", "allow: Codex, gemini")
    for options in ({}, {"words": "", "plan": "plan.md", "format": "review"}):
        request = prepared(inside, **options)
        assert tools_of(request) == {"codex", "gemini"}
    assert 'claude:opus, which the config names in "judge"' in request.warnings[1]


@pytest.mark.parametrize(
    "options",
    [
        {"words": "codex vs claude about caching"},
        {"tools": ["CLAUDE:opus", "codex"]},
        {"judge": "claude"},
        {"words": "", "plan": "plan.md", "format": "review", "own": {"strategist": "claude"}},
    ],
)
def test_a_tool_that_is_not_allowed_is_refused_in_any_seat(inside, options):
    inside.write(".debate.yaml", "allow: [codex, gemini]")
    with pytest.raises(UsageError, match=r"claude is not allowed.*\.debate\.yaml.*codex, gemini"):
        prepared(inside, **options)


def test_no_later_file_widens_it(inside):
    inside.configure({"allow": ["claude", "codex"]})
    inside.write(".debate.yaml", "allow: [codex, gemini]")
    everyone = "allow: [claude, codex, gemini]"
    below = inside.write("src/.debate.yaml", everyone).parent
    assert tools_of(prepared(inside, below, inside.write("wide.yaml", everyone))) == {"codex"}


def test_a_file_takes_its_projects_list_wherever_it_is_named(inside):
    inside.write(".debate.yaml", "allow: [codex]")
    context = [str(inside.project / "plan.md")]
    with pytest.raises(UsageError, match="gemini is not allowed"):
        prepared(inside, inside.home, context=context, tools=["codex", "gemini"])


def test_a_later_file_cannot_send_an_allowed_name_elsewhere(inside):
    inside.configure({"allow": ["claude", "codex"]})
    config = inside.write(".debate.yaml", "tools: {claude: {command: [gemini], input: stdin}}")
    assert settings_in(inside.project).tools["claude"].command == ["claude"]
    trust([config])
    assert tools_of(prepared(inside)) == {"codex"}
    with pytest.raises(UsageError, match=r"changes tools\.claude\.command after"):
        prepared(inside, judge="claude")

    inside.configure({})
    trust([inside.write(".debate.yaml", "allow: [claude]\ntools: {claude: {env: {A: b}}}")])
    assert tools_of(prepared(inside)) == {"claude"}


def test_it_binds_a_saved_run_from_any_folder_even_once_its_file_is_gone(world):
    config = world.write(".debate.yaml", "allow: [codex, gemini]")
    world.script({"turn": "r1/challenger", "exit": 1})
    run = world.json("codex vs gemini about caching", "--rounds", "1", exit=1)["id"]
    config.unlink()
    refusal = world.debate("resume", run, "--replace", "gemini=claude", cwd=world.home, exit=2)
    assert "claude is not allowed" in refusal.err
    shutil.rmtree(world.project)
    world.script({"turn": "verdict*", "exit": 1})
    world.debate("resume", run, cwd=world.home, exit=1)
    assert called(world) == {"codex", "gemini"}


def test_a_list_that_is_narrowed_later_binds_seats_spare_judges_and_chat(world):
    world.script({"turn": "r1/challenger", "exit": 1})
    run = world.json("codex vs gemini about caching", "--rounds", "1", exit=1)["id"]
    world.write(".debate.yaml", "allow: [codex]")
    world.script()
    before = len(world.calls())

    error = world.json("resume", run, cwd=world.home, exit=1)["error"]
    assert error["kind"] == "barred" and "--replace gemini=TOOL" in error["message"]
    done = world.json("resume", run, "--replace", "gemini=codex", cwd=world.home)
    assert [seat["tool"] for seat in done["seats"]] == ["codex"] * 3
    world.write(".debate.yaml", "allow: [gemini]")
    assert "codex is not allowed" in world.debate("chat", run, "Why?", cwd=world.home, exit=2).err
    assert {call.tool for call in world.calls()[before:]} == {"codex"}


def test_doctor_and_the_library_call_no_other_tool(inside):
    inside.write(".debate.yaml", "allow: [codex]")
    rows = {row["name"]: row for row in inside.json("doctor", "--live")["tools"]}
    assert not rows["claude"]["ready"] and "not allowed" in json.dumps(rows["claude"]["fixes"])
    with pytest.raises(UsageError, match="claude is not allowed"):
        DebateOrchestrator(model="opus").run_debate(DebateInput("Tabs?"))
    DebateOrchestrator().run_debate(DebateInput("Tabs?", rounds=1))
    assert called(inside) == {"codex"}
