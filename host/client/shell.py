"""A client of the firmware's shell. It is the same for a board and a simulation."""

import re
import secrets
import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hashsoc.host.client import frames
from hashsoc.host.client.link import BITS_A_BYTE, Link, TargetError
from hashsoc.host.client.stream import QUIT_FRAME, Stream, ready_frame
from hashsoc.soc.tether import ESCAPE, MARK, RESET, Report

PROMPT = "uart:~$ "
CTRL_C = b"\x03"
END_PROGRAM = bytes([ESCAPE, RESET])
ESCAPE_OR_CONTROL = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x09\x0b-\x1f\x7f]")
ERROR_LINE = re.compile(r"^error: *(.*)\n", re.MULTILINE)
TAIL_BYTES = 4096
MAX_PIECES = 1 << 16  # twice what the longest digest takes
TRIES = 4
YMODEM_BLOCK_BYTES = 1029
SIMULATION_SECONDS = 30  # allowed for what a board does in a tenth of a second


def _visible(data: bytes) -> str:
    return ESCAPE_OR_CONTROL.sub(b"", data).decode("ascii", "replace")


class Garbled(TargetError):
    """The SoC's answer is damaged or missing. Asking again may help."""


class CommandFailed(TargetError):
    def __init__(self, cause: str, lines: list[str]) -> None:
        super().__init__(cause)
        self.lines = lines


class Platform(NamedTuple):
    target: str
    os: str
    clock_hz: int
    cores: str

    def __str__(self) -> str:
        return f"{self.target}, {self.os}, {self.clock_hz / 1e6:g} MHz"


