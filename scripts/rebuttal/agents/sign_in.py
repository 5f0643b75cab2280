"""Whether each tool is signed in and who is billed, as far as that can be told for free."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from rebuttal.agents.environment import tool_environment
from rebuttal.agents.inquiry import ask
from rebuttal.agents.keys import billed_key, keys_in_project
from rebuttal.agents.own_settings import codex_home, gemini_home, qwen_home, read_json, read_toml
from rebuttal.agents.parsers.events import dig
from rebuttal.agents.tools import Tool

SUBSCRIPTION = "subscription"
OWN_PROVIDER = "its own provider"
Environment = Mapping[str, str]


@dataclass(frozen=True)
class SignIn:
    """None stands for what cannot be told without a call."""

    signed_in: bool | None = None
    billing: str | None = None


def sign_in_of(tool: Tool, folder: str) -> SignIn:
    """How the tool would be signed in for a debate that starts in `folder`."""
    if tool.name not in CHECKS:
        return SignIn()
    return CHECKS[tool.name](tool, keys_in_project(tool, folder) | tool_environment(tool))


def _by_key(variable: str) -> SignIn:
    return SignIn(True, f"API key ({variable})")


def _claude(tool: Tool, environment: Environment) -> SignIn:
    key = billed_key(tool, environment)
    if key:
        return _by_key(key)
    try:
        status = json.loads(ask(tool, "auth", "status").text)
    except ValueError:
        return SignIn()
    match status:
        case {"loggedIn": False}:
            return SignIn(False)
        case {"authMethod": str(method)} if "key" in method.lower():
            return SignIn(True, "API key")
        case {"authMethod": str(method)} if "oauth" in method or "claude" in method:
            return SignIn(True, SUBSCRIPTION)
        case {"authMethod": str(method)}:
            return SignIn(True, method)
    return SignIn()


def _codex(tool: Tool, environment: Environment) -> SignIn:
    # "codex login status" says "Not logged in" for both of these, though they work.
    if read_toml(codex_home() / "config.toml").get("model_provider", "openai") != "openai":
        return SignIn(True, OWN_PROVIDER)
    key = billed_key(tool, environment)
    if key:
        return _by_key(key)
    said = ask(tool, "login", "status")
    if said.status is None:
        return SignIn()
    if said.status != 0:
        return SignIn(False)
    return SignIn(True, "API key" if "API key" in said.text else SUBSCRIPTION)


def _gemini(tool: Tool, environment: Environment) -> SignIn:
    settings = read_json(gemini_home() / "settings.json")
    method = dig(settings, "security", "auth", "selectedType") or settings.get("selectedAuthType")
    if "oauth" in str(method):
        # The login may be in the system's keychain instead of this file.
        return SignIn((gemini_home() / "oauth_creds.json").exists() or None, SUBSCRIPTION)
    for variable in ("GEMINI_API_KEY", "GOOGLE_API_KEY"):
        if environment.get(variable):
            return _by_key(variable)
    return SignIn(None, str(method)) if method else SignIn(False)


def _copilot(tool: Tool, environment: Environment) -> SignIn:
    if environment.get("COPILOT_PROVIDER_BASE_URL"):
        return SignIn(True, OWN_PROVIDER)
    if any(map(environment.get, ("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"))):
        return SignIn(True, SUBSCRIPTION)
    return SignIn(None, SUBSCRIPTION)


def _qwen(tool: Tool, environment: Environment) -> SignIn:
    if dig(read_json(qwen_home() / "settings.json"), "security", "auth", "selectedType"):
        return SignIn(None, OWN_PROVIDER)
    if environment.get("OPENAI_API_KEY") and environment.get("OPENAI_BASE_URL"):
        return _by_key("OPENAI_API_KEY")
    # It may yet find a provider in another variable, in a .env file or in its arguments.
    may_have_one = any(name.endswith("_API_KEY") for name in environment) or tool.args
    files = (qwen_home() / ".env", Path.home() / ".env")
    return SignIn() if may_have_one or any(map(os.path.isfile, files)) else SignIn(False)


def _kiro(tool: Tool, environment: Environment) -> SignIn:
    if environment.get("KIRO_API_KEY"):
        return _by_key("KIRO_API_KEY")
    status = ask(tool, "whoami", "--format", "json").status
    return SignIn(None if status is None else status == 0, SUBSCRIPTION)


CHECKS: dict[str, Callable[[Tool, Environment], SignIn]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
    "qwen": _qwen,
    "kiro": _kiro,
    "opencode": lambda tool, environment: SignIn(None, OWN_PROVIDER),
    "ollama": lambda tool, environment: SignIn(True, "nobody: it is local"),
}
