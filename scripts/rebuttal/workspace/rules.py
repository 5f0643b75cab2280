"""A project's rules for reviewers, read from the base so that a change cannot rewrite them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from rebuttal.text.files import NotText, decode
from rebuttal.text.paths import is_secret
from rebuttal.workspace.git import Git
from rebuttal.workspace.screening import printable

LINK = "120000"


def read_rules(git: Git, tree: str, changed: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """The text of each file of these names that lies above a changed one, the outermost first."""
    folders = {folder for path in changed for folder in PurePosixPath(path).parents}
    files = {}
    for entry in git.names("ls-tree", "-r", "-z", tree):
        details, _, path = entry.partition("\t")
        files[path] = details
    rules: dict[str, str] = {}
    for folder in sorted(folders, key=lambda folder: (len(folder.parts), folder)):
        for name in names:
            path = str(folder / name)
            text = _text_of(git, path, files)
            if text.strip() and text not in rules.values():
                rules[printable(path)] = text
    return rules


def _text_of(git: Git, path: str, files: dict[str, str], follow: bool = True) -> str:
    if path not in files or is_secret(PurePosixPath(path)):
        return ""
    mode, kind, blob = files[path].split()
    if kind != "blob":
        return ""
    if mode == LINK:
        target = os.path.join(os.path.dirname(path), git.text("cat-file", "blob", blob))
        return _text_of(git, os.path.normpath(target), files, follow=False) if follow else ""
    try:
        return decode(git.run("cat-file", "blob", blob), path)
    except NotText:
        return ""
