"""API keys: those in a project's .env, those the user declined, and those that would be billed."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values

from rebuttal.agents.own_settings import codex_home, home_of, read_json, read_toml, table
from rebuttal.agents.tools import Tool
from rebuttal.errors import UsageError
from rebuttal.text.files import read_text

# With one of these, claude names no API key and yet uses no subscription.
CLAUDES_OTHER_ACCOUNTS = (
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
)


def keys_in_dotenv(path: Path, names: Iterable[str]) -> dict[str, str]:
    """The values that a .env file gives to `names`. Nothing else is taken from it."""
    if not os.path.isfile(path):
        return {}
    saved = dotenv_values(stream=StringIO(read_text(path)), interpolate=False)
    return {name: str(saved[name]) for name in names if saved.get(name)}


def keys_in_project(tool: Tool, folder: str) -> dict[str, str]:
    """The sign-in that a tool would load for itself if it were started in `folder`."""
    names = [name for name in tool.dotenv_names if name not in os.environ | tool.user_env]
    for parent in (Path(folder), *Path(folder).parents):
        for file in tool.dotenv_files:
            if os.path.isfile(parent / file):
                with suppress(UsageError):  # the tool, too, passes over a file that it cannot read
                    return keys_in_dotenv(parent / file, names)
    return {}


def declined_keys(tool: Tool) -> list[str]:
    """The exported keys that the user told the tool not to use. `claude -p` would use them."""
    key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
    if tool.parser != "claude" or not key or "ANTHROPIC_API_KEY" in tool.user_env:
        return []
    answers = table(_claude_state(tool), "customApiKeyResponses")
    ending = key[-20:]  # all that claude keeps of a key
    if _lists(answers.get("rejected"), ending) and not _lists(answers.get("approved"), ending):
        return ["ANTHROPIC_API_KEY"]
    return []


def billed_key(tool: Tool, environment: Mapping[str, str]) -> str | None:
    """The variable in a tool's `environment` that it prefers to any subscription."""
    for name in tool.billed_keys:
        if environment.get(name):
            return name
    return None


def has_subscription(tool: Tool) -> bool:
    """Whether the tool's own files show a signed-in plan, which a key would displace."""
    if tool.parser == "claude":
        return (
            bool(os.environ.get("CLAUDE_CODE_OAUTH_TOKEN"))
            or "oauthAccount" in _claude_state(tool)  # on macOS the login itself is in the keychain
            or os.path.exists(_claude_home(tool) / ".credentials.json")
        )
    if tool.parser == "codex":
        store = read_toml(codex_home() / "config.toml").get("cli_auth_credentials_store")
        tokens = read_json(codex_home() / "auth.json").get("tokens")
        return bool(tokens) or store in ("keyring", "auto")
    return False


def uses_another_account(tool: Tool, environment: Mapping[str, str]) -> bool:
    """Whether claude is billed through a gateway or a cloud, by its environment or its settings."""
    own = table(read_json(_claude_home(tool) / "settings.json"), "env")
    return any(environment.get(name) or own.get(name) for name in CLAUDES_OTHER_ACCOUNTS)


def _claude_home(tool: Tool) -> Path:
    return Path(tool.user_env.get("CLAUDE_CONFIG_DIR") or home_of("CLAUDE_CONFIG_DIR", ".claude"))


def _claude_state(tool: Tool) -> dict[str, object]:
    folder = tool.user_env.get("CLAUDE_CONFIG_DIR") or home_of("CLAUDE_CONFIG_DIR", "")
    return read_json(Path(folder, ".claude.json"))


def _lists(answers: object, ending: str) -> bool:
    return isinstance(answers, list) and ending in answers
