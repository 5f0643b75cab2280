"""Places where a debate cannot work, refused at once rather than by a slow failure."""

import os
import socket
import sys
from pathlib import Path

from rebuttal.errors import UsageError


def refuse_to_run_here() -> None:
    refuse_windows()
    refuse_to_nest()
    refuse_a_sandbox()


def refuse_windows() -> None:
    if os.name == "nt" or sys.platform.startswith("win"):
        raise UsageError('Native Windows is not supported. Run Rebuttal in WSL: "wsl --install" sets it up.')


def refuse_to_nest() -> None:
    if run := os.environ.get("DEBATE_RUN"):
        raise UsageError(f"This is a turn of the debate {run} (DEBATE_RUN is set), and a debater cannot use debate.")


def refuse_a_sandbox() -> None:
    """In a host's sandbox every tool would fail, slowly, and asyncio itself may never wake."""
    home, cause = Path.home(), None
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
        cause = "has no network"
    elif home.is_dir() and not os.access(home, os.W_OK):
        cause = "has a read-only home folder"
    else:
        try:
            ours, theirs = socket.socketpair()
            with ours, theirs:
                ours.send(b"\0")
        except OSError:
            cause = "forbids sockets"
    if cause:
        raise UsageError(
            f"This command runs in a sandbox that {cause}, so the debaters cannot work. Run it outside the sandbox: "
            "in Codex, approve it with escalated permissions; in Claude Code, add it to sandbox.excludedCommands; "
            "or run it in a terminal."
        )
