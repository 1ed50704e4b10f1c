"""SPI NOR flash, mapped into memory. It uses mode 0, and only commands that all the boards' chips share."""

from dataclasses import dataclass

from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr import CSR, CSRField, CSRStatus, CSRStorage
from migen import FSM, Cat, Constant, If, NextState, NextValue, Signal, log2_int
from migen.fhdl.specials import Tristate

from hashsoc.gateware.bits import Logic, Value, split
from hashsoc.soc.memories import FLASH_ORIGIN, FlashChip

# By the logarithm of the number of lines: Read Data, Fast Read Dual Output and Fast Read Quad Output.
READ_COMMANDS = (0x03, 0x3B, 0x6B)
DUMMY_BYTE = 4  # after the command and the address, in the fast reads


@dataclass(frozen=True)
class FlashPins:
    cs_n: Value
    clock: Value
    lines: tuple[Value, ...]  # IO0 and IO1, and IO2 and IO3 where the board wires them


class Shifter(Logic):
    """Moves bytes at half the system's clock, on 2**`width` lines. `done` is high in a byte's last cycle.

    `received` is valid then. `load` puts `data` in its place, to be sent on one line. The clock does not rise unless
    `go` is high, nor for a byte's last bits unless `may_finish` is. Inputs are sampled as the clock falls, a whole
    period after the chip began to drive them.
    """

    def __init__(self, inputs: Value) -> None:
        self.width, self.go, self.may_finish, self.restart = Signal(2), Signal(), Signal(reset=1), Signal()
        self.load, self.data = Signal(), Signal(8)
        self.clock, self.done, self.byte = Signal(), Signal(), Signal(8, reset_less=True)

        # # #

        byte, clocks = self.byte, Signal(3)
        shifted = [Cat(inputs[1], byte), Cat(inputs[:2], byte), Cat(inputs, byte)][: log2_int(len(inputs)) + 1]
        self.received = self.select(self.width, shifted, 8)
        last = self.select(self.width, [clocks == 7, clocks == 3, clocks == 1], 1)
        self.comb += self.done.eq(self.clock & last)
        self.sync += [
            self.clock.eq(~self.clock & self.go & (self.may_finish | ~last)),
            If(self.clock, byte.eq(self.received), clocks.eq(clocks + 1)),
            If(self.done | self.restart, clocks.eq(0)),
            If(self.load, byte.eq(self.data)),
        ]


class Flash(Logic):
    """`bus` is a read-only Wishbone slave. While it is asked for consecutive words, the chip's clock never pauses.

    For that a read stays open, one word ahead. A write to `control` closes it. LiteSPI's mapping does not read ahead,
    and so takes a quarter longer.
    """

    def __init__(self, pins: FlashPins, size: int) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.control = CSRStorage(
            name="control",
            fields=[
                CSRField("width", 2, description="The mapping reads on 2**width lines."),
                CSRField("manual", description="The chip is the firmware's, and reads of the mapping wait."),
                CSRField("select", description="With `manual`: select the chip."),
            ],
        )
        self.data = CSR(8, name="data")
        self.data.description = "With `manual`: a write sends a byte, and a read gives the one that came in meanwhile."
        self.status = CSRStatus(
            name="status",
            fields=[
                CSRField("busy", description="A byte is still being sent."),
                CSRField("four_lines", reset=int(len(pins.lines) == 4), description="The board wires IO2 and IO3."),
            ],
        )

        # # #

        control, busy, inputs = self.control.fields, Signal(), [Signal(name="flash_input") for _ in pins.lines]
        self.shifter = shifter = Shifter(self.wire(Cat(*inputs)))
        selected = Signal()
        released = Signal(2)  # whether the chip may drive IO0, and IO2 and IO3, which are also its WP# and HOLD#
        self.comb += [pins.cs_n.eq(~selected), pins.clock.eq(shifter.clock)]
        self.comb += [self.data.w.eq(shifter.byte), self.status.fields.busy.eq(busy)]
        self.comb += inputs[1].eq(pins.lines[1])
        self.specials += Tristate(pins.lines[0], shifter.byte[7], ~released[0], inputs[0])
        self.specials += [Tristate(pins.lines[n], Constant(1), ~released[1], inputs[n]) for n in range(2, len(inputs))]

        # Of the word that is being read. It does not wrap, because a chip that is larger than `size` would not.
        address_bits = log2_int(size // 4)
        address, word = Signal(address_bits + 1, reset_less=True), Signal(32, reset_less=True)
        full, stale = Signal(), Signal()
        asked = self.wire(bus.cyc & bus.stb & ~bus.ack)
        reads, matches = self.wire(asked & ~bus.we), self.wire(bus.adr[:address_bits] == address)
        delivers = self.wire(reads & matches & full & ~stale)
        self.comb += bus.dat_r.eq(word)
        self.sync += bus.ack.eq(delivers | (asked & bus.we))

        place = Signal(3)  # of the byte in the header, or in the word
        address_bytes = split(self.wire(Cat(Constant(0, 2), address[:address_bits]), 24), 8)[::-1]
        close = [NextValue(selected, 0), NextState("DESELECTED")]
        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            shifter.restart.eq(1),
            shifter.load.eq(1),
            shifter.data.eq(self.select(control.width, READ_COMMANDS, 8)),
            NextValue(released, 0),
            NextValue(place, 0),
            NextValue(stale, 0),
            NextValue(full, 0),
            NextValue(address, bus.adr[:address_bits]),
            If(control.manual, NextState("MANUAL")).Elif(reads, NextValue(selected, 1), NextState("HEADER")),
        )
        fsm.act(
            "HEADER",
            shifter.go.eq(1),
            shifter.load.eq(shifter.done),
            shifter.data.eq(self.select(place[:2], address_bytes, 8)),
            If(self.control.re, NextValue(stale, 1)),
            If(
                shifter.done,
                NextValue(place, place + 1),
                If(place == DUMMY_BYTE - 1, NextValue(released, Cat(control.width != 0, control.width[1]))),
                If(place == DUMMY_BYTE - (control.width == 0), NextValue(place, 0), NextState("DATA")),
            ),
        )
        fsm.act(
            "DATA",
            shifter.width.eq(control.width),
            shifter.go.eq(~stale),
            shifter.may_finish.eq(~full),
            If(
                shifter.done,
                NextValue(word, Cat(word[8:], shifter.received)),
                NextValue(place, place + 1),
                NextValue(full, place[:2] == 3),
            ),
            If(delivers, NextValue(full, 0), NextValue(address, address + 1)),
            If(self.control.re | (reads & ~matches), NextValue(stale, 1)),
            If(stale, *close),
        )
        fsm.act(
            "MANUAL",
            shifter.go.eq(busy),
            shifter.load.eq(self.data.re),
            shifter.data.eq(self.data.r),
            NextValue(selected, control.select),
            NextValue(busy, (busy | self.data.re) & ~shifter.done),
            If(~control.manual, NextValue(busy, 0), *close),
        )
        fsm.act("DESELECTED", NextState("IDLE"))  # so that the chip has two cycles to let go of the lines


def add_flash(soc: SoCCore, pins: FlashPins, chip: FlashChip) -> None:
    soc.flash = Flash(pins, chip.size)
    soc.bus.add_slave("spiflash", soc.flash.bus, SoCRegion(FLASH_ORIGIN, chip.size, mode="rx"))
