"""What the shell of a host, the tool that the user talks to, allows a command."""

import os

LEAVING_A_SANDBOX = (
    "in Codex, approve it with escalated permissions; "
    "in Claude Code, add it to sandbox.excludedCommands"
)
GATED_HOST = "Claude Code"  # the one whose plans the plan gate can hold back
# Claude Code allows a command ten minutes, and the other hosts about two.
PATIENT_HOST = "CLAUDECODE"
OTHER_HOSTS = ("CODEX_THREAD_ID", "COPILOT_CLI", "GEMINI_CLI", "OPENCODE", "QWEN_CODE")


def seconds_to_wait() -> float:
    """How long a command may take before the host ends it, with room to spare."""
    # A host that was started from Claude Code inherits its variable.
    if os.environ.get(PATIENT_HOST) and not any(map(os.environ.get, OTHER_HOSTS)):
        return 540
    return 90


def forbids_the_network() -> bool:
    """Whether the host says that its sandbox has no network."""
    return os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1"
