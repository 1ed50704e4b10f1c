"""The host's side of the protocol in docs/serial.md: a reply for each request, over a line that may damage both."""

import struct
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from itertools import count, dropwhile
from typing import NamedTuple

from hashsoc.host.client import frames
from hashsoc.host.client.link import BITS_A_BYTE, Link, TargetError

PAYLOAD_BYTES, OUTPUT_BYTES, KEPT_REPLIES = 1024, 64, 64
QUIT_FRAME = frames.encode(b"Q\0")
AGAIN, GONE = b"a", b"g"
FIFO_BYTES = 3840  # what is sure to fit in the UART's
ROUND_TRIP_SECONDS = 0.05  # three times a USB bridge's latency
# Each repair adds to the trouble, and each reply takes one off. So a line is given up if a fifth of its frames fail.
TROUBLE_OF_A_REPAIR, MAX_TROUBLE = 4, 32


class Kind(Enum):
    CHOOSE, DATA, END, LOAD, MORE = b"CDELM"


class Status(Enum):
    DONE, NO_ALGORITHM, NO_ENGINE, OTHER_GATEWARE, FAILED = b"dneof"


class Request(NamedTuple):
    kind: Kind
    payload: bytes
    is_slow: bool  # whether the board may take longer over it than the line does
    is_last: bool = False  # of its job


class Reply(NamedTuple):
    status: Status
    cycles: int
    output: bytes


class Broken(Exception):
    """The stream is over. A new one may do better."""


class BadLine(Broken):
    """The line cannot carry this rate."""


class _Sent(NamedTuple):
    request: Request
    number: int
    frame: bytes


def ready_frame(baud: int, clock_hz: int) -> bytes:
    """What the board sends just before it changes its rate."""
    return frames.encode(struct.pack("<III", ord("r"), baud, clock_hz % 2**32))


class Stream:
    """A board that has sent its ready frame. It speaks every 100 ms, so `silence` seconds mean that it is lost."""

    def __init__(self, link: Link, baud: int, silence: float) -> None:
        self._link, self._baud, self._decoder = link, baud, frames.Decoder()
        self._silence = silence + 4 * PAYLOAD_BYTES * BITS_A_BYTE / baud
        self._unanswered: deque[_Sent] = deque()
        self._unsent: deque[_Sent] = deque()
        self._widest = self._window = max(FIFO_BYTES, ROUND_TRIP_SECONDS * baud / BITS_A_BYTE)
        self._trouble, self._has_replied, self._is_over, self._deadline = 0, False, False, 0.0

    def _has_room(self, frame: bytes) -> bool:
        """The window may be wider than the FIFO, because a board that keeps up with the line leaves that empty."""
        if not self._unanswered:
            return True
        backlog = dropwhile(lambda sent: not sent.request.is_slow, self._unanswered)
        return (
            self._has_replied  # the first request tests the rate
            and len(self._unanswered) < KEPT_REPLIES
            and len(frame) + sum(len(sent.frame) for sent in self._unanswered) <= self._window
            and len(frame) + sum(len(sent.frame) for sent in backlog) <= FIFO_BYTES
        )

    def _repair(self) -> None:
        self._unsent.extendleft(reversed(self._unanswered))
        self._unanswered.clear()
        self._window /= 2  # for a SoC with a smaller FIFO
        self._trouble += TROUBLE_OF_A_REPAIR
        if self._trouble > MAX_TROUBLE:
            raise BadLine

    def _replies(self, wait: bool) -> Iterator[tuple[Request, Reply]]:
        """What has arrived. A reply out of turn is dropped: the board will ask again when all is quiet."""
        for content in self._decoder.feed(self._link.read(wait)):
            if not content[:1].islower():  # a shell's echo of our own
                continue
            if content == GONE:
                self._is_over = True
                raise Broken
            if content == AGAIN and self._unanswered:
                self._repair()
            elif len(content) > 1 and self._unanswered and content[1] == self._unanswered[0].number:
                sent = self._unanswered.popleft()
                self._has_replied, self._trouble = True, max(0, self._trouble - 1)
                self._window = min(self._widest, self._window + len(sent.frame) / 16)
                yield sent.request, Reply(Status(content[0]), int.from_bytes(content[2:6], "little"), content[6:])
            self._deadline = self._link.now() + self._silence

    def exchange(self, requests: Iterator[Request]) -> Iterator[tuple[Request, Reply]]:
        """Each request with its reply, in order. Requests are taken ahead of the replies."""
        if not self._link.set_baud(self._baud):
            self._is_over = True
            raise BadLine
        numbers, waiting = count(), self._unsent
        while True:
            if not waiting and (request := next(requests, None)):
                head = bytes([request.kind.value, number := next(numbers) % 256])
                waiting.append(_Sent(request, number, frames.encode(head + request.payload)))
            if not waiting and not self._unanswered:
                return
            # Listen first: the board may have left while the caller was busy.
            yield from self._replies(wait=not (waiting and self._has_room(waiting[0].frame)))
            if waiting and self._has_room(waiting[0].frame):
                self._unanswered.append(waiting.popleft())
                self._link.write(self._unanswered[-1].frame)
                self._deadline = self._link.now() + self._silence
            elif self._link.now() > self._deadline:
                self._is_over = True
                raise Broken if self._has_replied else BadLine

    def close(self) -> None:
        """A board that does not hear this leaves by itself."""
        with suppress(TargetError):
            deadline, heard = self._link.now() + self._silence, [AGAIN]
            while not self._is_over and GONE not in heard and self._link.now() < deadline:
                if AGAIN in heard:
                    self._link.write(QUIT_FRAME)
                heard = self._decoder.feed(self._link.read())
            self._link.set_baud(self._link.baud)
