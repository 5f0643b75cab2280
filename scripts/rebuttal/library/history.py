"""`DebateHistory`: the saved runs, to list, read, export, cancel and delete."""

from dataclasses import fields
from pathlib import Path

from rebuttal.errors import UsageError, did_you_mean
from rebuttal.library.checks import CheckedPlace, checked
from rebuttal.library.records import DebateResult, SavedRun, result_from
from rebuttal.model.summary import Summary
from rebuttal.service import amendments, deletion, history, tools
from rebuttal.views.exports import EXPORTS, export


class DebateHistory:
    """A project's runs. A `run_id` may also be the start of one, a run's folder, or "last"."""

    def __init__(
        self,
        folder: str | Path | None = None,
        *,
        runs_dir: str | Path | None = None,
        config: str | Path | None = None,
    ) -> None:
        self.folder = folder
        self.runs_dir = runs_dir
        self.config = config

    def runs(self, search: str = "", *, everywhere: bool = False) -> list[SavedRun]:
        """Those whose topic, verdict or objections hold the words, the newest first."""
        root, folder = self._places()
        return [_saved(each) for each in history.search(root, search, everywhere, folder)]

    def result(self, run_id: str = "last") -> DebateResult:
        """The result of a finished run."""
        run = history.load(self.path_of(run_id))
        if run.verdict is None:
            raise UsageError(
                f"The run {run.id} has no result yet: its state is {run.state}. "
                "Resume it, or export what there is."
            )
        return result_from(run)

    def export(self, run_id: str = "last", kind: str = "md") -> str:
        """A run in any state, as the text of an md, json, html, adr or sarif file."""
        if kind not in EXPORTS:
            raise UsageError(f'There is no export "{kind}". {did_you_mean(str(kind), EXPORTS)}')
        return export(history.load(self.path_of(run_id)), kind)

    def cancel(self, run_id: str) -> None:
        """Stops a run, in whichever process it is. It can be resumed."""
        amendments.cancel(self.path_of(run_id))

    def delete(self, run_id: str) -> None:
        """Deletes a run for good, without asking. One that is running is refused."""
        if not run_id:
            raise UsageError("The id is empty. Name the run to delete.")
        root, _ = self._places()
        for summary in deletion.named(root, [str(self.path_of(run_id))]).runs:
            deletion.delete(root / summary.id)

    def path_of(self, run_id: str = "last") -> Path:
        """The folder in which a run is saved."""
        root, folder = self._places()
        return history.find(root, run_id and str(run_id), folder)

    def _places(self) -> tuple[Path, str]:
        """Where runs are saved, and the project's folder."""
        given = checked(CheckedPlace, self, "DebateHistory")
        folder = tools.whole_folder(given.folder or ".")
        config = str(given.config) if given.config else None
        return history.runs_root(given.runs_dir, folder, config), folder


def _saved(summary: Summary) -> SavedRun:
    return SavedRun(**{each.name: getattr(summary, each.name) for each in fields(SavedRun)})
