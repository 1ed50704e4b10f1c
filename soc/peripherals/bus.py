"""What stands between the masters and LiteX's bus, so that the CPU's `ack` and the registers meet the clock."""

from collections.abc import Sequence

from litex.gen import LiteXModule
from litex.soc.interconnect import csr_bus, wishbone
from migen import If, Mux, Signal

TIMEOUT_BITS = 17  # after the engine's own watchdog, so that only the CPU meets it


class CsrBridge(LiteXModule):
    """Serves the CPU's accesses to the registers at `origin`, in two cycles each, and passes all others to `rest`.

    LiteX's bridge is as quick, but lies behind the arbiter and the decoder, which makes it the SoC's longest path.
    """

    def __init__(self, cpu: wishbone.Interface, origin: int, address_bits: int) -> None:
        self.csr = csr = csr_bus.Interface(address_width=address_bits, data_width=32)
        self.rest = rest = wishbone.Interface.like(cpu)
        self.asked = Signal()

        # # #

        ack, is_register = Signal(), cpu.adr[address_bits:] == origin >> address_bits + 2
        self.sync += ack.eq(self.asked & ~ack)
        self.comb += [
            self.asked.eq(cpu.stb & is_register),
            csr.adr.eq(cpu.adr),
            csr.dat_w.eq(cpu.dat_w),
            csr.we.eq(self.asked & ~ack & cpu.we),
            csr.re.eq(self.asked & ~ack & ~cpu.we),
            cpu.connect(rest, omit={"cyc", "ack", "dat_r"}),
            rest.cyc.eq(cpu.cyc & ~is_register),
            cpu.ack.eq(ack | rest.ack),
            cpu.dat_r.eq(Mux(ack, csr.dat_r, rest.dat_r)),
        ]


class WatchedMasters(LiteXModule):
    """Joins the `masters` into `bus`, and ends an access that nothing answers, with the rest of its burst.

    `timed_out` is then high. The time does not count while `slave_is_busy`.
    """

    def __init__(self, masters: Sequence[wishbone.Interface], slave_is_busy: Signal) -> None:
        self.bus = bus = wishbone.Interface.like(masters[0])
        self.timed_out = Signal()

        # # #

        shared, waited = wishbone.Interface.like(bus), Signal(TIMEOUT_BITS + 1)
        self.arbiter = wishbone.Arbiter(masters, shared)
        self.comb += [
            self.timed_out.eq(waited[-1]),
            shared.connect(bus, omit={"ack"}),
            shared.ack.eq(bus.ack | self.timed_out),
        ]
        waits, in_burst = Signal(), bus.cyc & (bus.cti == wishbone.CTI_BURST_INCREMENTING)
        self.sync += [
            waits.eq(bus.cyc & bus.stb & ~shared.ack & ~slave_is_busy),
            If(self.timed_out, If(~in_burst, waited.eq(0))).Else(waited.eq(Mux(waits, waited + 1, 0))),
        ]
