"""The stage of a lane that takes what its cores give."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import Cat, If, Memory, Mux, Signal

from hashsoc.gateware.bits import Logic, any_of, merge_outputs, split
from hashsoc.gateware.core import HashCore
from hashsoc.gateware.dma.ports import PIECE_LAYOUT
from hashsoc.gateware.engine.feedback import SEATS, VALUE_WORDS
from hashsoc.gateware.engine.planner import PASS_LAYOUT
from hashsoc.gateware.stage import Stage

DEPTH = 16


class Collector(Logic):
    """Takes the output of each of the `passes`, which have wholly entered their `core`.

    An output that is fed back goes to `values`. The others leave at `source`, each up to a `last`: a digest, a state,
    or the pieces at `copied`, which may come while no pass is in a core. A state with no digest before it starts with
    an empty piece, at once. An HMAC's results are summed on the way, and the sum leaves in place of the last.

    The queue at the end lets a core go on while the writer is busy with other lanes.
    """

    def __init__(self, cores: Sequence[HashCore]) -> None:
        self.stage = Stage([("core", len(cores)), *PASS_LAYOUT])
        self.queue = queue = stream.SyncFIFO(PIECE_LAYOUT, DEPTH)
        self.passes, self.source = self.stage.sink, queue.source
        self.copied = copied = stream.Endpoint(PIECE_LAYOUT)
        self.values = values = stream.Endpoint([("data", 64), ("seat", 1)])
        self.collected = Signal()  # a pulse for each pass
        self.is_empty = Signal()

        # # #

        current, output = self.stage.source, stream.Endpoint([("data", 64)])
        has_room, begun, past_digest = Signal(), Signal(), Signal()
        announces = self.wire(current.valid & ~current.ends & ~begun)
        is_state = self.wire(past_digest | ~current.ends)
        taken = self.wire(output.valid & output.ready)

        # It starts at 1 for an output of whole words, so that it meets their number at the last.
        index, tail_bytes = Signal(29), current.output_bytes[:3]
        more = self.wire(index != current.output_bytes[3:])
        chosen = [self.wire(current.valid & bit) for bit in split(current.core, 1)]
        self.comb += [
            merge_outputs([core.source for core in cores], chosen, output),
            [core.more.eq(more) for core in cores],
            output.ready.eq(has_room & ~announces),
            copied.ready.eq(has_room),
            self.collected.eq(taken & output.last & (is_state | ~current.saves)),
            current.ready.eq(self.collected),
            values.valid.eq(taken & current.feeds_back),
            values.data.eq(output.data),
            values.seat.eq(current.seat),
        ]
        self.sync += [
            has_room.eq(queue.level < DEPTH - 3),
            begun.eq(current.valid & (begun | has_room)),
            If(taken, index.eq(index + 1), If(output.last, past_digest.eq(1))),
            If(~current.valid, index.eq(self.passes.output_bytes[:3] == 0), past_digest.eq(0)),
        ]

        piece, word = queue.sink, Signal(64)
        place, adds, sums = Signal(max=SEATS * VALUE_WORDS), Signal(), Signal()
        self.sync += [
            piece.valid.eq((copied.valid | announces) & has_room | (taken & ~current.feeds_back)),
            If(
                current.valid,
                word.eq(output.data),
                piece.offset.eq(0),
                piece.size.eq(Mux(announces, 0, Mux(is_state | more | (tail_bytes == 0), 8, tail_bytes))),
                piece.last.eq(output.last & ~announces),
            ).Else(
                word.eq(copied.data),
                piece.offset.eq(copied.offset),
                piece.size.eq(copied.size),
                piece.last.eq(copied.last),
            ),
            place.eq(Cat(index[: len(place) - 1], current.seat)),
            sums.eq(taken & current.sums),
            adds.eq(current.valid & current.sums & ~current.first_step),
        ]

        memory = Memory(64, SEATS * VALUE_WORDS, name="sums")
        port = memory.get_port(write_capable=True, async_read=True)
        self.specials += memory, port
        self.comb += [
            piece.data.eq(word ^ Mux(adds, port.dat_r, 0)),
            port.adr.eq(place),
            port.dat_w.eq(piece.data),
            port.we.eq(sums),
            self.is_empty.eq(~any_of([piece.valid, queue.source.valid])),
        ]
