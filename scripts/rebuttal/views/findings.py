"""What the report on a change says: how each finding is worded."""

from pathlib import PurePath

from rebuttal.model.findings import Finding
from rebuttal.model.run import Run
from rebuttal.text.words import and_list, clip
from rebuttal.views import probes
from rebuttal.views.report import judges_kin

STANDING = ("confirmed", "unsure")


def standing(run: Run) -> list[Finding]:
    """The findings that the author must read, the worst first."""
    findings = run.verdict.findings if run.verdict else []
    return [each for each in findings if each.status in STANDING]


def dismissed(run: Run) -> list[Finding]:
    """The findings that did not stand. They are listed, never hidden."""
    findings = run.verdict.findings if run.verdict else []
    return [each for each in findings if each.status not in STANDING]


def settled(run: Run) -> dict[str, list[str]]:
    """A line for each of those, under "Fixed" or "Dismissed"."""
    lines: dict[str, list[str]] = {}
    for finding in dismissed(run):
        lines.setdefault(finding.status.capitalize(), []).append(in_a_line(run, finding))
    return lines


def place(finding: Finding) -> str:
    """`path:line` or `path:from-to`; empty where no citation of it held."""
    if finding.path is None:
        return ""
    end = f"-{finding.end_line}" if finding.end_line else ""
    return f"{finding.path}:{finding.line}{end}"


def weight(finding: Finding) -> str:
    """Its severity, with any doubt."""
    return f"{finding.severity}, unsure" if finding.status == "unsure" else finding.severity


def heading(finding: Finding) -> str:
    """Its id, how grave it is, where it is and what goes wrong."""
    parts = [finding.id, weight(finding)]
    if finding.path:
        parts.append(f"`{place(finding)}`")
    return " · ".join([*parts, finding.title])


def in_a_line(run: Run, finding: Finding) -> str:
    """A dismissed finding, with the reason."""
    finders = and_list(run.name(role) for role in finding.found_by)
    results = []
    for id in finding.probes:
        is_the_reason = finding.status == "fixed" and run.probes[id].shows == "passes"
        if not (is_the_reason and id in finding.why):
            results.append(f"Probe {probes.outcome(run.probes[id])}")
    return " ".join([f"{heading(finding)}, from {finders}.", clip(finding.why, 400), *results])


def worth_knowing(run: Run) -> list[str]:
    """What bears on how far the findings can be trusted. Most reviews have nothing here."""
    unasked = [f"A question that was not put to you: {question}" for question in run.unasked]
    findings = run.verdict.findings if run.verdict else []
    caveats = probes.caveats(run, [id for finding in findings for id in finding.probes])
    return [*unasked, *caveats, *judges_kin(run), *run.warnings]


def numbered_code(finding: Finding) -> str:
    """Its lines of code, each after its number."""
    first = finding.line or 1
    width = len(str(first + len(finding.code) - 1))
    lines = [f"{number:>{width}}  {line}" for number, line in enumerate(finding.code, first)]
    return "\n".join(lines)


def argument_and_fix(finding: Finding) -> list[str]:
    """Its argument, with the fix that ends it set apart so that it can be found."""
    argument, label, fix = finding.argument.rpartition("\nFix:")
    if label and "```" not in argument:  # else that line may be code
        return [argument.rstrip(), f"**Fix:**{fix}"]
    return [finding.argument] if finding.argument else []


def language(finding: Finding) -> str:
    """What a highlighter calls its file's language."""
    ending = PurePath(finding.path or "").suffix.removeprefix(".")
    return ending if ending.isalnum() else ""


def grounds(run: Run, finding: Finding) -> str:
    """Who found it, and why it stands."""
    finders = and_list(run.name(role) for role in finding.found_by)
    sentences = [f"Found by {finders}.", finding.why]
    for id in finding.same:
        sentences.append(f"Also raised as {id}: “{run.objections[id].title}”.")
    if finding.path is None:
        sentences.append("It cites no line that code could find.")
    return " ".join(sentences)
