"""Findings as one review of a pull request."""

from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict

from rebuttal.model.change import Change, Hunk
from rebuttal.model.findings import Finding
from rebuttal.text.words import clip, count
from rebuttal.views.disarming import code_span, disarmed, disarmed_line
from rebuttal.views.fingerprints import fingerprints, standing

MOST_INLINE = 30
LONGEST_ARGUMENT = 4000
LONGEST_BODY = 60_000  # GitHub takes 65,536 characters
MOST_LEFT_OUT = 20


class InlineComment(TypedDict):
    """A comment on lines of the diff, as GitHub's API takes it."""

    path: str
    body: str
    line: int
    side: str
    start_line: NotRequired[int]
    start_side: NotRequired[str]


class Review(TypedDict):
    """A review, as GitHub's API takes it."""

    commit_id: str | None
    event: str
    body: str
    comments: list[InlineComment]


def pull_request_review(
    findings: Sequence[Finding],
    change: Change,
    outcome: str,
    posted: Iterable[str] = (),
    inline: bool = True,
) -> Review | None:
    """The review to post, or None if the texts already `posted` say it all.

    A finding goes beside its line only if the diff shows that line, since one that it does not
    show fails the whole review.
    """
    earlier = "\n".join(posted)
    shown = standing(findings)
    marks = {id: _mark(fingerprint) for id, fingerprint in fingerprints(shown).items()}
    own_mark = _mark(f"{change.head} {outcome}")
    if all(mark in earlier for mark in (own_mark, *marks.values())):
        return None
    comments: list[InlineComment] = []
    in_body, repeated = [], []
    for finding in shown:
        hunk = change.hunk_at(finding.path or "", finding.line or 0)
        if marks[finding.id] in earlier:
            repeated.append(f"- {_heading(finding)}{_place(finding)}")
        elif hunk and inline and len(comments) < MOST_INLINE:
            comments.append(_beside(finding, hunk, _in_full(finding, "", marks[finding.id])))
        else:
            in_body.append(_in_full(finding, _place(finding), marks[finding.id]))
    sections = [own_mark, _summary(findings, outcome), *in_body]
    if repeated:
        sections.append("\n".join(["Posted before, and still standing:", *repeated]))
    sections.append(_left_out(change))
    # COMMENT, since a merge is for people to approve, and GitHub allows no other on one's own work.
    return Review(commit_id=change.head, event="COMMENT", body=_body(sections), comments=comments)


def _mark(name: str) -> str:
    return f"<!-- rebuttal {name} -->"


def _summary(findings: Sequence[Finding], outcome: str) -> str:
    tallies = []
    for status in ("confirmed", "unsure", "dismissed", "fixed"):
        number = sum(finding.status == status for finding in findings)
        if number:
            tallies.append(f"{count(number, 'finding')} {status}")
    found = ", ".join(tallies) or "The reviewers found nothing"
    return f"**Rebuttal: {outcome}.** {found}."


def _heading(finding: Finding) -> str:
    doubt = ", unsure" if finding.status == "unsure" else ""
    return f"**{finding.severity.capitalize()}{doubt}:** {disarmed_line(clip(finding.title, 300))}"


def _place(finding: Finding) -> str:
    if not finding.path:
        return ""
    return f" ({code_span(f'{finding.path}:{finding.line or 1}')})"


def _in_full(finding: Finding, place: str, mark: str) -> str:
    argument = finding.argument
    if len(argument) > LONGEST_ARGUMENT:
        argument = f"{argument[:LONGEST_ARGUMENT]}…"
    why = disarmed_line(clip(finding.why, 1000))
    return "\n\n".join(filter(None, [_heading(finding) + place, disarmed(argument), why, mark]))


def _beside(finding: Finding, hunk: Hunk, text: str) -> InlineComment:
    first = finding.line or hunk.first
    last = min(max(first, finding.end_line or first), hunk.last)
    comment = InlineComment(path=hunk.path, body=text, line=last, side="RIGHT")
    if first < last:
        comment["start_line"] = first
        comment["start_side"] = "RIGHT"
    return comment


def _left_out(change: Change) -> str:
    names = [code_span(str(entry)) for entry in change.left_out[:MOST_LEFT_OUT]]
    if len(change.left_out) > MOST_LEFT_OUT:
        names.append(f"and {len(change.left_out) - MOST_LEFT_OUT} more")
    return f"Not reviewed: {', '.join(names)}." if names else ""


def _body(sections: list[str]) -> str:
    body = ""
    for section in filter(None, sections):
        if len(body) + len(section) > LONGEST_BODY:
            return f"{body}The rest does not fit here, and is in the saved report."
        body += f"{section}\n\n"
    return body.rstrip()
