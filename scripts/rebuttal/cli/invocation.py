"""One use of the command line: its arguments, and who is reading."""

import json
import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from rebuttal.cli.launcher import Launcher
from rebuttal.errors import UsageError
from rebuttal.model.run import Run
from rebuttal.service import history
from rebuttal.service.surroundings import host_patience
from rebuttal.views.next_steps import Commands
from rebuttal.views.result import SCHEMA_VERSION

ONLY_READ = ("show", "status", "watch", "export")  # so a word may pick the newest run that it fits
SPECIAL_IN_DOUBLE_QUOTES = set('"$`\\!')


@dataclass(frozen=True)
class Invocation:
    """What every subcommand is given."""

    command: str
    args: Namespace
    launcher: Launcher | None = None

    @property
    def at_a_terminal(self) -> bool:
        """Whether a person can be asked in place."""
        return os.isatty(0) and sys.stdout.isatty() and not (self.args.host or self.args.json)

    @property
    def patience(self) -> float | None:
        """How long to wait for a worker; None where the debate runs in the foreground."""
        seconds: float | None = self.args.wait
        if self.args.background:
            return 0
        if seconds is None and self.args.host:
            return host_patience()
        return seconds

    @property
    def install_extra(self) -> Callable[[str], None] | None:
        """The launcher's way to install what a seat needs."""
        return self.launcher.install_extra if self.launcher else None

    @property
    def script(self) -> str | None:
        """The launcher's path, where that was the way in."""
        return self.launcher.path if self.launcher else None

    @property
    def program(self) -> str:
        """Our own command, spelled as the skill's permission rule spells it."""
        if not self.launcher:
            return "debate"
        if SPECIAL_IN_DOUBLE_QUOTES & set(self.launcher.path):
            return f"python3 {shlex.quote(self.launcher.path)}"
        return f'python3 "{self.launcher.path}"'

    def commands_for(self, folder: Path) -> Commands:
        """How to spell a command for the run in `folder`."""
        runs_dir = None if folder.parent == history.runs_root() else str(folder.parent)
        return Commands(self.program, runs_dir, self.args.host, self._remedy)

    def _remedy(self, run: Run) -> list[str]:
        # Loaded only for a run that has stopped, so that `status` seldom waits for the config.
        remedies = import_module("rebuttal.service.remedies")
        return list(remedies.flags_to_go_on(run, self.args.config))

    def refuse_extra_words(self, most: int = 1) -> None:
        """More words than a subcommand takes were probably meant as a topic."""
        if len(self.args.words) > most:
            takes = "one argument" if most else "no argument"
            whole = shlex.quote(" ".join([self.command, *self.args.words]))
            raise UsageError(
                f'"{self.command}" is a subcommand, and takes {takes}. '
                f"To debate those words: debate run {whole}"
            )

    def chosen_run(self) -> Path:
        """The folder of the run that was named, or else of the latest."""
        self.refuse_extra_words()
        named = getattr(self.args, "run", None) or next(iter(self.args.words), None)
        only_reads = self.command in ONLY_READ and not getattr(self.args, "comment", False)
        return history.find(self.args.runs_dir, named, to_read=only_reads)


def print_json(fields: Mapping[str, object], indent: int | None = 2) -> None:
    """Prints the one object that `--json` promises."""
    print(json.dumps({"schema_version": SCHEMA_VERSION, **fields}, indent=indent))
