"""The folder of all runs: making one, finding one, and listing them."""

import os
import re
import shutil
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.model.events import Inheritance, Started
from rebuttal.model.request import Request
from rebuttal.model.summary import Summary
from rebuttal.store.journal import Journal, JournalUnwritable
from rebuttal.store.layout import JOURNAL, PARENT
from rebuttal.store.summaries import load_summary
from rebuttal.store.versions import VERSION
from rebuttal.text.writing import write_atomic

LONGEST_SLUG = 40
TICK = 0.001  # seconds


def runs_root(chosen: str | Path | None = None) -> Path:
    """Where runs are saved."""
    folder = chosen or os.environ.get("AGENT_DEBATE_DIR") or "~/agent-debates"
    return Path(os.path.expanduser(folder)).absolute()


def create(root: Path, request: Request, inheritance: Inheritance | None = None) -> Path:
    """Makes a run's folder and its first event."""
    now = datetime.now()
    try:
        root.mkdir(0o700, parents=True, exist_ok=True)
        folder = _new_folder(root, f"{now:%Y%m%d-%H%M%S}-{_slug(request.topic) or request.format}")
    except OSError as error:
        raise UsageError(
            f"Cannot save runs in {root}: {error.strerror}. "
            "Choose a folder with --runs-dir or AGENT_DEBATE_DIR."
        ) from None
    # The clock may have gone back since the last run, and this one is still the latest.
    rank = max([now.timestamp(), *(_rank(each) + TICK for each in summaries(root))])
    date = f"{now:%Y-%m-%d}"
    start = Started(
        version=VERSION,
        id=folder.name,
        date=date,
        request=request,
        rank=rank,
        inheritance=inheritance or Inheritance(),
    )
    try:
        Journal(folder / JOURNAL).append(start)
    except JournalUnwritable as error:
        shutil.rmtree(folder)
        raise UsageError(f"{error.cause} Make room, or use --runs-dir.") from None
    if request.parent:
        with suppress(OSError):  # only the older run's views need it
            write_atomic(folder / PARENT, request.parent)
    return folder


def _slug(topic: str) -> str:
    """As many of the topic's first words as fit."""
    words = re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", topic[:200]).lower())
    slug = "-".join(words)
    if len(slug) <= LONGEST_SLUG:
        return slug
    whole_words, _, _ = slug[: LONGEST_SLUG + 1].rpartition("-")
    return whole_words or slug[:LONGEST_SLUG]


def _new_folder(root: Path, stem: str) -> Path:
    folder = root / stem
    number = 1
    while True:
        try:
            folder.mkdir(0o700)
            return folder
        except FileExistsError:
            number += 1
            folder = root / f"{stem}-{number}"


def find(root: Path, given: str) -> Path | None:
    """A run by its id, a unique prefix of that, its folder or its transcript."""
    name = given.removesuffix(".md") or given
    for folder in (root / name, Path(os.path.expanduser(name))):
        if os.path.isfile(folder / JOURNAL):
            return Path(os.path.abspath(folder))
    matches = [
        each for each in _names(root) if each.startswith(name) and (root / each / JOURNAL).is_file()
    ]
    if not matches:
        return None
    if len(matches) > 1:
        raise UsageError(
            f'"{given}" fits {len(matches)} runs, such as {matches[0]} and {matches[1]}. '
            "Give more of it."
        )
    return root / matches[0]


def followers(root: Path, ids: Collection[str]) -> list[str]:
    """The runs whose parent has one of these ids, the oldest first.

    Each names its parent in a small file of its own, so the parent's folder is never written to.
    """
    found = []
    for name in reversed(_names(root)):
        with suppress(OSError, ValueError), open(f"{root}/{name}/{PARENT}") as file:
            if file.read() in ids:
                found.append(name)
    return found


def summaries(root: Path) -> list[Summary]:
    """Every run that opens, the newest first."""
    found = filter(None, (load_summary(root, name) for name in _names(root)))
    return sorted(found, key=_rank, reverse=True)


def _rank(summary: Summary) -> float:
    return summary.rank or datetime.fromisoformat(summary.created).timestamp()


def _names(root: Path) -> list[str]:
    try:
        names = os.listdir(root)
    except OSError:
        return []
    return sorted((name for name in names if not name.endswith(".md")), reverse=True)
