"""The one redactor: all text from outside passes it before the screen, the disk and the other vendor."""

import os
import re
from collections.abc import Mapping

MASK = "[REDACTED]"
SHORTEST_VALUE = 16
SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL", re.IGNORECASE)

# Each shape opens with a literal and only then looks behind, which lets the search skip ahead quickly.
_SHAPES = {
    "sk-": r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}+|(?=[\w-]{0,99}?[^\W_]{20})[\w-]{20,}+)",
    "sk_": r"(?:live|test)_\w{16,}+",
    "rk_": r"(?:live|test)_\w{16,}+",
    "AIza": r"[\w-]{30,}+",
    "ya29": r"\.[\w-]{20,}+",
    "gh": r"[pousr]_\w{30,}+",
    "github_pat_": r"\w{20,}+",
    "glpat-": r"[\w-]{20,}+",
    "AKIA": r"[0-9A-Z]{16}\b",
    "ASIA": r"[0-9A-Z]{16}\b",
    "xox": r"[abprs]-[\w-]{10,}+",
    "xai-": r"[^\W_]{30,}+",
    "gsk_": r"[^\W_]{30,}+",
    "hf_": r"[^\W_]{30,}+",
    "npm_": r"[^\W_]{36,}+",
    "pypi-": r"AgE[\w-]{30,}+",
    "eyJ": r"[\w-]{8,999}+\.eyJ[\w-]{8,}+\.[\w-]{8,}+",
}
# In a raw JSON stream a key may follow an escape such as \n.
KEYS = [
    re.compile(rf"{start}(?:(?<![^\W_]{start})|(?<=\\[nrt]{start})){rest}", re.ASCII) for start, rest in _SHAPES.items()
]
URL_PASSWORD = re.compile(r"(://[^\s:/@]{1,99}+:)(?![$<{*\[])[^\s/@]{6,200}+(?=@)")
PRIVATE_KEY = re.compile(r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:[^-]++|-(?!----))*+)(-+END)?")
BASE64_LINE = re.compile(r"[A-Za-z0-9+/=]{20,}")
ESCAPES = re.compile(
    r"\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*+(?:\x07|\x1b\\)?|\x1b[ -/]*+[0-~]?"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)
CONTROLS = [chr(code) for code in (*range(9), *range(11, 32), 127)]
SURROGATE = re.compile("[\ud800-\udfff]")


def plain(text: str) -> str:
    """Text without terminal escapes, control characters or halves of surrogate pairs."""
    if text.isascii() and not any(map(text.__contains__, CONTROLS)):
        return text  # far quicker than the patterns, on a large context
    return SURROGATE.sub("\ufffd", ESCAPES.sub("", text))


class Redactor:
    """Masks known key shapes and the secrets in an environment. It keeps the count of lines."""

    def __init__(self, *more: Mapping[str, str]) -> None:
        values = {
            line
            for environment in (os.environ, *more)
            for name, value in environment.items()
            if SECRET_NAME.search(name) and not (value.startswith("/") and os.path.exists(value))
            for line in map(str.strip, value.split("\n"))
            if len(line) >= SHORTEST_VALUE
        }
        self._values = sorted(values, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        text = PRIVATE_KEY.sub(_mask_private_key, plain(text))
        for value in self._values:
            text = text.replace(value, MASK)
        for shape in KEYS:
            text = shape.sub(MASK, text)
        return URL_PASSWORD.sub(rf"\1{MASK}", text)


def _mask_private_key(match: re.Match[str]) -> str:
    begin, body, end = match.groups()
    whole = end and BASE64_LINE.search(body)
    body = re.sub(r"[^\n]*\w[^\n]*", MASK, body) if whole else BASE64_LINE.sub(MASK, body)
    return f"{begin}{body}{end or ''}"
