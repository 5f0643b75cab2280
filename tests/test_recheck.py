"""`recheck`: what became of each finding or objection, once its subject has moved."""

import json
import shutil

import pytest
from rig.following import files_of, new_calls, resumes_from_every_prefix
from rig.repository import Repository
from rig.sandboxes import program
from rig.world import PLAN, REQUESTS, ROOT

SEATS = ["--tools", "codex,gemini", "--judge", "claude"]
SOUND, BROKEN = "echo $(($1 + $2))\n", "echo $(($1 - $2))\n"
FIXED = "# Adds.\necho $(($2 + $1))\n"
NOTES = "Numbers are whole.\nNothing checks them.\n"
TOTAL = 'got=$(sh total.sh 2 1); echo "2 + 1 gave $got"; test "$got" = 3'
FOUND = f"""[OBJECTION blocker: It subtracts]
See total.sh:1 "$1 - $2".

[PROBE]
```sh
{TOTAL}
```

[OBJECTION medium: Input is unchecked]
See notes.txt:2 "Nothing checks them."
"""
REVIEWED = [
    {"turn": "find/reviewer1", "say": FOUND},
    {"turn": "check/*", "say": "[CONCEDE O1] It does.\n[CONCEDE O2] It is."},
]


def rules(**rulings):
    """The judge of a recheck."""
    given = [{"id": id, "explanation": f"I read {id}.", "ruling": it} for id, it in rulings.items()]
    return {"turn": "recheck/*", "say": json.dumps({"rulings": given})}


def statuses(result):
    return {each["id"]: each["status"] for each in result.get("findings", result["objections"])}


@pytest.fixture
def repository(world):
    """With uncommitted work on the branch `work`, which has two faults."""
    (world.bin / "bwrap").symlink_to(program("bwrap"))
    repository = Repository.started(world)
    repository.commit("Add up", {"total.sh": SOUND})
    repository.git("switch", "-c", "work")
    repository.write({"total.sh": BROKEN, "notes.txt": NOTES})
    world.script(*REVIEWED)
    return repository


def review(world, *target):
    result = world.json("review", *target, *SEATS)
    assert statuses(result) == {"O1": "confirmed", "O2": "confirmed"}
    new_calls(world)
    return result


def probed(world, *more, **options):
    return world.json("recheck", "--probes-only", *more, **options)


# Probes alone


def test_probes_alone_tell_what_a_fix_removed_with_no_tool_installed(inside, repository):
    world = inside
    old = review(world)
    parent, before = world.run, files_of(world.run)
    world.uninstall("claude", "codex", "gemini")
    assert statuses(probed(world, "--fail-on", "blocked", exit=3))["O1"] == "confirmed"

    repository.write({"total.sh": FIXED, "notes.txt": f"Read this first.\n{NOTES}"})
    state = repository.state()
    new = probed(world, old["id"], "--fail-at", "high", "--output", world.folder / "out.sarif")

    assert statuses(new) == {"O1": "fixed", "O2": "confirmed"}
    assert (new["parent"], new["usage"]["calls"]) == (old["id"], 0)
    assert "The outcome went from BLOCKED to CONDITIONAL." in new["verdict"]["changed"]
    assert (new["findings"][0]["line"], new["probes"][0]["shows"]) == (3, "passes")
    assert len(json.loads((world.folder / "out.sarif").read_text())["runs"][0]["results"]) == 1
    assert (world.run / "probes/P1.sh").read_text() == TOTAL + "\n"
    assert files_of(parent) == before and repository.state() == state
    assert "Still standing: O2" in world.debate("show").out
    resumes_from_every_prefix(world, new)


def test_a_broken_or_unrun_probe_is_never_a_fix_and_a_fault_can_come_back(world, repository):
    review(world)
    repository.write({"total.sh": "nosuchprogram\n"})
    (world.bin / "bwrap").unlink()
    unrun = probed(world)
    assert (statuses(unrun)["O1"], unrun["probes"][0]["shows"]) == ("confirmed", "not_run")

    (world.bin / "bwrap").symlink_to(program("bwrap"))
    world.configure({"probes": {"timeout": 1}})
    repository.write({"total.sh": "sleep 60\n"})
    broken = probed(world)
    assert (statuses(broken)["O1"], broken["probes"][0]["shows"]) == ("confirmed", "broken")

    world.configure({})
    repository.write({"total.sh": FIXED})
    assert statuses(probed(world))["O1"] == "fixed"
    assert statuses(probed(world))["O1"] == "fixed"
    repository.write({"total.sh": BROKEN})
    back = probed(world)
    assert (statuses(back)["O1"], back["verdict"]["outcome"]) == ("confirmed", "BLOCKED")


def test_a_probe_that_always_passed_shows_no_fix(world, repository):
    upheld = {"id": "O1", "explanation": "Real.", "ruling": "upheld", "severity": "high"}
    world.script(
        {"turn": "find/reviewer1", "say": FOUND.replace(TOTAL, "true")},
        {"turn": "rule/*", "say": json.dumps({"rulings": [upheld]})},
        *REVIEWED,
    )
    review(world)
    repository.write({"total.sh": FIXED})
    assert statuses(probed(world))["O1"] == "confirmed"


