"""What a tool's own settings say that its guards must know. Read from files: a probe would delay the call."""

import json
import os
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

UNREADABLE = (OSError, ValueError, AttributeError, TypeError)  # the tool itself reports such a file


def facts_for(parser: str, folder: Path) -> dict[str, Any]:
    if parser == "codex":
        return _codex(folder)
    if parser == "opencode":
        return _opencode()
    if parser == "copilot":
        return _copilot()
    return {}


def codex_home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def _codex(folder: Path) -> dict[str, Any]:
    projects = [parent / ".codex/config.toml" for parent in (folder, *folder.parents)]
    servers: dict[str, str] = {}
    keys: list[str] = []
    for path in (*projects, Path("/etc/codex/config.toml"), *sorted(codex_home().glob("*config.toml"))):
        with suppress(*UNREADABLE):
            config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            for name, server in config.get("mcp_servers", {}).items():
                # Naming a transport keeps the entry valid where codex does not load that file.
                servers[name] = 'url="http://localhost"' if "url" in server else 'command="false"'
            if path.parent == codex_home():
                for provider in config.get("model_providers", {}).values():
                    keys += [provider.get("env_key", ""), *provider.get("env_http_headers", {}).values()]
    off = ",".join(f"{json.dumps(name, ensure_ascii=False)}={{enabled=false,{how}}}" for name, how in servers.items())
    return {"mcp_off": off and f"{{{off}}}", "keys": keys}


def _opencode() -> dict[str, Any]:
    inline: dict[str, Any] = {}
    with suppress(*UNREADABLE):
        inline = dict(_jsonc(os.environ.get("OPENCODE_CONFIG_CONTENT") or "{}"))
    folders = [
        Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "opencode"),
        Path.home() / ".opencode",
    ]
    folders += _path_in("OPENCODE_CONFIG_DIR")
    files = [folder / name for folder in folders for name in ("config.json", "opencode.json", "opencode.jsonc")]
    servers = _names_under("mcp", files + _path_in("OPENCODE_CONFIG"))
    return {"config": inline | {"mcp": {name: {"enabled": False} for name in servers}}}


def _copilot() -> dict[str, Any]:
    home = Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot")
    return {"servers": _names_under("mcpServers", [home / "mcp-config.json"])}


def _path_in(variable: str) -> list[Path]:
    return [Path(value)] if (value := os.environ.get(variable)) else []


def _names_under(key: str, files: Iterable[Path]) -> list[str]:
    names: set[str] = set()
    for path in files:
        with suppress(*UNREADABLE):
            names |= _jsonc(path.read_text(encoding="utf-8-sig")).get(key, {}).keys()
    return sorted(names)


def _jsonc(text: str) -> Any:
    """JSON, which here may hold comments and trailing commas."""
    try:
        return json.loads(text)
    except ValueError:
        import json5

        return json5.loads(text)
