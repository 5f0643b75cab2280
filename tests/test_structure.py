"""Each part keeps its knowledge to itself. import-linter holds the imports, and this the names."""

import ast
import re
import shutil
import sys

import pytest
from rig import world as rig
from rig.world import ROOT

from rebuttal import formats
from rebuttal.agents.tools import built_in

PACKAGE = ROOT / "scripts/rebuttal"
TOY = ROOT / "tests/data/toy"


def test_a_format_is_one_module_and_its_prompts(world, monkeypatch):
    copy = world.folder / "rebuttal"
    for name in ("scripts", "prompts", "requirements"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "pyproject.toml", copy)
    shutil.copy(TOY / "haiku.py", copy / "scripts/rebuttal/formats")
    shutil.copytree(TOY / "prompts", copy / "prompts/haiku")
    monkeypatch.setattr(rig, "LAUNCHER", [sys.executable, str(copy / "scripts/debate.py")])

    assert "the verses' season" in world.debate("run", "--help-all").out
    assert "Add --format haiku" in world.debate("frogs", "--season", "winter", exit=2).err
    world.configure({"haiku": {"season": "autumn"}})
    assert world.json("frogs", "--format", "haiku", "--dry-run")["season"] == "autumn"

    world.script({"turn": "verse1/pupil", "exit": 1})
    world.debate("frogs", "--format", "haiku", "--season", "winter", exit=1)
    world.script({"turn": "verse*", "say": "An old pond"})
    report = world.debate("resume").out

    assert "a verse about winter" in world.prompt("verse1/pupil")
    assert len(world.calls("verse1/elder")) == 1
    assert "### The verses" in report
    assert "**Finer poet:** claude (elder)" in report
    assert "up to a few verses" in world.debate("status").out
    assert "<h3>The verses</h3>" in world.debate("export", "--as", "html").out
    assert world.json("show")["verdict"]["verses"][1] == "An old pond"
    assert (world.run / "verses.txt").read_text().endswith("An old pond")


def words_in_the_code(path):
    """Every word of a module's names and strings. Comments and docstrings may give examples."""
    tree = ast.parse(path.read_text())
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if id(node) not in docstrings:
            for _, value in ast.iter_fields(node):
                if isinstance(value, str):
                    yield from re.findall(r"[a-z]+", value.lower())


def modules_that_name(names, outside):
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        module = str(path.relative_to(PACKAGE))
        named = names & set(words_in_the_code(path))
        if named and not module.startswith(outside):
            found[module] = named
    return found


def test_only_the_formats_and_the_word_list_name_a_format_or_a_role():
    names = set(formats.names())
    for format in formats.all_formats().values():
        names |= {role.rstrip("123456") for role in (*format.roles, format.defender or "")}
    # These are also ordinary words of ours: `debate review`, a change, a panel, an opinion.
    names -= {"review", "change", "panel", "opinion", "", *"abcdef"}
    assert {"strategist", "critic", "consensus"} <= names
    another_tools_file = "views/agentsys.py"
    assert not modules_that_name(names, ("formats/", "request/vocabulary.py", another_tools_file))


@pytest.mark.parametrize("name", formats.names())
def test_no_code_asks_which_format_it_has(name):
    asks = re.compile(rf"format\b.{{0,12}}(==|!=|\bin\b).{{0,30}}[\"']{name}[\"']")
    assert not [path.name for path in PACKAGE.rglob("*.py") if asks.search(path.read_text())]


def test_only_the_agents_name_a_vendor():
    found = modules_that_name(set(built_in()), ("agents/",))
    # One of multi-model-debate's config keys is `gpt_gemini_rounds`.
    assert found == {"formats/review/options.py": {"gemini"}}
