"""Finds where the conclusion after "AGREED:" ends, since no bracket closes it."""

import re

from rebuttal.text.layout import Layout, Span, span_at

NOT_A_SPACE = re.compile(r"\S")


def read_conclusion(layout: Layout, start: int, limit: int) -> tuple[str, int]:
    """The sentence that starts there, with the list or lines that belong to it, and its end."""
    end = _end_of_the_sentence(layout, start, limit)
    end = min(limit, _end_of_what_belongs(layout, Span(start, end), limit))
    conclusion = layout.text[start:end].lstrip("*_").strip()
    if conclusion.count("**") % 2:  # the emphasis began before the marker
        conclusion = "".join(conclusion.rsplit("**", 1))
    return conclusion, end


def continues(line: str, next_line: str) -> bool:
    """Whether a sentence was wrapped from one line onto the next."""
    return not line.rstrip("*_ ").endswith((".", "!", "?")) and next_line.lstrip()[:1].islower()


def _announces(words: str) -> bool:
    """Whether the words leave it to later lines to say what was agreed."""
    words = words.strip("*_ \t")
    return not words or words.endswith((":", "："))


def _end_of_the_sentence(layout: Layout, start: int, limit: int) -> int:
    end = layout.line_at(start).end
    paragraph = span_at(layout.paragraphs, start)
    while paragraph and end < min(paragraph.end, limit):
        so_far = layout.text[start:end]
        if _announces(so_far):
            return paragraph.end
        next_line = layout.line_at(end + 1)
        if not continues(so_far, layout.text[next_line.start : next_line.end]):
            break
        end = next_line.end
    return end


def _end_of_what_belongs(layout: Layout, sentence: Span, limit: int) -> int:
    """Takes in a list that follows directly, or whatever block the sentence announces."""
    next_word = NOT_A_SPACE.search(layout.text, sentence.end, limit)
    if not next_word:
        return sentence.end
    next_line = layout.line_at(next_word.start())
    announces = _announces(layout.text[sentence.start : sentence.end])
    follows_directly = next_line.start == sentence.end + 1
    if next_line.start in layout.lists and (announces or follows_directly):
        return layout.lists[next_line.start].end
    passage = span_at(layout.passages, next_line.start)
    if announces and passage:
        return passage.end
    return sentence.end
