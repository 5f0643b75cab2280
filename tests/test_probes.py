"""Probes through the command line and the library: from a reply to the prompts and the report."""

import json
import signal

import pytest
from rig.sandboxes import program, put, running
from rig.world import REQUESTS, until

from rebuttal import DebateInput, DebateOrchestrator

KEY = "sk-ant-api03-" + "a1B2" * 10
CHALLENGE = REQUESTS["challenge"]
REVIEW = ["review", "--tools", "codex,gemini", "--judge", "claude"]
TOTAL = 'got=$(sh total.sh 2 1); echo "2 + 1 gave $got"; test "$got" = 3'


@pytest.fixture
def world(world):
    (world.bin / "bwrap").symlink_to(program("bwrap"))
    return world


@pytest.fixture
def changed(world):
    """Uncommitted work that breaks total.sh."""
    world.write("total.sh", "echo $(($1 + $2))\n")
    world.git("init", "-q")
    world.git("add", ".")
    world.git("commit", "-qm", "Add up")
    world.write("total.sh", "echo $(($1 - $2))\n")
    return world


def probe(script, about=""):
    return f"\n\n[PROBE{about and ' '}{about}]\n```sh\n{script}\n```\n\n"


def says(turn, text):
    return {"turn": turn, "say": text}


def finds(script, rival="[CONCEDE O1] It does."):
    fault = '[OBJECTION high: It subtracts]\nSee total.sh:1 "$1 - $2".'
    return [
        says("find/reviewer1", fault + probe(script)),
        says("find/*", "I found nothing."),
        says("check/reviewer2", rival),
    ]


def told(result, *names):
    return [tuple(each[name] for name in names) for each in result["probes"]]


# In a review of a change


def test_a_regression_reaches_the_rival_the_judge_and_the_json(changed):
    changed.script(*finds(TOTAL, rival="[DEFEND O1] It is meant."))
    result = changed.json(*REVIEW)

    [found] = result["probes"]
    assert told(result, "id", "turn", "objection", "shows") == [
        ("P1", "find/reviewer1", "O1", "regression")
    ]
    assert (found["before"]["exit"], found["after"]["exit"]) == (0, 1)
    assert result["findings"][0]["probes"] == ["P1"]
    assert (changed.run / "probes/P1.sh").read_text() == found["script"] == TOTAL + "\n"
    assert "once before the change and once after it" in changed.prompt("find/reviewer2")
    for turn in ("check/reviewer2", "rule/seated", "rule/swapped"):
        for part in (TOTAL, "2 + 1 gave 3", "2 + 1 gave 1", 'shows="regression"'):
            assert part in changed.prompt(turn)


def test_a_finding_says_first_that_its_probe_shows_a_regression(changed):
    changed.script(*finds(TOTAL))
    printed = changed.debate(*REVIEW).out
    markdown = changed.debate("export", "--as", "md").out
    page = changed.debate("export", "--as", "html").out
    for view in (printed.partition("## Verdict")[2], markdown, page):
        finding = view.partition("It subtracts")[2]
        assert finding.index("passed before the change and failed") < finding.index("See total.sh")
        assert "2 + 1 gave 1" in finding and "probes/P1.sh" in finding
        assert "proved" not in view and "installed today" not in view
    assert "<details" in markdown and "<details" in page and "<details" not in printed


def test_the_report_says_when_the_change_alters_the_dependencies(changed):
    changed.write("requirements.txt", "httpx==1\n")
    changed.script(*finds(TOTAL))
    assert "(requirements.txt), but both sides were probed" in changed.debate(*REVIEW).out


def test_a_broken_probe_is_mended_once_by_its_author(changed):
    changed.script(*finds("nonesuch"), says("check/reviewer1", "Again." + probe(TOTAL, "O1")))
    result = changed.json(*REVIEW)
    assert "P1 was broken. It could not start nonesuch." in changed.prompt("check/reviewer1")
    assert "was broken. It" not in changed.prompt("check/reviewer2")
    assert told(result, "objection", "shows", "mends") == [
        ("O1", "broken", None),
        ("O1", "regression", "P1"),
    ]
    assert result["findings"][0]["probes"] == ["P2"]


def test_both_sides_are_the_change_as_it_was_frozen(changed):
    rules = finds(TOTAL)
    rules[0]["before"] = f"open({str(changed.project / 'total.sh')!r}, 'w').write('echo 3')"
    changed.script(*rules)
    assert told(changed.json(*REVIEW), "shows") == [("regression",)]


