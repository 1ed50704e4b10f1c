"""The DMA that reads spans of memory."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Record, Signal

from hashsoc.gateware.bits import Logic
from hashsoc.gateware.blocks import Layout
from hashsoc.gateware.dma.ports import FAULT_BITS, PIECE_LAYOUT, ReadPort

DEPTH = 16  # words read ahead: a whole block for the cores that have no block buffer
SPAN_LAYOUT = [
    ("address", 32),
    ("size", 32),
    ("blank", 1),  # nothing is read, and its pieces only keep a place
    ("urgent", 1),  # one aligned word, which skips the queue
]


class Reader(Logic):
    """Turns `spans` into pieces at `source`, at a word a cycle and with no gap between spans.

    Each piece has its span's fields of `labels`, and the last is marked. No word outside a span is read, and an empty
    span gives one empty piece. An urgent span gives a pulse at `word` instead, and no span may follow until it has.
    After a `fault`, only the pieces from before it come out.
    """

    def __init__(self, labels: Layout) -> None:
        self.spans = spans = stream.Endpoint([*SPAN_LAYOUT, *labels])
        self.source = source = stream.Endpoint([*PIECE_LAYOUT, *labels])
        self.word = stream.Endpoint([("data", 64)])
        self.memory = memory = ReadPort()
        self.fault = Signal(FAULT_BITS)

        # # #

        # Replies cannot be refused, so each request books its place with a note of what its piece will be.
        self.notes = notes = stream.SyncFIFO([*PIECE_LAYOUT[1:], ("has_data", 1), *labels], DEPTH, buffered=True)
        self.words = words = stream.SyncFIFO([("data", 64)], DEPTH)

        request, note, span, reading = memory.request, notes.sink, Record(spans.payload.layout), Signal()
        offset, is_empty, has_room = span.address[:3], Signal(), Signal()
        to_word_end = self.wire(8 - offset, 4)
        is_short = self.wire(span.size[4:] == 0)
        reach = self.wire(offset + span.size[:4], 5)
        fits = self.wire(is_short & (reach <= 8))
        fetches = self.wire(~span.blank & ~is_empty)
        may_step = self.wire(reading & has_room)
        steps = self.wire(may_step & request.ready)
        self.comb += [
            request.valid.eq(may_step & fetches),
            request.address.eq(span.address[3:]),
            request.halves.eq(Cat(~offset[2], ~is_short | (reach > 4))),
            note.valid.eq(steps & ~span.urgent),
            note.last.eq(fits),
            note.offset.eq(offset),
            note.size.eq(Mux(fits, span.size[:4], to_word_end)),
            note.has_data.eq(fetches),
            *(getattr(note, name).eq(getattr(span, name)) for name, _ in labels),
            spans.ready.eq(~reading | (steps & fits)),
        ]
        self.sync += [
            has_room.eq((notes.level < DEPTH - 1) & (self.fault == 0)),
            If(spans.ready, reading.eq(spans.valid), span.eq(spans.payload), is_empty.eq(spans.size == 0)).Elif(
                steps,
                span.address.eq(Cat(Constant(0, 3), span.address[3:] + 1)),
                span.size.eq(span.size - to_word_end),
            ),
        ]

        unreplied, awaits_word = Signal(max=DEPTH + 2), Signal()
        asked = self.wire(request.valid & request.ready)
        is_good = self.wire(memory.replied & (memory.fault == 0) & (self.fault == 0))
        is_word = self.wire(awaits_word & (unreplied == 1))
        self.sync += [
            If(asked & ~memory.replied, unreplied.eq(unreplied + 1)),
            If(memory.replied & ~asked, unreplied.eq(unreplied - 1)),
            If(asked, awaits_word.eq(span.urgent)),
            If(memory.replied & (self.fault == 0), self.fault.eq(memory.fault)),
        ]
        self.comb += [
            self.word.valid.eq(is_good & is_word),
            self.word.data.eq(memory.data),
            words.sink.valid.eq(is_good & ~is_word),
            words.sink.data.eq(memory.data),
            notes.source.connect(source, omit={"valid", "ready", "has_data"}),
            source.data.eq(words.source.data),
            source.valid.eq(notes.source.valid & (words.source.valid | ~notes.source.has_data)),
            notes.source.ready.eq(source.valid & source.ready),
            words.source.ready.eq(notes.source.valid & notes.source.has_data & source.ready),
        ]
