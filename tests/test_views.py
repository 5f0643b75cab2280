"""What a run looks like afterwards: exports, the list, and the demo."""

import json
import os
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from rig.world import REQUESTS

AWKWARD = (
    "[/etc/hosts] list[int] C:\\new <script>document.title='ran'</script> "
    "![x](http://127.0.0.1:1/x.png) <img src=x>"
)
MADR = [
    "Context and Problem Statement",
    "Considered Options",
    "Decision Outcome",
    "Consequences",
    "More Information",
]


def awkward_run(world):
    reply = f"{AWKWARD}\n[OBJECTION high: a | {AWKWARD}]\n[DEFEND O1]\n\n"
    reply += "# `\n<img src=y> `\n\n[a]: http://127.0.0.1:1/\n\n```\nnever closed"
    world.script(
        {"turn": "r*", "say": reply},
        {"judge": {"recommendation": AWKWARD, "agreements": [AWKWARD]}},
    )
    return world.debate(f"codex vs claude about {AWKWARD}")


def test_awkward_text_stays_text_in_a_pipe_and_in_markdown(world):
    assert AWKWARD in awkward_run(world).out
    for kind in ("md", "adr"):
        page = (
            MarkdownIt("commonmark")
            .enable("table")
            .render(world.debate("export", "--as", kind).out)
        )
        assert not re.search("<script|<img", page)
        assert "[/etc/hosts] list[int] C:\\new &lt;script&gt;" in page
        assert kind == "adr" or page.count("<h2>Round") == 4


def test_the_page_opens_in_chromium_and_runs_nothing(world):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not installed")
    awkward_run(world)
    world.debate("export", "--output", "page.html")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    command = [
        chromium,
        *flags.split(),
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={world.folder / 'browser'}",
    ]
    page = subprocess.run(
        [*command, "--dump-dom", (world.project / "page.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    assert "<title>[/etc/hosts]" in page
    assert not re.search(r'<(script|img|link|iframe)|href="[^#]|url\(', page)
    assert page.index('class="answer"') < page.index('class="move raise"') < page.index("<article")


@pytest.mark.parametrize("format", REQUESTS)
def test_every_format_exports_in_every_kind(world, format):
    result = world.json(*REQUESTS[format], "--output", "decision.adr.md")
    assert [
        heading
        for heading in re.findall(
            r"^#+ (.*)", (world.project / "decision.adr.md").read_text(), re.M
        )
        if heading in MADR
    ] == MADR
    assert json.loads(world.debate("export", "--as", "json").out) == result
    for kind in ("md", "html"):
        text = world.debate("export", "--as", kind).out
        assert text.index(result["verdict"]["recommendation"]) < text.index("position taken in")


def test_an_unfinished_run_exports_without_a_verdict(world):
    world.script({"turn": "r2/*", "exit": 1})
    world.debate(*REQUESTS["challenge"], exit=1)
    assert "No verdict yet" in world.debate("export", "--as", "html").out
    assert "needs a verdict" in world.debate("export", "--as", "adr", exit=2).err


def test_a_pipe_gets_plain_lines_and_quiet_only_the_verdict(world):
    assert "\x1b" not in world.debate(*REQUESTS["challenge"]).all
    output = world.debate(*REQUESTS["challenge"], "--quiet").all
    assert output.split("\n\n")[:2] == ["\n## Verdict", "The recommendation of the judge."]
    assert "position taken" not in output


def test_list_and_the_latest_run_go_by_folder(world):
    assert "No runs found" in world.debate("status").out
    caching = world.json("codex vs gemini about caching")["id"]
    world.script({"exit": 1})
    world.debate("claude vs codex about a queue", exit=1)
    world.debate("claude vs codex about elsewhere", exit=1, cwd=world.home)
    (world.runs / caching / "summary.json").unlink()
    (world.runs / "not a run").mkdir()
    assert [(run["topic"], run["state"]) for run in world.json("list")["runs"]] == [
        ("a queue", "failed"),
        ("caching", "done"),
    ]
    assert len(world.json("list", "--all")["runs"]) == 3
    assert re.fullmatch(
        rf"{caching}  \d+ (s|min) ago · \$0.02\n  caching · codex, gemini\n"
        r"  done: codex won · The recommendation of the judge.\n",
        world.debate("list", "CACH").out,
    )
    assert world.json("status")["topic"] == "a queue"
    assert "fits 3 runs" in world.debate("status", caching[:4], exit=2).err


def test_the_demo_needs_no_tool_and_is_no_fallback(world):
    world.uninstall("claude", "codex", "gemini")
    assert "speakers are scripted" in world.debate("demo").out
    result = world.json("show")
    assert [each["status"] for each in result["objections"]] == ["conceded", "withdrawn"]
    assert [each["path"] for each in result["citations"] if each["status"] != "found"] == [
        "sessions.py"
    ]
    assert result["questions"][0]["answer"]
    world.debate("caching", "--tools", "script-a,script-b", exit=2)
