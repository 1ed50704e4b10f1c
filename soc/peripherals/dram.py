"""A board's SDRAM, shared by the CPU and the engine with no cache between them."""

from itertools import pairwise

from litedram import modules
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import wishbone
from migen import FSM, Cat, If, Mux, NextState, Record, Signal, log2_int

from hashsoc.gateware.bits import Logic, split
from hashsoc.gateware.dma.ports import ACCESS_LAYOUT, SlowPort
from hashsoc.soc.memories import DRAM_ORIGIN, DramChip
from hashsoc.soc.peripherals.sdram import READ_LATENCY, ROUND_TRIP_SECONDS, Sdram
from hashsoc.soc.tools import BuildError

LINE_BITS = 256  # of the CPU's caches
CPU_LAYOUT = [("address", 30), ("write", 1), ("mask", 4), ("data", 32), ("bursts", 1)]
ROLE_LAYOUT = [("reads", 1), ("for_engine", 1), ("for_cpu", 1), ("last", 1)]  # of a beat, and the word that it ends


def geometry(chip: DramChip) -> tuple[int, int]:
    """The bits of a column's number, and of a row's."""
    module = getattr(modules, chip.module)
    return log2_int(module.ncols), log2_int(module.nrows)


class Dram(Logic):
    """Shares the chip between `bus`, a Wishbone slave, and `port`, the engine's. Both have registers both ways.

    Reads follow each other with no gap, and a burst on `bus` reads to the end of its cache line. The CPU goes first; it
    cannot starve the engine, because it has one request at a time. Its write is acknowledged at once, since no later
    request can pass it. Where the chip has no masks, a write of some bytes first reads the others.
    """

    autocsr_exclude = ("sdram",)

    def __init__(self, pads: Record, chip: DramChip, clock_hz: int) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word", bursting=True)
        self.port = port = SlowPort()

        # # #

        width = chip.data_bits
        per_half, per_word, per_line = (bits // width for bits in (32, 64, LINE_BITS))
        self.sdram = sdram = Sdram(pads, *geometry(chip), log2_int(per_line), clock_hz)
        self.setup, request = sdram.setup, sdram.request

        # Each side's request waits in a register, a write until the chip has its data.
        engine, cpu = Record(ACCESS_LAYOUT, reset_less=True), Record(CPU_LAYOUT, reset_less=True)
        engine_asks, cpu_asks, cpu_busy = Signal(), Signal(), Signal()
        takes = self.wire(bus.cyc & bus.stb & ~bus.ack & ~cpu_busy)
        bursts = self.wire((bus.cti == wishbone.CTI_BURST_INCREMENTING) & (bus.bte == 0) & ~bus.we)
        self.comb += port.request.ready.eq(~engine_asks)
        self.sync += [
            If(~engine_asks, engine.raw_bits().eq(port.request.payload.raw_bits()), engine_asks.eq(port.request.valid)),
            If(~cpu_busy, cpu.raw_bits().eq(Cat(bus.adr, bus.we, bus.sel, bus.dat_w, bursts))),
            If(takes, cpu_asks.eq(1), cpu_busy.eq(1)),
        ]

        roles = [Record(ROLE_LAYOUT) for _ in range(1 + READ_LATENCY)]  # of the beat now, and of each on its way back
        drained = self.wire(~sdram.busy & (Cat(*(role.reads for role in roles[1:])) == 0))
        picks_cpu, for_cpu, begins, written = Signal(), Signal(), Signal(), Signal()
        writes = self.wire(Mux(cpu_asks, cpu.write, engine.write))
        merges = self.wire(Mux(cpu_asks, cpu.mask != 0xF, engine.mask != 0xFF) & (not chip.has_masks))
        self.comb += If(
            picks_cpu,
            request.address.eq(cpu.address << log2_int(per_half)),
            request.span.eq(Mux(cpu.bursts, per_line - 1, per_half - 1)),
        ).Else(request.address.eq(engine.address << log2_int(per_word)), request.span.eq(per_word - 1))
        self.sync += [
            If(request.ready, for_cpu.eq(picks_cpu)),
            If(begins & cpu_asks, cpu_asks.eq(0)),
            If((begins & ~cpu_asks & ~writes) | (written & ~for_cpu), engine_asks.eq(0)),
            *(later.raw_bits().eq(role.raw_bits()) for role, later in pairwise(roles)),
        ]

        self.fsm = fsm = FSM()
        fsm.act(
            "READ",
            picks_cpu.eq(cpu_asks),
            request.valid.eq((cpu_asks | engine_asks) & (~writes | drained)),
            request.write.eq(writes & ~merges),
            begins.eq(request.valid & request.ready),
            roles[0].reads.eq(sdram.beat),
            roles[0].for_engine.eq(sdram.beat & ~for_cpu & sdram.last),
            roles[0].for_cpu.eq(sdram.beat & for_cpu & ((sdram.address & per_half - 1) == per_half - 1)),
            roles[0].last.eq(sdram.last),
            If(begins & writes, If(merges, NextState("MERGE")).Else(NextState("WRITE"))),
        )
        fsm.act(
            "MERGE",
            picks_cpu.eq(for_cpu),
            request.valid.eq(drained),
            request.write.eq(1),
            roles[0].reads.eq(sdram.beat),
            If(drained, NextState("WRITE")),
        )
        fsm.act("WRITE", written.eq(sdram.beat & sdram.last), If(written, NextState("READ")))

        # The CPU's word takes the place of an upper half.
        place = self.wire(sdram.address | Mux(for_cpu, per_half, 0), log2_int(per_word))
        new = split(Cat(engine.data[:32], Mux(for_cpu, cpu.data, engine.data[32:])), 8)
        mask = self.wire(Cat(engine.mask[:4], Mux(for_cpu, cpu.mask, engine.mask[4:])))
        if not chip.has_masks:
            new = [Mux(keeps, byte, old) for keeps, byte, old in zip(mask, new, split(port.data, 8), strict=True)]
        self.comb += [
            sdram.pads.outgoing.eq(self.select(place, split(self.wire(Cat(*new)), width), width)),
            sdram.pads.mask.eq(self.select(place, split(mask, width // 8), width // 8)),
            bus.dat_r.eq(port.data[32:]),
        ]

        role, wanted = roles[-1], Signal()
        gives_up = self.wire(~(bus.cyc & bus.stb) | (bus.ack & ~bursts))  # a burst that ends early leaves words to drop
        self.sync += [
            If(role.reads, port.data.eq(Cat(port.data[width:], sdram.pads.incoming))),
            port.replied.eq(role.for_engine | (written & ~for_cpu)),
            bus.ack.eq((takes & bus.we) | (role.for_cpu & wanted & ~gives_up)),
            wanted.eq(takes | (wanted & ~gives_up)),
            If((role.for_cpu & role.last) | (written & for_cpu), cpu_busy.eq(0)),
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
    """To a SoC that has the engine. The caller gives the chip the inverse of the system's clock."""
    if soc.sys_clk_freq * ROUND_TRIP_SECONDS > 1:
        raise BuildError(f"the DRAM cannot be read above {1e-6 / ROUND_TRIP_SECONDS // 1:.0f} MHz; use --no-dram")
    soc.dram = dram = Dram(pads, chip, soc.sys_clk_freq)
    soc.bus.add_slave("dram", dram.bus, SoCRegion(DRAM_ORIGIN, chip.size, mode="rwx"))
    soc.hash.router.slow_path.add_port(dram.port, DRAM_ORIGIN, chip.size)
    _interleave_stores(soc)
