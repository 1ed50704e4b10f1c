"""The register at which two parts meet."""

from litex.soc.interconnect import stream
from migen import If

from hashsoc.gateware.bits import Logic
from hashsoc.gateware.blocks import Layout


class Stage(Logic):
    """Holds one item of a stream. It takes the next only when it is empty, so one passes every second cycle at most.

    In return no signal crosses it within a cycle, in either direction, and it costs flip-flops but no multiplexer.
    """

    def __init__(self, layout: Layout) -> None:
        self.sink = sink = stream.Endpoint(layout)
        self.source = source = stream.Endpoint(layout)

        # # #

        self.comb += sink.ready.eq(~source.valid)
        self.sync += If(sink.ready, source.valid.eq(sink.valid), source.payload.eq(sink.payload)).Elif(
            source.ready, source.valid.eq(0)
        )


class Stages(Logic):
    """A queue of `depth` stages, which an item takes as many cycles to pass. `places` shows all that it holds."""

    def __init__(self, layout: Layout, depth: int) -> None:
        stages = [Stage(layout) for _ in range(depth)]
        self.submodules += stages
        self.sink, self.source = stages[0].sink, stages[-1].source
        self.places = [stage.source for stage in stages]

        # # #

        self.comb += [place.connect(stage.sink) for place, stage in zip(self.places, stages[1:], strict=False)]
