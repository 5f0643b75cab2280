"""What a tool's own settings say that its guards must know.

They are read from files, since asking the tool would delay each call. A file that cannot be read
counts as empty, and is left for the tool itself to report.
"""

import json
import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import json5

from rebuttal.agents.parsers.events import dig

Settings = dict[str, Any]
OPENCODE_FILES = ("config.json", "opencode.json", "opencode.jsonc")


def facts_for(parser: str, folder: Path) -> dict[str, Any]:
    """The `facts` that a tool's templates in tools.yaml use."""
    if parser == "codex":
        return {"mcp_off": _codex_servers_off(folder), "keys": _codex_provider_keys()}
    if parser == "gemini":
        return {"keeps_a_log": _gemini_has_telemetry()}
    if parser == "opencode":
        inline = _parse(_json_with_comments, os.environ.get("OPENCODE_CONFIG_CONTENT", ""))
        return {"config": inline, "servers": _opencode_servers()}
    if parser == "copilot":
        servers = read_json(home_of("COPILOT_HOME", ".copilot") / "mcp-config.json")
        return {"servers": sorted(table(servers, "mcpServers"))}
    return {}


def home_of(variable: str, usual_name: str) -> Path:
    """A folder in the user's home, which a variable may move."""
    return Path(os.environ.get(variable) or Path.home() / usual_name)


def codex_home() -> Path:
    """The folder of codex's settings."""
    return home_of("CODEX_HOME", ".codex")


def gemini_home() -> Path:
    """The folder of gemini's settings."""
    return home_of("GEMINI_CLI_HOME", "") / ".gemini"


def qwen_home() -> Path:
    """The folder of qwen's settings."""
    return home_of("QWEN_HOME", ".qwen").expanduser()


def read_json(path: Path) -> Settings:
    """A settings file in JSON, which may hold comments and trailing commas."""
    return _parse(_json_with_comments, _text_of(path))


def read_toml(path: Path) -> Settings:
    """A settings file in TOML."""
    return _parse(tomllib.loads, _text_of(path))


def table(settings: object, *keys: str) -> Settings:
    """The table under `keys`, or an empty one."""
    value = dig(settings, *keys)
    return value if isinstance(value, dict) else {}


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except (OSError, ValueError):
        return ""


def _parse(parse: Callable[[str], object], text: str) -> Settings:
    try:
        return table(parse(text)) if text else {}
    except (ValueError, RecursionError):
        return {}


def _json_with_comments(text: str) -> object:
    try:
        return json.loads(text)  # json5 would take seconds over a large file
    except ValueError:
        return json5.loads(text)


def _codex_user_files() -> list[Path]:
    return sorted(codex_home().glob("*config.toml"))


def _codex_servers_off(folder: Path) -> str:
    """A TOML table that turns off every MCP server that codex might start in `folder`."""
    project_files = [parent / ".codex/config.toml" for parent in (folder, *folder.parents)]
    transports: dict[str, str] = {}
    for path in (*project_files, Path("/etc/codex/config.toml"), *_codex_user_files()):
        for name, server in table(read_toml(path), "mcp_servers").items():
            # Naming a transport keeps the entry valid where codex does not load that file.
            transports[name] = 'url="http://localhost"' if dig(server, "url") else 'command="false"'
    entries = []
    for name, transport in transports.items():
        entries.append(f"{json.dumps(name, ensure_ascii=False)}={{enabled=false,{transport}}}")
    return "{" + ",".join(entries) + "}" if entries else ""


def _codex_provider_keys() -> list[str]:
    """The variables from which the user's own model providers take their keys."""
    names = []
    for path in _codex_user_files():
        for provider in table(read_toml(path), "model_providers").values():
            names.append(dig(provider, "env_key"))
            names.extend(table(provider, "env_http_headers").values())
    return [name for name in names if isinstance(name, str)]


def _gemini_has_telemetry() -> bool:
    """Whether the user, or their company, has gemini send its log somewhere."""
    if os.environ.get("GEMINI_TELEMETRY_ENABLED") in ("true", "1"):
        return True
    files = [gemini_home() / "settings.json", *_path_in("GEMINI_CLI_SYSTEM_SETTINGS_PATH")]
    for folder in (Path("/etc/gemini-cli"), Path("/Library/Application Support/GeminiCli")):
        files += [folder / "settings.json", folder / "system-defaults.json"]
    return any(dig(read_json(path), "telemetry", "enabled") for path in files)


def _opencode_servers() -> list[str]:
    """The names of the user's MCP servers, which version 2 also takes from `mcp.servers`."""
    folders = [home_of("XDG_CONFIG_HOME", ".config") / "opencode", Path.home() / ".opencode"]
    files = _path_in("OPENCODE_CONFIG")
    for folder in folders + _path_in("OPENCODE_CONFIG_DIR"):
        files += [folder / name for name in OPENCODE_FILES]
    names: set[str] = set()
    for path in files:
        servers = table(read_json(path), "mcp")
        names.update(servers)
        if "type" not in table(servers, "servers"):  # else it is one server, called "servers"
            names.update(table(servers, "servers"))
            names.discard("servers")
    return sorted(names)


def _path_in(variable: str) -> list[Path]:
    value = os.environ.get(variable)
    return [Path(value)] if value else []
