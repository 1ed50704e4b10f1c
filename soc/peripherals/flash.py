"""SPI NOR flash, mapped into memory. It uses mode 0, and only commands that all the boards' chips share."""

from dataclasses import dataclass
from math import ceil

from litex.gen.genlib.misc import WaitTimer
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr import CSR, CSRField, CSRStatus, CSRStorage
from migen import FSM, Cat, Constant, If, Mux, NextState, NextValue, Signal, log2_int
from migen.fhdl.specials import Tristate

from hashsoc.gateware.bits import Logic, Value, split
from hashsoc.soc.memories import FLASH_ORIGIN, FlashChip

# By the logarithm of the number of lines: Read Data, Fast Read Dual Output and Fast Read Quad Output.
READ_COMMANDS = (0x03, 0x3B, 0x6B)
READ_STATUS = 0x05  # the chip then repeats its status, whose last bit is high while it erases or programs
DUMMY_BYTE = 4  # after the command and the address, in the fast reads
ROUND_TRIP_SECONDS = 26e-9  # from our register of the clock, through the chip, to our register of its data
LONGEST_WRITE_SECONDS = 4  # the S25FL128S may take 2.6 to erase a sector


def flash_period(clock_hz: float) -> int:
    """Of the chip's clock, in cycles of the system's."""
    return max(2, ceil(ROUND_TRIP_SECONDS * clock_hz))


@dataclass(frozen=True)
class FlashPins:
    cs_n: Value
    clock: Value
    lines: tuple[Value, ...]  # IO0 and IO1, and IO2 and IO3 where the board wires them


class Shifter(Logic):
    """Moves bytes on 2**`width` lines, with a clock that is high for one cycle in `period`.

    `sent` is high in a byte's last cycle, when `load` may give the next. A cycle later `arrived` is high, and
    `received` is valid. The clock does not rise unless `go` is high, nor for a byte's last bits unless `may_finish` is.
    `inputs` are sampled as the clock falls, a whole period after the chip began to drive them.
    """

    def __init__(self, inputs: Value, period: int) -> None:
        self.width, self.go, self.may_finish, self.restart = Signal(2), Signal(), Signal(reset=1), Signal()
        self.load, self.data = Signal(), Signal(8)
        self.clock, self.sent, self.arrived = Signal(), Signal(), Signal()
        self.outgoing, self.incoming = Signal(8, reset_less=True), Signal(8, reset_less=True)

        # # #

        outgoing, incoming, clocks = self.outgoing, self.incoming, Signal(3)
        sample, was_high = Signal(len(inputs), reset_less=True), Signal(period - 1)
        sample.attr.add(("syn_useioff", 1))  # in the pads, so that no placement can lengthen the way to it
        shifted = [Cat(sample[1], incoming), Cat(sample[:2], incoming), Cat(sample, incoming)]
        self.received = self.select(self.width, shifted[: log2_int(len(inputs)) + 1], 8)
        last = self.select(self.width, [clocks == 7, clocks == 3, clocks == 1], 1)
        rested = Cat(self.clock, was_high)[: period - 1] == 0
        self.comb += self.sent.eq(self.clock & last)
        self.sync += [
            self.clock.eq(rested & self.go & (self.may_finish | ~last)),
            If(self.clock, outgoing.eq(Mux(self.width[1], outgoing << 4, outgoing << 1)), clocks.eq(clocks + 1)),
            If(self.sent | self.restart, clocks.eq(0)),
            If(self.load, outgoing.eq(self.data)),
            sample.eq(inputs),
            was_high.eq(Cat(self.clock, was_high)),
            self.arrived.eq(self.sent),
            If(was_high[0], incoming.eq(self.received)),
        ]


