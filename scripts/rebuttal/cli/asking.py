"""What a terminal asks in place: a debater's question, or the topic."""

import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from rebuttal.cli.displays import Display
from rebuttal.errors import UsageError
from rebuttal.runs.records import Question
from rebuttal.runs.run import Run
from rebuttal.text.files import read_text

EDITORS = {"nano": "nano", "vim": "vim", "nvim": "nvim", "vi": "vi", "emacs": "emacs", "code": "code --wait"}
ASSUME = "I have no answer. State an assumption and go on."


def read_line(prompt: str) -> str | None:
    """None at the end of input."""
    with suppress(ImportError):
        import readline  # noqa: F401  # gives input() line editing, and lines past 4,095 characters
    try:
        return input(prompt).strip()
    except EOFError:
        print()
        return None


def ask_in_place(run: Run, question: Question, display: Display, attended: bool) -> str | None:
    """The answer, or None where the run must stay paused."""
    if run.request.scripted and not attended:
        display.say(f"\nQuestion: {question.question}\nThe demo answers for you: {question.options[0]}")
        return question.options[0]
    if not attended:
        return None
    display.question(run, question)
    usual = question.options[-1] if question.role is None else ASSUME
    text = read_line(f"Your answer (Enter: {usual.lower() if question.role is None else 'let them assume'}): ")
    numbered = {str(number): option for number, option in enumerate(question.options, 1)}
    return None if text is None else text if text in question.options else numbered.get(text, text or usual)


def topic_from_an_editor() -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        if not (found := [name for name in EDITORS if shutil.which(name)]):
            return read_line("Topic: ") or ""
        listed = ", ".join(f"{number}. {name}" for number, name in enumerate(found, 1))
        choice = read_line(f"Write the topic in an editor ({listed}), or type it here [1]: ")
        editors = {key: EDITORS[name] for number, name in enumerate(found, 1) for key in (name, str(number))}
        if choice is None or not (editor := editors.get(choice or "1")):
            return choice or ""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "topic.md")
        path.touch()
        try:
            subprocess.run([*shlex.split(editor), str(path)], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError):
            raise UsageError(f'The editor "{editor}" failed. Set $EDITOR, or give the topic as an argument.') from None
        return read_text(path).strip()
