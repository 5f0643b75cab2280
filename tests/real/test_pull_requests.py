"""Pull requests through the real gh, against a stand-in for GitHub and a local remote."""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from rig.github import NUMBER, URL, GitHub
from rig.repository import DOUBLED, TWO_FINDINGS, Repository
from rig.sarif import results_in
from rig.world import LAUNCHER, ROOT, World

WORKFLOW = ROOT / "examples/github-review.yml"


def installed(program):
    return shutil.which(program) or pytest.skip(f"{program} is installed with micromamba")


@pytest.fixture
def world():
    world = World(tempfile.mkdtemp(dir=Path.home()), Path.home() / ".cache")
    (world.bin / "gh").symlink_to(installed("gh"))
    world.script(*TWO_FINDINGS)
    return world


@pytest.fixture
def github(world):
    """The project is a clone from before the pull request, and main has moved on since."""
    origin = Repository.started(world, folder=world.folder / "origin")
    shutil.rmtree(world.project)
    clone = origin.clone(world.project.name)
    origin.git("checkout", "--detach")
    origin.git("update-ref", "refs/pull/7/head", origin.commit("Double", {"prices.py": DOUBLED}))
    origin.git("checkout", "main")
    origin.commit("Add tax", {"tax.py": "RATE = 20\n"})
    with GitHub(origin) as server:
        server.connect(clone)
        world.env |= server.variables
        yield server


@pytest.mark.parametrize("name", [NUMBER, f"{URL}/files"])
def test_a_pull_request_is_read_without_touching_the_checkout_or_posting(world, github, name):
    before = Repository(world).state()
    result = world.json("review", "--pr", name)
    assert result["topic"] == 'Review of pull request 7, "Double a price"'
    assert result["change"]["files"] == ["prices.py"]
    assert result["findings"][0]["line"] == 18
    assert "As the shop asked." in world.prompt("find/reviewer1")
    assert Repository(world).state() == before
    assert github.reviews == []


def test_one_review_is_posted_however_often_it_is_asked_for(world, github):
    github.reviews += [{"body": f"Remark {n}", "comments": []} for n in range(5)]
    assert f"Posted: {URL}#" in world.debate("review", "--pr", NUMBER, "--comment").out
    assert "Already posted" in world.debate("review", "--pr", NUMBER, "--comment").out
    assert "Already posted" in world.debate("export", "--comment").out
    (review,) = github.reviews[5:]
    (comment,) = review["comments"]
    assert (comment["path"], comment["line"]) == ("prices.py", 18)
    assert "surprises @\u2060ops" in comment["body"]
    assert "Ten is no longer the most (`prices.py:38`)" in review["body"]


def test_a_line_that_github_refuses_goes_in_the_body(world, github):
    github.context = 0
    near = '[OBJECTION high: The name misleads]\nprices.py:17 "def price_5" returns ten.'
    world.script({"turn": "find/reviewer1", "say": near}, *TWO_FINDINGS)
    world.debate("review", "--pr", NUMBER, "--comment", "--wait", 60)
    (review,) = github.reviews
    assert review["comments"] == []
    assert "`prices.py:17`" in review["body"]


def test_a_review_that_cannot_be_posted_is_saved_and_can_be_posted_later(world, github):
    github.may_write = False
    error = world.debate("review", "--pr", NUMBER, "--comment", "--fail-at", "high", exit=3).err
    assert "Resource not accessible" in error
    later = shlex.split(error.partition("To post it later: debate ")[2].splitlines()[0])
    world.debate(*later, exit=1)
    github.may_write = True
    world.debate(*later)
    assert len(github.reviews) == 1


def test_an_unknown_pull_request_and_a_signed_out_gh(world, github):
    assert "Could not resolve" in world.debate("review", "--pr", 8, exit=2).err
    del world.env["GH_TOKEN"]
    assert "gh auth login" in world.debate("review", "--pr", NUMBER, exit=2).err
    assert not world.calls()


def test_a_fetch_runs_no_program_that_the_repository_names(world, github):
    clone = Repository(world)
    world.program("own", f"open({str(world.tmp / 'ran')!r}, 'w')")
    clone.git("config", "remote.origin.uploadpack", world.bin / "own")
    assert "git fetch origin refs/pull/7/head" in world.debate("review", "--pr", URL, exit=2).err
    assert not (world.tmp / "ran").exists()


def test_the_example_workflow_is_valid_and_its_review_step_works(world, github):
    subprocess.run([installed("actionlint"), WORKFLOW], check=True)
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["review"]["steps"]
    review, upload = steps[-2:]
    world.program("debate", f"import os, sys\nos.execv({LAUNCHER[0]!r}, {LAUNCHER} + sys.argv[1:])")
    variables = dict.fromkeys(review["env"], "dummy") | {"NUMBER": str(NUMBER)}
    command = [shutil.which("bash"), "-ec", review["run"]]
    done = subprocess.run(command, cwd=world.project, env=world.env | variables, input=b"")
    assert done.returncode == 3
    assert len(results_in((world.project / upload["with"]["sarif_file"]).read_text())) == 2
    assert len(github.reviews) == 1
