"""Notices text on standard input that the request does not use. It neither reads nor waits."""

import fcntl
import os
import stat
import sys
import termios

from rebuttal.request.options import Options

NAMES = {"-", "/dev/stdin", "/dev/fd/0"}
IGNORED = "Standard input was not read. To give it to the debaters, add --context file=-"


def unread_input(options: Options) -> list[str]:
    """A warning, if something was piped in and no flag asks for it."""
    named = {options.plan, options.request_file, options.system_prompt_file}
    named |= {spec.removeprefix("file=") for spec in options.context}
    if NAMES & named or not _something_is_piped_in():
        return []
    return [IGNORED]


def _something_is_piped_in() -> bool:
    mode = os.fstat(0).st_mode
    if stat.S_ISCHR(mode):
        return False  # a terminal, or /dev/null
    # Programs leave empty pipes open, but a person who types one means it, however slow it is.
    if stat.S_ISFIFO(mode) and sys.stdout.isatty():
        return True
    try:
        bytes_waiting = fcntl.ioctl(0, termios.FIONREAD, bytes(4))
    except OSError:
        return False
    return any(bytes_waiting)
