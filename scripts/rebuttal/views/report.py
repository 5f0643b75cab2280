"""What a report says, and in what order. Markdown, the terminal and the page only lay it out."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from rebuttal.model.change import Change
from rebuttal.model.replies import Citation
from rebuttal.model.request import JUDGE
from rebuttal.model.run import Run
from rebuttal.model.verdict import Outcome, Verdict
from rebuttal.text.words import and_list, count, one_line
from rebuttal.views import brevity, ledger
from rebuttal.views.brevity import Sections
from rebuttal.views.probes import caveats, in_brief
from rebuttal.views.state import lineage, spent

Tone = Literal["good", "doubtful", "bad", "neutral"]

FIRST_SCREEN = 190  # words, before its footnotes
LONGEST_ANSWER = 55
LONGEST_HEADLINE = 80
LONGEST_EXPERIMENT = 25
MOST_REASONS = 4
LEAST_ACTIONS = 2
MOST_PLACES = 3  # of citations that were not found

SAVED = "Saved"
DECIDE = "For you to decide"
OPEN = "Still open"
WHY = "Why"
UNASKED = "Questions that were not put to you"
WOULD_CHANGE = "What would change it"
DISAGREEMENTS = "Disagreements"
EXPERIMENT = "What would settle it"

TONES: dict[Outcome | None, Tone] = {
    "APPROVED": "good",
    "CONDITIONAL": "doubtful",
    "BLOCKED": "bad",
    None: "neutral",  # a recommendation may as well be "do not merge"
}
WHAT_A_MATCH_PROVES = (
    "A match proves only that the text exists, not that the claim follows from it."
)
QUALITY = {
    "disagreement": "real disagreement",
    "evidence": "evidence",
    "depth": "depth",
}
ORDERS = {
    True: "The judge ruled the same whichever side it read first.",
    False: "A close call: it mattered which side the judge read first.",
    None: "The judge ruled once, with no second reading.",
}


@dataclass(frozen=True, kw_only=True)
class Report:
    """A verdict in words. In every list, an item's later lines are its sub-items."""

    heading: str
    tone: Tone
    answer: str
    facts: dict[str, str]  # the winner, and how firm it is
    sections: Sections
    scope: str = ""  # for a change: what was reviewed, by whom, and at what cost
    footnotes: list[str] = field(default_factory=list)  # on a first screen: how the run went
    rest: Sections = field(default_factory=dict)  # what a first screen cut short or left out

    @property
    def has_a_headline(self) -> bool:
        """Whether the answer is one short paragraph, which may be set in bold."""
        return "\n\n" not in self.answer and brevity.size(self.answer) <= LONGEST_HEADLINE


def report(run: Run, verdict: Verdict, full: bool = True) -> Report:
    """The report on a finished run: all of it, or its first screen."""
    told = Report(
        heading=_heading(run, verdict),
        tone=_tone(run, verdict),
        answer=verdict.recommendation,
        facts=_facts(run, verdict, full),
        sections=_formats_own(run, verdict),
    )
    if run.request.change:  # its findings take the place of our sections
        return replace(told, scope=_scope(run, run.request.change))
    if not full:
        return _first_screen(run, verdict, told)
    sections = _leading(run, verdict, brevity.paragraphs(verdict.reasoning), still_open=[])
    sections = brevity.without_repeats(sections | _folded(run, verdict), told.answer)
    return replace(told, sections=sections)


def has_more(run: Run, verdict: Verdict) -> bool:
    """Whether the whole report says anything that its first screen does not."""
    if run.request.change:
        return False
    recorded = run.objections or run.citations or run.probes
    return bool(recorded or report(run, verdict, full=False).rest)


def _heading(run: Run, verdict: Verdict) -> str:
    heading = run.presentation.heading
    if verdict.outcome:
        heading += f": {verdict.outcome}"
    return f"{heading} (partial)" if run.partial else heading


def is_a_close_call(verdict: Verdict) -> bool:
    """Where the sides agree, it does not matter which of them the judge preferred."""
    return verdict.order_stable is False and not verdict.agreed


def _tone(run: Run, verdict: Verdict) -> Tone:
    if verdict.outcome != "BLOCKED" and (is_a_close_call(verdict) or run.partial):
        return "doubtful"
    return TONES[verdict.outcome]


def _scope(run: Run, change: Change) -> str:
    size = f"{count(len(change.files), 'file')}, +{change.added:,} −{change.removed:,}"
    if not run.usage.calls:
        return f"Checked {change.summary} ({size}) without a model · {spent(run)}"
    reviewers = and_list(seat.spec for seat in run.debaters)
    return f"Reviewed {change.summary} ({size}) with {reviewers} · {spent(run)}"


