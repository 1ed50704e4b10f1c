"""Sends a program to the DRAM of a board, and has the shell start it."""

import struct
from collections.abc import Iterator
from contextlib import closing

from hashsoc.host.client.link import TargetError
from hashsoc.host.client.shell import TRIES, Garbled, Shell
from hashsoc.host.client.stream import PAYLOAD_BYTES, BadLine, Broken, Kind, Request, Status

PIECE_BYTES = PAYLOAD_BYTES - 4


def _requests(image: bytes, address: int, first: int) -> Iterator[Request]:
    for at in range(first, len(image), PIECE_BYTES):
        yield Request(Kind.LOAD, struct.pack("<I", address + at) + image[at : at + PIECE_BYTES], is_slow=False)


def send(shell: Shell, image: bytes, address: int) -> None:
    """A transfer that breaks goes on where it stopped, at a lower rate if the line is to blame."""
    arrived, tries = 0, TRIES
    while arrived < len(image):
        try:
            with closing(shell.open_stream()) as stream:
                for _, reply in stream.exchange(_requests(image, address, arrived)):
                    if reply.status != Status.DONE:
                        raise TargetError(f"{shell.name} has no room for the program at {address:#x}")
                    arrived, tries = arrived + PIECE_BYTES, TRIES
        except (Broken, Garbled) as error:
            if not (isinstance(error, BadLine) and shell.step_down()) and not (tries := tries - 1):
                raise shell.garbled("too many damaged frames") from None
