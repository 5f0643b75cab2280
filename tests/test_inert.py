"""Whatever anyone wrote stays text, in any renderer and in any place of our Markdown."""

import html
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from rebuttal.text.markdown import inert, inert_cell, inert_line, verbatim
from rebuttal.views.terminal import Prose

RENDERERS = [MarkdownIt("commonmark").enable("table"), MarkdownIt("commonmark")]
LIVE = re.compile(r"<(?:img|a |T>|script|!--)")
DEEP = "".join(f"{'  ' * depth}- level{depth}\n" for depth in range(30))
PIECES = [
    *"`\\|\n[]()!:<>#*-~ ",
    *["``", "```", "~~~", "\n\n", "\n    ", "\n> ", "\n- ", "\n|---|---|\n", "](", "]: ", "1. "],
    *["<img src=x>", "<T>", "<script>", "<!--", "a word ", "a word "],
]
scraps = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def shown(markdown, renderer=RENDERERS[0]):
    page = renderer.render(markdown)
    assert not LIVE.search(page), markdown
    return html.unescape(re.sub("<[^>]+>", "", page))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Use `\\` for <img src=x> or `/`.", "Use \\ for <img src=x> or /."),
        ("| a | b |\n|---|---|\n| `a | List<T>` | c |", "a | List<T>\nc"),
        ("| a | b |\n|---|---|\n| `a \\| List<T>` | c |", "a | List<T>\nc"),
        ("| a | b |\n|---|---|\n| c | d | e |", "d | e"),
        ("A `span\nover` <img src=x> `lines`", "A span over <img src=x> lines"),
        ("A `span\n<script>over` lines", "<script>over"),
        ("[a](b`c) <img src=x> `", "<img src=x>"),
        ("[note]: gone", "[note]: gone"),
        (
            "f[0](x) &copy; \\\\host\\.a __init__.py C:\\\nend",
            "f[0](x) &copy; \\\\host\\.a __init__.py C:\\",
        ),
        ("``` is never closed", "is never closed"),
        (DEEP, "level29"),
        ("> " * 60 + "deep", "deep"),
    ],
)
def test_nothing_is_live_or_lost(text, kept):
    page = shown(f"- An item\n\n{inert(text)}\n\n# The end")
    assert kept in page
    assert page.endswith("\nThe end\n")


def test_ordinary_markdown_is_left_as_it_is():
    text = (
        "## A\n\n- **b** `List<T>` a\\_b, 1 < 2\n\n```html\n<img src=x>\n```\n\n| a |\n|---|\n| b |"
    )
    assert inert(text) == text


@given(scraps, st.sampled_from(RENDERERS))
def test_a_block_keeps_its_words_and_spares_what_follows(text, renderer):
    markdown = f"- An item\n\n{inert(text)}\n\n# The end"
    assert shown(markdown, renderer).count("word") == text.count("word")
    assert renderer.render(markdown).endswith("<h1>The end</h1>\n")


@given(scraps, scraps, st.sampled_from(["# {} and {}", "- {}\n- {}", "**A:** {} and {}"]))
def test_a_line_can_stand_anywhere(first, second, place):
    markdown = place.format(inert_line(first), inert_line(second)) + "\n\n# The end"
    assert shown(markdown).count("word") == (first + " " + second).count("word")
    assert not re.search("<(pre|blockquote|table|ol|h2)", RENDERERS[0].render(markdown))


@given(scraps)
def test_a_cell_stays_one_cell(text):
    markdown = f"| a | b |\n|---|---|\n| {inert_cell(text)} | last |"
    assert shown(markdown).count("word") == text.count("word")
    assert "<td>last</td>" in RENDERERS[0].render(markdown)


@given(scraps)
def test_verbatim_text_is_shown_exactly(text):
    assert shown(verbatim(f"{text}.")) == f"{text}.\n\n"


def test_no_view_of_a_run_swallows_what_follows_a_fence_or_a_deep_list(world):
    reply = f"{DEEP}\n[OBJECTION high: ``` Use `a | List<T>`]\nAfter the list.\n[ASK_USER: Which?]"
    world.script({"turn": "r1/challenger", "say": reply})
    world.debate("codex vs gemini about ~~~ fences", exit=42)
    world.debate("answer", world.run.name, "```\nThis one\n```")
    markdown = shown(world.debate("export", "--as", "md").out)
    page = html.unescape(re.sub("<[^>]+>", "", world.debate("export", "--as", "html").out))
    for view in (markdown, page):
        for kept in ("level29", "After the list.", "``` Use a | List<T>", "~~~ fences", "This one"):
            assert kept in view
    assert RENDERERS[0].render(world.debate("export", "--as", "md").out).count("<h2>Round") == 4


def test_the_terminal_shows_it_all():
    console = Console(width=200, file=io.StringIO())
    console.print(Prose(inert(f"Use `\\` for <img src=x> or `/`.\n\n{DEEP}\nThe end.")))
    for kept in ("Use \\ for <img src=x> or /.", "level29", "The end."):
        assert kept in console.file.getvalue()
