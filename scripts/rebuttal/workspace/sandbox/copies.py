"""Makes the pristine copies of a project from which every probe's own is taken."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from rebuttal.model.change import Change
from rebuttal.workspace.trees import write_tree, write_working_tree


@dataclass(frozen=True, kw_only=True)
class Trees:
    """Pristine copies of a project, which no script can change."""

    project: Path
    after: Path
    before: Path | None = None


def copy_trees(project: str | None, change: Change | None, runs: Path, scratch: Path) -> Trees:
    """Both sides of a change, or else the project as it is now. With none, an empty folder."""
    after, before = scratch / "after", scratch / "before"
    # A home folder is no project, though a debate may well start there.
    if project is None or Path.home().resolve().is_relative_to(Path(project).resolve()):
        after.mkdir()
        return Trees(project=Path("/tmp/project"), after=after)

    top = Path(project).resolve()
    if change and change.after:
        write_tree(top, change, "after", after)
    else:
        write_working_tree(top, after)
    is_first_commit = change and change.base is None and change.target.kind != "patch"
    if change and change.before and not is_first_commit:
        write_tree(top, change, "before", before)

    if runs.resolve().is_relative_to(top):
        for copy in (before, after):
            _remove_runs(copy / runs.resolve().relative_to(top))
    return Trees(project=top, after=after, before=before if before.exists() else None)


def _remove_runs(folder: Path) -> None:
    """Runs may be saved inside the project, where git need not ignore them."""
    for journal in list(folder.glob("*/journal.jsonl")):
        shutil.rmtree(journal.parent)
        Path(f"{journal.parent}.md").unlink(missing_ok=True)