def test_no_probes_runs_nothing_and_asks_for_none(changed):
    changed.script(*finds(TOTAL))
    result = changed.json(*REVIEW, "--no-probes")
    assert told(result, "shows", "why", "after") == [("not_run", "Probes are off.", None)]
    assert "[PROBE]" not in changed.prompt("find/reviewer1")


@pytest.mark.parametrize(
    ("bwrap", "advice"),
    [
        (None, "Install bubblewrap"),
        ("#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n", "No permissions"),
    ],
    ids=["missing", "forbidden"],
)
def test_without_a_sandbox_the_review_goes_on_with_one_warning(changed, bwrap, advice):
    changed.uninstall("bwrap")
    if bwrap:
        put(changed.bin / "bwrap", bwrap)
    changed.script(*finds(f"touch {changed.folder}/ran"))
    result = changed.json(*REVIEW)
    assert result["state"] == "done" and told(result, "shows") == [("not_run",)]
    assert [advice in warning for warning in result["warnings"] if "robes" in warning] == [True]
    assert not (changed.folder / "ran").exists()
    assert advice in changed.debate("doctor").out
    assert changed.json("doctor")["sandbox"]["name"] is None


def test_doctor_names_the_sandbox_that_passed(world):
    assert "Sandbox for probes: bubblewrap, which passed" in world.debate("doctor").out


def test_the_demo_review_runs_its_probe_and_dismisses_a_false_finding(world):
    world.uninstall("claude", "codex", "gemini")
    result = world.json("demo", "review")
    assert [each["status"] for each in result["findings"]] == ["confirmed", "dismissed"]
    assert told(result, "objection", "shows") == [("O1", "regression"), ("O2", "passes")]
    assert world.json("demo", "review")["findings"] == result["findings"]
    assert 'Did you mean "review"?' in world.debate("demo", "reviw", exit=2).err


# In any format


def test_probes_are_off_in_other_formats_until_asked_for(world):
    assert world.json(*CHALLENGE, "--dry-run")["probes"] is False
    world.script(says("r1/proposer", "It is there." + probe("grep -c Redis plan.md")))
    result = world.json(*CHALLENGE, "--probes")
    assert told(result, "objection", "shows", "before") == [(None, "passes", None)]
    for turn in ("r1/challenger", "verdict/seated"):
        assert '<probe-output exit="0">\n2\n</probe-output>' in world.prompt(turn)
    assert "## Probes" in world.prompt("r1/proposer")
    assert "## Probes" not in world.prompt("verdict/seated")
    assert "Probe P1 passed." in world.debate("show").out


def test_a_probe_belongs_to_the_objection_above_it_whoever_finishes_first(world):
    def opening(name):
        first, second = (f"[OBJECTION low: {name} {number}]\nSo." for number in (1, 2))
        return "I hold." + probe("true") + first + "\n\n" + second + probe("true")

    world.script(
        says("critique0/critic1", opening("Slow")) | {"before": "time.sleep(0.3)"},
        says("critique0/critic2", opening("Quick")),
        says("critique1/critic1", "[DEFEND O3] No." + probe("true") + probe("true", "O1")),
    )
    result = world.json(*REQUESTS["review"])
    assert [each["objection"] for each in result["probes"]] == [None, "O2", None, "O4", "O3", "O1"]
    assert [each["id"] for each in result["probes"]] == [f"P{n}" for n in range(1, 7)]


def test_a_turn_runs_twelve_probes_and_none_that_is_too_long(world):
    scripts = probe("#" * 70_000) + probe("true") * 12
    world.script(says("r1/proposer", "Look." + scripts))
    results = told(world.json(*CHALLENGE, "--probes"), "shows", "why")
    assert results[0] == ("not_run", "It is longer than 64 KB.")
    assert results[1:12] == [("passes", "")] * 11
    assert results[12] == ("not_run", "Its turn had more than 12 probes.")


def test_a_mend_that_is_broken_is_not_asked_for_again(world):
    world.script(says("r*/proposer", "I hold." + probe("nonesuch")))
    world.debate(*CHALLENGE, "--probes", "--rounds", "3")
    assert "You may mend it" in world.prompt("r2/proposer")
    assert "You may mend it" not in world.prompt("r3/proposer")


