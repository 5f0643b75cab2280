"""Gives a command a terminal: `pty_helper COMMAND...` types its input there and prints the screen.

It is a process of its own because pexpect forks and blocks, neither of which suits an event loop.
"""

import os
import select
import sys
import termios
from contextlib import suppress

import pexpect

END_OF_FILE = b"\x04"
PIECE = 500  # a terminal cuts a typed line at 4,095 bytes, or 1,023 on macOS
INPUT_MODES, OUTPUT_MODES, LOCAL_MODES = 0, 1, 3  # places in what tcgetattr returns


class Typist:
    """Types a text in pieces that a terminal takes whole, and then ends the input."""

    def __init__(self, terminal: int, text: bytes) -> None:
        self.terminal = terminal
        pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
        self.waiting = [b"", *reversed(pieces)]
        self.typing = b""

    @property
    def done(self) -> bool:
        """Whether everything is typed."""
        return not self.waiting and not self.typing

    def type_more(self) -> None:
        """Types as much of one piece as the terminal will take."""
        if not self.typing:
            self.typing = self._next_piece()
        with suppress(OSError):
            written = os.write(self.terminal, self.typing)
            self.typing = self.typing[written:]

    def _next_piece(self) -> bytes:
        piece = self.waiting.pop()
        by_lines = termios.tcgetattr(self.terminal)[LOCAL_MODES] & termios.ICANON
        # After some text, end-of-file only hands that text over. Alone, it ends the input.
        if not piece or (by_lines and not piece.endswith(b"\n")):
            return piece + END_OF_FILE
        return piece


def _type_literally() -> None:
    """No echo, and no special key but end-of-file."""
    mode = termios.tcgetattr(0)
    mode[INPUT_MODES] &= ~(termios.IXON | termios.ICRNL)
    mode[OUTPUT_MODES] &= ~termios.OPOST
    mode[LOCAL_MODES] &= ~(termios.ECHO | termios.ISIG | termios.IEXTEN)
    termios.tcsetattr(0, termios.TCSANOW, mode)


def _print_screen(terminal: int) -> bool:
    """Prints what the command has written. False means that it has closed the terminal."""
    try:
        output = os.read(terminal, 65536)
    except OSError:
        return False
    sys.stdout.buffer.write(output)
    sys.stdout.flush()
    return bool(output)


def main(program: str, *arguments: str) -> int:
    """Runs the command to its end, and returns its exit status."""
    text = sys.stdin.buffer.read()
    child = pexpect.spawn(
        program, list(arguments), dimensions=(50, 10_000), preexec_fn=_type_literally
    )
    terminal = child.child_fd
    os.set_blocking(terminal, False)
    typist = Typist(terminal, text)
    while True:
        to_write = [] if typist.done else [terminal]
        readable, writable, _ = select.select([terminal], to_write, [], 0.2)
        if readable:
            if not _print_screen(terminal):
                break
        elif not child.isalive():
            break
        elif writable:
            typist.type_more()
    child.wait()
    return 1 if child.exitstatus is None else child.exitstatus


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
