"""What a run is about: its topic, and the context that goes with it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.errors import UsageError
from rebuttal.formats.shared.declaration import Format
from rebuttal.model.request import Context
from rebuttal.request.context import gather
from rebuttal.request.documents import Documents
from rebuttal.request.options import Options
from rebuttal.text.files import RAISE_THE_LIMIT
from rebuttal.text.words import clip

FIRST_HEADING = re.compile(r"^#{1,2} +(\S.*)", re.MULTILINE)


@dataclass(frozen=True)
class Subject:
    """A topic and its context, both redacted."""

    topic: str
    context: list[Context]

    @property
    def material(self) -> str:
        """All of it, as one text."""
        return "\n".join([self.topic, *(item.text for item in self.context)])


def read_subject(
    options: Options, format: Format, folder: str, limit: int, documents: Documents
) -> Subject:
    """Reads the files that were named, and refuses a run that would be about nothing."""
    topic = documents.redacted(options.topic.strip(), "The topic")
    if len(topic.encode()) > limit:
        raise UsageError(f"The topic is past the limit for context. {RAISE_THE_LIMIT}")
    if format.subject == "plan":
        return _plan(topic, gather(options, folder, limit, documents))
    if not topic:
        raise UsageError('There is no topic. Say what to debate: debate "Postgres or SQLite?"')
    context = gather(options, folder, limit, documents)
    if topic.lower().strip(".?!") in ("this", "it", "that") and not context:
        documents.warn(
            f'The debaters cannot know what "{topic}" is. Say it in full, or add --context.'
        )
    return Subject(topic, context)


def _plan(topic: str, context: list[Context]) -> Subject:
    """The plan is the file that was named, else the first context, else the words themselves."""
    if context:
        plan = replace(context[0], kind="plan")
    elif topic:
        plan, topic = Context("plan", "plan.md", topic), ""
    else:
        raise UsageError("There is no plan to review. Give its file: debate review plan.md")
    return Subject(topic or _title(plan), [plan, *context[1:]])


def _title(plan: Context) -> str:
    title = f"Review of {Path(plan.name).name}"
    heading = FIRST_HEADING.search(plan.text[:2000])
    return f"{title}: {clip(heading[1], 80)}" if heading else title
