"""Turns a target into a frozen change, with all that its reviewers are given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.change import Change, Target
from rebuttal.text.files import read_text
from rebuttal.workspace import patches, targets
from rebuttal.workspace.diff import Diff, diff_to_snapshot, diff_trees
from rebuttal.workspace.git import Git, NoRepository
from rebuttal.workspace.history import checked_out, empty_tree, find_commit, head_or_nothing
from rebuttal.workspace.rules import read_rules
from rebuttal.workspace.screening import Screen, is_manifest, listed, printable
from rebuttal.workspace.snapshot import take_snapshot
from rebuttal.workspace.targets import Span

LARGEST_PATCH = 32 * 2**20  # the limit applies to what is left of it after screening


@dataclass(frozen=True)
class Material:
    """A change, and the texts that go with it. None of them is redacted yet."""

    change: Change
    diff: str
    omissions: str  # a sentence that names the changed files that are not in the diff
    description: str  # the commit messages, or the pull request's own
    rules: dict[str, str]  # by path
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Compared:
    """The trees at the two ends of a span, and how they differ."""

    span: Span
    diff: Diff
    before: str | None = None
    after: str | None = None


def read_change(
    folder: str | Path, target: Target, limit: int, runs: Path, rule_files: Sequence[str] = ()
) -> Material:
    """Freezes a change. One that is empty, unknown or past `limit` bytes is refused."""
    screen = Screen(target.exclude)
    try:
        git = Git.at(folder)
    except NoRepository as error:
        if target.kind != "patch":
            raise UsageError(
                f"Reviewing a change needs a git repository, and {error}. "
                "To review a plan, give its file: debate review plan.md"
            ) from None
        patch = read_text(target.name, LARGEST_PATCH)
        return material_of(_not_empty(_unfitted(target, patch, screen, limit)), {})
    with git.scratch_objects() as scratch:
        compared = _not_empty(Reader(git, scratch, screen, limit, runs).read(target))
        base = compared.before or head_or_nothing(git)
        rules = read_rules(scratch, base, compared.diff.parts, rule_files)
        material = material_of(compared, rules, checked_out(git))
        git.keep_objects(scratch)
    return material


@dataclass(frozen=True)
class Reader:
    """Compares the two ends of any target."""

    git: Git
    scratch: Git  # where a working tree is frozen, until its change is accepted
    screen: Screen
    limit: int
    runs: Path

    def read(self, target: Target) -> Compared:
        """The comparison that a target asks for."""
        if target.kind == "patch":
            return self._patch(target)
        if target.kind == "default":
            return self._default(target)
        return self.compare(targets.SPANS[target.kind](self.git, target))

    def compare(self, span: Span) -> Compared:
        """The comparison of a span's two ends."""
        before = self._tree_of(span.base)
        if span.head:
            after = self._tree_of(span.head)
            diff = diff_trees(self.git, before, after, self.screen, self.limit)
            return Compared(span, diff, before, after)
        return self.compare_with_the_files(span, before)

    def compare_with_the_files(self, span: Span, before: str) -> Compared:
        """From a tree to the working tree."""
        snapshot = take_snapshot(self.scratch, self.screen, self.limit, self.runs)
        diff = diff_to_snapshot(self.scratch, before, snapshot, self.screen, self.limit)
        return Compared(span, diff, before, snapshot.tree)

    def _tree_of(self, commit: str | None) -> str:
        if commit is None:
            return empty_tree(self.git)
        return self.git.text("rev-parse", f"{commit}^{{tree}}")

    def _default(self, target: Target) -> Compared:
        work = self.compare(targets.uncommitted(self.git, target))
        if work.diff.parts or work.span.base is None:
            return work
        span = targets.branch(self.git, target)
        return self.compare(replace(span, summary=f"{span.summary}, as nothing is uncommitted"))

    def _patch(self, target: Target) -> Compared:
        patch = read_text(target.name, LARGEST_PATCH)
        as_it_is = _unfitted(target, patch, self.screen, self.limit)
        # Other new files, such as the patch itself, do not count against the limit.
        patched = Screen(only=as_it_is.diff.parts)
        now = take_snapshot(self.scratch, patched, self.limit, self.runs)
        trees = patches.fit(self.scratch, patch, now.tree)
        if not trees and find_commit(self.git, "HEAD"):
            trees = patches.fit(self.scratch, patch, self._tree_of("HEAD"))
        if not trees:
            return as_it_is
        diff = diff_trees(self.scratch, *trees, self.screen, self.limit)
        return Compared(replace(as_it_is.span, warnings=()), diff, *trees)


def _unfitted(target: Target, patch: str, screen: Screen, limit: int) -> Compared:
    name = "The patch" if target.name == "-" else target.name
    summary = "a patch" if target.name == "-" else f"the patch {Path(target.name).name}"
    warning = f"{name} does not apply to the files here, so what reviewers read may not match it."
    span = Span(target, summary, None, None, patches.preamble(patch), warnings=(warning,))
    span = replace(span, patch_id=patches.digest(patch))
    return Compared(span, patches.diff_of_patch(patch, name, screen, limit))


def _not_empty(compared: Compared) -> Compared:
    span, diff = compared.span, compared.diff
    if not diff.parts:
        advice = diff.omissions() or (
            "Name another change with --base REF, --commit REV (the last is HEAD) or --pr N, "
            "or give a plan's file."
        )
        raise UsageError(f"There is nothing to review in {span.summary}. {advice}")
    return compared


def material_of(compared: Compared, rules: dict[str, str], branch: str | None = None) -> Material:
    """A comparison as a frozen change. `branch` is the one that is checked out."""
    span, diff = compared.span, compared.diff
    changed = [*diff.parts, *diff.left_out]
    change = Change(
        target=span.target,
        summary=printable(span.summary),
        base=span.base,
        head=span.head,
        before=compared.before,
        after=compared.after,
        files=tuple(map(printable, diff.parts)),
        left_out=listed(diff.left_out),
        hunks=diff.hunks(),
        added=diff.count("+"),
        removed=diff.count("-"),
        manifests=tuple(printable(path) for path in changed if is_manifest(path)),
        pull_request=span.pull_request,
        checked_out=branch,
        patch_id=span.patch_id,
    )
    warnings = filter(None, (*span.warnings, diff.omissions(), *diff.warnings))
    return Material(change, diff.text, diff.omissions(), span.description, rules, tuple(warnings))
