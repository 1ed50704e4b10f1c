"""The engine's Wishbone master. Its bursts are the registered-feedback cycles of Wishbone B4, chapter 4."""

from litex.soc.interconnect import wishbone
from migen import Cat, If, Mux, Signal

from hashsoc.gateware.bits import Logic
from hashsoc.gateware.dma.ports import Fault, SlowPort

BURST_BITS = 3  # a burst stays within 2**3 aligned words, which are 16 beats
PATIENCE_BITS = 3  # a beat that takes 2**3 cycles ends its burst, so a slow memory does not keep the CPU waiting
WATCHDOG_BITS = 16  # below LiteX's own time-out, which would reply with all ones and no error


class BusMaster(Logic):
    """Carries out each request of `port` in one or two beats, and reads nothing that was not asked for.

    Reads of consecutive words join into a burst. After a burst or a write it lets go of the bus, so that the CPU gets
    a turn. A cycle that has begun is never cut short, except by the watchdog.
    """

    def __init__(self) -> None:
        self.port = port = SlowPort()
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        self.slave_is_busy = Signal()  # holds the watchdog back

        # # #

        request = port.request
        address = Signal(len(request.address), reset_less=True)
        active, writing, upper, has_upper = Signal(), Signal(), Signal(), Signal()
        joined = Signal()  # the next word has been taken into this burst
        last_of_word = self.wire(upper | ~has_upper)

        waited, slow = Signal(WATCHDOG_BITS + 1), Signal()
        timed_out = waited[-1]
        self.sync += [
            waited.eq(Mux(active & (timed_out | ~(bus.ack | bus.err | self.slave_is_busy)), waited + 1, 0)),
            slow.eq(active & (slow | waited[PATIENCE_BITS])),
        ]

        burst = Mux(last_of_word & ~joined, wishbone.CTI_BURST_END, wishbone.CTI_BURST_INCREMENTING)
        self.comb += [
            bus.cyc.eq(active & ~timed_out),
            bus.stb.eq(bus.cyc),
            bus.adr.eq(Cat(upper, address)),
            bus.we.eq(writing),
            bus.sel.eq(Mux(writing, Mux(upper, request.mask[4:], request.mask[:4]), 0b1111)),
            bus.dat_w.eq(Mux(upper, request.data[32:], request.data[:32])),
            bus.cti.eq(Mux(writing, wishbone.CTI_BURST_NONE, burst)),
        ]

        next_place = self.wire(address[:BURST_BITS] + 1, BURST_BITS + 1)
        follows = (request.address[BURST_BITS:] == address[BURST_BITS:]) & (request.address[:BURST_BITS] == next_place)
        joins = self.wire(request.valid & ~request.write & (request.mask[3:5] == 0b11) & follows & ~writing & ~slow, 1)
        beat = self.wire(active & (bus.ack | bus.err | timed_out))
        # A write stays in `request` to its end, so its data needs no register here.
        self.comb += request.ready.eq(Mux(active, beat & Mux(last_of_word, writing, joins), ~request.write))
        self.sync += [
            If(
                ~active,
                active.eq(request.valid),
                address.eq(request.address),
                writing.eq(request.write),
                upper.eq(request.mask[:4] == 0),
                has_upper.eq(request.mask[4:] != 0),
            ),
            If(port.replied, port.data.eq(0), port.fault.eq(Fault.NONE)),
            If(
                beat,
                If(upper, port.data[32:].eq(bus.dat_r)).Else(port.data[:32].eq(bus.dat_r)),
                upper.eq(~upper),
                joined.eq(~last_of_word & joins),
                If(last_of_word, active.eq(joined), address[:BURST_BITS].eq(next_place)),
            ),
            port.replied.eq(beat & last_of_word),
            If(active & bus.err, port.fault.eq(Fault.BUS)),
            If(active & timed_out, port.fault.eq(Fault.TIMEOUT)),
        ]
