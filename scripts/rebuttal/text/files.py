"""The one reader for plans, context, answers and config, and the one atomic writer."""

import codecs
import os
import re
import sys
from pathlib import Path, PurePath

from rebuttal.errors import UsageError

BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
DOCUMENTS = {b"%PDF-": "a PDF", b"PK\x03\x04": "a zip archive or an Office document", b"{\\rtf": "an RTF document"}
SECRET_FILE = re.compile(
    r"\.env(\.(?!example$|sample$|template$).*)?|.*\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)"
    r"|id_(rsa|dsa|ecdsa|ed25519)|\.(envrc|netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)"
    r"|\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt))?",
    re.IGNORECASE,
)
SECRET_FOLDERS = {".git", ".ssh", ".aws", ".gnupg", ".kube"}
CP1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
CONTEXT_LIMIT = 600 * 1024
RAISE_THE_LIMIT = "Give less, or raise limits.context in the config."


class NotText(UsageError):
    """The bytes are no text that we can read."""


def is_secret(path: PurePath) -> bool:
    """Whether a file's name says that it holds credentials."""
    return bool(SECRET_FILE.fullmatch(path.name) or SECRET_FOLDERS.intersection(path.parts))


def size_in_words(size: int) -> str:
    return f"{size / 2**20:.1f} MB" if size >= 2**20 else f"{size / 1024:.0f} KB" if size >= 1024 else f"{size} bytes"


def decode(data: bytes, name: str) -> str:
    """Text as people save it (UTF-8, UTF-16, cp1252, a BOM, CRLF), with plain newlines."""
    for magic, kind in DOCUMENTS.items():
        if data.startswith(magic):
            raise NotText(f"{name} is {kind}, not text. Export it as Markdown or plain text.")
    encoding = next((encoding for bom, encoding in BOMS if data.startswith(bom)), None) or _bare_utf16(data)
    text = data.decode(encoding, "replace") if encoding else _utf8_or_cp1252(data, name)
    if "\0" in text:
        raise NotText(f"{name} is a binary file, not text. Give a Markdown or plain text file.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _bare_utf16(data: bytes) -> str | None:
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) * 4 > len(data[:2000]) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _utf8_or_cp1252(data: bytes, name: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode("utf-8", "surrogateescape")
    # Western text has an accent here and there. Runs of high bytes mean Shift-JIS, GBK or the like.
    if b"\0" not in data and len(re.findall("[\udc80-\udcff]{3}", text)) * 100 > len(text):
        raise NotText(f"{name} is not in UTF-8, UTF-16 or cp1252. Save it as UTF-8.")
    return text.translate(CP1252)


def read_text(path: str | Path, limit: int = CONTEXT_LIMIT) -> str:
    """The text of a file, or of standard input for `-`. Never reads much past `limit` bytes."""
    piped = str(path) == "-"
    name = "Standard input" if piped else str(path)
    most = 4 * limit + 4  # UTF-32 takes four bytes for what counts as one
    try:
        with open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped) as file:
            size = os.fstat(file.fileno()).st_size
            data = file.read(most + 1)
    except FileNotFoundError:
        raise UsageError(f"{name} does not exist.{_similar(Path(path))}") from None
    except IsADirectoryError:
        raise UsageError(f"{name} is a folder. Name a text file in it.") from None
    except OSError as error:
        raise UsageError(f"{name} cannot be read: {error.strerror}.") from None
    if len(data) > most or len((text := decode(data, name)).encode()) > limit:
        found = f" ({size_in_words(size)})" if size else ""
        raise UsageError(f"{name}{found} is past the limit of {size_in_words(limit)}. {RAISE_THE_LIMIT}")
    return text


def _similar(path: Path) -> str:
    from difflib import get_close_matches

    names = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []
    close = get_close_matches(path.name, names, 1)
    return f" Did you mean {path.with_name(close[0])}?" if close else " Check the path."


def write_atomic(path: Path, text: str, mode: int = 0o600) -> None:
    """Replaces a file in one step, so that a reader never sees half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            file.write(text.encode("utf-8", "replace"))
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