def test_a_kill_9_while_git_copies_a_tree_leaves_nothing_once_resumed(world, repository):
    review(world)
    repository.write({"total.sh": FIXED})
    link, git = world.bin / "git", program("git")
    link.unlink()
    kills = "if '-u' in sys.argv: os.kill(os.getppid(), 9); sys.exit()"
    world.program("git", f"import os, sys\n{kills}\nos.execv({git!r}, sys.argv)\n")
    world.debate("recheck", "--probes-only", exit=-9)
    assert list(world.tmp.rglob("debate-git-*"))

    link.unlink()
    link.symlink_to(git)
    assert statuses(world.json("resume"))["O1"] == "fixed"
    assert not list(world.tmp.iterdir())


# Every kind of target


@pytest.mark.parametrize(
    "target",
    [
        ["--uncommitted"],
        ["--base", "main"],
        ["--commit", "HEAD"],
        ["HEAD~1..HEAD"],
        ["main...work"],
    ],
    ids=lambda target: target[0],
)
@pytest.mark.parametrize("how", ["commit", "amend"])
def test_a_committed_fix_is_seen(world, repository, target, how):
    if target != ["--uncommitted"]:
        repository.commit("Break it")
    old = review(world, *target)
    repository.write({"total.sh": FIXED})
    if how == "amend" and target != ["--uncommitted"]:
        repository.git("commit", "--all", "--amend", "--no-edit")
    else:
        repository.commit("Mend it")
    new = probed(world)
    assert statuses(new) == {"O1": "fixed", "O2": "confirmed"}
    assert (new["change"]["base"], new["change"]["files"]) == (
        old["change"]["base"],
        old["change"]["files"],
    )


@pytest.mark.parametrize("named", ["by its branch", "by its id"])
def test_a_commit_of_another_branch_is_followed_there(world, repository, named):
    commit = repository.commit("Break it")
    repository.git("switch", "main")
    review(world, "--commit", "work" if named == "by its branch" else commit)
    assert statuses(probed(world))["O1"] == "confirmed"  # although its probe would pass on main
    repository.git("switch", "work")
    repository.commit("Mend it", {"total.sh": FIXED})
    repository.git("switch", "main")
    assert statuses(probed(world))["O1"] == "fixed"


def test_another_branch_is_refused_and_a_rebase_brings_in_nobody_elses_work(world, repository):
    repository.commit("Break it")
    review(world, "--base", "main")
    repository.git("switch", "main")
    assert "git switch work" in world.debate("recheck", "--probes-only", exit=2).err
    repository.commit("Another's work", {"other.txt": "Theirs.\n"})
    repository.git("switch", "work")
    repository.git("rebase", "main")
    assert probed(world)["change"]["files"] == ["notes.txt", "total.sh"]


def test_a_change_that_was_undone_can_still_be_rechecked(world, repository):
    review(world)
    repository.git("stash", "--include-untracked")
    assert statuses(probed(world))["O1"] == "fixed"


@pytest.mark.parametrize("fix", ["in the patch", "in the files"])
def test_a_patch_is_fixed_by_a_new_version_or_where_it_was_applied(world, repository, fix):
    patch = world.folder / "work.patch"

    def save_the_patch():
        repository.git("add", "--all")
        patch.write_text(repository.git("diff", "--cached") + "\n")
        repository.git("reset", "--hard")

    save_the_patch()
    review(world, patch, "--format", "change")
    assert statuses(probed(world))["O1"] == "confirmed"  # it has not been applied
    repository.git("apply", patch)
    repository.write({"total.sh": FIXED})
    if fix == "in the patch":
        save_the_patch()
    assert statuses(probed(world)) == {"O1": "fixed", "O2": "confirmed"}


def test_a_patch_outside_any_repository_is_read_again(world):
    patch = world.write("work.patch", (ROOT / "tests/data/plan.patch").read_text())
    world.script({"turn": "find/reviewer1", "say": "[OBJECTION high: Bad]"}, *REVIEWED[1:])
    world.debate("review", "work.patch", "--format", "change", *SEATS)
    assert world.json("recheck")["usage"]["calls"] == 0
    patch.write_text(patch.read_text().replace("\n+T", "\n+Now t").replace("\n+W", "\n+Now w"))
    world.script(rules(O1="fixed"))
    assert statuses(world.json("recheck")) == {"O1": "fixed"}


# With models


def test_models_see_only_what_probes_leave_open_and_what_has_changed(inside, repository):
    world = inside
    review(world)
    parent = world.run
    repository.write({"total.sh": FIXED})
    probed(world)  # no model has read the fix yet, so the next recheck must still show it
    shutil.rmtree(parent)
    repository.write({"notes.txt": NOTES + "Callers must check.\n"})
    world.script(
        {"turn": "*-read/reviewer2", "say": '[OBJECTION high: Vague]\nnotes.txt:3 "must check"'},
        {"turn": "*-check/reviewer1", "say": "[CONCEDE O3] It is."},
        rules(O2="fixed"),
    )
    new = world.json("recheck", "--fail-at", "high", exit=3)

    assert statuses(new) == {"O1": "fixed", "O2": "fixed", "O3": "confirmed"}
    assert len(world.calls()) == new["usage"]["calls"] == 5
    for call in world.calls():
        assert "It subtracts" not in call.prompt and f"-{SOUND}" not in call.prompt
        assert "$2 + $1" in call.prompt and "Callers must check." in call.prompt
        assert ("Input is unchecked" in call.prompt) == ("-check/" not in call.turn)
    resumes_from_every_prefix(world, new)


