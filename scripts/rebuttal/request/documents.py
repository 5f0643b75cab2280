"""Reads the user's files for one request, and remembers which they were."""

import os
from pathlib import Path

from rebuttal.engine.templates import BUILT_IN
from rebuttal.request.line_ranges import LineRange
from rebuttal.text.files import STANDARD_INPUT, Warn, read_document
from rebuttal.text.paths import is_secret
from rebuttal.text.redact import MASK, Redactor

BRIEF_LIMIT = 50 * 1024
LARGEST_TO_CUT = 32 * 2**20  # a file of which only some lines are wanted
LONGEST_KEY = 200  # lines


class Documents:
    """Everything that is sent from a file comes through here. It is also the formats' `Shelf`."""

    def __init__(self, redact: Redactor, warn: Warn) -> None:
        self.paths: list[str] = []
        self.warn = warn
        self._redact = redact

    def note(self, path: str | Path) -> None:
        """Counts a file among the inputs, which no output may replace."""
        if path == STANDARD_INPUT:
            path = "/dev/stdin"  # which leads to the file, where it was redirected from one
        self.paths.append(os.path.realpath(os.path.expanduser(path)))

    def text_of(self, path: str, limit: int) -> str:
        """A file's text, not yet redacted."""
        text = read_document(path, limit, self.warn)
        self.note(path)
        if is_secret(Path(path)):
            self.warn(f"{path} looks like a secret file. It is sent because you named it.")
        return text

    def lines_of(self, path: str, wanted: LineRange, limit: int) -> str:
        """Some lines of a file, which may itself be far past the limit."""
        lines = self.text_of(path, max(limit, LARGEST_TO_CUT)).removesuffix("\n").split("\n")
        wanted.check(path, len(lines))
        start, end = wanted.first - 1, min(wanted.last or len(lines), len(lines))
        # A private key is known by its first line, which may lie outside the part.
        before = min(start, LONGEST_KEY)
        around = self._redact("\n".join(lines[start - before : end + LONGEST_KEY])).split("\n")
        part = "\n".join(around[before : before + end - start])
        self._warn_of_redaction("\n".join(lines[start:end]), part, f"The context ({path})")
        return f"{part}\n"

    def redacted(self, text: str, what: str) -> str:
        """The text without its secrets. The user is told if that changed it."""
        clean = self._redact(text)
        self._warn_of_redaction(text, clean, what)
        return clean

    def _warn_of_redaction(self, text: str, clean: str, what: str) -> None:
        secrets = clean.count(MASK) - text.count(MASK)
        if secrets:
            self.warn(
                f"{what} was changed: {secrets} line(s) or value(s) that looked like secrets "
                "were redacted."
            )

    def read(self, path: str) -> str:
        """A short text for a prompt, such as a seat's brief."""
        return self.redacted(self.text_of(path, BRIEF_LIMIT), path).strip()

    def exists(self, path: str) -> bool:
        """Whether the user has such a file."""
        return os.path.isfile(path)

    def built_in(self, folder: str) -> dict[str, str]:
        """The Markdown files in one of our folders of prompts, by their names less `.md`."""
        paths = sorted((BUILT_IN / folder).glob("*.md"))
        return {path.stem: path.read_text(encoding="utf-8").strip() for path in paths}


def seen_from(folder: str, path: str) -> str:
    """A path that starts from `folder`, spelled so that this process can open it."""
    if path == STANDARD_INPUT or folder == os.getcwd():
        return path
    return os.path.join(folder, os.path.expanduser(path))
