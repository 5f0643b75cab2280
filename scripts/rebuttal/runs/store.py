"""The folder of all runs: making one, finding one, and listing them."""

import json
import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path

from rebuttal.errors import StorageError, UsageError
from rebuttal.request.model import Request
from rebuttal.runs import lock
from rebuttal.runs.folder import JOURNAL, LOCK, load_run
from rebuttal.runs.journal import VERSION, Journal
from rebuttal.runs.records import Json
from rebuttal.runs.run import Run
from rebuttal.text.files import write_atomic

SUMMARY = "summary.json"
STAMP = len("YYYYMMDD-HHMMSS")


def runs_root(chosen: str | Path | None = None) -> Path:
    return Path(os.path.expanduser(chosen or os.environ.get("AGENT_DEBATE_DIR") or "~/agent-debates")).absolute()


def create(root: Path, request: Request) -> Path:
    """Makes a run's folder and its first event."""
    now = datetime.now()
    words = re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", request.topic[:200]).lower())
    slug = re.sub(r"-[^-]*$", "", f"{'-'.join(words)}-"[:41])  # whole words
    stem = f"{now:%Y%m%d-%H%M%S}-{slug or request.format}"
    try:
        root.mkdir(0o700, parents=True, exist_ok=True)
        folder = next(path for path in _names(root, stem) if _claim(path))
    except OSError as error:
        raise UsageError(
            f"Cannot save runs in {root}: {error.strerror}. Choose a folder with --runs-dir or AGENT_DEBATE_DIR."
        ) from None
    try:
        Journal(folder / JOURNAL).append(
            "start", version=VERSION, id=folder.name, date=f"{now:%Y-%m-%d}", request=request
        )
    except StorageError as error:
        shutil.rmtree(folder)
        raise UsageError(f"{str(error).partition('. Every')[0]}. Make room, or use --runs-dir.") from None
    return folder


def _names(root: Path, stem: str) -> Iterator[Path]:
    return (root / (stem if number == 1 else f"{stem}-{number}") for number in count(1))


def _claim(folder: Path) -> bool:
    try:
        folder.mkdir(0o700)
    except FileExistsError:
        return False
    return True


def _ids(root: Path) -> list[str]:
    try:
        return sorted((name for name in os.listdir(root) if not name.endswith(".md")), reverse=True)
    except OSError:
        return []


def find(root: Path, given: str | None) -> Path:
    """A run by its id, a unique prefix, its folder or its transcript. With none given, this folder's latest."""
    if not given:
        return _latest(root)
    name = given.removesuffix(".md")
    for folder in (root / name, Path(os.path.expanduser(name))):
        if os.path.isfile(folder / JOURNAL):
            return Path(os.path.abspath(folder))
    matches = [each for each in _ids(root) if each.startswith(name) and (root / each / JOURNAL).is_file()]
    if len(matches) > 1:
        raise UsageError(f'"{given}" fits {len(matches)} runs, such as {matches[0]} and {matches[1]}. Give more of it.')
    if not matches:
        raise UsageError(f'There is no run "{given}" in {root}. "debate list --all" shows the saved runs.')
    return root / matches[0]


class NoRuns(UsageError):
    """No run was started in this folder."""


def _latest(root: Path) -> Path:
    here = os.getcwd()
    found: list[Json] = []
    for name in _ids(root):
        if found and name[:STAMP] != found[0]["id"][:STAMP]:
            break
        if summary := _summary(root, name, here):
            found.append(summary)
    if not found:
        raise NoRuns('No runs found for this folder. "debate list --all" shows those of other folders.')
    return root / str(max(found, key=lambda summary: summary["created"])["id"])


def summaries(root: Path, started_in: str | None = None) -> list[Json]:
    """Every run that opens, or those of one folder, newest first."""
    found = filter(None, (_summary(root, name, started_in) for name in _ids(root)))
    return sorted(found, key=lambda summary: summary["created"], reverse=True)


def summarize(run: Run) -> Json:
    verdict = run.verdict
    winner = run.seats[verdict.winner].tool + " won" if verdict and verdict.winner else None
    return {
        "id": os.path.basename(run.path),
        "created": run.created,
        "folder": run.request.folder,
        "format": run.request.format,
        "topic": run.request.topic[:500],
        "tools": [seat.tool for seat in run.debaters],
        "state": run.closed,
        "outcome": verdict and (verdict.outcome or winner or verdict.final_judgment[:200]),
    }


def save_summary(run: Run) -> None:
    """Saves what `list` shows, with the journal's size, by which a reader knows that it is current."""
    size = os.path.getsize(f"{run.path}/{JOURNAL}")
    write_atomic(Path(run.path, SUMMARY), json.dumps(summarize(run) | {"size": size}))


def _summary(root: Path, name: str, started_in: str | None) -> Json | None:
    folder = f"{root}/{name}"  # plain strings and descriptors: this runs once for every saved run
    summary: Json
    try:
        descriptor = os.open(f"{folder}/{SUMMARY}", os.O_RDONLY)
        try:
            text = os.read(descriptor, 16_000).decode()
        finally:
            os.close(descriptor)
        if started_in and text.endswith("}") and f'"folder": {json.dumps(started_in)},' not in text:
            return None
        summary = json.loads(text)
        current = summary.pop("size") == os.stat(f"{folder}/{JOURNAL}").st_size
    except (OSError, ValueError, KeyError):
        current = False
    if not current:
        try:
            summary = summarize(load_run(Path(folder)))
        except UsageError:
            return None
    if started_in not in (None, summary["folder"]):
        return None
    summary["id"] = name
    summary["state"] = summary["state"] or ("running" if lock.is_held(Path(folder, LOCK)) else "interrupted")
    return summary
