"""Citations as models really write them. One is called false only when code is sure."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rebuttal.engine.evidence import Evidence
from rebuttal.engine.reading import project_files
from rebuttal.model.events import Turn
from rebuttal.model.request import Context
from rebuttal.text.numbering import numbered_diff

LINES = [
    "import time",
    "",
    "TTL = 60  # see other.py:99",
    "",
    "",
    "def expired(entry):",
    '    return time.time() > entry["at"] + TTL',
    "# Entries are dropped when",
    "# they are next read.",
]
FILES = ["src/a.py", ".github/workflows/ci.yml", "my docs/read me.md", "app/[id]/__init__.py"]
PLAN = Context(kind="plan", name="design.md", text="# Plan\n\nWe keep **one** node – it’s cheap.\n")
DIFF = """\
diff --git a/lib/b.py b/lib/b.py
--- a/lib/b.py
+++ b/lib/b.py
@@ -8,4 +8,4 @@ def f():
 first

-old = 1
+new = 2
 last
\\ No newline at end of file
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    top = tmp_path_factory.mktemp("project")
    for name in [*FILES, "node_modules/dep/index.js", "one/util.py"]:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("\n".join(LINES) + "\n")
    (top / "src/util.py").write_text("other = 1\n")
    return top


def check(project, text, context=(PLAN,), start_folder=None):
    evidence = Evidence(project and str(project), context, str, start_folder)
    return evidence.check(Turn(key="k", role="a", tool="tool", text=text))


def results(project, text, **options):
    return [(each.line, each.status) for each in check(project, text, **options)]


PLACES = [
    "{path}:{line}",
    "`{path}:{line}`",
    "`{path}`:{line}",
    "**{path}:{line}**",
    "({path}:{line}:5)",
    "{path}:L{line}",
    "{path}#L{line}",
    "{path}：{line}",
    "`{path}` line {line}",
    "{path}, line {line}",
    "`{path}` (lines {line}–{line})",
    "{path} at L{line}",
    "line {line} of {path}",
    "Line {line} in `{path}`",
    "HEAD:{path}:{line}",
    "[here]({path}#L{line})",
    "`{path}`, `:{line}`",
]
PATHS = ["{}", "./{}", "b/{}", "見る{}", "@{}", ".../{}"]
QUOTES = [
    "",
    ' "{}"',
    ": `{}`",
    " says “{}”",
    ' describes "{}"',
    ' — "{}".',
    ":\n```python\n{}\n```",
    "\n> {}",
]
SEQUELS = [
    "",
    ", `expired()` reads it",
    " (`some_name`)",
    ' is "plainly wrong"',
    ", 90 times a day",
]


@pytest.mark.parametrize("place", PLACES)
def test_every_spelling_is_checked(project, place):
    for line, status in ((7, "found"), (90, "not_found")):
        (citation,) = check(project, f"See {place.format(path='src/a.py', line=line)}.")
        assert (citation.line, citation.status, citation.file) == (line, status, "src/a.py")


@given(
    *map(st.sampled_from, (PLACES, PATHS, FILES, [1, 3, 6, 7, 9], QUOTES, SEQUELS)),
    st.integers(0, 2),
)
def test_a_true_citation_is_never_called_false(
    project, place, path, file, line, quote, sequel, cut
):
    path = path.format(file.split("/", cut)[-1])
    # After "line 3 of", a path that is not one word has no clear start.
    assume(not place.lower().startswith("line") or not set(path) & set(" ["))
    quote = quote.format(LINES[line - 1].strip())
    text = f"In {place.format(path=path, line=line)}{quote or sequel}\n\nSo."
    first, *others = check(project, text)
    assert (first.line, first.status, first.file) == (line, "found", file)
    assert "not_found" not in [each.status for each in others]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`a.py:3`, `:7` and `:90`", [(3, "found"), (7, "found"), (90, "not_found")]),
        ("`a.py:3` is odd, and so is `:90`; it uses `:8080`", [(3, "found"), (90, "unchecked")]),
        ("a.py:1,90", [(1, "found"), (90, "not_found")]),
        ("a.py lines 1, 3 and 90.", [(1, "found"), (3, "found"), (90, "not_found")]),
        ("Set a.py:3 to 600.", [(3, "found")]),
        ("In `a.py:6-7`, `expired()` reads the clock", [(6, "found")]),
        ("`a.py:7`: `Cache.expired`", [(7, "found")]),
        ("`a.py:3: TTL` and `b`", [(3, "found")]),
        ("Change a.py:3:\n```\nTTL = 5\n```", [(3, "found")]),
        ("a.py:3 reads:\n```\nTTL = 5\n```", [(3, "not_found")]),
        ('a.py:7 "time.time() >= entry"', [(7, "not_found")]),
        ('a.py:7 "entry["made up"] + TTL"', [(7, "not_found")]),
        ('a.py:3 "TTL = 60"—not "5"', [(3, "found")]),
        ('a.py:6-7 "def expired ... + TTL"', [(6, "found")]),
        ('a.py:7 "time ... TTL"', [(7, "found")]),
        ('a.py:8-9 "entries are dropped when they are next read"', [(8, "unchecked")]),
        ('a.py:3 "3| TTL = 60"', [(3, "unchecked")]),
        ("a.py:8-10 and a.py:8-40", [(8, "found"), (8, "not_found")]),
        ('The log says "failed at gone.py:3" and "a.py:1".', [(3, "unchecked"), (1, "found")]),
        ("main:src/a.py:90", [(90, "unchecked")]),
        ("src\\a.py:3 and dep/index.js:3", [(3, "found"), (3, "found")]),
        (
            'util.py:3 "TTL = 60", util.py:1, util.py:90',
            [(3, "found"), (1, "unchecked"), (90, "not_found")],
        ),
        ("See plan line 3, and line 90 of the plan.", [(3, "found"), (90, "not_found")]),
        ('Plan:3 "one node - it\'s cheap"', [(3, "found")]),
        ("In a.py, line 90 of ci.yml", [(90, "not_found")]),
        ("api.example.sh:443 Chart.js:4 .NET:8 docs.rs:443 http://h:80/a.py:90 x[1, :5]", []),
    ],
)
def test_what_is_sure_and_what_is_not(project, text, expected):
    assert results(project, text) == expected


