"""From what people type to the request that runs."""

import re
import shlex
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml

from rebuttal.cli.invocation import Invocation
from rebuttal.cli.routing import route
from rebuttal.errors import UsageError

SAYINGS = yaml.safe_load((Path(__file__).parent / "data/requests.yaml").read_text())
ABOUT_THE_SET_UP = re.compile("not installed|was not found")


def seats(plan, judge=False):
    return [seat["tool"] for seat in plan["seats"] if (seat["role"] == "judge") == judge]


def request_for(*arguments):
    """What the command line would run, worked out in this process."""
    with patch("rebuttal.cli.new_runs.begin") as begin:
        name, args = route([*arguments, "--dry-run", "--json"])
        import_module(f"rebuttal.cli.commands.{name}").main(Invocation(name, args))
    return begin.call_args.args[1]


@pytest.mark.parametrize("saying", SAYINGS, ids=lambda saying: saying["say"])
def test_what_people_type(inside, saying):
    if "error" in saying:
        with pytest.raises(UsageError, match=re.escape(saying["error"])):
            request_for(saying["say"])
        return
    if "subcommand" in saying:
        inside.debate("codex vs gemini about caching")
        assert inside.json("run", saying["say"])["id"] == inside.run.name
        return
    if "context" in saying or saying.get("format") == "change":
        a_branch_with_work(inside)
    request = request_for(saying["say"])
    sides = [seat for seat in request.debaters if seat.role != "strategist"]
    sitting = {seat.tool for seat in request.seats + request.spare_judges}
    found = vars(request) | {
        "tools": [seat.tool for seat in sides],
        "judge": request.seats[-1].tool,
        "models": [seat.model for seat in sides],
        "stances": [seat.stance or None for seat in sides],
        "context": [item.kind for item in request.context],
        "options": {name: request.options[name] for name in saying.get("options", {})},
        "never": [tool for tool in saying.get("never", []) if tool not in sitting],
        "warns": any(not ABOUT_THE_SET_UP.search(each) for each in request.warnings),
    }
    wanted = {"warns": False} | {key: value for key, value in saying.items() if key != "say"}
    if wanted.get("tools") == []:
        wanted["tools"] = ["claude", "codex"]
    assert {key: found[key] for key in wanted} == wanted, request.warnings
    assert not inside.calls()
    assert not inside.runs.exists()


def a_branch_with_work(world):
    world.git("init", "-b", "main")
    world.git("commit", "--allow-empty", "-m", "Start")
    world.git("checkout", "-b", "work")
    world.git("add", "plan.md")
    world.git("commit", "-m", "Plan")
    world.write("notes.md", "More to come.")


@pytest.mark.parametrize(
    ("installed", "words", "host", "debaters", "judge"),
    [
        ("claude codex gemini", "x", None, "claude codex", "claude"),
        ("claude gemini", "x", None, "claude gemini", "claude"),
        ("codex gemini copilot", "x", None, "codex gemini", "codex"),
        ("opencode copilot", "x", None, "opencode copilot", "opencode"),
        ("claude codex gemini", "codex vs gemini about x", None, "codex gemini", "claude"),
        ("claude codex gemini", "ask codex too: x", "GEMINI_CLI", "codex gemini", "claude"),
        ("claude codex gemini", "ask claude too: x", "CLAUDECODE", "claude codex", "claude"),
        ("claude codex gemini", "claude vs codex about x", "GEMINI_CLI", "claude codex", "gemini"),
        ("claude codex", "review plan.md", None, "codex claude claude", "claude"),
        ("codex gemini", "review plan.md", None, "gemini codex gemini", "gemini"),
        ("claude codex gemini", "review plan.md", "CODEX_THREAD_ID", "gemini codex codex", "codex"),
        ("claude codex gemini", "codex and gemini discuss x", None, "codex gemini", "codex"),
        ("claude ollama", "ollama:a vs ollama:b about x", None, "ollama ollama", "ollama"),
    ],
)
def test_seats_are_picked_in_the_documented_order(world, installed, words, host, debaters, judge):
    world.uninstall("claude", "codex", "gemini")
    world.install(*installed.split())
    world.env |= {host: "1"} if host else {}
    plan = world.json(words, "--dry-run")
    assert (seats(plan), seats(plan, judge=True)) == (debaters.split(), [judge])
    assert plan["installed"] == installed.split()


