"""The stage of a lane that takes what its cores give."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import Cat, If, Memory, Mux, Signal

from hashsoc.gateware.bits import Logic, merge_outputs, split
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

    The queue at the end lets a core go on while the writer is busy with other lanes. A copy that is a `value` waits
    there until it is whole, since its output may overlap it.
    """

    def __init__(self, cores: Sequence[HashCore]) -> None:
        self.stage = Stage([("core", len(cores)), *PASS_LAYOUT])
        self.queue = queue = stream.SyncFIFO(PIECE_LAYOUT, DEPTH)
        self.passes, self.source = self.stage.sink, stream.Endpoint(PIECE_LAYOUT)
        self.copied = copied = stream.Endpoint([*PIECE_LAYOUT, ("value", 1)])
        self.values = values = stream.Endpoint([("data", 64), ("seat", 1)])
        self.collected = Signal()  # a pulse for each pass
        self.has_nothing = Signal()  # for `source`

        # # #

        current, output = self.stage.source, stream.Endpoint([("data", 64)])
        has_room, begun, past_digest = Signal(), Signal(), Signal()
        announces = self.wire(current.valid & ~current.ends & ~begun)
        is_state = self.wire(past_digest | ~current.ends)
        taken = output.valid

        # `index` runs a word ahead, and one more for an output of whole words, to meet their number before the last.
        index, more, tail_bytes = Signal(29), Signal(), current.output_bytes[:3]
        next_bytes = self.passes.output_bytes

        # A core spreads its `ready` over all its state, so that is a register. It falls a cycle after the last word.
        ready = Signal(len(cores))
        self.sync += ready.eq(Mux(current.valid & has_room & ~announces, current.core, 0))
        self.comb += [
            merge_outputs([core.source for core in cores], split(ready, 1), output),
            [core.more.eq(more) for core in cores],
            output.ready.eq(1),
            self.collected.eq(taken & output.last & (is_state | ~current.saves)),
            current.ready.eq(self.collected),
            values.valid.eq(taken & current.feeds_back),
            values.data.eq(output.data),
            values.seat.eq(current.seat),
        ]
        self.sync += [
            has_room.eq(queue.level < DEPTH - 4),
            begun.eq(current.valid & (begun | has_room)),
            If(
                taken,
                index.eq(index + 1),
                more.eq(index != current.output_bytes[3:]),
                If(output.last, past_digest.eq(1)),
            ),
            If(
                ~current.valid,
                index.eq(Mux(next_bytes[:3] == 0, 2, 1)),
                more.eq((next_bytes[4:] != 0) | (next_bytes[:4] > 8)),
                past_digest.eq(0),
            ),
        ]

        piece, word, holds = queue.sink, Signal(64), Signal()
        is_empty, copies = self.wire(~piece.valid & ~queue.source.valid), self.wire(copied.valid & copied.ready)
        self.sync += If(copies & copied.value, holds.eq(~copied.last))
        self.comb += [
            copied.ready.eq(has_room & (~copied.value | holds | is_empty)),
            queue.source.connect(self.source, omit={"valid", "ready"}),
            If(~holds, queue.source.connect(self.source, keep={"valid", "ready"})),
            self.has_nothing.eq(is_empty | holds),
        ]

        place, adds, sums = Signal(max=SEATS * VALUE_WORDS), Signal(), Signal()
        self.sync += [
            piece.valid.eq(copies | (announces & has_room) | (taken & ~current.feeds_back)),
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
        ]
