"""From the beats of an AXI4-Stream to the padder's words: full ones, and a `last` one of 0 to 8 bytes."""

from litex.soc.interconnect import stream
from litex.soc.interconnect.axi import AXIStreamInterface
from migen import Cat, If, Mux, Signal

from hashsoc.gateware.bits import Logic, any_of, registers, rotl, split

SIZED_LAYOUT = [("data", 64), ("size", 4)]
RUN_LAYOUT = [("data", 64), ("start", 3), ("size", 4)]


class RunFinder(Logic):
    """Gives a beat once for each run of kept bytes in it, lowest first. A beat that keeps none is a run of size 0."""

    def __init__(self) -> None:
        self.sink = sink = AXIStreamInterface(64)
        self.source = source = stream.Endpoint(RUN_LAYOUT)

        # # #

        rest = Signal(8)  # the kept bytes above the run on `source`
        has_rest, ends = Signal(), Signal(reset_less=True)
        keep = self.wire(Mux(has_rest, rest, sink.keep), name="keep")
        gaps = [keep[place] & ~keep[place + 1] for place in range(7)]  # a run ends here
        later = self.wire(Cat(0, *(keep[place] & any_of(gaps[:place]) for place in range(1, 8))), name="later")
        run = self.wire(keep & ~later, name="run")

        moves = self.wire(~source.valid | source.ready, name="moves")
        self.comb += [sink.ready.eq(moves & ~has_rest), source.last.eq(ends & ~has_rest)]
        self.sync += [
            If(sink.ready, source.data.eq(sink.data), ends.eq(sink.last)),
            If(
                moves,
                source.valid.eq(has_rest | sink.valid),
                has_rest.eq((has_rest | sink.valid) & (later != 0)),
                rest.eq(later),
                source.size.eq(sum(split(run[:4], 1)) + sum(split(run[4:], 1))),
                source.start.eq(0),
                *(If(keep[place], source.start.eq(place)) for place in reversed(range(8))),
            ),
        ]


class AnyBeats(Logic):
    """The message is the kept bytes, wherever they lie. A beat takes a cycle, or one for each run of kept bytes in it.

    A full word is held until a byte follows it, so the `last` word is empty only if the message is.
    """

    def __init__(self) -> None:
        self.runs = RunFinder()
        self.sink = self.runs.sink
        self.source = source = stream.Endpoint(SIZED_LAYOUT)

        # # #

        run = self.runs.source
        held, fill = registers(8, 8, "held"), Signal(4)
        ending = Signal()  # what is held is the last word

        # Turn the run so that it begins where the held bytes end. What wraps around belongs to the next word.
        turned = run.data
        for bit, turns in enumerate(split(self.wire(fill - run.start, 3, "turns"), 1)):
            turned = self.wire(Mux(turns, rotl(turned, 8 << bit), turned), name="turned")
        total = self.wire(fill + run.size, 5, "total")
        spills = self.wire(total > 8, name="spills")
        places = list(enumerate(zip(held, split(turned, 8), strict=True)))
        self.comb += [
            run.ready.eq(source.ready & ~ending),
            source.valid.eq(ending | (run.valid & spills)),
            source.data.eq(Cat(Mux(fill > place, old, new) for place, (old, new) in places)),
            source.size.eq(Mux(ending, fill, 8)),
            source.last.eq(ending),
        ]
        self.sync += [
            If(
                run.valid & run.ready,
                *(If(spills | (fill <= place), old.eq(new)) for place, (old, new) in places),
                fill.eq(Mux(spills, total - 8, total)),
                ending.eq(run.last),
            ),
            If(ending & source.ready, ending.eq(0), fill.eq(0)),
        ]


class EmptyEndRemover(Logic):
    """Holds each word until the next has come. If that is an empty `last`, the held word ends the message for it."""

    def __init__(self) -> None:
        self.sink = sink = stream.Endpoint(SIZED_LAYOUT)
        self.source = source = stream.Endpoint(SIZED_LAYOUT)

        # # #

        self.pipe = stream.PipeValid(SIZED_LAYOUT)
        held = self.pipe.source
        only_ends = self.wire(held.valid & ~held.last & (sink.size == 0))
        known = self.wire(held.last | sink.valid)
        self.comb += [
            sink.connect(self.pipe.sink, omit={"valid"}),
            self.pipe.sink.valid.eq(sink.valid & ~only_ends),
            source.payload.eq(held.payload),
            source.valid.eq(held.valid & known),
            source.last.eq(held.last | only_ends),
            held.ready.eq(source.ready & known),
        ]


class PackedBeats(Logic):
    """The smaller intake: every beat is full but the last, which keeps its low 0 to 8 bytes.

    Any other beat sets `error` until a reset. It is dropped, with all that follow.
    """

    def __init__(self, may_end_empty: bool) -> None:
        self.sink = sink = AXIStreamInterface(64)
        self.error = Signal()

        # # #

        has_gap = (sink.keep[1:] & ~sink.keep[:-1]) != 0
        is_wrong = self.wire(has_gap | ~(sink.last | sink.keep[-1]), name="is_wrong")
        self.sync += If(sink.valid & sink.ready & is_wrong, self.error.eq(1))

        self.entry = entry = stream.PipeValid(SIZED_LAYOUT)
        self.comb += [
            sink.connect(entry.sink, keep={"ready", "last", "data"}),
            entry.sink.valid.eq(sink.valid & ~is_wrong & ~self.error),
            entry.sink.size.eq(8),
            *(If(~sink.keep[size], entry.sink.size.eq(size)) for size in reversed(range(8))),
        ]
        self.source = entry.source
        if not may_end_empty:
            self.remover = EmptyEndRemover()
            self.comb += entry.source.connect(self.remover.sink)
            self.source = self.remover.source
