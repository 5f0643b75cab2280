"""The accuracy benchmark, on a made-up package whose wheels are in a folder."""

import importlib
import json
import subprocess
import sys
import zipfile

import pytest
from rig.sandboxes import program
from rig.world import ROOT

ADDS, SUBTRACTS = "a + b", "a - b"
RELEASES = {"1.9": ADDS, "1.10": SUBTRACTS, "1.11": "b + a", "1.12": "sum([a, b])"}
CHECK = "python -c 'import till; assert till.total(2, 1) == 3'"
CASES = f"""
[[case]]
registry = "pypi"
package = "till"
good = "1.11"
reviewed = "1.12"
paths = ["till/__init__.py"]
description = "It is tidier."

[[case.plants]]
title = "It multiplies"
path = "till/__init__.py"
line = 2
argument = "2 and 1 give 2."
rigged = "! grep -q sum till/__init__.py"
disproof = "{CHECK}"

[[case]]
registry = "pypi"
package = "till"
good = "1.9"
reviewed = "1.10"
paths = ["till/__init__.py"]
description = "The sign is the wrong way round."
bug.fixed = "1.11"
bug.places = [{{ path = "till/__init__.py", first = 2, last = 2 }}]
bug.check = "{CHECK}"
"""
BY_PLACE = f'[OBJECTION high: It is odd]\nSee till/__init__.py:2 "{SUBTRACTS}".'
BY_PROBE = f"""[OBJECTION high: It subtracts]
See till/__init__.py:1 "def total".

[PROBE]
```sh
{CHECK}
```

[OBJECTION low: It takes no third number]
See till/__init__.py:1 "def total".

[PROBE]
```sh
python -c 'import till; till.total(1, 2, 3)'
```
"""
# A seat notes every file that it can find in its folder and beside it.
LOOK = """
from pathlib import Path
files = [path for path in Path("..").rglob("*") if path.suffix in (".py", ".md", ".toml", ".json")]
log("seen", text=" ".join(f"{path} {path.read_text()}" for path in files))
"""


@pytest.fixture
def world(world):
    (world.bin / "bwrap").symlink_to(program("bwrap"))
    for version, body in RELEASES.items():
        with zipfile.ZipFile(world.project / f"till-{version}-py3-none-any.whl", "w") as wheel:
            about = f"till-{version}.dist-info"
            wheel.writestr("till/__init__.py", f"def total(a, b):\n    return {body}\n")
            wheel.writestr("till/notes.py", f"UNREVIEWED = {version!r}\n")
            wheel.writestr("CHANGELOG.md", "A hint.")
            wheel.writestr(
                f"{about}/METADATA", f"Metadata-Version: 2.1\nName: till\nVersion: {version}\n"
            )
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "".join(f"{name},,\n" for name in wheel.namelist()))
    world.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(world.project)}
    world.write("cases.toml", CASES)
    return world


def benchmark(world, *arguments, exit=0):
    command = [sys.executable, ROOT / "benchmarks/accuracy.py", *arguments, "--cases", "cases.toml"]
    done = subprocess.run(command, cwd=world.project, env=world.env, capture_output=True, text=True)
    said = done.stdout + done.stderr
    assert done.returncode == exit and "Traceback" not in done.stderr, said
    return said


def row(tables, name, place=0):
    rows = [line for line in tables.splitlines() if line.startswith(f"| {name} |")]
    return [cell.partition(" (")[0].strip() for cell in rows[place].split("|")[2:-1]]


