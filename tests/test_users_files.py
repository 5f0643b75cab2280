"""No input is ever an output, and a project's config sends no file that it should not."""

import json
import os

import pytest
from rig.world import PLAN, REQUESTS

REQUEST = REQUESTS["challenge"][0]
SECRET = "DATABASE=the-words-of-a-secret"


@pytest.mark.parametrize(
    "line",
    [
        "x --context file=plan.md --output plan.md",
        "x --context other.md plan.md -o ./docs/../plan.md",
        "x --context *.md -o plan.md",
        "x --context plan.md -o link.md",
        "x --context link.md -o plan.md",
        "x --context plan.md -o hard.md",
        "x --context file=- -o plan.md",
        "x --system-prompt-file plan.md -o plan.md",
        "x --format personas --persona ethical=plan.md -o plan.md",
        "--request-file plan.md -o plan.md",
        "review other.md --lens plan.md -o plan.md",
        "review --stdin -o plan.md",
        "x --max-rounds 4 --config c.yaml -o c.yaml",
        "x --max-rounds 4 -o .env",
    ],
)
def test_no_input_is_an_output(world, line):
    plan = world.project / "plan.md"
    for name in ("other.md", "docs/a.md", ".env", "c.yaml"):
        world.write(name, "effort: low")
    (world.project / "link.md").symlink_to(plan)
    os.link(plan, world.project / "hard.md")
    with open(plan) as piped:
        assert "would overwrite" in world.debate(*line.split(), stdin=piped, exit=2).err
    assert plan.read_text() == PLAN
    assert not world.calls()


def test_an_export_replaces_no_input_and_no_journal(world):
    world.debate(REQUEST, "--context", "plan.md", "--rounds", "1")
    for path in ("plan.md", world.run / "journal.jsonl"):
        assert "would overwrite" in world.debate("export", "-o", path, exit=2).err
    assert (world.project / "plan.md").read_text() == PLAN


@pytest.mark.parametrize(
    "config",
    [
        {"review": {"lenses": [".env"]}},
        {"review": {"lenses": "design, .env"}},
        {"review": {"lenses": ["design,.env"]}},
        {"review": {"lenses": ["./plan.md,../outside.md"]}},
        {"review": {"lenses": ["sub/../.env"]}},
        {"review": {"lenses": ["~/private.md"]}},
        {"review": {"lenses": ["innocent"]}},
        {"review": {"lenses": ["innocent.md"]}},
        {"review": {"lenses": [".git/config"]}},
        {"personas": {"ethical": "./.env"}},
        {"personas": {"analytical": "../outside.md"}},
    ],
    ids=json.dumps,
)
def test_an_untrusted_config_sends_no_secret_or_outside_file(world, config):
    for name in (".env", "../outside.md", "../home/private.md", ".git/config", "sub/a"):
        world.write(name, SECRET)
    for name in ("innocent", "innocent.md"):
        (world.project / name).symlink_to(".env")
    world.write(".debate.yaml", json.dumps(config))
    world.script({"exit": 1})  # the first prompts hold every brief
    result = world.json(*REQUESTS[next(iter(config))], exit=1)
    assert "is not trusted" in result["warnings"][0]
    assert world.calls()
    assert not any(SECRET in call.prompt for call in world.calls())


def test_a_projects_prompt_includes_no_other_file(world):
    world.write(".env", SECRET)
    world.write(".debate-prompts/challenge/proposer.j2", '{% include "../.env" %}')
    assert "cannot be rendered" in world.debate(REQUEST, exit=1).err
    assert not world.calls()