class Shell:
    """The SoC must take a command in `timeout` seconds, and may then be silent for `patience` seconds.

    Only checked frames count as an answer, since an application may print into the middle of any text.
    """

    def __init__(self, link: Link, timeout: float, patience: float) -> None:
        self.link, self.name, self.timeout, self.patience = link, link.name, timeout, patience
        self._heard, self._is_free, self._deadline = b"", False, 0.0
        self._fast_bauds = [baud for baud in link.fast_bauds if baud > link.baud]

    def _send(self, keys: bytes, seconds: float) -> Iterator[bytes]:
        """What arrives until the deadline, and once more, as this machine may have been the slow one."""
        self._is_free, is_late = False, False
        self.link.write(keys)
        self._deadline = self.link.now() + seconds + (len(keys) + 200) * BITS_A_BYTE / self.link.baud
        while not is_late or self.link.now() < self._deadline:
            is_late, data = self.link.now() >= self._deadline, self.link.read()
            self._heard = self._heard[-TAIL_BYTES:] + data
            yield data

    def _ask(self, words: list[str], seconds: float, patience: float, first_keys: bytes = b"") -> str | None:
        """What `hash framed` prints, or None if any of it is missing."""
        first, decoder = zlib.crc32("".join(f"{word}\0" for word in words).encode()), frames.Decoder()
        pieces: dict[int, bytes] = {}
        for data in self._send(first_keys + f"hash framed {' '.join(words)}\r".encode(), seconds):
            for content in decoder.feed(data):
                if (place := (int.from_bytes(content[:4], "little") - first) % 2**32) < MAX_PIECES:
                    pieces[place], self._deadline = content[4:], self.link.now() + patience
                    if place and not pieces[place]:
                        self._is_free = pieces.keys() >= set(range(1, place))
                        return _visible(b"".join(pieces.values())) if self._is_free else None
        return None

    def garbled(self, what: str) -> Garbled:
        return Garbled(f"{self.name} sent {what}; check the cable, and that the firmware is this version's")

    def await_boot(self) -> None:
        """For a simulation that has just started."""
        self._ask([secrets.token_hex(2)], self.timeout, self.timeout)
        if complaint := ERROR_LINE.search(_visible(self._heard)):
            raise TargetError(complaint[1])
        if not self._is_free:
            raise TargetError(f"{self.name} shows no prompt; the firmware must be the shell, built for this SoC")

    def synchronise(self) -> None:
        """Reach a fresh prompt, whatever an earlier run left behind: half a line, a command, a transfer or a program.

        It takes several attempts where the SoC must first give up a transfer.
        """
        word, seconds, self._heard = secrets.token_hex(2), self.timeout / TRIES, b""
        for attempt in range(TRIES):
            filler = bytes(YMODEM_BLOCK_BYTES if attempt == 1 else 0)  # for a receiver that is inside a block
            keys = filler + CTRL_C + END_PROGRAM + QUIT_FRAME + CTRL_C  # YMODEM heeds only a Ctrl-C that comes first
            if self._ask([word], seconds, seconds, keys) is not None:
                return
        raise TargetError(f"{self.name} {self._diagnosis()}")

    def _diagnosis(self) -> str:
        baud, heard = self.link.baud, self._heard
        if not heard:
            return (
                "is silent; unless it is in a long measurement, check that the board has hashsoc's bitstream,"
                f" and runs at --baud {baud}"
            )
        if b"unknown command 'hash framed'" in heard:
            return "has firmware of an older release; run `hashsoc build` again"
        if sum(byte == 0 or byte > 0x7E for byte in heard) > len(heard) / 3:
            return f"sends noise at {baud} baud; give --baud the rate that the board was built with"
        return "shows no prompt; if it is a hashsoc board, let its command finish or reset it"

    def run(self, command: str, patience: float | None = None) -> list[str]:
        """The lines that `hash ...` prints, unless one of them is an error. It is run again if they are damaged."""
        for _ in range(TRIES):
            if not self._is_free:
                self.synchronise()
            text = self._ask([secrets.token_hex(2), *command.split()[1:]], self.timeout, patience or self.patience)
            if text is not None:
                if error := ERROR_LINE.search(text):
                    raise CommandFailed(error[1], text.splitlines())
                return text.splitlines()
        raise self.garbled(f"no sound answer to `{command}`")

    def info(self) -> dict[str, str]:
        lines = self.run("hash info", self.timeout)
        return {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}

    @cached_property
    def _facts(self) -> dict[str, str]:
        return self.info()

    @property
    def platform(self) -> Platform:
        return Platform(self._facts["target"], self._facts["os"], int(self._facts["clock_hz"]), self._facts["cores"])

    def algorithm_names(self) -> list[str]:
        return [line.split()[0] for line in self.run("hash list")[1:]]

    @property
    def stream_baud(self) -> int:
        """The fastest rate that both ends offer, and that has not failed."""
        return next((baud for baud in self._fast_bauds if baud <= int(self._facts["max_baud"])), self.link.baud)

    def step_down(self) -> bool:
        """Whether there is a slower rate to try."""
        failed = self.stream_baud
        self._fast_bauds = [baud for baud in self._fast_bauds if baud < failed]
        return failed != self.link.baud

    def open_stream(self) -> Stream:
        platform, baud = self.platform, self.stream_baud
        asked = 0 if baud == self.link.baud else baud
        if not self._is_free:
            self.synchronise()
        self._heard = b""
        for _ in self._send(f"hash stream {asked}\r".encode(), self.timeout):
            if ready_frame(asked, platform.clock_hz) in self._heard:
                return Stream(self.link, baud, self.timeout / 10 + SIMULATION_SECONDS * (platform.target == "sim"))
            if refusal := ERROR_LINE.search(_visible(self._heard)):
                raise Garbled(refusal[1])
        raise self.garbled("no start of a transfer")

    def start_program(self, address: int, size: int) -> bytes:
        """Of one that has been sent. Returns its first output. Asking again is safe: the shell starts it only once."""
        begun = MARK + bytes([Report.BEGUN])
        for _ in range(TRIES):
            self.synchronise()
            self._heard = b""
            for _ in self._send(f"hash start {address:#x} {size}\r".encode(), self.timeout):
                if begun in self._heard:
                    return self._heard.partition(begun)[2]
                if ERROR_LINE.search(_visible(self._heard)):
                    break
        raise self.garbled("no start of the program")
