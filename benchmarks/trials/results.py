"""The folder of results, which several processes may share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from trials import repository
from trials.cases import Case, Entry

Kind = Literal["reviews", "plants"]


@dataclass(frozen=True)
class Trial:
    """One review that is to be made: a case's real one, or the one with its false findings."""

    results: Path
    kind: Kind
    case: Case

    @property
    def folder(self) -> Path:
        return self.results / self.kind / self.case.name

    @property
    def result(self) -> Path:
        return self.folder / "result.json"

    @property
    def is_finished(self) -> bool:
        return self.result.exists()

    def place(self) -> Path:
        """Where its repository goes. A resumed review needs it where it was."""
        note = self.folder / "place"
        if not note.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            _write_whole(note, str(repository.new_place()))
        return Path(note.read_text(encoding="utf-8"))

    def finish(self, result: Entry) -> None:
        _write_whole(self.result, result.model_dump_json(indent=1))


def trials_of(results: Path, kind: Kind, cases: list[Case]) -> list[Trial]:
    """Finished or not."""
    return [Trial(results, kind, case) for case in cases if kind == "reviews" or case.plants]


def _write_whole(file: Path, text: str) -> None:
    draft = file.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)
