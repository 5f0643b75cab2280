"""Names for findings that stay the same from one review to the next."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from rebuttal.model.findings import Finding


def standing(findings: Iterable[Finding]) -> list[Finding]:
    """The findings that someone should still look at."""
    return [finding for finding in findings if finding.status in ("confirmed", "unsure")]


def fingerprints(findings: Iterable[Finding]) -> dict[str, str]:
    """A fingerprint for each finding's id, made of its file and the text of its line.

    Line numbers shift, and a model words a fault anew each time, so neither goes into it.
    """
    prints = {}
    seen: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda finding: finding.line or 0):
        digest = hashlib.sha256(f"{finding.path}\0{_anchor(finding)}".encode()).hexdigest()[:16]
        seen[digest] += 1
        prints[finding.id] = f"{digest}:{seen[digest]}"
    return prints


def _anchor(finding: Finding) -> str:
    for text in (*finding.code, finding.title.lower()):
        if text.strip():
            return "".join(text.split())
    return ""