def test_allow_binds_a_recheck_that_would_call_a_tool(world, repository):
    review(world)
    repository.write({"total.sh": FIXED})
    world.configure({"allow": ["claude", "codex"]})
    assert "allow" in world.debate("recheck", exit=2).err
    assert statuses(probed(world))["O1"] == "fixed"
    assert not world.calls()


def test_a_judge_cannot_overrule_a_probe_and_both_its_readings_must_agree(world, repository):
    review(world)
    repository.write({"notes.txt": "Gone.\n"})
    world.script(rules(O2="stands") | {"turn": "recheck/swapped"}, rules(O2="fixed"))
    assert statuses(world.json("recheck")) == {"O1": "confirmed", "O2": "confirmed"}
    assert "It subtracts" not in world.prompt("recheck/seated")
    new_calls(world)
    assert "Nothing has changed" in world.debate("recheck").out
    assert not world.calls()


def test_what_the_user_dismissed_stays_dismissed(world, repository):
    first = review(world)["id"]
    assert statuses(probed(world, "--dismiss", "o2=Callers check = always"))["O2"] == "dismissed"
    repository.write({"total.sh": FIXED})
    world.script({"turn": "*-read/*", "say": "[OBJECTION blocker: Input is unchecked]\nStill."})

    for named in ([], [first]):
        result = world.json("recheck", *named, "--fail-at", "low")
        assert statuses(result) == {"O1": "fixed", "O2": "dismissed"}
        assert result["verdict"]["outcome"] == "APPROVED"
        assert all("Callers check = always" in call.prompt for call in new_calls(world))
    world.script()
    assert statuses(world.json("reopen", "Anything else?")) == statuses(result)
    assert "You dismissed it: Callers check = always" in world.debate("show", "--full").out


# A plan

CRITIQUED = [
    {"turn": "critique0/critic1", "say": "[OBJECTION blocker: No rollback]\nIt cannot go back."},
    {"turn": "critique0/critic2", "say": "[OBJECTION high: One node]\nIt will fail."},
    {"turn": "final/*", "judge": {"outcome": "BLOCKED"}},
]


def test_a_plan_is_told_which_objections_its_new_text_meets(inside):
    world = inside
    world.script(*CRITIQUED)
    world.debate(*REQUESTS["review"])
    world.debate(*REQUESTS["challenge"])
    world.write("plan.md", PLAN.replace("There is no rollback.", "A flag turns it off."))
    assert statuses(probed(world, "--fail-on", "blocked", exit=3)) == {"O1": "open", "O2": "open"}
    new_calls(world)
    world.script(
        {"turn": "*-read/critic1", "say": "[OBJECTION low: Which flag?]\nIt has no name."},
        {"turn": "*-answer/*", "say": "[CONCEDE O3] I will name it."},
        rules(O1="fixed", O2="stands"),
    )
    new = world.json("recheck", "--fail-at", "blocker")

    assert statuses(new) == {"O1": "fixed", "O2": "open", "O3": "conceded"}
    assert new["verdict"]["outcome"] == "CONDITIONAL"
    assert "Met: O1. “No rollback”: I read O1." in new["verdict"]["changed"]
    assert "-There is no rollback." in world.prompt("recheck/seated")
    assert "One node" not in world.prompt("recheck2-answer/strategist")
    assert "Meet O2" in world.debate("export", "--as", "adr").out
    resumes_from_every_prefix(world, new)
    last = probed(world, "--dismiss", "O2=We accept that", "--fail-at", "medium")
    assert last["verdict"]["outcome"] == "APPROVED"


def test_a_plan_that_was_piped_in_needs_its_file(world):
    world.script(*CRITIQUED, rules(O1="fixed", O2="fixed"))
    world.debate("review", "--stdin", "--rounds", "1", input="# Piped\n\nNo way back.\n")
    assert "debate recheck ID FILE" in world.debate("recheck", exit=2).err
    world.write("second.md", "# Piped\r\n\r\nThere is a way back.\r\n".encode("utf-16"))
    assert world.json("recheck", "second.md")["verdict"]["outcome"] == "APPROVED"
    assert world.json("recheck")["usage"]["calls"] == 0


def test_a_plan_review_of_the_last_release_can_be_rechecked_and_revised(world):
    saved = ROOT / "tests/data/releases/0.1.0/runs/review-finished"
    world.write("plan.md", PLAN + "A flag turns it off.\n")
    assert "fixed" in statuses(world.json("recheck", saved)).values()
    assert "edits" in world.json("reopen", saved, "--revise")["verdict"]
