"""A controller for a single-rate SDRAM of four banks. LiteDRAM's is twice the size, and would set the SoC's clock."""

from math import ceil

from litex.build.io import SDROutput
from litex.gen.genlib.misc import WaitTimer
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSRField, CSRStorage
from migen import FSM, Array, Cat, ClockDomain, ClockSignal, If, Mux, NextState, NextValue, Record, Signal
from migen.fhdl.specials import Tristate

from hashsoc.gateware.bits import Logic, registers

BANK_BITS = 2
CAS_LATENCY = 2  # firmware/lib/memory/dram.c sets the chip to the same
READ_LATENCY = CAS_LATENCY + 2  # with the pads' registers
NOTHING, READ, WRITE, ACTIVATE, PRECHARGE, REFRESH = 0b000, 0b010, 0b011, 0b100, 0b101, 0b110  # RAS, CAS and WE
ALL_BANKS = 1 << 10

# In seconds. A board comes with chips of several makers and grades, so these are the slowest.
T_RP, T_RCD, T_RAS, T_RFC = 20e-9, 20e-9, 46e-9, 70e-9
REFRESH_SECONDS = 7.8e-6  # 8,192 in 64 ms
ROUND_TRIP_SECONDS = 11.5e-9  # from our clock, through the chip, to our register of its data