def test_one_tool_argues_both_sides_with_a_warning(world):
    world.uninstall("claude", "gemini")
    output = world.debate("caching")
    assert "Picked codex and codex" in output.out
    assert "codex argues both sides" in output.err


def test_no_tool_says_how_to_install_one(world):
    world.uninstall("claude", "codex", "gemini")
    assert "npm install -g" in world.debate("caching", exit=2).err


def test_flags_beat_words_and_words_may_be_separate_arguments(world):
    words = ["quick", "codex", "--rounds", "1", "vs", "gemini", "3", "rounds", "about", "caching"]
    plan = world.json(
        *words,
        "--effort",
        "HIGH",
        "--model-challenger",
        "flash",
        "--claude-model",
        "opus",
        "--dry-run",
    )
    assert (plan["topic"], plan["rounds"], plan["effort"], plan["max_calls"]) == (
        "caching",
        1,
        "high",
        5,
    )
    assert [seat["model"] for seat in plan["seats"]] == [None, "flash", "opus"]


def test_a_long_request_comes_from_a_file_or_a_pipe(world):
    text = "codex vs gemini about this:\n\n# Options\n- a\n- b"
    world.write("ask.txt", text)
    for plan in (
        world.json("--request-file", "ask.txt", "--dry-run"),
        world.json("--request-file", "-", "--dry-run", input=text),
    ):
        assert plan["topic"] == "this:\n\n# Options\n- a\n- b"


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("list vs tuple", "debate run 'list vs tuple'"),
        ("x --efort high", "--effort"),
        ("x --effort hihg", '"high"'),
        ("x --tools codex,gemni", '"gemini"'),
        ("x --format pannel", '"panel"'),
        ("x --rounds 0", "1 to 5"),
        ("x --rounds many", "--rounds"),
        ("x --timeout -1", "--timeout"),
        ("x --tools codex,opencode", "npm install -g @opencode/cli"),
        ("x --tools claude,codex,gemini --format challenge", "panel"),
        ("x --context dif", '"diff"'),
        ("x --output no/such/folder.md", "--output"),
        ("x --output verdict.docx", ".html"),
        ("x --max-rounds 4 --output /dev/null", "plain file"),
        ("x --revise", "--format review"),
        ("x --max-calls 2", "at least 3"),
        ("x --config none.yaml", "none.yaml"),
        ("reveiw plan.md", '"review"'),
        ("review", "plan"),
        ("review plan.md --lens desing", '"design"'),
        ("review plan.md --critic-rounds 11", "1 to 10"),
        ("review plan.md --output plan.md", "overwrite"),
        ("resume 2020", "no run"),
        ("answer", "debate answer ID"),
    ],
)
def test_bad_usage_names_the_fix_before_any_call(world, arguments, hint):
    assert hint in world.debate(*arguments.split(), exit=2).err
    assert not world.calls()
    assert not world.runs.exists()


def test_json_is_one_object_even_for_bad_usage(world):
    assert world.json("codex vs gemini", exit=2)["error"]["kind"] == "usage"


def test_help_fits_a_screen_and_starts_with_examples(world):
    lines = world.debate("--help").out.splitlines()
    assert lines[0].startswith("debate codex vs gemini")
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("arguments", "nearest"),
    [
        (["apply"], "debate show"),
        (["clean", "all"], "debate delete"),
        (["check"], "debate doctor"),
        (["rerun last"], "debate reopen"),
        (["ls"], "debate list"),
        (["Init"], "debate doctor"),
        (["version", "--json"], "debate --version"),
        (["continue"], "debate resume"),
        (["continue 20260314-0915"], "debate resume"),
        (["run", "stop", "--host"], "debate cancel"),
        (["help", "review"], "debate review --help"),
    ],
)
def test_a_command_from_habit_starts_no_debate(world, arguments, nearest):
    assert f'"{nearest}"' in world.debate(*arguments, exit=2).err
    assert not world.runs.exists()


