"""What a run is about: its topic, and the context that goes with it."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.formats import format_for
from rebuttal.formats.shared.declaration import Format
from rebuttal.model.change import Change
from rebuttal.model.request import Context
from rebuttal.request.change import gather_change
from rebuttal.request.change_words import STAND_IN
from rebuttal.request.config import Config
from rebuttal.request.context import gather
from rebuttal.request.documents import Documents
from rebuttal.request.options import Options
from rebuttal.request.selection import BY_NAME
from rebuttal.text.files import RAISE_THE_LIMIT
from rebuttal.text.words import clip

FIRST_HEADING = re.compile(r"^#{1,2} +(\S.*)", re.MULTILINE)
# How a patch begins: as git diff, git show, git format-patch or diff -u writes it.
PATCH = re.compile(r"diff -|(From|commit) [0-9a-f]{40}|--- .+\n\+\+\+ ")


@dataclass(frozen=True)
class Subject:
    """A topic and its context, both redacted."""

    topic: str
    context: list[Context]
    change: Change | None = None

    @property
    def material(self) -> str:
        """All of it, as one text."""
        return "\n".join([self.topic, *(item.text for item in self.context)])


def read_subject(
    options: Options, format: Format, folder: str, config: Config, documents: Documents
) -> Subject:
    """Reads the files that were named, and refuses a run that would be about nothing."""
    limit = config.limits.context
    topic = documents.redacted(options.topic.strip(), "The topic")
    if len(topic.encode()) > limit:
        raise UsageError(f"The topic is past the limit for context. {RAISE_THE_LIMIT}")
    if format.takes_a_change:
        return _change(topic, *gather_change(options, config, folder, documents))
    _refuse_the_flags_of_a_change(options)
    if format.subject == "plan":
        context = gather(options, folder, limit, documents)
        subject = _plan(topic, context, begins_with_the_plan=_names_a_plan(options, folder))
        if PATCH.match(subject.context[0].text):
            documents.warn(
                "This is reviewed as a plan, but it is a diff. For findings by file and line, "
                f"add --format {format_for('change')}."
            )
        return subject
    if not topic:
        raise UsageError('There is no topic. Say what to debate: debate "Postgres or SQLite?"')
    context = gather(options, folder, limit, documents)
    if topic.lower().strip(".?!") in ("this", "it", "that") and not context:
        documents.warn(
            f'The debaters cannot know what "{topic}" is. Say it in full, or add --context.'
        )
    return Subject(topic, context)


def _change(topic: str, change: Change, context: list[Context]) -> Subject:
    """The title says which change was chosen. Any words of the user's own follow it."""
    title = f"Review of {change.summary}"
    if topic.lower() not in ("", STAND_IN):
        title += f": {topic}"
    return Subject(title, context, change)


def _refuse_the_flags_of_a_change(options: Options) -> None:
    if options.target or options.comment:
        raise UsageError(
            "--uncommitted, --base, --commit, --pr and --comment are for the review of a change, "
            f"and this is a {options.format}. To give it the uncommitted work, add --context diff."
        )
    if options.exclude and options.context in ([], ["none"]):
        raise UsageError(
            "--exclude leaves files out of a diff or a folder, and there is none here. "
            "Use it to review a change, or with --context diff or --context FOLDER."
        )


def _names_a_plan(options: Options, folder: str) -> bool:
    """A folder's first file is no plan."""
    paths = [os.path.expanduser(spec.removeprefix(BY_NAME)) for spec in options.context[:1]]
    return bool(options.plan) or not any(os.path.isdir(Path(folder, each)) for each in paths)


def _plan(topic: str, context: list[Context], begins_with_the_plan: bool) -> Subject:
    """The plan is the file that was named, else the first context, else the words themselves."""
    if context and begins_with_the_plan:
        plan, context = replace(context[0], kind="plan"), context[1:]
    elif topic:
        plan, topic = Context("plan", "plan.md", topic), ""
    else:
        raise UsageError(
            "There is no plan to review. Give its file: debate review plan.md. "
            "For a change, name it, as with --uncommitted."
        )
    return Subject(topic or _title(plan), [plan, *context])


def _title(plan: Context) -> str:
    title = f"Review of {Path(plan.name).name}"
    heading = FIRST_HEADING.search(plan.text[:2000])
    return f"{title}: {clip(heading[1], 80)}" if heading else title
