"""Makes the standard streams safe to use, however they were closed or redirected."""

import errno
import io
import os
import sys
from typing import Any

READER_IS_GONE = (errno.EPIPE, errno.EIO, errno.EBADF)  # a pipe, a terminal, a closed stream


class _Output(io.FileIO):
    """Drops what has no reader, so that `| head -1` changes neither the run nor its exit status."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in READER_IS_GONE:
                raise
            return len(data)


def prepare_streams() -> None:
    """Makes all three streams exist, and the two outputs UTF-8 whatever the locale."""
    # A closed stream's number would go to the next file that we open, such as the journal.
    descriptor = os.open(os.devnull, os.O_RDWR)
    while descriptor <= 2:
        os.set_inheritable(descriptor, True)
        descriptor = os.open(os.devnull, os.O_RDWR)
    os.close(descriptor)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.FileIO(0, closefd=False))
    if sys.stdout is sys.__stdout__:  # else our caller has put its own there
        sys.stdout = _text_output(1)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _text_output(2)


def _text_output(descriptor: int) -> io.TextIOWrapper:
    buffer = io.BufferedWriter(_Output(descriptor, "w", closefd=False))
    return io.TextIOWrapper(buffer, encoding="utf-8", errors="replace", line_buffering=True)
