"""Sends a program to the DRAM of a board, and has the shell start it."""

import struct
from collections.abc import Iterator

from hashsoc.host.client.link import TargetError
from hashsoc.host.client.shell import TRIES, Garbled, Shell
from hashsoc.host.client.stream import PAYLOAD_BYTES, BadLine, Broken, Request, Status

LOAD = b"L"
PIECE_BYTES = PAYLOAD_BYTES - 4


def _requests(image: bytes, address: int, first: int) -> Iterator[Request[int]]:
    """Each one's purpose is how much the board has once it has replied."""
    for at in range(first, len(image), PIECE_BYTES):
        piece = image[at : at + PIECE_BYTES]
        yield Request(LOAD, struct.pack("<I", address + at) + piece, is_slow=False, purpose=at + len(piece))


def send(shell: Shell, image: bytes, address: int) -> None:
    """A transfer that breaks goes on where it stopped, at a lower rate if the line is to blame."""
    arrived, tries = 0, TRIES
    while arrived < len(image):
        try:
            stream = shell.open_stream()
            try:
                for request, reply in stream.exchange(_requests(image, address, arrived)):
                    if reply.status != Status.DONE:
                        raise TargetError(f"{shell.name} has no room for the program at {address:#x}")
                    arrived, tries = request.purpose, TRIES
            finally:
                stream.close()
        except (Broken, Garbled) as error:
            if not (isinstance(error, BadLine) and shell.step_down()) and not (tries := tries - 1):
                raise shell.garbled("too many damaged frames") from None
