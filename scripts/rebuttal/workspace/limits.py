"""The refusal of a change or a context that is too large, which says what to leave out."""

import shlex
from collections import defaultdict
from collections.abc import Mapping

from rebuttal.errors import UsageError
from rebuttal.text.words import size_in_words
from rebuttal.workspace.screening import printable, shared_folder, top_folder

MOST_NAMED = 5
BULK = 0.8  # a subfolder with this share of a folder's size is named in its place


def past_the_limit(sizes: Mapping[str, int], limit: int) -> UsageError:
    """The error that names the largest folders of a change, given the size of each file."""
    parts = [_bulk_of(paths, sizes) for paths in _by_child("", list(sizes))]
    parts.sort(key=lambda paths: _total(paths, sizes), reverse=True)
    return UsageError(
        f"The change is past the limit of {size_in_words(limit)}. "
        f"Largest: {_described(parts, sizes)}. "
        f"Leave some out, as with --exclude {shlex.quote(_name_of(parts[0]))}, "
        "or raise limits.context in the config."
    )


def largest_folders(sizes: Mapping[str, int]) -> str:
    """The largest of the folders into which some files divide. Empty if they are all in one."""
    children = _by_child(shared_folder(list(sizes)), list(sizes))
    parts = [_bulk_of(paths, sizes) for paths in children]
    parts.sort(key=lambda paths: _total(paths, sizes), reverse=True)
    return _described([paths for paths in parts if len(paths) > 1], sizes)


def _described(parts: list[list[str]], sizes: Mapping[str, int]) -> str:
    described = []
    for paths in parts[:MOST_NAMED]:
        size = size_in_words(_total(paths, sizes))
        if len(paths) > 1:
            size += f" in {len(paths):,} files"
        described.append(f"{_name_of(paths)} ({size})")
    return ", ".join(described)


def _total(paths: list[str], sizes: Mapping[str, int]) -> int:
    return sum(sizes[path] for path in paths)


def _name_of(paths: list[str]) -> str:
    if len(paths) == 1:
        return printable(paths[0])
    return printable(shared_folder(paths))


def _by_child(folder: str, paths: list[str]) -> list[list[str]]:
    """The paths under each file and subfolder of a folder."""
    children = defaultdict(list)
    for path in paths:
        rest = path[len(folder) :]
        children[top_folder(rest) or rest].append(path)
    return list(children.values())


def _bulk_of(paths: list[str], sizes: Mapping[str, int]) -> list[str]:
    while len(paths) > 1:
        children = _by_child(shared_folder(paths), paths)
        largest = max(children, key=lambda child: _total(child, sizes))
        if _total(largest, sizes) < BULK * _total(paths, sizes):
            break
        paths = largest
    return paths
