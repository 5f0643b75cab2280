"""What --context sends of a file, a folder or a glob, and what it leaves out."""

import os
import shlex

import pytest

from rebuttal import UsageError
from rebuttal.cli.routing import route
from rebuttal.request.options import Options
from rebuttal.service import start
from rebuttal.service.tools import settings_in

LONG = "".join(f"value_{number} = compute({number})\n" for number in range(1, 40_001))


def prepared(world, *context, **options):
    """From another folder, as the library and the MCP server may be."""
    os.chdir(world.home)
    options = Options(context=list(context), **{"topic": "caching"} | options)
    return start.prepare(options, settings_in(world.project))


def titles(request):
    return [item.title for item in request.context]


def refusal(world, *context, **options):
    with pytest.raises(UsageError) as error:
        prepared(world, *context, **options)
    return str(error.value)


@pytest.fixture(params=["in git", "out of git"])
def tree(request, inside):
    files = {
        ".gitignore": "*.log\r\n!kept.log\r\nbuild/\r\n".encode("utf-8-sig"),
        "src/a.py": "a = 1",
        "src/wide.txt": "Größe".encode("utf-16"),
        "src/kept.log": "kept",
        "src/deep/.gitignore": "local.py",
        "src/deep/b [1].py": "b = 2",
        "src/deep/local.py": "ignored",
        "src/debug.log": "ignored",
        "src/build/out.py": "ignored",
        "src/__init__.py": "",
        "src/.env": "PASSWORD=hunter2",
        "src/logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\r",
        "src/paper.pdf": b"%PDF-1.7\n",
        "src/uv.lock": "locked",
        "../outside.txt": "private",
    }
    for name, content in files.items():
        inside.write(name, content)
    links = {
        "out.txt": "../../outside.txt",
        "up": "../..",
        "env.txt": ".env",
        "in.md": "../plan.md",
    }
    for name, target in links.items():
        (inside.project / "src" / name).symlink_to(target)
    os.mkfifo(inside.project / "src/pipe")
    if request.param == "in git":
        inside.git("init")
        inside.git("add", "src/a.py", "src/.env")
    return inside


def test_a_folder_gives_its_text_and_lists_the_rest(tree):
    request = prepared(tree, "src")
    sent = ["a.py", "deep/.gitignore", "deep/b [1].py", "in.md", "kept.log", "wide.txt"]
    assert titles(request) == [f"src/{name}" for name in sent]
    assert request.context[-1].text == "Größe"
    (warning,) = request.warnings
    for entry in (
        ".env (secret)",
        "__init__.py (empty)",
        "build/ (ignored)",
        "debug.log (ignored)",
        "deep/local.py (ignored)",
        "logo.png (binary)",
        "paper.pdf (binary",
        "uv.lock (lock file)",
        "out.txt (link: outside the project)",
        "up (link: outside the project)",
        "env.txt (link: a secret file)",
    ):
        assert f"src/{entry}" in warning
    assert titles(prepared(tree, ".", exclude=["src/"])) == [".gitignore", "plan.md"]
    assert "(ignored)" in refusal(tree, "src/build")


def test_globs_and_several_paths_send_no_secret_unless_it_is_named(tree):
    assert titles(prepared(tree, "**/*.py")) == ["src/a.py", "src/deep/b [1].py"]
    assert titles(prepared(tree, "src/build/**/*.py")) == ["src/build/out.py"]
    expanded = [f"src/{name}" for name in (".env", "__init__.py", "a.py", "logo.png", "out.txt")]
    assert titles(prepared(tree, *expanded, "./src/a.py")) == ["src/a.py"]
    request = prepared(tree, "src", "file=src/.env")
    assert "src/.env" in titles(request) and ".env (secret)" not in str(request.warnings)
    assert "No file matches *.rs" in refusal(tree, "*.rs")
    assert "Did you mean" in refusal(tree, "src/a.pyy")


def test_a_folder_holds_neither_the_plan_nor_saved_runs(inside):
    inside.write("runs/old/journal.jsonl", "{}")
    request = prepared(inside, ".", topic="Use Redis", format="review", runs_dir="runs")
    assert (request.context[0].kind, request.context[0].text) == ("plan", "Use Redis")
    assert len(request.context) == 2
    assert "no plan to review" in refusal(inside, ".", topic="", format="review")