class Flash(Logic):
    """`bus` is a Wishbone slave with registers both ways. It does not answer a write, as if it were no memory.

    A read stays open, two words ahead, so the chip's clock never pauses while consecutive words are asked for. A write
    to `control` closes it. LiteSPI's mapping does not read ahead, and so takes a quarter longer.

    When the firmware gives the chip back, `writing` is high until the chip says that it is ready. Reads wait for that.
    """

    def __init__(self, pins: FlashPins, size: int, clock_hz: int) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.writing = writing = Signal()
        self.control = CSRStorage(
            name="control",
            fields=[
                CSRField("width", 2, description="The mapping reads, or `data` is sent, on 2**width lines."),
                CSRField("manual", description="The chip is the firmware's, and nothing may read the mapping."),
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
                CSRField("writing", description="The chip has not been seen ready since `manual` fell."),
            ],
        )

        # # #

        control, status, inputs = self.control.fields, self.status.fields, Signal(len(pins.lines))
        self.shifter = shifter = Shifter(inputs, flash_period(clock_hz))
        self.patience = patience = WaitTimer(LONGEST_WRITE_SECONDS * clock_hz)
        selected, sending = Signal(), Signal()
        driven = Signal(4, reset=0b1101)  # on one line, IO2 and IO3 are the chip's WP# and HOLD#, and are held high
        outputs = self.wire(Mux(driven[1], shifter.outgoing[4:], Cat(shifter.outgoing[7], Constant(0b111))))
        self.specials += [Tristate(line, outputs[n], driven[n], inputs[n]) for n, line in enumerate(pins.lines)]
        self.comb += [
            pins.cs_n.eq(~selected),
            pins.clock.eq(shifter.clock),
            patience.wait.eq(writing),
            self.data.w.eq(shifter.incoming),
            status.busy.eq(sending | shifter.arrived),
            status.writing.eq(writing),
        ]

        # Of the next word to deliver. It does not wrap, because a chip that is larger than `size` would not.
        address_bits = log2_int(size // 4)
        address, word = Signal(address_bits + 1, reset_less=True), Signal(32, reset_less=True)
        asked, matches, stale = Signal(), Signal(), Signal()
        word_is_full, reply_is_full = Signal(), Signal()
        delivers = self.wire(asked & matches & reply_is_full & ~stale)
        self.sync += [
            asked.eq(bus.cyc & bus.stb & ~bus.we & ~delivers & ~bus.ack),
            matches.eq(bus.adr[:address_bits] == address),
            bus.ack.eq(delivers),
            If(~reply_is_full, bus.dat_r.eq(word)),
            If(shifter.arrived, word.eq(Cat(word[8:], shifter.received))),
        ]

        place = Signal(3)  # of the byte in the header, or in the word
        address_bytes = split(self.wire(Cat(Constant(0, 2), address[:address_bits]), 24), 8)[::-1]
        close = [NextValue(selected, 0), NextValue(reply_is_full, 0), NextState("DESELECTED")]
        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            shifter.restart.eq(1),
            shifter.load.eq(1),
            shifter.data.eq(Mux(writing, READ_STATUS, self.select(control.width, READ_COMMANDS, 8))),
            NextValue(driven, driven.reset),
            NextValue(place, 0),
            NextValue(stale, 0),
            NextValue(word_is_full, 0),
            NextValue(address, bus.adr[:address_bits]),
            If(control.manual, NextState("MANUAL"))
            .Elif(writing, NextValue(selected, 1), NextState("POLL"))
            .Elif(asked, NextValue(selected, 1), NextState("HEADER")),
        )
        fsm.act(
            "HEADER",
            shifter.go.eq(1),
            shifter.load.eq(shifter.sent),
            shifter.data.eq(self.select(place[:2], address_bytes, 8)),
            If(self.control.re, NextValue(stale, 1)),
            If(
                shifter.sent & (place == DUMMY_BYTE - 1),
                NextValue(driven, self.select(control.width, [driven.reset, 0b1100, 0], 4)),
            ),
            If(
                shifter.arrived,
                NextValue(place, place + 1),
                If(place == DUMMY_BYTE - (control.width == 0), NextValue(place, 0), NextState("DATA")),
            ),
        )
        fsm.act(
            "DATA",
            shifter.width.eq(control.width),
            shifter.go.eq(~stale),
            shifter.may_finish.eq(~word_is_full),
            If(~reply_is_full, NextValue(reply_is_full, word_is_full), NextValue(word_is_full, 0)),
            If(shifter.arrived, NextValue(place, place + 1), NextValue(word_is_full, place[:2] == 3)),
            If(delivers, NextValue(reply_is_full, 0), NextValue(address, address + 1)),
            If(self.control.re | (asked & ~matches), NextValue(stale, 1)),
            If(stale, *close),
        )
        fsm.act(
            "MANUAL",
            shifter.width.eq(control.width),
            shifter.go.eq(sending),
            shifter.load.eq(self.data.re),
            shifter.data.eq(self.data.r),
            NextValue(selected, control.select),
            NextValue(driven[1], control.select & control.width[1]),
            NextValue(sending, (sending | self.data.re) & ~shifter.sent),
            NextValue(writing, ~control.manual),
            If(~control.manual, NextValue(sending, 0), *close),
        )
        fsm.act(
            "POLL",
            shifter.go.eq(~stale),
            If(shifter.arrived, NextValue(place, 1)),
            If(
                (shifter.arrived & place[0] & ~shifter.received[0]) | patience.done | control.manual,
                NextValue(stale, 1),
            ),
            If(stale, NextValue(writing, 0), *close),
        )
        fsm.act("DESELECTED", NextState("IDLE"))  # so that the chip has two cycles to let go of the lines


def add_flash(soc: SoCCore, pins: FlashPins, chip: FlashChip) -> None:
    soc.flash = Flash(pins, chip.size, soc.sys_clk_freq)
    soc.flash_sector_bytes = chip.sector_bytes
    soc.comb += soc.slave_is_busy.eq(soc.flash.writing)
    soc.bus.add_slave("spiflash", soc.flash.bus, SoCRegion(FLASH_ORIGIN, chip.size, mode="rx"))
