"""Gives a command a terminal: `pty_helper.py IMPORT_PATH COMMAND...` types its own input there and prints the screen.

It is a process of its own because pexpect forks and blocks, neither of which suits an event loop.
"""

import json
import os
import select
import sys
import termios
from contextlib import suppress

END = b"\x04"
PIECE = 500  # a terminal cuts a typed line at 4,095 bytes, or 1,023 on macOS


def type_literally() -> None:
    """No echo, and no special key but end-of-file."""
    mode = termios.tcgetattr(0)
    mode[0] &= ~(termios.IXON | termios.ICRNL)
    mode[1] &= ~termios.OPOST
    mode[3] &= ~(termios.ECHO | termios.ISIG | termios.IEXTEN)
    termios.tcsetattr(0, termios.TCSANOW, mode)


def main() -> int:
    sys.path[:] = json.loads(sys.argv[1])
    import pexpect

    text = sys.stdin.buffer.read()
    child = pexpect.spawn(sys.argv[2], sys.argv[3:], dimensions=(50, 10_000), preexec_fn=type_literally)
    terminal = child.child_fd
    os.set_blocking(terminal, False)
    pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
    waiting, typing = [b"", *reversed(pieces)], b""
    while True:
        readable, writable, _ = select.select([terminal], [terminal] if waiting or typing else [], [], 0.2)
        if readable:
            try:
                output = os.read(terminal, 65536)
            except OSError:
                output = b""
            if not output:
                break
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
        elif not child.isalive():
            break
        elif writable:
            if not typing:
                typing = waiting.pop()
                # After some text, end-of-file only hands that text over; alone on a line it ends the input.
                by_lines = termios.tcgetattr(terminal)[3] & termios.ICANON
                typing += END if not typing or (by_lines and not typing.endswith(b"\n")) else b""
            with suppress(OSError):
                typing = typing[os.write(terminal, typing) :]
    child.wait()
    return 1 if child.exitstatus is None else child.exitstatus


if __name__ == "__main__":
    sys.exit(main())
