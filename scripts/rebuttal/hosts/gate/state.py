"""What the gate keeps between two hooks: its switch, the prompts it has met, and its last deed."""

import os
import time
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from rebuttal.request.trust import config_home
from rebuttal.text.writing import write_atomic

# A file, since hooks.json and the launcher look for it first, and no project may write it.
SWITCH = "gate.on"
REMEMBERED_FOR = 30 * 24 * 3600  # seconds


def is_on() -> bool:
    """Whether the user has turned the gate on."""
    return os.path.exists(config_home() / SWITCH)


def turn_on() -> None:
    """For every project of this user's."""
    config_home().mkdir(parents=True, exist_ok=True)
    (config_home() / SWITCH).touch()


def turn_off() -> None:
    """It holds from the next plan, in sessions that are open too."""
    (config_home() / SWITCH).unlink(missing_ok=True)


def claim(prompt: str) -> bool:
    """Whether this is the first plan for a prompt. Of two hooks at once, only one hears so."""
    claims = _folder() / "prompts"
    claims.mkdir(parents=True, exist_ok=True)
    for old in claims.iterdir():
        with suppress(OSError):
            if old.stat().st_mtime < time.time() - REMEMBERED_FOR:
                old.unlink()
    try:
        (claims / sha256(prompt.encode(errors="replace")).hexdigest()).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def note(deed: str) -> None:
    """Keeps what became of a plan, since the host shows nothing of a hook that lets one pass."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        write_atomic(_folder() / "last", f"{datetime.now():%Y-%m-%d %H:%M}: {deed}")


def last_deed() -> str | None:
    """What was last noted."""
    try:
        return (_folder() / "last").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return None


def _folder() -> Path:
    home = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return Path(home) / "rebuttal/gate"
