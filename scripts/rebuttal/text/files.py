"""The one reader for plans, context, answers and config."""

import os
import re
import sys
from collections.abc import Callable
from difflib import get_close_matches
from math import inf
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

from rebuttal.errors import UsageError
from rebuttal.text.words import size_in_words

# Left to guess among all encodings, the library misreads short files.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
UTF_16_WITHOUT_A_BOM = ["utf_16_le", "utf_16_be"]
MOST_CHAOS = 1.0  # the library's score for gibberish; Western text stays under it
CONTROL = re.compile(r"[\x01-\x06]")
DOCUMENTS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"{\\rtf": "an RTF document",
}
CONTEXT_LIMIT = 600 * 1024
RAISE_THE_LIMIT = "Give less, or raise limits.context in the config."
STANDARD_INPUT = "-"
BLOCK = 2**20
SAMPLE = 4096  # bytes, from which a file past the limit is told to be text or not

Warn = Callable[[str], None]


class NotText(UsageError):
    """The bytes are no text that we can read."""


class EmptyFile(UsageError):
    """A file holds nothing but white space."""


class TooLarge(UsageError):
    """A file is past the limit."""


def decode(data: bytes, name: str, warn: Warn | None = None) -> str:
    """Text as people save it (UTF-8, UTF-16, cp1252, a BOM, CRLF), with plain newlines."""
    _refuse_a_document(data, name)
    has_zeros = b"\0" in data  # as text does only in UTF-16 and UTF-32
    encodings = ENCODINGS + UTF_16_WITHOUT_A_BOM if has_zeros else ENCODINGS
    readings = from_bytes(data, cp_isolation=encodings, threshold=inf, preemptive_behaviour=False)
    # A wrong reading turns plain letters into rare ones, which are longer in UTF-8.
    match = min(readings, key=lambda reading: len(reading.output()), default=None)
    if match is not None and _is_gibberish(match):
        match = None
    if match is None and not has_zeros:
        raise NotText(
            f"{name} is not in UTF-8, UTF-16 or cp1252, or it mixes them. Save it as UTF-8."
        )
    if match is None or _is_binary(str(match)):
        raise NotText(
            f"{name} is a binary file, or UTF-16 with no byte order mark. "
            "Give a Markdown or plain text file, in UTF-8."
        )
    if match.encoding == "cp1252" and warn:
        warn(
            f"{name} is not in UTF-8, so it was read as cp1252 (Western European). "
            "If it is in another encoding, or mixes in UTF-8, its letters are garbled: "
            "save it as UTF-8."
        )
    return str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _is_binary(text: str) -> bool:
    """In UTF-16, every other byte of a Greek, Cyrillic or Arabic word is a control character."""
    return "\0" in text or len(CONTROL.findall(text)) > len(text) / 4


def _is_gibberish(match: CharsetMatch) -> bool:
    is_certain = match.bom or match.encoding == "utf_8"
    return not is_certain and match.chaos > MOST_CHAOS


def _refuse_a_document(data: bytes, name: str) -> None:
    for magic, kind in DOCUMENTS.items():
        if data.startswith(magic):
            raise NotText(f"{name} is {kind}, not text. Export it as Markdown or plain text.")


def name_of(path: str | Path) -> str:
    """What a message calls a file."""
    return "Standard input" if str(path) == STANDARD_INPUT else str(path)


def read_text(path: str | Path, limit: int = CONTEXT_LIMIT, warn: Warn | None = None) -> str:
    """The text of a file, or of standard input for `-`. Never reads much past `limit` bytes."""
    name = name_of(path)
    most = 4 * limit + 4  # UTF-32 takes four bytes for what counts as one
    data, size = _read_bytes(path, most + 1)
    _refuse_a_document(data, name)
    if len(data) <= most:
        text = decode(data, name, warn)
        if len(text.encode()) <= limit:
            return text
    if size:
        name = f"{name} ({size_in_words(size)})"
    if b"\0" in data[:SAMPLE]:
        decode(data[:SAMPLE], name)  # a higher limit would not help a binary file
    raise TooLarge(f"{name} is past the limit of {size_in_words(limit)}. {RAISE_THE_LIMIT}")


def read_document(path: str, limit: int, warn: Warn | None = None) -> str:
    """The text of a file that the user named, which may not be empty."""
    text = read_text(os.path.expanduser(path), limit, warn)
    if not text.strip():
        raise EmptyFile(f"{name_of(path)} is empty. Give the text to work on.")
    return text


def _read_bytes(path: str | Path, most: int) -> tuple[bytes, int]:
    """At most so many bytes, and the file's whole size, which for a pipe is 0."""
    piped = str(path) == STANDARD_INPUT
    try:
        with open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped) as file:
            return _read_up_to(file, most), os.fstat(file.fileno()).st_size
    except FileNotFoundError:
        raise UsageError(f"{path} does not exist. {_similar_name(Path(path))}") from None
    except IsADirectoryError:
        raise UsageError(f"{name_of(path)} is a folder. Name a text file in it.") from None
    except OSError as error:
        raise UsageError(f"{name_of(path)} cannot be read: {error.strerror}.") from None


def _read_up_to(file: BinaryIO, most: int) -> bytes:
    """`read(most)` would set aside that much memory, however short the file."""
    data = bytearray()
    while len(data) < most:
        block = file.read(min(BLOCK, most - len(data)))
        data += block
        if len(block) < BLOCK:
            break
    return bytes(data)


def _similar_name(path: Path) -> str:
    if path.parent.is_dir() and os.access(path.parent, os.R_OK):
        for name in get_close_matches(path.name, os.listdir(path.parent), 1):
            return f"Did you mean {path.with_name(name)}?"
    return "Check the path."