class Pads(Logic):
    """A register in each pad. The chip's clock is the inverse of ours, so a command has half a cycle on either side.

    Its data is sampled on that clock too, and so has a whole cycle to arrive.
    """

    def __init__(self, pads: Record) -> None:
        self.command, self.bank, self.address = Signal(3), Signal(BANK_BITS), Signal(len(pads.a))
        self.drives, self.mask = Signal(), Signal(len(pads.dq) // 8)
        self.outgoing, self.incoming = Signal(len(pads.dq)), Signal(len(pads.dq), reset_less=True)
        self.cd_chip = ClockDomain("chip", reset_less=True)

        # # #

        outputs = dict(zip(("we_n", "cas_n", "ras_n"), self.wire(~self.command), strict=True))
        outputs |= {
            "a": self.address,
            "ba": self.bank,
            "dm": self.wire(Mux(self.drives, ~self.mask, 0), len(self.mask)),
        }
        for name, value in outputs.items():
            self.specials += [SDROutput(value[line], pad) for line, pad in enumerate(getattr(pads, name, ()))]
        self.comb += [getattr(pads, name).eq(level) for name, level in (("cke", 1), ("cs_n", 0)) if hasattr(pads, name)]

        drives, sample = Signal(), Signal(len(pads.dq), reset_less=True)
        sample.attr.add(("syn_useioff", 1))
        for line, pad in enumerate(pads.dq):
            outgoing, incoming = Signal(), Signal()
            self.specials += [SDROutput(self.outgoing[line], outgoing), Tristate(pad, outgoing, drives, incoming)]
            self.sync.chip += sample[line].eq(incoming)
        self.comb += self.cd_chip.clk.eq(~ClockSignal())
        self.sync += [drives.eq(self.drives), self.incoming.eq(sample)]


class Sdram(Logic):
    """Carries out each `request` as beats of one word of the chip, and the next request with no gap.

    A request ends as the bits of its address that `span` has would wrap. In a cycle of `beat`, `address` is that
    word's, and a write takes `pads.outgoing` and `pads.mask`. A read's word is in `pads.incoming` READ_LATENCY cycles
    later, and no write may be asked for until then. Each bank's row stays open until another is needed.

    The chip gets only the commands of `setup`, until that says `run`.
    """

    def __init__(self, pads: Record, column_bits: int, row_bits: int, span_bits: int, clock_hz: int) -> None:
        layout = [("address", column_bits + BANK_BITS + row_bits), ("span", span_bits), ("write", 1)]
        self.request = request = stream.Endpoint(layout)
        self.busy, self.beat, self.last = busy, beat, last = Signal(), Signal(), Signal()
        self.address = address = Signal.like(request.address, reset_less=True)
        self.pads = pins = Pads(pads)
        self.setup = CSRStorage(
            name="setup",
            description="A write without `run` gives the chip one command.",
            fields=[CSRField("address", 11), CSRField("command", 3), CSRField("run")],
        )

        # # #

        def parts(place: Signal) -> tuple[Signal, ...]:
            return place[:column_bits], place[column_bits:-row_bits], place[-row_bits:]

        def cycles(seconds: float) -> int:
            return ceil(round(seconds * clock_hz, 6))

        rows, is_open = Array(registers(2**BANK_BITS, row_bits, "row")), Array(Signal() for _ in range(2**BANK_BITS))
        (column, bank, row), (_, next_bank, next_row) = parts(address), parts(request.address)
        low, span, writes, row_is_open = address[:span_bits], Signal(span_bits), Signal(), Signal()
        self.comb += [last.eq((~low & span) == 0), request.ready.eq(~busy | (beat & last))]
        self.sync += [
            If(beat, low.eq(low + 1)),
            If(
                request.ready,
                busy.eq(request.valid),
                Cat(address, span, writes).eq(request.payload.raw_bits()),
                row_is_open.eq(is_open[next_bank] & (rows[next_bank] == next_row)),
            ),
        ]

        command, operand, must_refresh = Signal(3), Signal(len(pads.a)), Signal()
        self.interval = interval = WaitTimer(int(REFRESH_SECONDS * clock_hz) - 1)
        activations = Signal(max(1, cycles(T_RAS) - 1))  # of the last cycles; a row must stay open for so long
        self.comb += interval.wait.eq(~interval.done)
        self.sync += [If(interval.done, must_refresh.eq(1)), activations.eq(Cat(command == ACTIVATE, activations))]

        self.fsm = fsm = FSM(reset_state="ACCESS")
        fsm.act(
            "ACCESS",
            beat.eq(busy & row_is_open & ~must_refresh),
            If(beat, command.eq(Mux(writes, WRITE, READ))),
            operand.eq(column),
            If(must_refresh, NextState("CLOSE_ALL")).Elif(busy & ~row_is_open, NextState("CLOSE")),
        )
        fsm.act("CLOSE", If(activations == 0, command.eq(PRECHARGE), NextState("CLOSING")))
        fsm.act(
            "OPEN",
            command.eq(ACTIVATE),
            operand.eq(row),
            NextValue(rows[bank], row),
            NextValue(is_open[bank], 1),
            NextValue(row_is_open, 1),
            NextState("OPENING"),
        )
        fsm.act(
            "CLOSE_ALL",
            operand.eq(ALL_BANKS),
            *(NextValue(each, 0) for each in is_open),
            If(activations == 0, command.eq(PRECHARGE), NextState("CLOSING_ALL")),
        )
        fsm.act(
            "REFRESH",
            command.eq(REFRESH),
            NextValue(must_refresh, 0),
            NextValue(row_is_open, 0),
            If(busy, NextState("REFRESHING_TO_OPEN")).Else(NextState("REFRESHING")),
        )
        for state, following, seconds in (
            ("CLOSING", "OPEN", T_RP),
            ("OPENING", "ACCESS", T_RCD),
            ("CLOSING_ALL", "REFRESH", T_RP),
            ("REFRESHING", "ACCESS", T_RFC),
            ("REFRESHING_TO_OPEN", "OPEN", T_RFC),
        ):
            fsm.delayed_enter(state, following, cycles(seconds) - 1)

        setup = self.setup.fields
        self.comb += If(
            setup.run,
            pins.command.eq(command),
            pins.bank.eq(bank),
            pins.address.eq(operand),
            pins.drives.eq(beat & writes),
        ).Else(pins.command.eq(Mux(self.setup.re, setup.command, NOTHING)), pins.address.eq(setup.address))
