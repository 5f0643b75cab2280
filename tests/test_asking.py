"""Second opinions, stances, and the first words that may be a subcommand or open a request."""

import shlex

import pytest

from rebuttal.cli.arguments import parser_for
from rebuttal.cli.routing import route

QUESTION = "Is 3 rounds of retries, without claude, enough?"


def test_each_tool_answers_once_unseen_and_nobody_judges(world):
    world.script(
        {"tool": "codex", "say": 'No. plan.md:4 "There is no rollback."\n```python\nretry()'},
        {"tool": "gemini", "say": 'Yes. plan.md:3 "We keep three nodes."\n[ASK_USER: Why?]'},
    )
    result = world.json("ask", "codex,gemini", QUESTION)

    assert sorted(call.tool for call in world.calls()) == ["codex", "gemini"]
    assert all(QUESTION in call.prompt and "debate" not in call.prompt for call in world.calls())
    assert (result["format"], result["topic"], result["warnings"]) == ("opinion", QUESTION, [])
    assert (result["verdict"]["winner"], result["confidence"]) == (None, None)
    assert [each["status"] for each in result["citations"]] == ["found", "not_found"]
    assert result["final_judgment"].startswith("### codex\n\nNo. plan.md:4")
    assert "retry()\n```\n\n### gemini\n\nYes." in result["final_judgment"]


def test_a_tool_that_failed_is_asked_again_and_the_other_is_not(world):
    world.script({"tool": "gemini", "exit": 1})
    world.debate("ask", "codex,gemini", QUESTION, "--max-retries", "0", exit=1)
    world.script({"tool": "gemini", "say": "It is enough."})
    assert "It is enough." in world.debate("resume", "--host").out
    assert sorted(call.tool for call in world.calls()) == ["codex", "gemini", "gemini"]


def test_with_no_tool_named_one_other_than_the_host_is_asked(world):
    world.env["GEMINI_CLI"] = "1"
    world.write("question.md", QUESTION)
    plan = world.json("ask", "--request-file", "question.md", "--dry-run")
    assert [seat["tool"] for seat in plan["seats"]] == ["codex"]
    assert (plan["topic"], plan["max_calls"], plan["warnings"]) == (QUESTION, 1, [])


def test_three_stances_make_a_panel_in_which_a_tool_sits_twice(world):
    world.uninstall("gemini")
    result = world.json("--stance", "Redis", "--stance", "Valkey", "--stance", "A table")
    assert (result["format"], result["topic"]) == ("panel", "Redis, Valkey or A table?")
    assert [(seat["tool"], seat["stance"]) for seat in result["seats"]] == [
        ("claude", "Redis"),
        ("codex", "Valkey"),
        ("claude", "A table"),
        ("claude", None),
    ]


def test_the_configs_choices_give_way_to_a_tool_that_is_left_out(world):
    world.configure({"debaters": ["claude", "gemini"], "judge": "claude"})
    world.script({"turn": "verdict/*", "exit": 1, "err": "You have hit your usage limit"})
    output = world.debate("caching, without claude", "--max-retries", "0", exit=1)
    assert "Left out: claude." in output.out
    assert {call.tool for call in world.calls()} == {"codex", "gemini"}


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("ask", "no question"),
        ("ask gemini", "no question"),
        ("ask gemni 'Is it safe?'", '"gemini"'),
        ("ask codex 'Is it safe?' --tools gemini", "not both"),
        ("ask codex 'Is it safe?' --format panel", "debate run"),
        ("ask codex 'Is it safe?' --stance Yes", "takes no stances"),
        ("x --stance A --stance a", "twice"),
        ("x --stance A --stance ' '", "empty"),
        ("x --stance A --stance B --stance C --format challenge", "three to six"),
        ("x " + "".join(f"--stance {letter} " for letter in "ABCDEFG"), "7 stances"),
    ],
)
def test_bad_usage_names_the_fix_before_any_call(world, line, hint):
    assert hint in world.debate(*shlex.split(line), exit=2).err
    assert not world.runs.exists()


@pytest.mark.parametrize(
    "line",
    [
        "ask codex,gemini 'Is it safe?'",
        'ask ChatGPT "What\'s wrong here?" --context plan.md',
        "ask everyone 'Is it safe?'",
        "ask 'Is it safe?' --tools codex",
        "reopen 'Traffic will triple'",
        "reopen 20260314-0915 'Traffic will triple' --rounds 2",
        "reopen last 'Traffic will triple'",
        "reopen --judge gemini",
        "recheck",
        "recheck 20260314 --probes-only --dismiss 'O3=it is by design'",
        "recheck plan.md",
        "delete 20260314-0915 20260315 --yes",
        "delete 20260314-091500-caching cahcing --yes",
        "delete --older-than 30d",
        "gate on",
        "mcp",
        "show last",
    ],
)
def test_a_line_that_fits_is_a_subcommand_as_arguments_and_in_quotes(inside, line):
    name, *rest = shlex.split(line)
    wanted = vars(parser_for(name).read([*rest, "--host"])) | {"warnings": []}
    for argv in ([name, *rest, "--host"], ["run", line, "--host"]):
        found, args = route(argv)
        assert (found, vars(args)) == (name, wanted)


@pytest.mark.parametrize(
    "line",
    [
        "delete or archive old rows",
        "gate the rollout behind a flag?",
        "ask for forgiveness or permission",
        "ask permission",
        "ask gemini about caching",
        "ask codex too",
        "mcp or REST",
        "mcp servers",
        "reopen closed tickets automatically",
        "reopen what's closed or what's stale",
        "recheck inputs on the server",
    ],
)
def test_a_line_that_does_not_fit_is_still_a_request(inside, line):
    for argv in (line.split(), [line], ["run", line, "--host"]):
        name, args = route([*argv, "--tools", "codex,gemini"])
        assert (name, args.words, args.tools) == ("run", [line], ["codex,gemini"])


@pytest.mark.parametrize("command", ["run", "review", "ask"])
def test_help_fits_a_screen_and_help_all_has_the_rest(world, command):
    short = world.debate(command, "--help").out
    assert len(short.splitlines()) <= 24
    assert max(map(len, short.splitlines())) <= 80
    assert "--help-all" in short
    assert "--temperature" not in short
    assert "--temperature" in world.debate(command, "--help-all").out
