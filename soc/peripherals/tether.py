"""Lets the host interrupt or end a program over the serial line, whatever that program does."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSR
from migen import Cat, If, Mux, Signal

from hashsoc.soc.tether import CALL, ESCAPE, RESET


class Tether(LiteXModule):
    """Passes the bytes of `line` to `source`, a cycle later and with no back-pressure. That is all, until it is on.

    Then ESCAPE and the byte after it are an order, and do not reach the UART; ESCAPE twice is that byte itself.
    CALL raises `calling`. RESET turns the tether off, and raises `resetting` until the UART's input is `drained`.
    """

    def __init__(self, line: stream.Endpoint) -> None:
        self.source = stream.Endpoint([("data", 8)])
        self.control = CSR(2, name="control")
        self.control.description = "Bit 0 is on, and bit 1 is `calling`, which any write clears."
        self.calling, self.resetting, self.drained = Signal(), Signal(), Signal()

        # # #

        on, escaped, byte = Signal(), Signal(), line.data
        self.comb += [line.ready.eq(1), self.control.w.eq(Cat(on, self.calling))]
        self.sync += [
            If(self.control.re, on.eq(self.control.r[0]), self.calling.eq(0)),
            If(self.drained, self.resetting.eq(0)),
            self.source.data.eq(Mux(line.valid, byte, 0)),  # it may be part of a key, so it does not stay
            self.source.valid.eq(line.valid & (~on | (escaped == (byte == ESCAPE)))),
            If(
                line.valid,
                escaped.eq(on & ~escaped & (byte == ESCAPE)),
                If(escaped & (byte == CALL), self.calling.eq(1)),
                If(escaped & (byte == RESET), self.resetting.eq(1), on.eq(0), self.calling.eq(0)),
            ),
        ]
