"""Reads a change again for a recheck: as it is now, and how it differs from what models read."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.change import Change
from rebuttal.model.findings import Finding
from rebuttal.text.files import STANDARD_INPUT, read_text
from rebuttal.workspace import patches
from rebuttal.workspace.changes import (
    LARGEST_PATCH,
    Compared,
    Material,
    Reader,
    material_of,
    read_change,
)
from rebuttal.workspace.diff import diff_trees
from rebuttal.workspace.git import Git
from rebuttal.workspace.history import checked_out
from rebuttal.workspace.moved_targets import refuse_another_branch, span_now
from rebuttal.workspace.screening import Screen
from rebuttal.workspace.targets import Span


@dataclass(frozen=True)
class Rereading:
    """One change that was reviewed, in its project."""

    folder: str
    earlier: Change
    began_at: str | None  # the commit that was checked out then
    limit: int
    runs: Path

    def now(self) -> Material:
        """The change as it stands, even if nothing is left of it."""
        target = self.earlier.target
        if self.earlier.after is None:  # a patch that fitted nothing has only its own text
            self._require_the_patch()
            return read_change(self.folder, target, self.limit, self.runs)
        git = Git.at(self.folder)
        with git.scratch_objects() as scratch:
            reader = Reader(git, scratch, Screen(target.exclude), self.limit, self.runs)
            if target.kind == "patch":
                compared = self._patch(reader)
            else:
                compared = reader.compare(span_now(git, self.earlier, self.began_at))
            git.keep_objects(scratch)
        return material_of(compared, {}, checked_out(git))

    def since(self, tree: str, now: Change) -> str | None:
        """The diff from a tree to the change as it is now. None where git cannot give that."""
        if now.after is None:
            return None
        # Whatever else has moved, such as the work of others after a rebase, is not the author's.
        screen = Screen(now.target.exclude, only={*self.earlier.files, *now.files})
        try:
            return diff_trees(Git.at(self.folder), tree, now.after, screen, self.limit).text
        except UsageError:
            return None

    def placed(self, findings: Sequence[Finding], now: Change) -> list[Finding]:
        """The findings, each moved to where its line of code has gone."""
        if now.after is None:
            return list(findings)
        git = Git.at(self.folder)
        placed = []
        for finding in findings:
            text = git.ask("cat-file", "blob", f"{now.after}:{finding.path}")
            placed.append(_moved(finding, (text or "").split("\n")))
        return placed

    def _require_the_patch(self) -> None:
        if not self._has_the_patch:
            raise UsageError(
                "The patch has no file to read again. Give one: debate recheck ID FILE"
            )

    @property
    def _has_the_patch(self) -> bool:
        name = self.earlier.target.name
        return name != STANDARD_INPUT and os.path.isfile(name)

    def _patch(self, reader: Reader) -> Compared:
        """The fix is in a new version of the patch or else, where it was applied, in the files."""
        earlier, before, after = self.earlier, self.earlier.before or "", self.earlier.after or ""
        if reader.git.ask("cat-file", "-e", before) is None:
            self._require_the_patch()
            return reader.read(earlier.target)
        if self._has_the_patch:
            patch = read_text(earlier.target.name, LARGEST_PATCH)
            if patches.digest(patch) != earlier.patch_id:
                return reader.read(earlier.target)
        refuse_another_branch(reader.git, earlier, self.began_at)
        span = Span(earlier.target, earlier.summary, None, None, patch_id=earlier.patch_id)
        in_the_files = reader.compare_with_the_files(span, before)
        if in_the_files.diff.parts.keys() & set(earlier.files):
            return in_the_files
        diff = diff_trees(reader.git, before, after, reader.screen, self.limit)
        return Compared(span, diff, before, after)


def _moved(finding: Finding, lines: list[str]) -> Finding:
    """A line that is gone, or that says nothing, leaves the finding where it was."""
    if finding.line is None or not finding.code or not finding.code[0].strip():
        return finding
    first, wanted = finding.line, finding.code[0].strip()
    shifts = [number - first for number, line in enumerate(lines, 1) if line.strip() == wanted]
    shift = min(shifts, key=abs, default=0)
    end = finding.end_line + shift if finding.end_line else None
    return replace(finding, line=first + shift, end_line=end)
