"""One call to a seat: its deadline, its retries, its side files, and the redaction of all that comes back."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rebuttal.agents.failures import explain
from rebuttal.agents.protocol import REPLY_LIMIT, Call, Failure, Reply
from rebuttal.agents.toolbox import Toolbox
from rebuttal.engine.clock import Clock
from rebuttal.errors import DebateFailed
from rebuttal.request.model import Seat
from rebuttal.runs.progress import Progress, Speaking
from rebuttal.runs.run import Run
from rebuttal.text.prose import clip
from rebuttal.text.redact import Redactor

TIMEOUTS = {"low": 600.0, "medium": 900.0, "high": 1200.0, "max": 1800.0}
LONGEST_WAIT = 30.0
BULKY = 250_000  # characters of context that are not saved again with every prompt
RAW_KEPT = 2**20  # characters of a call's log


@dataclass(frozen=True)
class Policy:
    """What is read afresh for each session, since changing it is why people resume."""

    timeout: float | None = None  # the flag, which beats a tool's own setting
    usual_timeout: float | None = None
    least_timeout: float = 0
    attempts: int = 3
    delay: float = 2.0
    reply_limit: int = REPLY_LIMIT


class Stream:
    """What one call has sent so far."""

    def __init__(self, role: str, stage: str) -> None:
        self.speaking = Speaking(role, stage, time.time())
        self.text = ""
        self.activity = ""
        self.raw: deque[str] = deque()
        self._raw_size = 0

    def __call__(self, kind: str, text: str) -> None:
        if kind == "text":
            self.text = self.text[-16_000:] + text
        elif kind == "restart":
            self.text = ""
        elif kind == "activity":
            self.activity = text
        else:
            self.raw.append(text)
            self._raw_size += len(text)
            while self._raw_size > RAW_KEPT:
                self._raw_size -= len(self.raw.popleft())

    def snapshot(self, redact: Redactor) -> Speaking:
        # Whole lines only: half a key would pass the redactor.
        lines = redact(self.text[-16_000:].rpartition("\n")[0])[-2000:]
        return replace(self.speaking, text=lines, activity=clip(redact(self.activity[:2000]), 200))


class Caller:
    def __init__(self, toolbox: Toolbox, policy: Policy, clock: Clock, run: Run, record: Callable[..., object]) -> None:
        self.toolbox = toolbox
        self.policy = policy
        self.clock = clock
        self.side_files = Path(run.path, "calls")
        self.bulky = [item for item in run.request.context if len(item.text) > BULKY]
        self.record = record
        self.redact = Redactor(toolbox.secrets)
        self._streams: dict[str, Stream] = {}

    @property
    def progress(self) -> Progress:
        return [stream.snapshot(self.redact) for stream in self._streams.values()]

    async def call(self, seat: Seat, stage: str, call: Call, admit: Callable[[], None] = lambda: None) -> Reply:
        """A reply, or DebateFailed. `admit` may refuse each attempt by raising."""
        calls = requests = 0
        while True:
            admit()
            self.record("call", key=call.key, role=seat.role, tool=seat.tool, stage=stage)
            try:
                return await self._attempt(seat, stage, replace(call, reply_limit=self.policy.reply_limit))
            except Failure as failure:
                calls, requests = calls + 1, requests + 1 + failure.retries
                wait = self._wait_after(failure, calls, requests)
                error = self.failed(seat, call.key, failure, wait)
                if wait is None:
                    raise error from None
            await asyncio.sleep(wait)

    def _wait_after(self, failure: Failure, calls: int, requests: int) -> float | None:
        attempts = self.policy.attempts
        # A tool that has itself retried nine times has used up our patience. A lost network gets a minute and a half.
        again = {"transient": calls < attempts and requests < 3 * attempts, "offline": calls < 3 * attempts - 2}
        longest = max(LONGEST_WAIT, self.policy.delay * 4)
        return min(self.policy.delay * 2.0 ** (calls - 1), longest) if again.get(failure.kind) else None

    def failed(self, seat: Seat, key: str, failure: Failure, retry_in: float | None = None) -> DebateFailed:
        """Records an attempt that gave no turn, and words it."""
        detail = " ".join(self.redact(failure.detail).split())
        failure.detail = detail if len(detail) <= 700 else f"{detail[:350]} … {detail[-350:]}"
        message = explain(self.toolbox.tool(seat.tool), failure)
        self.record(
            "attempt",
            key=key,
            role=seat.role,
            kind=failure.kind,
            message=message,
            retry_in=retry_in,
            **vars(failure.spent),
        )
        return DebateFailed(message, kind=failure.kind)

    async def _attempt(self, seat: Seat, stage: str, call: Call) -> Reply:
        policy = self.policy
        usual = self.toolbox.tool(seat.tool).timeout or policy.usual_timeout or TIMEOUTS[call.effort]
        seconds = policy.timeout or max(usual, policy.least_timeout)
        stream = self._streams[call.key] = Stream(seat.role, stage)
        prompt = call.prompt
        for item in self.bulky:
            # str.replace would take milliseconds to prepare so long a needle.
            if (start := prompt.find(item.text[:200])) >= 0 and prompt.startswith(item.text, start):
                prompt = f"{prompt[:start]}[its text is in the journal]{prompt[start + len(item.text) :]}"
        self._keep(call.key, "prompt.md", prompt)
        try:
            reply = await self.clock.within(seconds, self.toolbox.reply(seat.tool, call, stream))
        except TimeoutError:
            raise Failure("timeout", f"no reply in {seconds:g} s") from None
        finally:
            del self._streams[call.key]
            if stream.raw:
                self._keep(call.key, "log", self.redact("".join(stream.raw)))
        reply.text = self.redact(reply.text).strip()
        reply.model = reply.model and clip(self.redact(reply.model), 100)
        if not reply.text:
            raise Failure("empty", "its answer was empty", reply.spent)
        return reply

    def _keep(self, key: str, ending: str, text: str) -> None:
        with suppress(OSError):  # side files are for debugging; a paid call never fails for them
            self.side_files.mkdir(0o700, exist_ok=True)
            (self.side_files / f"{key.replace('/', '-')}.{ending}").write_bytes(text.encode("utf-8", "replace"))