def test_a_command_from_habit_is_a_topic_after_run(world):
    assert world.json("run", "version", "--dry-run")["topic"] == "version"


@pytest.mark.parametrize(
    ("line", "attached", "topic"),
    [
        (
            "--context src/a.py src/b.py src/c.py is it safe",
            "src/a.py src/b.py src/c.py",
            "is it safe",
        ),
        ("'is it safe' --context src/a.py src/b.py --rounds 1", "src/a.py src/b.py", "is it safe"),
        (
            "--context Makefile plan.md src/a.py 'is it safe'",
            "Makefile plan.md src/a.py",
            "is it safe",
        ),
        ("--context plan.md Makefile 'is it safe'", "plan.md Makefile", "is it safe"),
        ("--context plan.md Makefile or scripts", "plan.md", "Makefile or scripts"),
        ("--context src/a.py src/b.py src is too big", "src/a.py src/b.py", "src is too big"),
        ("--context file=src/a.py file=src/b.py why", "src/a.py src/b.py", "why"),
        ("--context file=src/a.py plan.md is stale", "src/a.py", "plan.md is stale"),
        (
            "review --context src/a.py src/b.py plan.md",
            "plan.md src/a.py src/b.py",
            "Review of plan.md",
        ),
        (
            "review plan.md --context src/a.py src/b.py",
            "plan.md src/a.py src/b.py",
            "Review of plan.md",
        ),
        ("--format review --context src/a.py plan.md", "plan.md src/a.py", "Review of plan.md"),
    ],
)
def test_every_file_of_a_wildcard_is_attached_and_words_still_reach_the_topic(
    world, line, attached, topic
):
    for name in ("src/a.py", "src/b.py", "src/c.py", "Makefile"):
        world.write(name, f"The text of {name}")
    plan = world.debate(*shlex.split(line), "--dry-run").out
    assert re.findall(r"^Context: (\S+),", plan, re.MULTILINE) == attached.split()
    assert re.search(r"^Topic: ([^:\n]*)", plan)[1] == topic


@pytest.mark.parametrize("spec", ["src/*.py", "file=src/*.py", "**/?.py"])
def test_a_wildcard_that_no_shell_expanded_attaches_its_files(world, spec):
    for name in ("src/a.py", "src/b.py"):
        world.write(name, "pass")
    plan = world.debate(f"is it safe? --context {spec}", "--dry-run").out
    assert re.findall(r"^Context: (\S+),", plan, re.MULTILINE) == ["src/a.py", "src/b.py"]


@pytest.mark.parametrize(
    ("arguments", "taken"),
    [
        (["about whether our CLI should print --timeout 30"], "--timeout 30"),
        (["whether", "our", "CLI", "needs", "--timeout", "30"], "--timeout 30"),
        (["should", "--web", "be", "the", "default?"], "--web"),
        (["codex vs gemini about caching --timeout 30"], None),
        (["Is it wise to cache? --timeout 30"], None),
        (["is it wise to cache", "--timeout", "30"], None),
        (["codex", "vs", "gemini", "about", "page", "sizes", "--timeout", "30"], None),
    ],
)
def test_a_flag_that_may_be_part_of_the_topic_is_named_in_a_warning(world, arguments, taken):
    warnings = world.json("--dry-run", *arguments)["warnings"]
    assert [each.split('"')[1] for each in warnings] == ([taken] if taken else [])


def test_the_review_of_a_change_takes_no_plan_from_a_wildcard(inside):
    inside.write("a.lock", "")
    _, args = route(["review", "--base=main", "--context", "a.lock", "plan.md"])
    assert (args.context, args.words) == (["a.lock", "plan.md"], [])
    _, args = route(["review", "--exclude", "a.lock", "plan.md"])
    assert (args.exclude, args.words) == (["a.lock", "plan.md"], [])
