"""The SoC's RAM: one port for the bus, one for the hash engine."""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Cat, If, Memory, Mux, Signal


class SharedRam(LiteXModule):
    """Block RAM, 64 bits wide. `bus` is a 32-bit Wishbone slave that serves a cache line's burst at a word a cycle.

    LiteX's SRAM behind a width converter would do, but that converter hangs on bursts.
    """

    autocsr_exclude = frozenset({"memory"})

    def __init__(self, size: int) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word", bursting=True)
        self.locked = Signal()  # the bus's writes are acknowledged, but change nothing
        self.memory = Memory(64, size // 8, init=[0], name="ram")
        # Only the default write-first mode maps to block RAM without a second copy.
        self.private_port = self.memory.get_port(write_capable=True, we_granularity=8)

        # # #

        self.port = port = self.memory.get_port(write_capable=True, we_granularity=8)
        requested, continues, ack, upper = Signal(), Signal(), Signal(), Signal()
        address = Signal(len(port.adr) + 1)
        self.comb += [
            requested.eq(bus.cyc & bus.stb),
            continues.eq((bus.cti == wishbone.CTI_BURST_INCREMENTING) & (bus.bte == 0) & ~bus.we),
            address.eq(bus.adr + (ack & continues)),
            port.adr.eq(address[1:]),
            port.dat_w.eq(Cat(bus.dat_w, bus.dat_w)),
            If(requested & bus.we & ~self.locked, port.we.eq(Mux(bus.adr[0], bus.sel << 4, bus.sel))),
            bus.dat_r.eq(Mux(upper, port.dat_r[32:], port.dat_r[:32])),
            bus.ack.eq(ack & requested),
        ]
        self.sync += [ack.eq(requested & (~ack | continues)), upper.eq(address[0])]
