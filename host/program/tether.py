"""The line to a tethered program: its input and output, with the host's orders and its own reports between them."""

import sys
from contextlib import suppress

from hashsoc.host.client.link import Link, TargetError
from hashsoc.host.program.keyboard import Keyboard
from hashsoc.soc.tether import CALL, ESCAPE, MARK, Report

INPUT_BYTES = 256  # at a time, so that output and orders never wait long behind it


class Tethered:
    """A report must be whole within `timeout` seconds. `heard` is what has already come from the program."""

    def __init__(self, link: Link, keyboard: Keyboard, timeout: float, heard: bytes = b"") -> None:
        self._link, self._keyboard, self._timeout, self._heard = link, keyboard, timeout, heard
        self._active_at, self._is_calling = link.now(), False
        self.unread = b""  # input that a stopped program has handed back

    @property
    def silent_seconds(self) -> float:
        """Since the last output, once the input has ended."""
        return (self._link.now() - self._active_at) * self._keyboard.has_ended

    def write(self, data: bytes) -> None:
        self._link.write(data.replace(bytes([ESCAPE]), bytes([ESCAPE, ESCAPE])))

    def call(self) -> None:
        """Interrupts the program. No input follows until `resume`."""
        self._is_calling = True
        self._link.write(bytes([ESCAPE, CALL]))

    def resume(self) -> None:
        self._is_calling = False

    def read(self, size: int) -> bytes:
        """More of a report."""
        deadline = self._link.now() + self._timeout
        while len(self._heard) < size:
            if data := self._link.read():
                self._heard, deadline = self._heard + data, self._link.now() + self._timeout
            elif self._link.now() > deadline:
                raise TargetError(f"{self._link.name} has stopped answering in the middle of a report")
        data, self._heard = self._heard[:size], self._heard[size:]
        return data

    def last_words(self) -> str:
        return b"".join(iter(lambda: self.read(1), b"\0")).decode(errors="replace")

    def _forward_input(self) -> bool:
        if not self.unread and self._keyboard.has_more():
            self.unread, self._active_at = self._keyboard.read(INPUT_BYTES), self._link.now()
        data, self.unread = self.unread[:INPUT_BYTES], self.unread[INPUT_BYTES:]
        self.write(data)
        return bool(data)

    def relay(self) -> Report | None:
        """Passes input and output on for a moment, or until a report begins."""
        is_busy = MARK in self._heard or (not self._is_calling and self._forward_input())
        self._heard += self._link.read(wait=not is_busy)
        output, mark, rest = self._heard.partition(MARK)
        # What may be the start of a mark waits for the bytes that tell.
        doubtful = 0 if mark else max(size for size in range(len(MARK)) if output.endswith(MARK[:size]))
        self._heard = rest if mark else output[len(output) - doubtful :]
        if output := output[: len(output) - doubtful]:
            sys.stdout.buffer.write(output)
            self._active_at = self._link.now()
        with suppress(ValueError):
            return Report(self.read(1)[0]) if mark else None
        raise TargetError(f"{self._link.name} sent a damaged report; check the cable")

    def interrupt(self, seconds: float) -> str:
        """The last words of the program, which is stopped. It has none while its interrupts are off."""
        self.call()
        deadline = self._link.now() + seconds
        while self._link.now() < deadline:
            if report := self.relay():
                return self.last_words() if report == Report.ENDED else ""
        return ""
