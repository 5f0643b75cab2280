"""The manual, the plugin's files and the layers stay true."""

import argparse
import ast
import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml
from rig.world import REQUESTS, ROOT

import rebuttal
from rebuttal.cli.arguments import ALIASES, SUBCOMMANDS, parser_for
from rebuttal.cli.main import HELP
from rebuttal.cli.routing import route
from rebuttal.request.config import ToolEntry, with_formats

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
SKILL = (ROOT / "skills/debate/SKILL.md").read_text()
OTHER_PROGRAMS = {"--consent", "--real-model", "--pair", "--resume", "--profile", "--acp"}


def blocks(language):
    """Those of the reference pages. test_guides.py runs the guides'."""
    text = "\n".join(page.read_text() for page in PAGES if page.parent.name != "guides")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_every_flag_is_documented_and_every_documented_flag_exists():
    actions = [action for name in SUBCOMMANDS for action in parser_for(name)._actions]
    real = {flag for action in actions for flag in action.option_strings if flag.startswith("--")}
    listed = {
        flag
        for action in actions
        if action.help != argparse.SUPPRESS
        for flag in action.option_strings
    }
    assert (
        set(re.findall(r"(?<![\w-])--[a-z][\w-]*", MANUAL + SKILL + HELP)) - OTHER_PROGRAMS <= real
    )
    assert real & listed - {"--help"} <= set(
        re.findall(r"--[\w-]+", (ROOT / "docs/scripting.md").read_text())
    )


def test_the_example_commands_run(world):
    world.write("notes.md", "Think of the users.")
    world.git("init", "-b", "main")
    world.git("commit", "--allow-empty", "-m", "Start")
    lines = [
        shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()
    ]
    examples = [words[1:] for words in lines if words[:1] == ["debate"]]
    examples += [words[2:] for words in lines if words[:2] == ["python3", "scripts/debate.py"]]
    assert len(examples) > 8
    for arguments in examples:
        world.debate(*arguments, "--no-questions")


def test_the_commands_in_running_text_parse():
    commands = re.findall(r"`(?:debate|RUNNER) ([^`\[]*)`", MANUAL + SKILL)
    assert len(commands) > 20
    for command in commands:
        words = shlex.split(command)
        # Any words at all make a request, so a misspelt subcommand would pass for one.
        is_a_request = " " in words[0] or words[0].startswith("-") or "vs" in words
        assert route(words)[0] == ("run" if is_a_request else ALIASES.get(words[0], words[0]))


def test_the_example_configs_and_prompt_work_and_every_key_is_documented(world):
    world.write("notes.md", "Think of the users.")
    world.write(".debate-prompts/challenge/proposer.j2", blocks("jinja")[0])
    for block in blocks("yaml"):
        assert world.json("caching", "--config", world.write("c.yaml", block))["state"] == "done"
    assert "costs least to run" in world.prompt("r1/proposer")
    page = (ROOT / "docs/configuration.md").read_text()
    assert not [
        key
        for key in (*with_formats().model_fields, *ToolEntry.model_fields)
        if not re.search(f"`{key}`|{key}:", page)
    ]


@pytest.mark.parametrize("code", blocks("python"), ids=["first", "callbacks"])
def test_the_python_examples_run(world, code):
    env = world.env | {"PYTHONPATH": str(ROOT / "scripts")}
    assert b"position taken" in subprocess.check_output(
        [sys.executable, "-c", code], cwd=world.project, env=env
    )


@pytest.mark.parametrize("format", REQUESTS)
def test_every_json_field_is_documented(world, format):
    result = world.json(*REQUESTS[format])
    fields = {
        *result,
        *result["verdict"],
        *result["usage"],
        *result["debate_log"][0],
        *result["seats"][0],
    }
    assert fields <= set(re.findall(r"`(\w+)`", (ROOT / "docs/scripting.md").read_text()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in re.findall(
            r"^#+-(.*)", target.read_text().lower().replace(" ", "-"), re.M
        )


def test_the_command_is_the_skill_and_the_manifests_agree():
    assert (ROOT / "commands/debate.md").read_text() == SKILL
    plugin, market, extension, components = (
        json.loads((ROOT / name).read_text())
        for name in (
            ".claude-plugin/plugin.json",
            ".claude-plugin/marketplace.json",
            "gemini-extension.json",
            "components.json",
        )
    )
    assert {plugin["version"], market["plugins"][0]["version"], extension["version"]} == {
        rebuttal.__version__
    }
    commands = {path.stem: path for path in (ROOT / "commands").glob("*.md")}
    assert set(components["commands"]) == set(commands)
    assert set(plugin["commands"]) == {
        f"./commands/{name}.md" for name in commands if name != "debate"
    }
    for path in commands.values():
        assert 0 < len(yaml.safe_load(path.read_text().split("---\n")[1])["description"]) <= 1024


def test_the_launcher_has_python_3_9_syntax():
    assert ast.parse((ROOT / "scripts/debate.py").read_text(), feature_version=(3, 9)).body
