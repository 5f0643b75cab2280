"""The README and the guides, as typed, on the sample project and a capable model's own replies."""

import re
import shlex
import shutil

import pytest
import yaml
from rig.sandboxes import program
from rig.world import ROOT

REPLIES = ROOT / "tests/data/replies"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs/guides").glob("*.md"))]
# The replies that were recorded for a command, by how it begins. Others get the usual fake ones.
RECORDED = {
    "Where should": "stances",
    "reopen We will": "reopen",
    "review plan.md": "plan",
    "review --base": "change",
}


@pytest.fixture
def bakery(world):
    """On a branch that breaks the discount."""
    (world.bin / "bwrap").symlink_to(program("bwrap"))
    (world.bin / "python3").symlink_to(program("python3"))
    shutil.copytree(ROOT / "tests/data/bakery", world.project, dirs_exist_ok=True)
    world.git("init", "-b", "main")
    world.git("add", ".")
    world.git("commit", "-m", "Take orders")
    world.git("switch", "-c", "mixed-dozen")
    world.git("apply", REPLIES / "mixed-dozen.patch")
    world.git("commit", "-am", "Give the dozen discount on mixed orders too")
    return world


def recorded_rules(name):
    replies = yaml.safe_load((REPLIES / f"{name}.yaml").read_text())
    return [{"turn": turn, "say": text} for turn, text in replies.items()]


def examples(page):
    """Each command's arguments, with the pieces of output that the page shows for it."""
    for language, block in re.findall(r"```(sh|console)\n(.*?)```", page.read_text(), re.DOTALL):
        lines = block.splitlines()
        if language == "console":
            shown = [line.removesuffix("…").strip() for line in lines[1:]]
            yield shlex.split(lines[0])[2:], shown
            continue
        for line in lines:
            if line.startswith("debate "):
                yield shlex.split(line, comments=True)[1:], []


def mend_the_discount(world):
    prices = world.project / "bakery/prices.py"
    prices.write_text(prices.read_text().replace("len(items)", "sum(items.values())"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_prints_what_the_page_shows(bakery, page):
    commands = list(examples(page))
    assert commands
    for arguments, shown in commands:
        typed = " ".join(arguments)
        names = [name for start, name in RECORDED.items() if typed.startswith(start)]
        bakery.script(*(recorded_rules(names[0]) if names else []))
        if "--probes-only" in arguments:
            mend_the_discount(bakery)
        output = bakery.debate(*arguments, exit=3 if "--fail-at" in arguments else 0).out
        assert not [piece for piece in shown if piece not in output], typed


def test_a_capable_models_review_is_read_whole(bakery):
    bakery.script(*recorded_rules("plan"))
    result = bakery.json("review", "plan.md")
    statuses = [each["status"] for each in result["objections"]]
    assert (statuses.count("conceded"), len(statuses)) == (6, 10)
    assert result["citations"]
    assert {each["status"] for each in result["citations"]} == {"found"}
    assert result["usage"]["calls"] == 7
    assert [each for each in result["warnings"] if "model family" not in each] == []


def test_the_teams_config_in_the_guide_to_ci_holds(bakery):
    (config,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/guides/ci.md").read_text(), re.S)
    bakery.write(".debate.yaml", config)
    bakery.script(*recorded_rules("change"))
    bakery.debate("review", "--base", "main", exit=3)
    assert {call.tool for call in bakery.calls()} == {"claude", "codex"}
    bakery.debate("recheck", "--probes-only", exit=3)
