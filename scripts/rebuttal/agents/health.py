"""What can be learnt about each tool without spending anything."""

import asyncio
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from rebuttal.agents.environment import HOST_VARIABLES
from rebuttal.agents.failures import explain
from rebuttal.agents.own_settings import codex_home
from rebuttal.agents.protocol import Call, Failure
from rebuttal.agents.toolbox import Toolbox
from rebuttal.agents.tools import API_TRANSPORTS, Tool
from rebuttal.agents.web_apis import api_key
from rebuttal.errors import UsageError
from rebuttal.text.redact import Redactor

SignIn = tuple[bool | None, str | None]  # whether it is signed in, and what is billed
SUBSCRIPTION = "subscription"


@dataclass
class Health:
    name: str
    installed: bool
    ready: bool = False
    path: str | None = None
    version: str | None = None
    signed_in: bool | None = None
    billing: str | None = None
    live: str | None = None
    fixes: list[str] = field(default_factory=list)


def _probe(tool: Tool, *arguments: str) -> tuple[int | None, str]:
    environment = {name: value for name, value in os.environ.items() if name not in HOST_VARIABLES.split()}
    # Output to a file and an empty folder: no grandchild can hold us up, and no project's settings load.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        try:
            argv = [tool.path or "", *tool.command[1:], *arguments]
            status = subprocess.run(
                argv, stdin=subprocess.DEVNULL, stdout=output, stderr=output, cwd=folder, env=environment, timeout=20
            ).returncode
        except (OSError, subprocess.TimeoutExpired):
            return None, ""
        output.seek(0)
        return status, output.read(20_000).decode("utf-8", "replace")


def _key(*names: str) -> str | None:
    return next((f"API key ({name})" for name in names if os.environ.get(name)), None)


def _text(path: Path) -> str:
    return path.read_text(errors="replace") if os.access(path, os.R_OK) else ""


def _claude(tool: Tool) -> SignIn:
    if key := _key("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        return True, key
    try:
        status = json.loads(_probe(tool, "auth", "status")[1])
        method = str(status.get("authMethod"))
        billing = (
            "API key" if "key" in method.lower() else SUBSCRIPTION if re.search("oauth|claude", method) else method
        )
        return bool(status["loggedIn"]), billing if status["loggedIn"] else None
    except (ValueError, LookupError, AttributeError):
        return None, None


def _codex(tool: Tool) -> SignIn:
    # "codex login status" says "Not logged in" for both of these, though they work.
    if re.search(r"(?m)^\s*model_provider\s*=\s*[\"'](?!openai[\"'])", _text(codex_home() / "config.toml")):
        return True, "its own provider"
    if key := _key("CODEX_API_KEY"):
        return True, key
    status, text = _probe(tool, "login", "status")
    if status == 0:
        return True, "API key" if "API key" in text else SUBSCRIPTION
    return None if status is None else False, None


def _gemini(tool: Tool) -> SignIn:
    chosen = re.search(r'"selected(?:Auth)?Type"\s*:\s*"([^"]+)', _text(Path.home() / ".gemini/settings.json"))
    if chosen and "oauth" in chosen[1]:
        return (Path.home() / ".gemini/oauth_creds.json").exists() or None, SUBSCRIPTION
    key = _key("GEMINI_API_KEY", "GOOGLE_API_KEY")
    return (True, key) if key else (None, chosen[1]) if chosen else (False, None)


def _copilot(tool: Tool) -> SignIn:
    if os.environ.get("COPILOT_PROVIDER_BASE_URL"):
        return True, "its own provider"
    return bool(_key("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN")) or None, SUBSCRIPTION


def _kiro(tool: Tool) -> SignIn:
    status, _ = _probe(tool, "whoami", "--format", "json")
    return (True, key) if (key := _key("KIRO_API_KEY")) else (None if status is None else status == 0, SUBSCRIPTION)


SIGN_INS: dict[str, Callable[[Tool], SignIn]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
    "kiro": _kiro,
    "opencode": lambda tool: (None, "its own provider"),
    "ollama": lambda tool: (True, "nobody: it is local"),
}


def examine(toolbox: Toolbox) -> list[Health]:
    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(lambda tool: _examine(tool, toolbox), toolbox.tools.values()))


def _examine(tool: Tool, toolbox: Toolbox) -> Health:
    if tool.transport in API_TRANSPORTS:
        has_key = bool(api_key(tool, toolbox.folder))
        health = Health(tool.name, has_key or bool(tool.base_url), signed_in=has_key or None, billing="API key")
    else:
        health = Health(tool.name, tool.available, path=tool.path)
    if not health.installed:
        health.billing, health.fixes = None, [tool.login if tool.transport in API_TRANSPORTS else tool.install]
        return health
    # A custom command might take "--version" for a prompt, and be paid for it.
    if health.path and (tool.arguments or tool.transport == "ollama"):
        version = re.search(r"\d+\.\d+[\w.+-]*\w|\d+\.\d+", _probe(tool, "--version")[1])
        health.version = version and version[0]
        health.signed_in, health.billing = SIGN_INS.get(tool.name, lambda tool: (None, None))(tool)
    health.ready = health.signed_in is not False
    health.fixes += [] if health.ready else [tool.login]
    try:
        toolbox.require(tool.name, "any")
    except UsageError as error:
        health.ready = False
        health.fixes.append(str(error))
    if tool.host and (key := re.fullmatch(r"API key \((\w+)\)", health.billing or "")):
        health.fixes.append(f"{key[1]} is exported, so it is billed in place of any subscription. Unset it to use one.")
    if path := toolbox.untrusted_code(tool.name, toolbox.folder):
        health.fixes.append(f'It would obey {path}, so it sits in an empty folder until "debate trust".')
    return health


async def try_live(toolbox: Toolbox, tools: list[Health], seconds: float) -> None:
    """Makes one small call to each tool that might answer."""

    async def call(health: Health, tool: Tool) -> None:
        request = Call(
            "doctor", tool.name, os.urandom(16).hex(), "Reply with the word: ready", "Be brief.", effort="low"
        )
        try:
            await asyncio.wait_for(toolbox.reply(tool.name, request, lambda kind, text: None), seconds)
        except (Failure, TimeoutError, UsageError) as error:
            failure = (
                error if isinstance(error, Failure) else Failure("other", str(error) or f"no reply in {seconds:g} s")
            )
            health.live, health.ready = "failed", False
            health.fixes.append(Redactor(toolbox.secrets)(explain(tool, failure))[:600])
        else:
            health.live, health.ready, health.signed_in = "answered", True, True

    seats = [(health, toolbox.tools[health.name]) for health in tools if health.installed]
    await asyncio.gather(*(call(health, tool) for health, tool in seats if tool.model or not tool.needs_model))