def _facts(run: Run, verdict: Verdict, full: bool) -> dict[str, str]:
    facts = _result(run, verdict) | {"Checked by code": " ".join(verdict.notes)}
    if run.partial:
        facts["Partial"] = f"Some turns are missing; the arguing ended because {run.ended}."
    if not run.request.change:
        facts |= _objections(run, full)
    facts |= lineage(run)
    return {name: text for name, text in facts.items() if text}


def _objections(run: Run, full: bool) -> dict[str, str]:
    """A first screen has sections for those that are unsettled, and for what a new run changed."""
    if full:
        return {"Objections": ledger.tally(run)}
    if run.request.parent:
        return {}
    return {"Objections settled": ledger.tally(run, leaving_out=ledger.UNSETTLED)}


def _result(run: Run, verdict: Verdict) -> dict[str, str]:
    """Who prevailed, and how firmly."""
    facts = {}
    orders = ORDERS[verdict.order_stable]
    if verdict.agreed:
        facts["Sides"] = "They agree."
        if verdict.order_stable is not None:
            orders = "The judge found this in both of its readings."
    elif verdict.winner:
        stance = run.seats[verdict.winner].stance
        name = run.name(verdict.winner)
        facts[run.presentation.winner] = f"{name}, for “{stance}”" if stance else name
    if verdict.confidence is not None:
        facts["How firm"] = f"{orders} Self-reported confidence: {verdict.confidence:.0%}."
    if verdict.experiment and not verdict.agreed:
        facts[EXPERIMENT] = verdict.experiment
    return facts


def _formats_own(run: Run, verdict: Verdict) -> Sections:
    """The sections that every report shows whole."""
    ours_to_place = (run.presentation.to_do, *run.presentation.folded)
    sections = {}
    for title, items in verdict.sections.items():
        if items and title not in ours_to_place:
            sections[title] = _flat(items)
    if verdict.files:
        sections[SAVED] = [f"{run.path}/{name}" for name in verdict.files]
    return sections


def _leading(run: Run, verdict: Verdict, reasons: list[str], still_open: list[str]) -> Sections:
    """What a busy reader needs, in the order in which they need it."""
    to_do = run.presentation.to_do
    questions = [_nested(each.question, each.options) for each in verdict.decisions]
    return {
        to_do: _flat(verdict.sections.get(to_do, [])),
        **_formats_own(run, verdict),
        DECIDE: (questions or _flat(verdict.unresolved)) + ledger.escalated(run),
        OPEN: still_open,
        WHY: reasons,
        UNASKED: _flat(run.unasked),
        WOULD_CHANGE: _flat(verdict.would_change_if),
    }


def _folded(run: Run, verdict: Verdict) -> Sections:
    """What only the full report has."""
    grades = [f"{QUALITY[name]}: {grade}" for name, grade in (verdict.quality or {}).items()]
    return {
        **{title: _flat(verdict.sections.get(title, [])) for title in run.presentation.folded},
        "Agreements": _flat(verdict.agreements),
        DISAGREEMENTS: disagreements(run, verdict),
        "The judge's criteria": _flat(verdict.criteria),
        "Quality of the debate": _flat([" · ".join(grades).capitalize()]),
    }


def disagreements(run: Run, verdict: Verdict) -> list[str]:
    """Each point, with where each side stands on it."""
    items = []
    for each in verdict.disagreements:
        sides = [f"{run.name(side.side)}: {side.position}" for side in each.positions]
        items.append(_nested(each.point, sides))
    return items


def _first_screen(run: Run, verdict: Verdict, whole: Report) -> Report:
    """However much the judge wrote. Each thing that does not fit whole is in `rest`."""
    reasons = []
    for paragraph in brevity.paragraphs(verdict.reasoning):
        reasons += brevity.sentences(paragraph)
    leading = _leading(run, verdict, reasons, _still_open(run, verdict))
    everything = brevity.without_repeats(leading | _folded(run, verdict), whole.answer)

    told = _with_a_short_head(run, verdict, whole)
    flexible = {}
    for title, items in everything.items():
        if title in leading and title not in whole.sections:
            flexible[title] = items[:MOST_REASONS] if title == WHY else items
    needed = {title: 1 for title in flexible if title != WOULD_CHANGE}
    if run.presentation.to_do in needed:
        needed[run.presentation.to_do] = LEAST_ACTIONS
    shown = whole.sections | brevity.fitted(flexible, _room_beside(told), needed)

    sections, rest = {}, dict(told.rest)
    for title in leading:
        if title in shown:
            sections[title] = _saying_what_is_missing(title, shown[title], everything)
    for title, items in everything.items():
        if missing := [item for item in items if item not in shown.get(title, [])]:
            rest[title] = missing
    return replace(told, sections=sections, rest=rest)


