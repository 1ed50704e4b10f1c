"""One algorithm behind a few 32-bit registers, on Wishbone or AXI4-Lite."""

from enum import IntEnum, IntFlag

from litex.soc.interconnect import wishbone
from litex.soc.interconnect.axi import AXILite2Wishbone, AXILiteInterface
from migen import FSM, Cat, If, Mux, NextState, NextValue, ResetInserter, Signal

from hashsoc.gateware.bits import Logic
from hashsoc.gateware.catalog import Algorithm, Core
from hashsoc.gateware.standalone.stream import HashStream

ADDRESS_BITS = 5


class Register(IntEnum):
    """Offsets in bytes."""

    DATA = 0x00
    DIGEST = 0x04
    STATUS = 0x08
    CLEAR = 0x0C
    END = 0x10  # and the three after it


class Status(IntFlag):
    READY = 1
    ERROR = 2


# The access, and the meaning.
REGISTERS = {
    Register.DATA: ("write", "The message's next 4 bytes, the first lowest."),
    Register.DIGEST: ("read", "The digest's next 4 bytes, the first lowest."),
    Register.STATUS: ("read", "Bit 0: DIGEST can be read with no wait. Bit 1: an access was wrong since CLEAR."),
    Register.CLEAR: ("write", "Any value drops the message or the digest, and the error."),
    Register.END: ("write", "At END + 4n: the message's last n bytes, where n is 0 to 3."),
}


class HashWishbone(Logic):
    """A slave for classic cycles. An access waits while the core works, but never for another access.

    A write after END begins a new message, and drops what is left of the digest. Extendable output ends only so, and
    ignores `length`. A wrong access sets the error bit, changes nothing else, and reads as 0.

    A wider bus may reach a register's neighbour too. So a write-only register reads as 0, and a write of no byte does
    nothing. Neither is wrong.
    """

    def __init__(self, algorithm: Algorithm, core: Core, length: int) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=ADDRESS_BITS)

        # # #

        self.hash = ResetInserter()(HashStream(algorithm, core, None if algorithm.extendable else length, packed=True))
        message, digest = self.hash.sink, self.hash.source
        error = Signal()
        upper = Signal()  # the turn of a 64-bit word's upper half, in the message and then in the digest
        lower = Signal(32, reset_less=True)

        requested = self.wire(bus.cyc & bus.stb & ~bus.ack)
        at = {register: bus.adr == register // 4 for register in Register} | {Register.END: bus.adr[-1]}
        ends = at[Register.END]
        given = self.select(bus.adr, {Register.END // 4 + n: 2**n - 1 for n in range(4)} | {0: 0xF}, 4, "given")
        stores = self.wire(requested & bus.we & (bus.sel != 0))
        writes = self.wire(stores & (at[Register.DATA] | ends) & (bus.sel & given == given))
        reads = self.wire(requested & ~bus.we & at[Register.DIGEST])
        clears = self.wire(stores & at[Register.CLEAR])
        asks_status = self.wire(requested & ~bus.we & at[Register.STATUS])
        ready, done, wrong = Signal(), Signal(), Signal()
        self.comb += [
            message.data.eq(Cat(Mux(upper, lower, bus.dat_w), bus.dat_w)),
            message.keep.eq(Mux(upper, 0xF | given << 4, given)),
            message.last.eq(ends),
            If(stores & ~(writes | clears), wrong.eq(1)),
        ]

        self.fsm = fsm = FSM()
        fsm.act(
            "MESSAGE",
            message.valid.eq(writes & (upper | ends)),
            If(
                writes & message.ready,
                done.eq(1),
                NextValue(lower, bus.dat_w),
                NextValue(upper, ~upper & ~ends),
                If(ends, NextState("DIGEST")),
            ),
            If(reads, wrong.eq(1)),
            If(clears, NextState("RESTART")),
        )
        word_is_spent = upper | ~digest.keep[4]
        fsm.act(
            "DIGEST",
            ready.eq(digest.valid),
            digest.ready.eq(reads & word_is_spent),
            If(
                reads & digest.valid,
                done.eq(1),
                NextValue(upper, ~word_is_spent),
                If(digest.last & word_is_spent, NextState("MESSAGE")),
            ),
            If(writes | clears, NextState("RESTART")),
        )
        fsm.act("RESTART", self.hash.reset.eq(1), NextValue(upper, 0), NextState("MESSAGE"))

        self.sync += [
            bus.ack.eq(done | wrong | (requested & ~(writes | reads))),
            error.eq((error | wrong) & ~clears),
            bus.dat_r.eq(0),
            If(asks_status, bus.dat_r.eq(Cat(ready, error))),
            If(reads & ready, bus.dat_r.eq(Mux(upper, digest.data[32:], digest.data[:32]))),
        ]


class HashAXILite(Logic):
    """`HashWishbone` behind LiteX's bridge. Every response is OKAY."""

    def __init__(self, algorithm: Algorithm, core: Core, length: int) -> None:
        self.bus = AXILiteInterface(data_width=32, address_width=ADDRESS_BITS)

        # # #

        self.registers = HashWishbone(algorithm, core, length)
        self.bridge = AXILite2Wishbone(self.bus, self.registers.bus)
