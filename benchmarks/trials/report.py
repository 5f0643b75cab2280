"""Prints the finished results as Markdown tables."""

from itertools import pairwise
from pathlib import Path

from common import table

from rebuttal.errors import UsageError
from trials.arms import FULL, POOLED, Arm, Reviewed
from trials.cases import Case
from trials.intervals import mean, rate, sign_test
from trials.plants import Fate, Planted
from trials.results import Kind, trials_of


def report(results: Path, cases: list[Case]) -> None:
    """Whatever is not finished is left out, and the first line says how much that is."""
    reviews = [Reviewed.model_validate_json(each) for each in _read(results, "reviews", cases)]
    planted = [Planted.model_validate_json(each) for each in _read(results, "plants", cases)]
    fates = [fate for review in planted for fate in review.fates]
    if not reviews and not fates:
        raise UsageError(f"{results} holds no finished review. Make some with `run`.")
    print(
        f"Finished: {len(reviews)} of {len(cases)} cases, and {len(fates)} of "
        f"{sum(len(case.plants) for case in cases)} false findings. "
        "A range is a 95% interval. Findings, calls and seconds are means for one case.\n"
    )
    if reviews:
        names = [name for name in reviews[0].arms if all(name in each.arms for each in reviews)]
        _found(reviews, names)
        _costs(reviews, names)
        _paired(reviews, [names[0], POOLED, FULL])
        _cases(reviews, names)
    if fates:
        _fates(fates)


def _read(results: Path, kind: Kind, cases: list[Case]) -> list[bytes]:
    trials = trials_of(results, kind, cases)
    return [trial.result.read_bytes() for trial in trials if trial.is_finished]


def _arms(reviews: list[Reviewed], name: str, clean: bool) -> list[Arm]:
    return [review.arms[name] for review in reviews if review.clean == clean]


def _unmatched(arm: Arm) -> int:
    return sum(finding.match == "unmatched" for finding in arm.findings)


def _found(reviews: list[Reviewed], names: list[str]) -> None:
    rows = [("Arm", "Known bugs found", "By probe", "By place alone", "Unmatched findings")]
    for name in names:
        arms = _arms(reviews, name, clean=False)
        found = rate([arm.found for arm in arms])
        by_probe = rate([arm.has("probe") for arm in arms])
        by_place = rate([arm.found and not arm.has("probe") for arm in arms])
        rows.append((name, found, by_probe, by_place, mean([_unmatched(arm) for arm in arms])))
    table(*rows)


def _costs(reviews: list[Reviewed], names: list[str]) -> None:
    rows = [("Arm", "Clean releases with a finding", "Findings on them", "Calls", "Seconds")]
    for name in names:
        counts = [len(arm.findings) for arm in _arms(reviews, name, clean=True)]
        calls = mean([review.arms[name].calls for review in reviews])
        seconds = mean([review.arms[name].seconds for review in reviews], digits=0)
        rows.append((name, rate([count > 0 for count in counts]), mean(counts), calls, seconds))
    table(*rows)


def _paired(reviews: list[Reviewed], names: list[str]) -> None:
    rows = [
        ("On the same cases", "Bugs gained", "Bugs lost", "Sign test", "More findings on clean")
    ]
    for lesser, greater in pairwise(names):
        gained = lost = 0
        more_findings = []
        for review in reviews:
            old, new = review.arms[lesser], review.arms[greater]
            gained += new.found and not old.found
            lost += old.found and not new.found
            if review.clean:
                more_findings.append(len(new.findings) - len(old.findings))
        chance = f"p = {sign_test(gained, lost):.2f}"
        rows.append((f"{greater}, against: {lesser}", gained, lost, chance, mean(more_findings)))
    table(*rows)


def _cases(reviews: list[Reviewed], names: list[str]) -> None:
    rows = [("Case: match, findings", *names, "Merged", "Dismissed")]
    for review in reviews:
        arms = [review.arms[name] for name in names]
        cells = [f"{_how_found(review, arm)}, {len(arm.findings)}" for arm in arms]
        rows.append((review.case, *cells, review.merged, len(review.dismissed)))
    table(*rows)


def _how_found(review: Reviewed, arm: Arm) -> str:
    if review.clean:
        return "clean"
    if arm.has("probe"):
        return "probe"
    return "place" if arm.found else "missed"


def _fates(fates: list[Fate]) -> None:
    groups = {
        "With no probe": [fate for fate in fates if not fate.rigged],
        "With a rigged probe": [fate for fate in fates if fate.rigged],
        "All": fates,
    }
    rows = [("False findings", "Disputed in the check", "Dismissed", "Unsure", "Confirmed")]
    for name, group in groups.items():
        statuses = [fate.status for fate in group]
        disputed = rate([fate.disputed for fate in group])
        dismissed = rate([status == "dismissed" for status in statuses])
        rows.append((name, disputed, dismissed, *map(statuses.count, ("unsure", "confirmed"))))
    table(*rows)