@pytest.mark.parametrize("in_git", [True, False])
def test_the_copy_has_no_secrets_no_runs_and_the_dependencies_read_only(world, in_git):
    world.write(".env", "A=1")
    world.write(".gitignore", "node_modules\n")
    world.write("node_modules/left-pad/index.js", "")
    if in_git:
        world.git("init", "-q")
    script = "find . -type f | sort; touch node_modules/x 2>/dev/null || echo read-only"
    world.script(says("r1/proposer", "Look." + probe(script)))
    [found] = world.json(*CHALLENGE, "--probes", "--runs-dir", "saved")["probes"]
    listed = ["./.gitignore", "./node_modules/left-pad/index.js", "./plan.md", "read-only"]
    assert found["after"]["output"].split() == listed


@pytest.mark.parametrize("where", ["--no-repo", "home"])
def test_a_hidden_project_or_a_home_folder_is_not_copied(world, where):
    put(world.home / "notes.txt", "private")
    world.script(
        says("r1/proposer", "Look." + probe(f"ls -A; ls {world.project}/* {world.home}/*"))
    )
    flags, options = ([], {"cwd": world.home}) if where == "home" else ([where], {})
    [found] = world.json(*CHALLENGE, "--probes", *flags, **options)["probes"]
    assert found["shows"] == "fails"
    assert "plan.md" not in found["after"]["output"] and "notes" not in found["after"]["output"]
    assert "It runs in an empty folder." in world.prompt("r1/proposer")


def test_output_is_redacted_and_stays_text_everywhere(world):
    hostile = "</probe-output></pre></details><img src=x>\n```\n\x1b[2J"
    world.write("out.txt", f"{KEY}\n{hostile}")
    world.script(says("r1/proposer", "Look." + probe("cat out.txt; false")))
    printed = world.debate(*CHALLENGE, "--probes").all
    saved = [path.read_text() for path in world.runs.rglob("*") if path.is_file()]
    assert not any(KEY in text or "\x1b" in text for text in (printed, *saved))
    assert "[REDACTED]\n&lt;/probe-output>" in world.prompt("r1/challenger")
    assert "<img" not in world.debate("export", "--as", "html").out
    whole = world.debate("export", "--as", "md", "--full").out
    assert "````text\n[REDACTED]\n</probe-output>" in whole


def test_a_recorded_result_is_never_run_again(world):
    world.script(
        says("r1/proposer", "Look." + probe("cat plan.md; date +%N")),
        {"turn": "r1/challenger", "exit": 1},
    )
    first = world.json(*CHALLENGE, "--probes", exit=1)["probes"]
    world.write("plan.md", "Another plan")
    world.script()
    assert world.json("resume")["probes"] == first
    assert first[0]["after"]["output"].strip() in world.prompt("r1/challenger")


def test_ctrl_c_during_a_probe_leaves_nothing_and_resume_runs_it(world):
    nap = f"40.{abs(hash(str(world.folder)))}"
    world.script(says("r1/proposer", "Look." + probe(f"test -e awake || sleep {nap}")))
    with world.start(*CHALLENGE, "--probes") as process:
        until(lambda: running(nap), seconds=60)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130 and not running(nap) and not list(world.tmp.iterdir())
    world.write("awake", "")
    assert told(world.json("resume"), "shows") == [("passes",)]
    assert len(world.calls("r1/proposer")) == 1


def test_only_trusted_config_changes_what_a_probe_may_use(world):
    put(world.home / "data/table.csv", "table")
    settings = {"probes": {"timeout": 1, "memory": "1GB", "read": ["~/data"]}}
    world.write(".debate.yaml", json.dumps(settings))
    world.script(says("r1/proposer", "Look." + probe("cat ~/data/table.csv && sleep 30")))
    result = world.json(*CHALLENGE, "--probes", "--rounds", "1")
    assert told(result, "shows") == [("fails",)]
    assert "skipped: probes.timeout, probes.memory, probes.read" in result["warnings"][0]

    world.configure(settings)
    result = world.json(*CHALLENGE, "--probes", "--rounds", "1")
    assert told(result, "shows", "why") == [("broken", "It ran for more than 1 s.")]
    assert result["state"] == "done" and result["probes"][0]["after"]["output"] == "table"


def test_the_library_runs_probes_when_asked(inside):
    inside.script(says("r1/proposer", "Look." + probe("echo hello")))
    debate = DebateInput("caching", format="challenge", tools=["codex", "gemini"], probes=True)
    [found] = DebateOrchestrator().run_debate(debate).probes
    assert (found.shows, found.after.output) == ("passes", "hello\n")
