"""Finds the files of the project that a cited path may mean, and opens those that may be read."""

import os
import re
import string
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath

from rebuttal.engine.reading.sources import Source, Unchecked
from rebuttal.errors import UsageError
from rebuttal.text.files import read_text
from rebuttal.text.paths import is_secret

LARGEST_FILE = 5 * 2**20
MOST_FILES = 50_000  # searched for a path that was given without its folders
NEVER_SEARCHED = (".git", "__pycache__")
DEPENDENCIES = ("node_modules", "venv", ".venv", ".tox")
NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
ELSEWHERE = re.compile(r"~/|\$|[A-Za-z]:[/\\]")  # ~/a.py, $HOME/a.py, C:\a.py

# What may be stuck to the front of a path, where no file has the name as written.
STUCK_ON = [
    re.compile(r"^.*(?:\.\.\.|…)/?"),  # src/.../a.py
    re.compile(r"^.* "),  # `see a.py:3`
    re.compile(r"^.*?[^\x00-\x7f](?=[!-.0-~])"),  # 見るsrc/a.py
    re.compile(r"^(?:[@+-]/?|_{1,2}(?!_)|[ab]/)"),  # @/a.py, _a.py:3_, and a diff's b/a.py
]


def spellings(written: str) -> list[str]:
    """The paths that a cited one may stand for, the most literal first."""
    path = written.replace("\\_", "_").replace("\\", "/")
    paths = [re.sub(r"^(?:\./)+|^//(?=/)", "", path)]
    for pattern in STUCK_ON:
        if not ELSEWHERE.match(paths[-1]):
            paths.append(pattern.sub("", paths[-1]))
    return list(dict.fromkeys(filter(None, paths)))


def ends_with(file: str, path: str) -> bool:
    """Whether a path is the end of a file's, from the start of a folder, a name or a word."""
    before = file[: -len(path)]
    return file.lower().endswith(path.lower()) and not _last_word(before)


class _Listing:
    """The files under a folder, as far as a search of bounded size gets."""

    def __init__(self, top: Path, skipped: tuple[str, ...]) -> None:
        files = list(islice(_walk(top, skipped), MOST_FILES + 1))
        self.is_complete = len(files) <= MOST_FILES
        self._by_last_word: dict[str, list[str]] = {}
        for file in files:
            self._by_last_word.setdefault(_last_word(file), []).append(file)

    def ending_in(self, path: str) -> list[str]:
        alike = self._by_last_word.get(_last_word(path), [])
        return [file for file in alike if ends_with(file, path)]


def _walk(top: Path, skipped: tuple[str, ...]) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(each for each in folders if each not in skipped)
        prefix = f"{os.path.relpath(folder, top)}/".removeprefix("./")
        for name in sorted(names):
            yield prefix + name


def _last_word(path: str) -> str:
    return path[len(path.rstrip(NAME_CHARACTERS)) :].lower()


class ProjectFiles:
    """The project's files as they stand during one turn, each named from the project's top."""

    def __init__(self, top: Path, start_folder: Path, redact: Callable[[str], str]) -> None:
        self._top = top
        self._folders = [top, start_folder]
        self._redact = redact

    def at(self, path: str) -> list[str]:
        """The files at that path from the top, and from the folder where the run began."""
        files = []
        for folder in self._folders:
            place = Path(os.path.realpath((folder / path).parent), PurePath(path).name)
            if place.is_relative_to(self._top) and os.path.isfile(place):
                files.append(str(place.relative_to(self._top)))
        return list(dict.fromkeys(files))

    def ending_in(self, path: str) -> list[str]:
        """The files whose paths end so. Dependencies count only if the project's own has none."""
        return self._own.ending_in(path) or self._with_dependencies.ending_in(path)

    def why_it_may_exist(self, path: str) -> str | None:
        """Why a file that was not found may be real all the same. None if it surely is not."""
        places = [Path(os.path.realpath(folder / path)) for folder in self._folders]
        if ELSEWHERE.match(path) or not all(each.is_relative_to(self._top) for each in places):
            return "it is outside the project"
        if is_secret(PurePath(path)):
            return "it is a secret file"
        has_a_real_folder = "/" in path and any(os.path.isdir(each.parent) for each in places)
        if not (has_a_real_folder or self._with_dependencies.is_complete):
            return "the project has too many files to search for it"
        return None

    def open(self, file: str, is_ambiguous: bool = False) -> Source | Unchecked:
        """A file's text, redacted, or why it is not read."""
        real = Path(os.path.realpath(self._top / file))
        if not real.is_relative_to(self._top):
            return Unchecked("it is outside the project")
        if is_secret(real.relative_to(self._top)) or is_secret(PurePath(file)):
            return Unchecked("it is a secret file")
        if not os.path.isfile(real):  # reading a named pipe would never end
            return Unchecked("it is not a plain file")
        try:
            text = read_text(real, LARGEST_FILE)
        except UsageError:
            return Unchecked("it is binary, too large or unreadable")
        return Source(self._redact(text), file, is_ambiguous=is_ambiguous)

    @cached_property
    def _own(self) -> _Listing:
        return _Listing(self._top, NEVER_SEARCHED + DEPENDENCIES)

    @cached_property
    def _with_dependencies(self) -> _Listing:
        return _Listing(self._top, NEVER_SEARCHED)
