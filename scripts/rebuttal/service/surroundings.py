"""Places where a debate cannot work, refused at once rather than by a slow failure."""

import os
import socket
from pathlib import Path

from rebuttal.agents import hosts
from rebuttal.errors import UsageError

GATED_HOST = hosts.GATED_HOST


def in_a_debate() -> str | None:
    """The id of the run, if a debater started this process."""
    return os.environ.get("DEBATE_RUN")


def refuse_to_nest() -> None:
    """A debater may not start a debate."""
    run = in_a_debate()
    if run:
        raise UsageError(
            f"This is a turn of the debate {run} (DEBATE_RUN is set), "
            "and a debater cannot use debate."
        )


def refuse_a_sandbox() -> None:
    """In a host's sandbox every tool would fail, slowly, and asyncio itself may never wake."""
    lack = _what_the_sandbox_lacks()
    if lack:
        raise UsageError(
            f"This command runs in a sandbox that {lack}, so the debaters cannot work. "
            f"Run it outside the sandbox: {hosts.LEAVING_A_SANDBOX}; or run it in a terminal."
        )


def _what_the_sandbox_lacks() -> str | None:
    if hosts.forbids_the_network():
        return "has no network"
    if Path.home().is_dir() and not os.access(Path.home(), os.W_OK):
        return "has a read-only home folder"
    try:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.send(b"\0")
    except OSError:
        return "forbids sockets"
    return None


def host_patience() -> float:
    """The seconds for which a host lets a command run."""
    return hosts.seconds_to_wait()
