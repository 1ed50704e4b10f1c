"""Standard input, as a program on the SoC gets it."""

import select
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hashsoc.host.streams import PatientFile, read_some

STDIN = 0
QUIT_KEYS = b"\x03\x04\x1d"  # Ctrl-C, Ctrl-D and Ctrl-]


class Quit(Exception):
    """The user has pressed one of QUIT_KEYS."""


class Keyboard:
    """A terminal, which has keys that quit, or a pipe or file, whose last line gets an end."""

    def __init__(self) -> None:
        self._file, self._last = PatientFile(STDIN, closefd=False), b"\n"
        self.is_terminal, self.has_ended = self._file.isatty(), False

    def has_more(self) -> bool:
        return not self.has_ended and bool(select.select([self._file], [], [], 0)[0])

    def read(self, most: int) -> bytes:
        """Waits for some input."""
        try:
            data = read_some(self._file, most)
        except OSError as error:
            raise OSError(error.errno, error.strerror, "standard input") from None
        if self.is_terminal and any(key in data for key in QUIT_KEYS):
            raise Quit
        self.has_ended, last, self._last = not data, self._last, data[-1:]
        return data or b"\n" * (last not in b"\r\n")

    @contextmanager
    def raw(self, enter_is_newline: bool) -> Iterator[None]:
        """A terminal then passes each key on, with no echo."""
        if not self.is_terminal:
            yield
            return
        saved = termios.tcgetattr(STDIN)
        try:
            tty.setraw(STDIN, termios.TCSANOW)  # keeps what was typed during the build
            if enter_is_newline:
                input_flags, *rest = termios.tcgetattr(STDIN)
                termios.tcsetattr(STDIN, termios.TCSANOW, [input_flags | termios.ICRNL, *rest])
            yield
        finally:
            with suppress(termios.error):  # the terminal may have been closed
                termios.tcsetattr(STDIN, termios.TCSANOW, saved)
                print(file=sys.stderr)
