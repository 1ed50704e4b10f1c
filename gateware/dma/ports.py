"""The two sides of the router: what its clients see, and what a memory must offer.

An `address` counts 64-bit words, and a `mask` has a bit for each byte that matters.
"""

from dataclasses import dataclass
from enum import IntEnum

from litex.soc.interconnect import stream
from migen import Signal

from hashsoc.gateware.bits import Value

ADDRESS_BITS = 29
READ_LAYOUT = [("address", ADDRESS_BITS), ("halves", 2)]  # the bus is 32 bits wide, so a read need not be of both
WRITE_LAYOUT = [("address", ADDRESS_BITS), ("mask", 8), ("data", 64)]
ACCESS_LAYOUT = [*WRITE_LAYOUT, ("write", 1)]
# A piece is `size` bytes, 0 to 8, from byte `offset` of a word.
PIECE_LAYOUT = [("data", 64), ("offset", 3), ("size", 4)]


class Fault(IntEnum):
    NONE = 0
    BUS = 1
    TIMEOUT = 2


FAULT_BITS = 2


class ReadPort:
    """Each request gets its reply, in order, as a pulse of `replied`, which cannot be refused."""

    def __init__(self) -> None:
        self.request = stream.Endpoint(READ_LAYOUT)
        self.replied = Signal()
        self.data = Signal(64)
        self.fault = Signal(FAULT_BITS)


class WritePort:
    """While `settled`, every read sees all that was written. A write that fails gives a pulse of `fault` before."""

    def __init__(self) -> None:
        self.request = stream.Endpoint(WRITE_LAYOUT)
        self.settled = Signal()
        self.fault = Signal(FAULT_BITS)


class SlowPort:
    """A memory that takes its time, and may work on several requests at once.

    A request comes from registers, and its mask is never empty. Its reply is a pulse of `replied`, in order, and after
    the cycle that takes it.
    """

    def __init__(self) -> None:
        self.request = stream.Endpoint(ACCESS_LAYOUT)
        self.replied = Signal()
        self.data = Signal(64, reset_less=True)
        self.fault = Signal(FAULT_BITS)


@dataclass(frozen=True)
class PrivateRam:
    """A Migen memory port, 64 bits wide with byte enables, and the place of its memory on the bus."""

    port: Value
    origin: int
    size: int


def within(address: Value, origin: int, size: int) -> Value:
    """Whether a word's address lies in a memory."""
    span = (size // 8 - 1).bit_length()
    if origin % (8 << span):
        raise ValueError(f"The memory at {origin:#x} is not aligned to its size.")
    in_span = address[span:] == origin >> span + 3
    return in_span if size == 8 << span else in_span & (address[:span] < size // 8)
