"""The earlier turns as a prompt shows them, within a limit."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from rebuttal.engine.templates import Templates, untagged
from rebuttal.engine.user_input import UserInput
from rebuttal.model.events import Turn
from rebuttal.model.run import Run
from rebuttal.text.words import clip

LIMIT = 200_000  # bytes
BLOCK = 50_000
MOST_CITATIONS_SHOWN = 30
LONGEST_ANSWER = 600  # characters beside a turn; the section on the user's input has all of it
MIDDLE_LEFT_OUT = "\n\n(For length, the middle is left out.)\n\n"


@dataclass(frozen=True)
class ShownTurn:
    """What a template knows of a turn. Overrides rely on these names."""

    role: str
    label: str
    stage: str
    answers: str
    raised: list[str]  # the ids that code gave its objections
    text: str
    citations: list[dict[str, object]]
    more_citations: int
    probes: str  # their scripts and outputs, as shared/probe_results.j2 lays them out
    told: list[str]  # what the user said next
    shown: str = ""  # all of that, as shared/turn.j2 lays it out
    size: int = 0


class Transcript:
    """Lays out turns for one kind of reader. `mask` hides what that reader may not know."""

    def __init__(
        self, run: Run, user_input: UserInput, templates: Templates, mask: Callable[[str], str]
    ) -> None:
        self._run = run
        self._user_input = user_input
        self._templates = templates
        self._mask = mask
        self._laid_out: dict[str, ShownTurn] = {}

    def show(self, turns: Sequence[Turn], taken: int) -> list[ShownTurn]:
        """Leaves out the oldest middle turns of a long debate. `taken` bytes are already used."""
        for turn in turns:
            known = self._laid_out.get(turn.key)
            if known is None or known.told != self._told_after(turn):
                self._laid_out[turn.key] = self._lay_out(turn)
        excess = taken + sum(self._laid_out[turn.key].size for turn in turns) - LIMIT
        # Drop whole blocks, so that the prompt's start changes seldom and vendors' caches hit.
        to_drop = math.ceil(excess / BLOCK) * BLOCK
        stay = _last_of_each_role(turns) | _last_of_each_role(reversed(turns))
        kept = []
        for turn in turns:
            shown = self._laid_out[turn.key]
            if to_drop > 0 and turn.key not in stay:
                to_drop -= shown.size
            else:
                kept.append(shown)
        share = fair_share([turn.size for turn in kept], max(LIMIT - taken, BLOCK))
        return [self._cut_to(share, turn) for turn in kept]

    def _cut_to(self, size: int, turn: ShownTurn) -> ShownTurn:
        """Leaves out the middle of a turn that is too long. Its markers are mostly at its ends."""
        if turn.size <= size:
            return turn
        probes_excess = len(turn.probes.encode()) - size // 2
        turn = self._rendered(replace(turn, probes=shortened(turn.probes, probes_excess)))
        return self._rendered(replace(turn, text=shortened(turn.text, turn.size - size)))

    def _lay_out(self, turn: Turn) -> ShownTurn:
        run = self._run
        answered = [run.turns[key] for key in turn.answers if key in run.turns]
        answers = [f"{run.seats[each.role].label}'s {each.stage}" for each in answered]
        citations = list(dict.fromkeys(run.citations.get(turn.key, [])))
        false_first = sorted(citations, key=lambda each: each.status != "not_found")
        checks = false_first[:MOST_CITATIONS_SHOWN]
        parts = ShownTurn(
            role=turn.role,
            label=run.seats[turn.role].label,
            stage=turn.stage,
            answers=", ".join(answers),
            raised=[id for id, each in run.objections.items() if each.history[0].turn == turn.key],
            text=untagged(self._mask(self._without_scripts(turn))),
            citations=[asdict(each) | {"place": each.place} for each in checks],
            more_citations=len(citations) - len(checks),
            probes=self._probes_of(turn),
            told=self._told_after(turn),
        )
        return self._rendered(parts)

    def _told_after(self, turn: Turn) -> list[str]:
        answers = [each.answer for each in self._user_input.answered if each.key == turn.key]
        return [untagged(clip(answer, LONGEST_ANSWER)) for answer in answers if answer]

    def _without_scripts(self, turn: Turn) -> str:
        """The script of a probe that ran is shown once, beside its output."""
        text = turn.text
        for probe in self._run.probes_in(turn.key):
            if probe.after:
                pointer = f"\n(The script is shown below, as probe {probe.id}.)\n"
                text = text.replace(f"\n{probe.script.strip()}\n", pointer, 1)
        return text

    def _probes_of(self, turn: Turn) -> str:
        probes = [asdict(probe) for probe in self._run.probes_in(turn.key)]
        if not probes:
            return ""
        return self._mask(self._templates.render("shared/probe_results", probes=probes))

    def _rendered(self, parts: ShownTurn) -> ShownTurn:
        shown = self._templates.render("shared/turn", it=vars(parts)) + parts.probes
        return replace(parts, shown=shown, size=len(shown.encode()))


def shortened(text: str, excess: int) -> str:
    """The text without at least `excess` bytes from its middle."""
    if excess <= 0:
        return text
    data = text.encode()
    half = max(0, len(data) - excess - len(MIDDLE_LEFT_OUT)) // 2
    start, end = data[:half], data[len(data) - half :]
    return start.decode(errors="ignore") + MIDDLE_LEFT_OUT + end.decode(errors="ignore")


def fair_share(sizes: list[int], room: int) -> int:
    """The most that each may take for all to fit, where the small leave their rest to the large."""
    for place, size in enumerate(sorted(sizes)):
        share = room // (len(sizes) - place)
        if size > share:
            return share
        room -= size
    return max(sizes, default=0)


def _last_of_each_role(turns: Iterable[Turn]) -> set[str]:
    keys = {turn.role: turn.key for turn in turns}
    return set(keys.values())
