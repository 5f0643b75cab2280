"""What the tools do to runs. It keeps nothing in memory, so any server can take up any run."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rebuttal.errors import RunBusy, UsageError
from rebuttal.hosts.mcp.arguments import project_folder
from rebuttal.hosts.mcp.replies import Reply, ToolCalls
from rebuttal.model.events import Amendment
from rebuttal.request.options import Options
from rebuttal.request.settings import Settings
from rebuttal.service import amendments, history, remedies, start, workers
from rebuttal.service.sessions import Terms
from rebuttal.service.surroundings import refuse_a_sandbox
from rebuttal.service.tools import InstallExtra, settings_in

Reading = Callable[[str, Options, Settings], Options]  # a function of arguments.py


@dataclass(frozen=True)
class Desk:
    """Each method blocks for a moment, sets a worker going if need be, and begins the reply."""

    program: str  # our command, for what no tool can do
    script: str | None
    install_extra: InstallExtra | None
    runs_dir: str | None
    config: str | None

    def begin(self, read: Reading, words: str, options: Options, folder: str) -> Reply:
        """Starts a run, whose options `read` completes from the model's words."""
        refuse_a_sandbox()
        settings = settings_in(project_folder(folder), self.config)
        options = read(words, replace(options, runs_dir=self.runs_dir), settings)
        request = start.prepare(options, settings, self.install_extra)
        reply = self._reply_for(start.create(request, self.runs_dir))
        reply.introduce()
        self._set_going(reply)
        return reply

    def take_up(self, id: str, resume: bool, replacements: Sequence[str]) -> Reply:
        """Finds a run. If asked, it goes on with one that has stopped, perhaps in other seats."""
        reply = self._reply_for(self._find(id))
        if reply.run.state not in ("failed", "interrupted", "cancelled"):
            if replacements:
                reply.say("No seat was replaced, since the run has not stopped short.")
            return reply
        if replacements:
            terms = Terms(config=self.config, install_extra=self.install_extra)
            amendments.amend(reply.reader.folder, terms, Amendment(), replacements, judge_now=False)
        if resume or replacements:
            self._set_going(reply)
        return reply

    def answer(self, id: str, text: str, question: int | None) -> Reply:
        """Given twice, as by a client that retries, it changes nothing."""
        folder = self._find(id)
        reply = self._reply_for(folder)
        with suppress(RunBusy):
            if reply.run.state != "running" and amendments.answer(folder, text, question):
                self._set_going(reply)
                return reply
        if reply.run.open_questions:
            reply.say("Nothing was changed. To answer an open question, give its number too.")
        else:
            reply.say("No question is open, so nothing was changed.")
        return reply

    def cancel(self, id: str) -> Reply:
        """Stops a run, which can be resumed."""
        folder = self._find(id)
        amendments.cancel(folder)
        return self._reply_for(folder)

    def _find(self, id: str) -> Path:
        if not id.strip():
            raise UsageError("The id is empty. Give the one that start or review returned.")
        return history.find(self.runs_dir, id.strip())

    def _reply_for(self, folder: Path) -> Reply:
        # A project's config may keep its runs elsewhere, and a path is found from anywhere.
        at_hand = folder.parent == history.runs_root(self.runs_dir)
        runs_dir = None if folder.parent == history.runs_root() else str(folder.parent)
        calls = ToolCalls(
            self.program,
            runs_dir,
            remedy=partial(remedies.flags_to_go_on, config=self.config),
            id=folder.name if at_hand else str(folder),
        )
        return Reply(history.follow(folder), calls)

    def _set_going(self, reply: Reply) -> None:
        folder = reply.reader.folder
        with suppress(RunBusy):  # then another worker has it
            workers.start_a_worker(folder, Terms(config=self.config), self.script)
        if history.load(folder).state == "interrupted":
            reply.say(workers.last_words(folder))
