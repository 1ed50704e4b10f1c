"""The DMA that writes to memory."""

from litex.soc.interconnect import stream
from migen import FSM, Cat, If, Mux, NextState, NextValue, Signal

from hashsoc.gateware.bits import Logic, split
from hashsoc.gateware.dma.aligner import bytes_below, rotate_bytes
from hashsoc.gateware.dma.ports import ADDRESS_BITS, FAULT_BITS, PIECE_LAYOUT, WritePort


class Writer(Logic):
    """Writes the pieces at `sink`, up to the `last`, from an order's address on. Then it gives `orders.ready`.

    A piece takes a cycle, or two where it straddles two words of memory. No other byte is written, and a request's
    data is zero outside its mask. After a `fault` it asks for nothing more, and the order never ends.
    """

    def __init__(self) -> None:
        self.orders = order = stream.Endpoint([("address", 32)])
        self.sink = sink = stream.Endpoint(PIECE_LAYOUT)
        self.memory = memory = WritePort()
        self.fault = Signal(FAULT_BITS)

        # # #

        # The piece in hand: its bytes in this word of memory, and those in the next.
        data, rotation, mask, spill = Signal(64), Signal(3), Signal(8), Signal(8)
        has_piece, spills = Signal(), Signal()
        address, offset = Signal(ADDRESS_BITS), Signal(3)

        request = memory.request
        sent = self.wire(request.valid & request.ready)
        is_free = self.wire(~has_piece | (request.ready & ~spills))
        is_sound = self.wire(self.fault == 0)
        rotated = split(rotate_bytes(self, data, rotation), 8)
        self.comb += [
            request.valid.eq(has_piece & is_sound),
            request.address.eq(address),
            request.mask.eq(mask),
            request.data.eq(Cat(*(Mux(mask[place], byte, 0) for place, byte in enumerate(rotated)))),
        ]
        taken, reach = self.wire(sink.valid & sink.ready), self.wire(offset + sink.size, 4)
        self.sync += [
            If(
                is_free,
                has_piece.eq(taken & (sink.size != 0)),
                data.eq(sink.data),
                rotation.eq(offset - sink.offset),
                Cat(mask, spill).eq(bytes_below(sink.size) << offset),
                spills.eq(reach > 8),
            ).Elif(sent, mask.eq(spill), spills.eq(0)),
            If(taken, offset.eq(reach)),
            If(sent & mask[7], address.eq(address + 1)),
            If(is_sound, self.fault.eq(memory.fault)),
        ]

        self.fsm = fsm = FSM()
        fsm.act("IDLE", NextValue(Cat(offset, address), order.address), If(order.valid, NextState("MOVE")))
        fsm.act("MOVE", sink.ready.eq(is_free), If(taken & sink.last, NextState("SETTLE")))
        fsm.act("SETTLE", If(~has_piece & memory.settled & is_sound, order.ready.eq(1), NextState("IDLE")))
