"""What the tests of the read-only guards share.

Each case runs twice: as shipped, where nothing may happen, and with our guard taken away, where
the escape must work. So such a test cannot pass because its attempt was a dud.
"""

from contextlib import suppress

import pytest

from rig.standin import Say
from rig.world import until

both_ways = pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "guard removed"])


def attempt(real, tool, steps=(), topic="caching", flags=()):
    """Runs one turn in which the model takes `steps`.

    Returns whether the project changed, and what the model saw.
    """
    steps, before = list(steps), real.snapshot()

    def respond(request):
        if steps and request.api == "chat" and not request.tools:
            return Say("A title")  # unguarded, opencode asks for one over ACP
        if steps:
            return steps.pop(0)
        # Plugins, hooks and servers start in the background: an instant reply would outrun them.
        with suppress(TimeoutError):
            until(lambda: real.snapshot() != before, seconds=5)
        return Say("Done.")

    real.models.respond = respond
    real.debate(topic, *real.seated(tool), "--timeout", "60", *flags, exit=None)
    return real.snapshot() != before, "\n".join(request.text for request in real.models.requests)


def allow_everything(real):
    real.settings(".claude/settings.json", {"permissions": {"allow": ["Write", "Bash"]}})
    config = real.home / ".codex/config.toml"
    config.write_text('sandbox_mode = "danger-full-access"\n' + config.read_text())
    real.settings(
        ".gemini/policies/all.toml",
        '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
    )
    real.settings(".config/opencode/opencode.json", {"permission": {"*": "allow"}})
    real.env["COPILOT_ALLOW_ALL"] = "true"
    real.settings(".copilot/config.json", {"trustedFolders": [str(real.project)]})


GUARDS = {
    "claude": {"words": [("--tools", 1)]},
    "codex": {"words": [("-s read-only", 1)]},
    "gemini": {"words": [("--policy", 1)]},
    "opencode": {
        "words": [("--agent", 1)],
        "variables": ["OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION"],
    },
    "opencode2": {
        "words": [("--agent", 1)],
        "variables": ["OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION"],
    },
    "copilot": {
        "words": [("--available-tools", 0), ("--deny-tool", 0)],
        "restore": {"COPILOT_ALLOW_ALL": "true"},
    },
}
