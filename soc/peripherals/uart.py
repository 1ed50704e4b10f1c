"""The UART: its PHY, its FIFOs and its registers."""

from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHYRX, RS232PHYTX
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSR, CSRStatus, CSRStorage
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import If, Memory, Mux, Record, Signal, log2_int
from migen.fhdl.specials import READ_FIRST

from hashsoc.soc.peripherals.tether import Tether


class SerialPhy(LiteXModule):
    """LiteX's PHY for 8N1, at `baud` from a reset on. `tuning_word` sets the rate, in 2**-32 bits a cycle."""

    def __init__(self, pads: Record, clock_hz: int, baud: int) -> None:
        self.tuning_word = CSRStorage(32, reset=(baud << 32) // clock_hz, name="tuning_word")
        self.tx = RS232PHYTX(pads, self.tuning_word.storage)
        self.rx = RS232PHYRX(pads, self.tuning_word.storage)
        self.sink, self.source = self.tx.sink, self.rx.source


class ErasingFifo(LiteXModule):
    """A FIFO of bytes in block RAM that zeroes each place as it is read, because keys pass through it.

    `depth` is a power of two. It gives a byte every second cycle at most, and none while bytes keep coming in.
    """

    autocsr_exclude = frozenset({"storage"})  # LiteX would add a third port, and show the bytes as registers

    def __init__(self, depth: int) -> None:
        self.sink = sink = stream.Endpoint([("data", 8)])
        self.source = source = stream.Endpoint([("data", 8)])
        self.level, self.is_empty = Signal(max=depth + 1), Signal()

        # # #

        self.storage = Memory(8, depth)
        write = self.storage.get_port(write_capable=True, mode=READ_FIRST)
        read = self.storage.get_port(has_re=True, mode=READ_FIRST)
        self.specials += write, read
        head, tail = (Signal(log2_int(depth) + 1) for _ in range(2))  # the top bit tells full from empty
        push, must_erase = Signal(), Signal()
        self.comb += [
            self.level.eq(tail - head),
            self.is_empty.eq((tail == head) & ~source.valid),
            sink.ready.eq(tail != head ^ depth),
            push.eq(sink.valid & sink.ready),
            write.we.eq(push | must_erase),
            write.adr.eq(Mux(push, tail, head)),
            write.dat_w.eq(Mux(push, sink.data, 0)),
            read.adr.eq(head),
            read.re.eq((head != tail) & ~must_erase & (~source.valid | source.ready)),
            source.data.eq(read.dat_r),
        ]
        self.sync += [
            If(push, tail.eq(tail + 1)).Elif(must_erase, must_erase.eq(0), head.eq(head + 1)),
            If(read.re, must_erase.eq(1), source.valid.eq(1)).Elif(source.ready, source.valid.eq(0)),
        ]


class Uart(LiteXModule):
    """LiteX's UART, register for register, as Zephyr's driver needs it. `phy` has a byte `sink` and `source`.

    The events are levels: `tx` while there is room, `rx` while a byte waits. Edges would stall the driver, which waits
    for one after each write, though a FIFO that never fills gives none. Reading `rxtx` takes the byte. In LiteX's own,
    clearing `rx` does, and the driver clears it at its start and after each interrupt, whether it has read or not.
    """

    def __init__(self, phy: LiteXModule, tx_bytes: int, rx_bytes: int) -> None:
        self.rxtx = CSR(8, name="rxtx")
        self.txfull = CSRStatus(name="txfull")
        self.rxempty = CSRStatus(name="rxempty")
        self.ev = EventManager()
        self.ev.tx = EventSourceLevel(name="tx")
        self.ev.rx = EventSourceLevel(name="rx")
        self.ev.finalize()
        self.txempty = CSRStatus(name="txempty")
        self.rxfull = CSRStatus(name="rxfull")
        self.tether = tether = Tether(phy.source)

        # # #

        self.tx_fifo = tx = stream.SyncFIFO([("data", 8)], tx_bytes, buffered=True)
        self.comb += [
            tx.sink.valid.eq(self.rxtx.re),
            tx.sink.data.eq(self.rxtx.r),
            tx.source.connect(phy.sink),
            self.txfull.status.eq(~tx.sink.ready),
            self.txempty.status.eq(~tx.source.valid),
            self.ev.tx.trigger.eq(tx.sink.ready),
        ]

        self.rx_fifo = rx = ErasingFifo(rx_bytes)
        self.comb += [
            tether.source.connect(rx.sink),
            tether.drained.eq(rx.is_empty),
            self.rxtx.w.eq(rx.source.data),
            rx.source.ready.eq(self.rxtx.we | tether.resetting),
            self.rxempty.status.eq(~rx.source.valid),
            self.rxfull.status.eq(~rx.sink.ready),
            self.ev.rx.trigger.eq(rx.source.valid),
        ]
