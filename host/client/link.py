"""The serial line to a SoC: a board's port, or a simulation's pipes."""

import errno
import os
import select
import subprocess
import termios
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

import click
import serial

from hashsoc.host.client.ports import attached_boards, fast_bauds
from hashsoc.host.options import DEFAULT_BAUD
from hashsoc.host.streams import PatientFile

BITS_A_BYTE = 10
POLL_SECONDS = 0.05
BUSY = "is busy; close the terminal or other program that has it open"
OPEN_FAILURES = {
    errno.ENOENT: "does not exist; plug the board in, and try `--port auto`",
    errno.EACCES: "may not be opened by this user; join the group that owns it, often `dialout`, and log in again",
    errno.EBUSY: BUSY,
    errno.EAGAIN: BUSY,
}


class TargetError(click.ClickException):
    """Public. The board or the simulation cannot be reached, or has refused a command."""


class Link(Protocol):
    name: str
    baud: int = DEFAULT_BAUD  # the rate at which the SoC boots
    fast_bauds: Sequence[int] = ()  # the rates that a transfer may try, fastest first

    def read(self, wait: bool = True) -> bytes:
        """What has arrived, after a wait of POLL_SECONDS at most."""

    def write(self, data: bytes) -> None: ...

    def set_baud(self, baud: int) -> bool:
        """Whether this end can do it."""
        return baud == self.baud

    def now(self) -> float:
        return time.monotonic()


class PipeLink(Link):
    name = "the simulation"

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._input, self._output = PatientFile(process.stdin.fileno(), "w", closefd=False), process.stdout

    def read(self, wait: bool = True) -> bytes:
        if not select.select([self._output], [], [], POLL_SECONDS * wait)[0]:
            return b""
        if data := self._output.read(1 << 16):
            return data
        raise TargetError("the simulation has ended unexpectedly")

    def write(self, data: bytes) -> None:
        try:
            self._input.write(data)
        except BrokenPipeError:
            raise TargetError("the simulation has ended unexpectedly") from None


class PortLink(Link):
    def __init__(self, port: serial.Serial) -> None:
        self._port, self.name, self.baud = port, str(port.port), port.baudrate
        self.fast_bauds = fast_bauds(self.name)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException:
            raise TargetError(f"{self.name} takes no data; check that it is the board's port") from None
        except OSError:
            raise TargetError(f"{self.name} has gone, or another program is reading it; check the cable") from None

    def read(self, wait: bool = True) -> bytes:
        with self._watched():
            return self._port.read(self._port.in_waiting or int(wait))

    def write(self, data: bytes) -> None:
        with self._watched():
            self._port.write(data)

    def set_baud(self, baud: int) -> bool:
        try:
            self._port.baudrate = baud
        except (ValueError, OSError, termios.error):
            return False
        return True


def _the_attached_board() -> str:
    boards = attached_boards()
    if not boards:
        raise TargetError("no port has the USB ids of a known board; plug the board in, or name its port with --port")
    if len(boards) > 1:
        found = ", ".join(f"{device} ({bridge.name})" for device, bridge in boards.items())
        raise TargetError(f"several ports may be the board's; give --port one of {found}")
    return next(iter(boards))


@contextmanager
def open_port(device: str, baud: int, write_seconds: float) -> Iterator[PortLink]:
    device = _the_attached_board() if device == "auto" else device
    try:
        port = serial.Serial(device, baud, timeout=POLL_SECONDS, write_timeout=write_seconds, exclusive=True)
    except serial.SerialException as error:
        other = f"cannot be opened: {os.strerror(error.errno)}" if error.errno else "is not a serial port"
        raise TargetError(f"{device} {OPEN_FAILURES.get(error.errno or 0, other)}") from None
    except ValueError:
        raise TargetError(f"{device} cannot run at {baud} baud; choose another rate with --baud") from None
    with port:
        yield PortLink(port)
