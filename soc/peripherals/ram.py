"""The SoC's RAM: one port for the bus, one for the hash engine."""

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Cat, Memory, Mux, Signal

LINE_BITS = 3  # a burst is of a cache line: 2**3 aligned words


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
        continues, upper = Signal(), Signal()
        address = Signal(len(port.adr) + 1)
        self.comb += [
            continues.eq(bus.cti == wishbone.CTI_BURST_INCREMENTING),
            address.eq(Cat((bus.adr[:LINE_BITS] + (bus.ack & ~bus.we))[:LINE_BITS], bus.adr[LINE_BITS:])),
            port.adr.eq(address[1:]),
            port.dat_w.eq(Cat(bus.dat_w, bus.dat_w)),
            bus.dat_r.eq(Mux(upper, port.dat_r[32:], port.dat_r[:32])),
        ]
        # A write happens in the cycle of its `ack`, so that the enables of all the block RAMs come from registers.
        asked = bus.cyc & bus.stb
        self.sync += [
            bus.ack.eq(asked & (~bus.ack | (continues & ~bus.we))),
            port.we.eq(Mux(asked & bus.we & ~bus.ack & ~self.locked, Mux(bus.adr[0], bus.sel << 4, bus.sel), 0)),
            upper.eq(address[0]),
        ]
