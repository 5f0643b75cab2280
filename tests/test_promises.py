"""What was written against a release keeps working, and what a release saved keeps opening.

Never edit data/releases. Each release adds a folder there, with rig/release.py.
"""

import json
import shutil

import pytest
from rig import release
from rig.world import REQUESTS

RELEASES = sorted(release.RELEASES.iterdir())
RUNS = [run for folder in RELEASES for run in sorted(folder.glob("runs/*"))]
FINISHED_RUNS = [run for run in RUNS if run.name.endswith("-finished")]
SHARED_PROMPTS = [path for folder in RELEASES for path in sorted(folder.glob("prompts/shared/*"))]
WHERE_IT_IS = ("transcript", "next")
WHEN_IT_RAN = ("seconds", "timestamp")

every_release = pytest.mark.parametrize("released", RELEASES, ids=lambda path: path.name)


def lost(old, new, ignored, at=""):
    """The places where `new` no longer holds what `old` did. It may hold more."""
    if isinstance(old, dict) and isinstance(new, dict):
        missing = [f"{at}.{key}" for key in old if key not in new]
        compared = [key for key in old if key in new and key not in ignored]
        return missing + [
            place for key in compared for place in lost(old[key], new[key], ignored, f"{at}.{key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return lost(dict(enumerate(old)), dict(enumerate(new)), ignored, at)
    return [] if old == new else [f"{at}: {old!r} became {new!r}"]


def saved(path):
    return json.loads(path.read_text())


@pytest.mark.parametrize("run", RUNS, ids=lambda path: f"{path.parents[1].name}-{path.name}")
def test_a_saved_run_opens_whole_and_finishes_without_repeating_a_turn(world, run):
    shutil.copytree(run, world.runs / "saved")
    journal = (run / "journal.jsonl").read_bytes()
    finished_turns = {event["key"] for event in world.events("turn")}
    assert not lost(saved(run / "opened.json"), world.json("status", "saved"), WHERE_IT_IS)

    result = release.finish(world, "saved")

    assert result["state"] == "done"
    assert not finished_turns & {call.turn for call in world.calls()}
    assert (world.run / "journal.jsonl").read_bytes().startswith(journal)
    if (run / "finished.json").exists():
        ignored = (*WHERE_IT_IS, *WHEN_IT_RAN, "warnings")
        assert not lost(saved(run / "finished.json"), result, ignored)
    assert (
        result["verdict"]["recommendation"] in world.debate("export", "saved", "--as", "html").out
    )


@every_release
def test_each_format_was_saved_finished_paused_and_failed(released):
    states = {}
    for run in released.glob("runs/*"):
        opened = saved(run / "opened.json")
        states.setdefault(opened["format"], set()).add(opened["state"])
    assert len(states) >= 6
    assert all(each == {"done", "needs_input", "failed"} for each in states.values())


@pytest.mark.parametrize("run", FINISHED_RUNS, ids=lambda path: path.name)
def test_a_new_run_has_every_json_field(world, run):
    old = saved(run / "opened.json")
    format = old["format"]
    world.script(*release.RULES)
    world.debate(*REQUESTS[format], *["--revise"] * (format == "review"))
    world.debate("chat", "Why?")
    assert fields(old) <= fields(world.json("status"))


def fields(value, at=""):
    if isinstance(value, list):
        return {name for item in value for name in fields(item, at)}
    if isinstance(value, dict):
        return {
            name for key in value for name in (f"{at}.{key}", *fields(value[key], f"{at}.{key}"))
        }
    return set()


def test_the_other_commands_keep_their_json_fields(world):
    plan = world.json("caching", "--dry-run")
    names = "schema_version format topic rounds strategist_rounds effort seats context max_calls"
    assert {*names.split(), "installed", "warnings"} <= set(plan)
    assert world.json("status") == {"schema_version": 1, "id": None, "state": None}
    world.debate("caching")
    (listed,) = world.json("list")["runs"]
    assert {"id", "created", "folder", "format", "topic", "tools", "state", "outcome"} <= set(
        listed
    )
    assert {"id", "role", "tool", "message", "reply"} <= set(world.json("chat", "Why?"))
    doctor = world.json("doctor")
    assert {"ok", "tools", "config_files", "runs_dir", "problems"} <= set(doctor)
    names = "name installed ready path version signed_in billing live fixes"
    assert set(names.split()) <= set(doctor["tools"][0])
    assert world.json("trust")["trusted"] == []
    assert set(world.json("x", "--rounds", "0", exit=2)["error"]) >= {"kind", "message"}


@every_release
def test_every_flag_is_still_taken(released):
    assert not lost(saved(released / "flags.json"), release.flags(), ())


@every_release
def test_the_library_keeps_its_names_and_the_order_of_its_arguments(released):
    today = release.library()
    for name, parts in saved(released / "library.json").items():
        if name == "DebateResult.__init__":  # only we build one
            continue
        assert today[name][: len(parts)] == parts, name
        if "." in name:
            assert all("=" in added for added in today[name][len(parts) :]), name


def test_the_exit_codes(world):
    request = REQUESTS["challenge"]
    world.debate(*request, exit=0)
    world.debate(*request, "--rounds", "99", exit=2)
    world.script({"judge": {"outcome": "BLOCKED"}})
    world.debate(*REQUESTS["review"], "--fail-on", "blocked", exit=3)
    world.script({"say": "[ASK_USER: How many?]"})
    world.debate(*request, exit=42)
    world.script({"exit": 42})
    world.debate(*request, exit=1)
    world.script({"before": "time.sleep(60)"})
    world.debate(*request, "--background", exit=75)
    world.debate("cancel", exit=0)
    world.debate("wait", exit=130)


@every_release
def test_a_config_with_every_key_still_means_the_same(world, released):
    config = released / "config.yaml"
    plan = world.json("review", "plan.md", "--config", config, "--dry-run")
    assert [seat["tool"] for seat in plan["seats"]] == ["claude", "gemini", "codex", "gemini"]
    assert (plan["rounds"], plan["strategist_rounds"], plan["effort"]) == (2, 3, "high")
    result = world.json("caching", "--format", "personas", "--config", config)
    assert [seat["tool"] for seat in result["seats"]] == ["codex", "gemini", "claude"]
    assert "trust only benchmarks" in world.prompt("opening/analytical")


@every_release
@pytest.mark.parametrize("format", REQUESTS)
def test_a_copy_of_all_its_prompts_still_overrides_ours(world, released, format):
    shutil.copytree(released / "prompts", world.project / ".debate-prompts")
    world.script(*release.RULES)
    assert world.json(*REQUESTS[format])["state"] == "done"
    assert world.json("chat", "Why?")["reply"]


@pytest.mark.parametrize("path", SHARED_PROMPTS, ids=lambda path: path.name)
def test_a_copy_of_one_shared_prompt_works_beside_the_rest_of_ours(world, path):
    world.write(f".debate-prompts/shared/{path.name}", path.read_text())
    world.script(*release.RULES)
    assert world.json(*REQUESTS["challenge"], "--context", "file=plan.md")["state"] == "done"


def test_an_override_that_extends_the_debaters_prompt_keeps_its_blocks_and_variables(world):
    override = """\
{% extends "shared/debater.j2" %}
{% block role %}ROLE {{ me }} of {{ labels.proposer }} against {{ others | join }}{% endblock %}
{% block task %}TASK {{ topic }} {{ round }}/{{ rounds }} {{ context[0].name }} {{ owed | join }}
{{ turns | map(attribute="label") | join(",") }} {{ ledger | map(attribute="title") | join }}
{{ [date, instructions, reads, web, guides, brief, own, ignored, user_input, unasked, may_ask] }}
{% endblock %}
{% block objections %}OBJECTIONS{% endblock %}
{% block ending %}ENDING{% endblock %}
"""
    world.write(".debate-prompts/challenge/proposer.j2", override)
    world.debate(*REQUESTS["challenge"], "--context", "file=plan.md")
    prompt = world.prompt("r2/proposer")
    assert "ROLE Heron of Heron against Otter" in prompt
    assert "TASK caching 2/2 plan.md O1\nHeron,Otter A fault that challenger found" in prompt
    assert "OBJECTIONS" in prompt
    assert "ENDING" in prompt