def test_a_citation_that_only_names_a_line_has_no_quotation(project):
    assert [each.quote for each in check(project, 'a.py:3, `ttl` is low; a.py:1 "time"')] == [
        "",
        "time",
    ]


def test_paths_resolve_from_the_top_and_then_from_where_the_run_began(project):
    text = "one/util.py:3, util.py:1 and ../src/a.py:3"
    citations = check(project, text, start_folder=str(project / "src"))
    assert [(each.status, each.file) for each in citations] == [
        ("found", "one/util.py"),
        ("found", "src/util.py"),
        ("found", "src/a.py"),
    ]


def test_a_search_that_was_cut_short_proves_nothing(project, monkeypatch):
    monkeypatch.setattr(project_files, "MOST_FILES", 2)
    assert results(project, "a.py:3 src/gone.py:1") == [(3, "unchecked"), (1, "not_found")]


def test_a_diff_is_cited_by_the_numbers_that_it_is_shown_with():
    assert numbered_diff(DIFF).split("\n")[4:] == [
        " 8|  first",
        " 9| ",
        "  | -old = 1",
        "10| +new = 2",
        "11|  last",
        "\\ No newline at end of file",
    ]
    text = 'lib/b.py:10 "new = 2", b.py:11 "last", b.py:10 "old = 1", b.py:90, b.py:8 "made up"'
    citations = check(None, text, [Context(kind="diff", name="diff", text=DIFF)])
    assert [each.status for each in citations] == [*["found"] * 3, "unchecked", "not_found"]
    assert citations[1].file == "lib/b.py"


def test_a_damaged_part_of_a_diff_is_shown_as_it_is_and_spoils_no_other():
    damaged = DIFF.replace("-8,4", "-8,40")
    assert numbered_diff(damaged + DIFF) == damaged + numbered_diff(DIFF)


def test_an_excerpt_of_a_long_line_holds_the_quotation():
    plan = Context(kind="plan", name="p.md", text="word " * 200 + "no rollback at all")
    (citation,) = check(None, 'p.md:1 "no rollback at all"', [plan])
    assert citation.excerpt.endswith("no rollback at all")


def test_twenty_large_files_are_checked_in_little_memory(tmp_path):
    (tmp_path / "0.py").write_text("value = compute(1)\n" * 220_000 + "last = True\n")
    for number in range(1, 20):
        (tmp_path / f"{number}.py").hardlink_to(tmp_path / "0.py")
    program = f"""
import psutil, test_citations
process, most = psutil.Process(), 0
def measure(text):
    global most
    most = max(most, process.memory_info().rss)
    return text
text = " ".join(f'./{{number}}.py:220001 "last = True"' for number in range(20))
turn = test_citations.Turn(key="k", role="a", tool="tool", text=text)
citations = test_citations.Evidence({str(tmp_path)!r}, [], measure).check(turn)
print(sum(each.status == "found" for each in citations), most // 2**20)
"""
    tests = Path(__file__).parent
    environment = {"PYTHONPATH": f"{tests}:{tests.parent / 'scripts'}"}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    found, megabytes = map(int, output.split())
    assert found == 20
    assert megabytes < 200
