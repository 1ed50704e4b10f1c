"""The outputs that are due, in the order of their jobs."""

from litex.soc.interconnect import stream
from migen import Signal

from hashsoc.gateware.bits import Logic, any_of
from hashsoc.gateware.stage import Stages

RANGE_LAYOUT = [("start", 32), ("size", 32)]
PROBE_CYCLES = 2


class Orders(Logic):
    """A queue of `depth` orders. Each says which lane will give an output, and where it goes.

    `overlaps` says, `PROBE_CYCLES` later, whether the range at `probe` shares a byte with one of them.
    """

    def __init__(self, lanes: int, depth: int) -> None:
        layout = [
            ("lane", lanes),  # a bit for each
            ("address", 32),
            ("end", 33),
            ("for_results", 1),  # it goes to the result queue, and not to `address`
            ("is_state", 1),
            ("ends_job", 1),
        ]
        self.queue = queue = Stages(layout, depth)
        self.sink, self.source = queue.sink, queue.source
        self.probe = probe = stream.Endpoint(RANGE_LAYOUT)
        self.overlaps = Signal()

        # # #

        probing, start, end, hits = Signal(), Signal(32), Signal(33), Signal(depth)
        self.sync += [probing.eq(probe.valid), start.eq(probe.start), end.eq(probe.start + probe.size)]
        for place, order in enumerate(queue.places):
            self.sync += hits[place].eq(probing & order.valid & (start < order.end) & (order.address < end))
        self.comb += self.overlaps.eq(hits != 0)
        self.is_empty = self.wire(~any_of(order.valid for order in queue.places), 1)