def _room_beside(told: Report) -> int:
    """The words left beside what is always shown. Nobody reads a path or a footnote as prose."""
    fixed = [told.heading, told.answer, *told.facts, *told.facts.values()]
    for title, items in told.sections.items():
        if title != SAVED:
            fixed += [title, *items]
    return FIRST_SCREEN - sum(map(brevity.size, fixed))


def _still_open(run: Run, verdict: Verdict) -> list[str]:
    """The open objections or, where there are none, the points on which the sides differ."""
    if not ledger.with_status(run, "open"):
        return disagreements(run, verdict)
    return ledger.still_open(run, told=verdict.sections.get(run.presentation.to_do, []))


def _with_a_short_head(run: Run, verdict: Verdict, whole: Report) -> Report:
    """Only a judge's summing-up is cut. Without a judge, the answer is the speakers' own work."""
    answer, facts, rest = whole.answer, dict(whole.facts), {}
    if verdict.confidence is not None:
        answer = brevity.shortened(answer, LONGEST_ANSWER)
    if answer != whole.answer:
        rest["The whole recommendation"] = brevity.paragraphs(whole.answer)
    if EXPERIMENT in facts:
        facts[EXPERIMENT] = brevity.shortened(facts[EXPERIMENT], LONGEST_EXPERIMENT)
    if facts != whole.facts:
        rest[EXPERIMENT] = _flat([whole.facts[EXPERIMENT]])
    if not_found := _not_found(run):
        facts["Cited but not found"] = not_found
    footnotes = [*in_brief(run), *about(run), spent(run, tokens=False)]
    return replace(whole, answer=answer, facts=facts, footnotes=footnotes, rest=rest)


def _saying_what_is_missing(title: str, shown: list[str], everything: Sections) -> list[str]:
    more = len(everything.get(title, [])) - len(shown)
    if more <= 0 or title in (WHY, WOULD_CHANGE):
        return shown
    return [*shown, f"{brevity.CUT} and {more} more"]


def _not_found(run: Run) -> str:
    places = [f"`{each.place}`" for each in citations(run) if each.status == "not_found"]
    places = list(dict.fromkeys(places))
    if places[MOST_PLACES:]:
        places[MOST_PLACES:] = [f"and {len(places) - MOST_PLACES} more"]
    return ", ".join(places)


def _flat(items: list[str]) -> list[str]:
    return [one_line(item) for item in items if item]


def _nested(item: str, sub_items: list[str]) -> str:
    return "\n".join(_flat([item, *sub_items]))


def citations(run: Run) -> list[Citation]:
    """Every citation, in the order of the debate."""
    found = []
    for turn in run.said:
        found += run.citations.get(turn.key, [])
    return found


def citation_counts(run: Run) -> str:
    """How the checks came out, and what they show."""
    counts = Counter(citation.status.replace("_", " ") for citation in citations(run))
    listed = ", ".join(f"{number} {status}" for status, number in sorted(counts.items()))
    return f"{count(counts.total(), 'citation')}: {listed}. {WHAT_A_MATCH_PROVES}"


def citation_line(citation: Citation) -> str:
    """How one check came out."""
    status = citation.status.replace("_", " ")
    return f"{status} ({citation.note})" if citation.note else status


def judges_kin(run: Run) -> list[str]:
    """A warning, where a judge that has ruled is of the same family as a side."""
    judge = run.seats.get(JUDGE)
    if judge is None or not any(turn.role == JUDGE for turn in run.turns.values()):
        return []
    kin = []
    for seat in run.debaters:
        if seat.spec == judge.spec or (seat.family and seat.family == judge.family):
            kin.append(run.name(seat.role))
    if not kin:
        return []
    sides = and_list(kin)
    return [f"The judge ({judge.tool}) shares a model family with {sides}, and may favour it."]


def _ending_is_plain(run: Run) -> bool:
    """Whether the rest of the report shows why the run ended."""
    if run.partial or run.presentation.quotes_its_turns:
        return True
    return bool(run.verdict and run.verdict.agreed and JUDGE not in run.seats)


def about(run: Run) -> list[str]:
    """How the run went."""
    lines = []
    if run.ended and not _ending_is_plain(run):
        lines.append(f"The debate ended because {run.ended}.")
    if run.request.scripted:
        lines.append("The speakers were scripted: this is a demo, and no model was called.")
    families = {seat.family for seat in run.debaters}
    models = {seat.spec for seat in run.debaters}
    if len(models) > 1 and len(families) == 1 and None not in families:
        lines.append("All sides are one model family, and share its blind spots.")
    return [*lines, *caveats(run, run.probes), *judges_kin(run), *run.warnings]