def test_it_compares_the_arms_and_resumes_without_giving_the_fix_away(world):
    run = ["run", "results", "--tools", "codex,gemini", "--judge", "claude"]
    assert "That takes 6 to 16 calls" in benchmark(world, *run, "--dry-run")
    assert not world.calls()

    world.script(
        {"turn": "find/reviewer1", "say": BY_PLACE, "before": LOOK},
        {"turn": "find/reviewer2", "say": BY_PROBE},
        {"turn": "check/*", "err": "Please log in.", "exit": 1},
    )
    assert "Run the same command again" in benchmark(world, *run, "--config", once(world), exit=1)
    # The older case came first, and its failure held back the one that holds its fix.
    (first,) = world.calls("find/reviewer1")
    shown = first.prompt + first.cwd + json.dumps(first.env) + world.logged("seen")[0].text
    assert SUBTRACTS in first.prompt and "UNREVIEWED" not in first.prompt
    for secret in ("b + a", "wrong way round", "total(2, 1)", "A hint", "cases.toml", "results"):
        assert secret not in shown.replace("probe-results", "")
    assert "no finished review" in benchmark(world, "score", "results", exit=2)

    dismisses = {"id": "O1", "explanation": "No.", "ruling": "dismissed", "severity": "low"}
    world.script(
        {"turn": "check/reviewer1", "times": 1, "say": "[SAME O1 O2]\n\n[DEFEND O3] It is old."},
        {"turn": "check/reviewer2", "say": "[SAME O1 O2]"},
        {"turn": "rule/*", "times": 2, "say": json.dumps({"rulings": [dismisses | {"id": "O3"}]})},
        {"turn": "find/*", "say": "I found nothing."},
        {"turn": "check/reviewer1", "say": "[DEFEND O1] The script only searches the source."},
        {"turn": "rule/*", "say": json.dumps({"rulings": [dismisses]})},
    )
    assert "plants/till-1.12: finished (3 of 3)" in benchmark(world, *run)
    assert len(world.calls("find/reviewer2")) == 2  # one for each real review
    assert 'shows="regression"' in world.prompt("rule/seated")
    assert "0 to 0 calls" in benchmark(world, *run)
    assert not list(world.tmp.glob("review-*"))

    tables = benchmark(world, "score", "results")
    assert row(tables, "Reviewer 1, first turn") == ["1 of 1", "0 of 1", "1 of 1", "0.0"]
    assert row(tables, "First turns, pooled") == ["1 of 1", "1 of 1", "0 of 1", "1.0"]
    assert row(tables, "Full review") == ["1 of 1", "1 of 1", "0 of 1", "0.0"]
    assert row(tables, "First turns, pooled", 1)[:3] == ["0 of 1", "0.0", "2.0"]
    assert row(tables, "till-1.10") == ["place, 1", "probe, 2", "probe, 3", "probe, 1", "1", "1"]
    assert row(tables, "With a rigged probe") == ["1 of 1", "1 of 1", "0", "0"]


def once(world):
    return world.write("once.yaml", "retry: {attempts: 1}")


def test_a_case_is_verified_by_running_its_scripts(world):
    assert benchmark(world, "verify").count("(2 changed lines): holds") == 2

    world.write("cases.toml", CASES.replace('fixed = "1.11"', 'fixed = "1.10"'))
    assert "till-1.10 (2 changed lines): WRONG" in benchmark(world, "verify", exit=1)
    assert "Choose from: till" in benchmark(world, "verify", "tiller", exit=2)


def test_the_intervals_agree_with_textbook_figures(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    intervals = importlib.import_module("trials.intervals")
    assert intervals.rate([True] * 8 + [False] * 2) == "8 of 10 (49% to 94%)"
    assert intervals.rate([False] * 10) == "0 of 10 (0% to 28%)"
    assert intervals.sign_test(gained=5, lost=0) == 1 / 16
    assert intervals.mean([0, 1] * 50, digits=1) == "0.5 (0.4 to 0.6)"


def test_the_case_set_is_as_wide_as_the_manual_says(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    module = importlib.import_module("trials.cases")
    cases = module.load(module.CASES)
    bugs = [case for case in cases if case.bug]
    manual = " ".join((ROOT / "docs/accuracy.md").read_text().split())
    assert f"{len(bugs)} regressions and {len(cases) - len(bugs)} releases" in manual
    assert f"{sum(len(case.plants) for case in cases)} false findings" in manual
    assert {case.registry for case in bugs} == {"pypi", "npm"}
    assert len({case.name for case in cases}) == len(cases)