@pytest.mark.parametrize(
    ("spec", "title"),
    [
        ("a.py:900-1000", "a.py:900-1000"),
        ("file=a.py:900", "a.py:900-900"),
        ("a.py#L900-L901", "a.py:900-901"),
        ("a.py:39999-", "a.py:39999-40000"),
        ("a.py:39999-50000", "a.py:39999-40000"),
    ],
)
def test_lines_are_taken_from_a_file_that_is_past_the_limit(inside, spec, title):
    inside.write("a.py", LONG.replace("\n", "\r\n"))
    (item,) = prepared(inside, spec).context
    assert item.title == title
    assert item.text.startswith(f"value_{item.first_line} = ")


def test_a_bad_range_is_refused_and_a_file_may_be_named_like_one(inside):
    assert "ends at line 4, so it has no line 5" in refusal(inside, "plan.md:5-9")
    assert "lower number first" in refusal(inside, "plan.md:3-2")
    assert "Count from 1" in refusal(inside, "plan.md:0-2")
    assert "is a folder" in refusal(inside, ".:1-2")
    inside.write("plan.md:2", "Its own text")
    assert prepared(inside, "plan.md:2").context[0].text == "Its own text"


def test_lines_from_the_middle_of_a_private_key_are_redacted(inside):
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7\n" * 3
    inside.write("a.py", f"-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n")
    request = prepared(inside, "a.py:3-4")
    assert request.context[0].text == "[REDACTED]\n" * 2
    assert "2 line(s)" in request.warnings[0]


def test_citations_of_a_part_use_the_files_own_numbers(world):
    world.write("../a.py", LONG)
    say = 'See a.py:950 "value_950 = compute(950)", a.py:51 "value_960 = compute(960)" and a.py:5.'
    world.script({"turn": "r1/proposer", "say": say})
    run = world.json("--context", "../a.py:900-1000", "../a.py:7", "is", "it", "safe", "--rounds=1")
    prompt = world.prompt("r1/proposer")
    assert "\n900| value_900 =" in prompt and "\n7| value_7 =" in prompt
    assert "value_899" not in prompt and "value_1001" not in prompt
    assert run["topic"] == "is it safe"
    checked = [(each["status"], each["found_at"]) for each in run["citations"]]
    assert checked == [("found", None), ("moved", 960), ("unchecked", None)]


@pytest.mark.parametrize("size", [20_000, 200_000])
def test_past_the_limit_the_largest_files_and_folders_are_named(inside, size):
    for number in range(30):
        inside.write(f"src/data/{number}.csv", "x" * size)
    inside.write("src/dump.sql", "x" * 300 * 1024)
    inside.write("src/video.mp4", bytes(5_000_000))
    message = refusal(inside, "src")
    assert "Largest: src/dump.sql (300 KB), src/data/" in message
    assert "Largest folders: src/data/ (" in message and "video" not in message


def test_a_mixture_of_encodings_is_named_as_a_cause(inside):
    inside.write("notes.md", "Café\n".encode() + "It’s naïve\n".encode("cp1252"))
    assert "mixes in UTF-8" in prepared(inside, "notes.md").warnings[0]
    inside.write("notes.md", "“Café”\n".encode() + "It’s naïve\n".encode("cp1252"))
    assert "mixes them" in refusal(inside, "notes.md")


@pytest.mark.parametrize(
    ("line", "context", "words"),
    [
        ("--context src tests 'is it safe'", "src tests", "is it safe"),
        ("caching --context src tests", "src tests", "caching"),
        ("--context src tests should we split", "src tests", "should we split"),
        ("--context src tests are slow", "src", "tests are slow"),
        ("--context src tests", "src", "tests"),
        ("--context 'src/*.py' plan.md:1-2 src/ why", "src/*.py plan.md:1-2 src/", "why"),
        ("'is it safe? --context src tests plan.md:2'", "src tests plan.md:2", "is it safe?"),
        ("'--context src/ plan.md is it safe'", "src/ plan.md", "is it safe"),
        ("'we use --context src tests daily'", "", "we use --context src tests daily"),
    ],
)
def test_paths_are_told_from_the_words_around_them(inside, line, context, words):
    inside.write("src/a.py", "a")
    inside.write("tests/b.py", "b")
    _, args = route(shlex.split(line))
    assert (args.context, args.words) == (context.split(), [words])
