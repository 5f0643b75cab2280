"""Keeps our compiled templates and parsed tables between runs. A cache that cannot be read or written is no error."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2.bccache import Bucket, FileSystemBytecodeCache

from rebuttal.text.files import write_atomic


def _cached(name: str) -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "rebuttal", name)


class Compiled(FileSystemBytecodeCache):
    def __init__(self, name: str) -> None:
        super().__init__(str(_cached(name)))

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            os.makedirs(self.directory, 0o700, exist_ok=True)
            super().dump_bytecode(bucket)


def parsed_yaml(path: Path) -> Any:
    """One of our own YAML files. Most runs then never import the parser."""
    data = path.read_bytes()
    saved = _cached(f"{path.stem}-{zlib.crc32(data):08x}.json")
    with suppress(OSError, ValueError):
        return json.loads(saved.read_bytes())
    import yaml

    table = yaml.safe_load(data)
    with suppress(OSError):
        saved.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(saved, json.dumps(table))
    return table
