"""What a terminal asks in place: a debater's question, or the topic."""

import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from rebuttal.cli.displays.plain import Display
from rebuttal.errors import UsageError
from rebuttal.model.replies import Question
from rebuttal.model.run import Run
from rebuttal.text.files import read_text

EDITORS = ("nano", "vim", "nvim", "vi", "emacs", "code --wait")
ASSUME = "I have no answer. State an assumption and go on."


def read_line(prompt: str) -> str | None:
    """What the person types; None at the end of input."""
    # Loading readline gives input() line editing, and lines past 4,095 characters. It is not
    # loaded sooner because it writes to the terminal.
    with suppress(ImportError):
        import_module("readline")
    try:
        return input(prompt).strip()
    except EOFError:
        print()
        return None


def ask_in_place(run: Run, question: Question, display: Display, attended: bool) -> str | None:
    """The answer, or None where the run must stay paused."""
    if attended:
        display.question(run, question)
        return _read_answer(question)
    if run.request.scripted:
        answer = question.options[0]
        display.say(f"\nQuestion: {question.question}\nThe demo answers for you: {answer}")
        return answer
    return None


def _read_answer(question: Question) -> str | None:
    if question.role:
        usual, meaning = ASSUME, "let them assume"
    else:
        usual, meaning = question.options[-1], question.options[-1].lower()
    text = read_line(f"Your answer (Enter: {meaning}): ")
    if text is None or text in question.options:
        return text
    numbered = {str(number): option for number, option in enumerate(question.options, 1)}
    return numbered.get(text, text or usual)


def topic_from_an_editor() -> str:
    """Opens the user's editor, or offers those that are installed, or takes a typed line."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if editor:
        return _written_in(editor)
    installed = [command for command in EDITORS if shutil.which(command.split()[0])]
    if not installed:
        return read_line("Topic: ") or ""
    choices, listed = {"": installed[0]}, []
    for number, command in enumerate(installed, 1):
        name = command.split()[0]
        choices |= {name: command, str(number): command}
        listed.append(f"{number}. {name}")
    text = read_line(f"Write the topic in an editor ({', '.join(listed)}), or type it here [1]: ")
    if text in choices:
        return _written_in(choices[text])
    return text or ""


def _written_in(editor: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "topic.md")
        path.touch()
        try:
            subprocess.run([*shlex.split(editor), str(path)], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError):
            raise UsageError(
                f'The editor "{editor}" failed. Set $EDITOR, or give the topic as an argument.'
            ) from None
        return read_text(path).strip()
