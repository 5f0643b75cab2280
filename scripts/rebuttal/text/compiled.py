"""Keeps compiled Jinja templates between runs."""

import os
from contextlib import suppress

from jinja2.bccache import Bucket, FileSystemBytecodeCache


class Compiled(FileSystemBytecodeCache):
    """A cache that cannot be read or written is no error."""

    def __init__(self, name: str) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        super().__init__(os.path.join(home, "rebuttal", name))

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            os.makedirs(self.directory, 0o700, exist_ok=True)
            super().dump_bytecode(bucket)
