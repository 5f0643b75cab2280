"""One call to a seat: its deadline, its retries, its side files, and redacting what comes back."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.agents.failures import LONGEST_RETRY_AFTER, explain
from rebuttal.agents.protocol import REPLY_LIMIT, Call, Failure, Reply
from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.clock import Clock
from rebuttal.engine.streams import Stream
from rebuttal.errors import DebateFailed
from rebuttal.model.events import Attempt, Called, Record
from rebuttal.model.progress import Progress
from rebuttal.model.request import Seat
from rebuttal.model.run import Run
from rebuttal.text.numbering import numbered_context
from rebuttal.text.redact import Redactor
from rebuttal.text.words import clip, one_line

TIMEOUTS = {"low": 600.0, "medium": 900.0, "high": 1200.0, "max": 1800.0}  # by effort
LONGEST_WAIT = 30.0
LONGEST_DETAIL = 700  # characters of a tool's error
BULKY = 250_000  # characters of context that are not saved again with every prompt


@dataclass(frozen=True)
class Policy:
    """What is read afresh for each session, since changing it is why people resume."""

    timeout: float | None = None  # the flag, which beats a tool's own setting
    usual_timeout: float | None = None
    least_timeout: float = 0
    attempts: int = 3
    delay: float = 2.0
    reply_limit: int = REPLY_LIMIT

    def wait_after(self, failure: Failure, calls: int, requests: int) -> float | None:
        """The seconds until the next try; None to give up. `requests` counts the tool's own."""
        if failure.kind == "transient":
            # A tool that has itself tried nine times has used up our patience.
            again = calls < self.attempts and requests < 3 * self.attempts
        else:
            # A lost network gets about a minute and a half.
            again = failure.kind == "offline" and calls < 3 * self.attempts - 2
        asked = failure.retry_after or 0
        if not again or asked > LONGEST_RETRY_AFTER:
            return None
        usual = min(self.delay * 2.0 ** (calls - 1), max(LONGEST_WAIT, self.delay * 4))
        return max(usual, asked)


class Caller:
    """Makes a session's calls, and records each try."""

    def __init__(
        self, run: Run, record: Record, toolbox: Toolbox, policy: Policy, clock: Clock
    ) -> None:
        self.clock = clock
        self.redact = Redactor(toolbox.secrets)
        self._run = run
        self._record = record
        self._toolbox = toolbox
        self._policy = policy
        self._streams: dict[str, Stream] = {}

    @property
    def progress(self) -> Progress:
        """What the calls in flight are doing."""
        return [stream.snapshot(self.redact) for stream in self._streams.values()]

    def can_reach(self, seat: Seat) -> bool:
        """Whether a seat's tool is installed and allowed."""
        tool = self._toolbox.tool(seat.tool)
        return tool.available and not tool.barred

    async def call(
        self, seat: Seat, stage: str, call: Call, admit: Callable[[], None] = lambda: None
    ) -> Reply:
        """A reply, or DebateFailed. `admit` may refuse each try by raising."""
        call = replace(call, reply_limit=self._policy.reply_limit)
        calls = requests = 0
        while True:
            admit()
            self._record(Called(key=call.key, role=seat.role, tool=seat.tool, stage=stage))
            try:
                return await self._try(seat, stage, call)
            except Failure as failure:
                calls += 1
                requests += 1 + failure.retries
                wait = self._policy.wait_after(failure, calls, requests)
                error = self.failed(seat, call.key, failure, wait)
                if wait is None:
                    raise error from None
            await asyncio.sleep(wait)

    def failed(
        self, seat: Seat, key: str, failure: Failure, retry_in: float | None = None
    ) -> DebateFailed:
        """Records a try that gave no turn, and words it."""
        detail = one_line(self.redact(failure.detail))
        if len(detail) > LONGEST_DETAIL:
            half = LONGEST_DETAIL // 2
            detail = f"{detail[:half]} … {detail[-half:]}"
        shown = Failure(failure.kind, detail, retry_after=failure.retry_after)
        message = explain(self._toolbox.tool(seat.tool), shown)
        self._record(
            Attempt(
                key=key,
                role=seat.role,
                kind=failure.kind,
                message=message,
                retry_in=retry_in,
                **vars(failure.spent),
            )
        )
        return DebateFailed(message, kind=failure.kind)

    async def _try(self, seat: Seat, stage: str, call: Call) -> Reply:
        seconds = self._time_allowed(seat, call)
        stream = Stream(seat.role, stage)
        self._streams[call.key] = stream
        self._keep(call.key, "prompt.md", self._without_bulk(call.prompt))
        try:
            reply = await self.clock.within(seconds, self._toolbox.reply(seat.tool, call, stream))
        except TimeoutError:
            raise Failure("timeout", f"no reply in {seconds:g} s") from None
        finally:
            del self._streams[call.key]
            self._keep(call.key, "log", self.redact(stream.log))
        text = self.redact(reply.text).strip()
        if not text:
            raise Failure("empty", "its answer was empty", reply.spent)
        return replace(reply, text=text, model=reply.model and clip(self.redact(reply.model), 100))

    def _time_allowed(self, seat: Seat, call: Call) -> float:
        policy, tool = self._policy, self._toolbox.tool(seat.tool)
        usual = tool.timeout or policy.usual_timeout or TIMEOUTS[call.effort]
        return policy.timeout or max(usual, policy.least_timeout)

    def _without_bulk(self, prompt: str) -> str:
        for item in self._run.request.context:
            if len(item.text) > BULKY:
                shown = numbered_context(item.kind, item.text, item.first_line) or item.text
                for form in (shown, item.text):  # an override may show it without numbers
                    prompt = prompt.replace(form, "[its text is in the journal]")
        return prompt

    def _keep(self, key: str, ending: str, text: str) -> None:
        """Side files are for debugging, so a paid call never fails for them."""
        if not text:
            return
        folder = Path(self._run.path, "calls")
        with suppress(OSError):
            folder.mkdir(0o700, exist_ok=True)
            path = folder / f"{key.replace('/', '-')}.{ending}"
            path.write_text(text, encoding="utf-8", errors="replace")
