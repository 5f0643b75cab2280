"""Findings as SARIF 2.1.0, with the fields that GitHub's code scanning needs."""

import json
import re
from collections.abc import Sequence
from urllib.parse import quote

from rebuttal import __version__
from rebuttal.errors import UsageError
from rebuttal.model.change import Change
from rebuttal.model.findings import Finding
from rebuttal.model.run import Run
from rebuttal.views.fingerprints import fingerprints, standing

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
LEVELS = {"blocker": "error", "high": "error", "medium": "warning", "low": "note"}
# One rule for all: GitHub opens a new alert when the rule differs, and a severity may.
RULE = {
    "id": "rebuttal/finding",
    "name": "ReviewFinding",
    "shortDescription": {"text": "A fault that the change brings in"},
    "fullDescription": {
        "text": "One AI tool raised this fault, and the others tried to refute it."
    },
    "help": {"text": "The message says what goes wrong, and why the finding stands."},
    "defaultConfiguration": {"level": "warning"},
}
LINK = re.compile(r"\[([^\[\]]*)\](?=\()")  # the first half of [text](target)
ONLY_FOR_A_CHANGE = "SARIF holds the findings of a change's review. Save any other run as JSON."


def sarif(run: Run) -> str:
    """A run's log. An empty one would close every alert, so an unfinished review has none."""
    if run.request.change is None:
        raise UsageError(ONLY_FOR_A_CHANGE)
    if run.verdict is None:
        raise UsageError(f"{run.id} has no findings to export yet. Resume it first.")
    return sarif_log(run.verdict.findings, run.request.change)


def sarif_log(findings: Sequence[Finding], change: Change) -> str:
    """The confirmed and unsure findings of a finished review."""
    shown = standing(findings)
    prints = fingerprints(shown)
    run = {
        "tool": {"driver": {"name": "Rebuttal", "semanticVersion": __version__, "rules": [RULE]}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, prints[finding.id], change) for finding in shown],
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(finding: Finding, fingerprint: str, change: Change) -> dict[str, object]:
    level = LEVELS[finding.severity]
    if finding.status == "unsure" and level == "error":
        level = "warning"
    return {
        "ruleId": RULE["id"],
        "ruleIndex": 0,
        "level": level,
        "message": {"text": _message(finding)},
        "locations": [{"physicalLocation": _location(finding, change)}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {"id": finding.id, "severity": finding.severity, "status": finding.status},
    }


def _message(finding: Finding) -> str:
    paragraphs = [
        f"{finding.title} ({finding.severity}, {finding.status})",
        finding.argument,
        finding.why,
    ]
    if not finding.path:
        paragraphs.append("This finding names no line, so it is shown at the start of the change.")
    text = "\n\n".join(filter(None, paragraphs))
    # SARIF reads {0} as a placeholder and [text](target) as a link.
    return LINK.sub(r"\\[\1\\]", text.replace("{", "{{").replace("}", "}}"))


def _location(finding: Finding, change: Change) -> dict[str, object]:
    if finding.path:
        path, first = finding.path, finding.line or 1
    elif change.hunks:  # GitHub refuses a result that has no place
        path, first = change.hunks[0].path, change.hunks[0].first
    else:
        path, first = change.files[0], 1
    last = max(first, finding.end_line or first)
    hunk = change.hunk_at(path, first)
    if hunk:  # a pull request shows an alert only if all its lines are in the diff
        last = min(last, hunk.last)
    region = {"startLine": first, "startColumn": 1, "endLine": last}
    if last - first < len(finding.code):
        region["endColumn"] = len(finding.code[last - first]) + 1
    return {"artifactLocation": {"uri": quote(path), "uriBaseId": "%SRCROOT%"}, "region": region}
