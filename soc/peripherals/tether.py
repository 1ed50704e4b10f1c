"""Lets the host interrupt or end a program over the serial line, whatever that program does."""

from litex.gen import LiteXModule
from litex.soc.interconnect import stream
from litex.soc.interconnect.csr import CSR
from migen import Cat, If, Signal

from hashsoc.soc.tether import CALL, ESCAPE, RESET


class Tether(LiteXModule):
    """Stands between a PHY and the UART, with a byte `sink` and `source` as the PHY's. It does nothing until it is on.

    Then ESCAPE and the byte after it are an order, and do not reach the UART; ESCAPE twice is that byte itself.
    CALL raises `calling`. RESET turns the tether off, and raises `resetting` until the UART's input is `drained`.
    """

    def __init__(self, phy: LiteXModule) -> None:
        self.sink, self.source = phy.sink, stream.Endpoint([("data", 8)])
        self.control = CSR(2, name="control")
        self.control.description = "Bit 0 is on, and bit 1 is `calling`, which any write clears."
        self.calling, self.resetting, self.drained = Signal(), Signal(), Signal()

        # # #

        on, escaped, byte = Signal(), Signal(), phy.source.data
        self.comb += [phy.source.ready.eq(1), self.control.w.eq(Cat(on, self.calling))]
        self.sync += [
            If(self.control.re, on.eq(self.control.r[0]), self.calling.eq(0)),
            If(self.drained, self.resetting.eq(0)),
            self.source.data.eq(byte),
            self.source.valid.eq(phy.source.valid & (~on | (escaped == (byte == ESCAPE)))),
            If(
                phy.source.valid,
                escaped.eq(on & ~escaped & (byte == ESCAPE)),
                If(escaped & (byte == CALL), self.calling.eq(1)),
                If(escaped & (byte == RESET), self.resetting.eq(1), on.eq(0), self.calling.eq(0)),
            ),
            If(~phy.source.valid, self.source.data.eq(0)),  # it may have been part of a key
        ]
