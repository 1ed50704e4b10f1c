"""Single-rate SDRAM by LiteDRAM, shared by the CPU and the engine with no cache between them."""

from litedram import modules
from litedram.common import LiteDRAMNativePort
from litedram.core.controller import ControllerSettings, LiteDRAMController
from litedram.core.crossbar import LiteDRAMCrossbar
from litedram.phy import GENSDRPHY
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import stream, wishbone
from litex.soc.interconnect.csr import CSRField, CSRStorage
from migen import FSM, Cat, If, Mux, NextState, Record, Signal, log2_int

from hashsoc.gateware.bits import Logic, Value, split
from hashsoc.gateware.dma.ports import SlowPort
from hashsoc.soc.memories import DRAM_ORIGIN, DramChip

CAS_LATENCY = 2  # firmware/lib/memory/dram.c sets the chip to the same
LINE_BITS = 256  # of the CPU's caches
MOST_READS_IN_FLIGHT = 16
ROLE_LAYOUT = [("for_engine", 1), ("for_cpu", 1), ("ends", 1)]  # whose word a beat completes, and whether its last


class Frontend(Logic):
    """Shares a native port between `bus`, a Wishbone slave, and `port`, the engine's. A beat is one word of the chip.

    Reads follow each other with no gap, and a burst on `bus` reads to the end of its cache line. The CPU goes first; it
    cannot starve the engine, because it waits for each of its reads. With a native port each, the engine would keep a
    bank to itself for a whole row.

    A write is finished only when the chip has its data. Without `has_masks`, a write of some bytes first reads the
    others.
    """

    def __init__(self, native: LiteDRAMNativePort, has_masks: bool) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word", bursting=True)
        self.port = port = SlowPort()

        # # #

        request, width = port.request, native.data_width
        per_half, per_word, per_line = (bits // width for bits in (32, 64, LINE_BITS))
        address = Signal(native.address_width, reset_less=True)
        span = Signal(log2_int(per_line))  # the low bits of `address` that count; a transfer ends as they wrap
        issuing, for_cpu, cpu_busy = Signal(), Signal(), Signal()
        issued, at_end = self.wire(native.cmd.valid & native.cmd.ready), self.wire((~address[: len(span)] & span) == 0)
        low = address[: len(span)]
        self.roles = roles = stream.SyncFIFO(ROLE_LAYOUT, MOST_READS_IN_FLIGHT)
        self.comb += [native.cmd.valid.eq(issuing & roles.sink.ready), native.cmd.addr.eq(address)]
        drained = self.wire(~issuing & ~roles.source.valid)

        asked = self.wire(bus.cyc & bus.stb)
        cpu_asks = self.wire(asked & ~cpu_busy)
        bursts = self.wire((bus.cti == wishbone.CTI_BURST_INCREMENTING) & (bus.bte == 0) & ~bus.we)
        writes = self.wire(Mux(cpu_asks, bus.we, request.write))
        partial = self.wire(Mux(for_cpu, bus.sel != 0xF, request.mask != 0xFF))
        begins, beat, written = Signal(), Signal(max=per_word), Signal()
        self.sync += [
            If(issued, low.eq((low & ~span) | ((low + 1) & span)), If(at_end, issuing.eq(0))),
            If(
                begins,
                for_cpu.eq(cpu_asks),
                address.eq(Mux(cpu_asks, bus.adr << log2_int(per_half), request.address << log2_int(per_word))),
                span.eq(Mux(cpu_asks, Mux(bursts, per_line - 1, per_half - 1), per_word - 1)),
                beat.eq(Mux(cpu_asks, per_half, 0)),  # the CPU's word takes the place of an upper half
            ),
            If(native.wdata.ready, beat.eq(beat + 1)),
        ]
        issue = Signal()
        self.sync += If(issue, issuing.eq(1))

        self.fsm = fsm = FSM()
        fsm.act(
            "READ",
            roles.sink.for_engine.eq(~for_cpu & at_end),
            roles.sink.for_cpu.eq(for_cpu & ((low & per_half - 1) == per_half - 1)),
            begins.eq((cpu_asks | request.valid) & Mux(writes, drained, ~issuing | (issued & at_end))),
            issue.eq(begins & ~writes),
            request.ready.eq(issue & ~cpu_asks),
            If(begins & writes, NextState("PREPARE")),
        )
        if has_masks:
            fsm.act("PREPARE", issue.eq(1), NextState("WRITE"))
        else:
            fsm.act("PREPARE", issue.eq(1), If(partial, NextState("READ_REST")).Else(NextState("WRITE")))
            fsm.act("READ_REST", If(drained, issue.eq(1), NextState("WRITE")))
        fsm.act(
            "WRITE",
            native.cmd.we.eq(1),
            written.eq(native.wdata.ready & (beat == per_word - 1)),
            request.ready.eq(written & ~for_cpu),
            If(written, NextState("READ")),
        )

        new = split(Cat(request.data[:32], Mux(for_cpu, bus.dat_w, request.data[32:])), 8)
        mask = self.wire(Cat(request.mask[:4], Mux(for_cpu, bus.sel, request.mask[4:])))
        if not has_masks:
            new = [Mux(mask[place], byte, split(port.data, 8)[place]) for place, byte in enumerate(new)]
        self.comb += [
            native.wdata.valid.eq(1),
            native.wdata.data.eq(self.select(beat, split(self.wire(Cat(*new)), width), width)),
            native.wdata.we.eq(self.select(beat, split(mask, width // 8), width // 8)),
            roles.sink.valid.eq(issued & ~native.cmd.we),
            roles.sink.ends.eq(at_end),
            roles.source.ready.eq(native.rdata.valid),
            native.rdata.ready.eq(1),
        ]

        role, arrives = roles.source, native.rdata.valid
        has_word, is_last, wanted = Signal(), Signal(), Signal()
        self.comb += [bus.dat_r.eq(port.data[32:]), bus.ack.eq(has_word & wanted & asked)]
        self.sync += [
            If(arrives, port.data.eq(Cat(port.data[width:], native.rdata.data))),
            port.replied.eq((arrives & role.for_engine) | (written & ~for_cpu)),
            has_word.eq((arrives & role.for_cpu) | (written & for_cpu)),
            is_last.eq(role.ends | written),
            If(has_word & is_last, cpu_busy.eq(0)),
            If(~asked | (has_word & ~bursts), wanted.eq(0)),  # a burst that ends early leaves words to drop
            If(begins & cpu_asks, cpu_busy.eq(1), wanted.eq(1)),
        ]


def dram_module(chip: DramChip, clock_hz: int) -> Value:
    return getattr(modules, chip.module)(clock_hz, "1:1")


class Dram(Logic):
    """`pads` are those of LiteDRAM's GENSDRPHY. The chip gets only the commands of `setup`, until that says `run`."""

    def __init__(self, pads: Record, chip: DramChip, clock_hz: int) -> None:
        self.setup = CSRStorage(
            name="setup",
            description="A write without `run` gives the chip one command.",
            fields=[
                CSRField("address", 11),
                CSRField("we"),
                CSRField("cas"),
                CSRField("ras"),
                CSRField("run", description="The chip is LiteDRAM's."),
            ],
        )

        # # #

        module, setup = dram_module(chip, clock_hz), self.setup.fields
        settings = ControllerSettings(cmd_buffer_depth=2, with_auto_precharge=False)
        self.phy = phy = GENSDRPHY(pads, clock_hz, CAS_LATENCY)
        self.controller = LiteDRAMController(
            phy.settings, module.geom_settings, module.timing_settings, clock_hz, settings
        )
        self.crossbar = LiteDRAMCrossbar(self.controller.interface)
        self.frontend = Frontend(self.crossbar.get_port(), chip.has_masks)
        self.bus, self.port = self.frontend.bus, self.frontend.port

        pins = phy.dfi.p0
        self.comb += [
            self.controller.dfi.connect(phy.dfi),
            If(
                ~setup.run,
                pins.address.eq(setup.address),
                pins.bank.eq(0),
                pins.cs_n.eq(0),
                pins.wrdata_en.eq(0),
                *(
                    getattr(pins, f"{name}_n").eq(~(self.setup.re & getattr(setup, name)))
                    for name in ("ras", "cas", "we")
                ),
            ),
        ]


def _interleave_stores(soc: SoCCore) -> None:
    """Make the CPU let go of the bus after a store to DRAM, if the engine waits for it.

    LiteX's arbiter leaves the bus to a master for as long as that asks. A loop of such stores always has the next
    one ready, so it would hold up a hash of the flash until the engine's watchdog failed it.
    """
    name, cpu = next((name, bus) for name, bus in soc.bus.masters.items() if bus is soc.cpu.dbus)
    soc.bus.masters[name] = gated = wishbone.Interface.like(cpu)
    gives_way = Signal()
    soc.sync += gives_way.eq(soc.dram.bus.ack & cpu.we & soc.hash.bus.cyc)
    soc.comb += [cpu.connect(gated), If(gives_way, gated.cyc.eq(0), gated.stb.eq(0))]


def add_dram(soc: SoCCore, pads: Record, chip: DramChip) -> None:
    """To a SoC that has the engine. The caller gives the chip its clock."""
    soc.dram = dram = Dram(pads, chip, soc.sys_clk_freq)
    soc.bus.add_slave("dram", dram.bus, SoCRegion(DRAM_ORIGIN, chip.size, mode="rwx"))
    soc.hash.router.slow_path.add_port(dram.port, DRAM_ORIGIN, chip.size)
    _interleave_stores(soc)
