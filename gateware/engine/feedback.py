"""The stage of a lane that turns one step into the next."""

from litex.soc.interconnect import stream
from migen import Array, Cat, If, Memory, Mux, Signal

from hashsoc.gateware.bits import Logic, split
from hashsoc.gateware.dma.ports import PIECE_LAYOUT
from hashsoc.gateware.engine.job import MAX_DIGEST_BYTES

VALUE_WORDS = MAX_DIGEST_BYTES // 8
SEATS = 2

# What the planner says of a span.
LABELS = [
    ("hashed", 1),
    ("copied", 1),  # it goes to the lane's output as well, or instead
    ("restore", 1),  # it is a saved state
    ("fed_back", 1),  # it is blank, and stands for the last output of the job in `seat`
    ("seat", 1),
    ("counter", 8),  # is added to its last byte
    ("ends_pass", 1),
]


class Feedback(Logic):
    """Completes the pieces at `sink`, with no latency, and passes them to `hashed`, `copied` or both.

    It keeps a value for each seat. The words come at `values`, which never waits, since the value before has been
    hashed by then. A piece that is fed back waits for its word.
    """

    def __init__(self) -> None:
        self.sink = sink = stream.Endpoint([*PIECE_LAYOUT, *LABELS])
        self.values = values = stream.Endpoint([("data", 64), ("seat", 1)])
        self.hashed = hashed = stream.Endpoint([*PIECE_LAYOUT, ("restore", 1)])
        self.copied = copied = stream.Endpoint([*PIECE_LAYOUT, ("value", 1)])

        # # #

        memory = Memory(64, SEATS * VALUE_WORDS, name="values")
        write, read = memory.get_port(write_capable=True, async_read=True), memory.get_port(async_read=True)
        self.specials += memory, write, read
        written, index = Array(Signal(max=VALUE_WORDS + 1) for _ in range(SEATS)), Signal(max=VALUE_WORDS)
        self.comb += [
            write.adr.eq(Cat(self.wire(written[values.seat], len(index)), values.seat)),
            write.dat_w.eq(values.data),
            write.we.eq(values.valid),
            read.adr.eq(Cat(index, sink.seat)),
        ]
        replaces = self.wire(sink.valid & sink.ready & sink.fed_back)
        self.sync += If(replaces, index.eq(Mux(sink.last, 0, index + 1)))
        for seat, count in enumerate(written):
            self.sync += [
                If(values.valid & (values.seat == seat), count.eq(count + 1)),
                If(replaces & sink.last & (sink.seat == seat), count.eq(0)),
            ]

        end = self.wire(Mux(sink.last, sink.offset + sink.size, 0), 4)
        counted = (
            self.wire(byte + Mux(end == place + 1, sink.counter, 0), 8)
            for place, byte in enumerate(split(sink.data, 8))
        )
        is_whole = self.wire(~sink.fed_back | (written[sink.seat] != index))
        may_hash, may_copy = self.wire(hashed.ready | ~sink.hashed), self.wire(copied.ready | ~sink.copied)
        self.comb += [
            sink.ready.eq(is_whole & may_hash & may_copy),
            sink.connect(hashed, keep={"offset", "size", "restore"}),
            hashed.valid.eq(sink.valid & sink.hashed & is_whole & may_copy),
            hashed.data.eq(Mux(sink.fed_back, read.dat_r, Cat(*counted))),
            hashed.last.eq(sink.ends_pass),
            sink.connect(copied, keep={"data", "offset", "size"}),
            copied.valid.eq(sink.valid & sink.copied & may_hash),
            copied.value.eq(~sink.hashed),
            copied.last.eq(sink.ends_pass),
        ]
