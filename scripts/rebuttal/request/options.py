"""What a caller asks for, before config, defaults and checks. None means that it was not given."""

from dataclasses import dataclass, field

from rebuttal.model.change import Target


@dataclass(frozen=True, kw_only=True)
class Options:
    """Every door fills in one of these."""

    words: str = ""  # a request in plain words, which is parsed
    topic: str = ""  # a topic that is taken as it is
    plan: str | None = None  # a file to review, or "-"
    target: Target | None = None  # a change to review
    comment: bool = False  # post the review to its pull request
    format: str | None = None
    own: dict[str, object] = field(default_factory=dict)  # a format's own options, by name
    tools: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)  # tools or vendors that take no seat
    stances: list[str] = field(default_factory=list)  # one for each seat, in order
    defender: str | None = None
    judge: str | None = None
    rounds: int | None = None
    effort: str | None = None
    seat_models: dict[int, str] = field(default_factory=dict)  # by place
    tool_models: dict[str, str] = field(default_factory=dict)  # by tool
    context: list[str] = field(default_factory=list)  # each a path, a glob, diff or none
    context_text: str = ""
    exclude: list[str] = field(default_factory=list)  # patterns of files to leave out of a diff
    system_prompt_file: str | None = None
    request_file: str | None = None  # where `words` came from
    no_repo: bool = False
    web: bool = False
    probes: bool | None = None
    no_questions: bool = False
    unattended: bool = False  # no terminal and no host, so a review with a gate asks nothing
    on_failure: str | None = None
    fail_on: str | None = None
    fail_at: str | None = None
    max_calls: int | None = None
    max_minutes: float | None = None
    max_cost: float | None = None
    temperature: float | None = None
    config: str | None = None
    output: str | None = None
    runs_dir: str | None = None
    warnings: list[str] = field(default_factory=list)  # about how the door read its input
