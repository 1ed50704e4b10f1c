"""One path from memory through a set of cores."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import If, Signal

from hashsoc.gateware.bits import Logic, Value, any_of
from hashsoc.gateware.catalog import Core
from hashsoc.gateware.core import HashCore
from hashsoc.gateware.dma.aligner import Aligner
from hashsoc.gateware.dma.reader import Reader
from hashsoc.gateware.engine.collector import Collector
from hashsoc.gateware.engine.decode import error_of
from hashsoc.gateware.engine.feedback import LABELS, Feedback
from hashsoc.gateware.engine.job import ERROR_BITS, Error
from hashsoc.gateware.engine.padder import PADDED_LAYOUT, Padder
from hashsoc.gateware.engine.planner import PASS_LAYOUT, Planner
from hashsoc.gateware.stage import Stage, Stages

MOST_PASSES = 7  # between the feedback and the collector


def ends(endpoint: stream.Endpoint) -> Value:
    return endpoint.valid & endpoint.ready & endpoint.last


class Lane(Logic):
    """Bytes flow from the reader through the feedback, the aligner, the padder and a core to the collector.

    The planner runs ahead of them, and a note of each pass follows its bytes from stage to stage. So one pass is read
    while another is padded and a third is computed. It guarantees:

    - Outputs come at `source` in the order of the `jobs`.
    - A job that repeats gives only its last output, and needs nothing outside the lane but reads of `memory`.
    - `error` rises only when all outputs from before its cause have left.
    """

    def __init__(self, cores: Sequence[Core]) -> None:
        self.error = Signal(ERROR_BITS)

        # # #

        algorithms = [algorithm for core in cores for algorithm in core.algorithms]
        state_bytes = {algorithm.id: core.state_bytes for core in cores for algorithm in core.algorithms}
        self.reader = reader = Reader(LABELS)
        self.planner = planner = Planner(reader.word, state_bytes)
        self.spans = spans = Stage(planner.spans.payload.layout)
        self.planned = planned = Stages(PASS_LAYOUT, 2)
        self.feedback = feedback = Feedback()
        self.aligner = aligner = Aligner()
        self.padder = padder = Padder(algorithms)
        self.skid, self.padded = stream.PipeReady(PADDED_LAYOUT), stream.PipeValid(PADDED_LAYOUT)
        self.entered = entered = Stage([("core", len(cores)), *PASS_LAYOUT])
        modules = [self._add_core(core, entered.sink.core[place]) for place, core in enumerate(cores)]
        self.collector = collector = Collector(modules)
        self.jobs, self.memory, self.source = planner.jobs, reader.memory, collector.source
        self.comb += [
            planner.spans.connect(spans.sink),
            spans.source.connect(reader.spans),
            planner.passes.connect(planned.sink),
            reader.source.connect(feedback.sink),
            feedback.hashed.connect(aligner.sink),
            aligner.source.connect(padder.sink, omit={"valid", "ready"}),
            padder.source.connect(self.skid.sink),
            self.skid.source.connect(self.padded.sink),
            entered.source.connect(collector.passes),
            collector.values.connect(feedback.values),
        ]

        # The padder and the cores are set up for one pass at a time: from a cycle before its first word, until its
        # last has entered a core.
        entering, is_open, is_set_up, has_entered = planned.source, Signal(), Signal(), Signal()
        self.comb += [
            padder.algorithm.eq(entering.algorithm),
            padder.ends.eq(entering.ends),
            padder.customised.eq(entering.parameter[0]),
            If(is_open, aligner.source.connect(padder.sink, keep={"valid", "ready"})),
            entering.connect(entered.sink, omit={"valid", "ready"}),
            entered.sink.valid.eq(has_entered),
            entering.ready.eq(has_entered & entered.sink.ready),
        ]
        self.sync += [
            If(entering.valid & ~is_set_up, is_set_up.eq(1), is_open.eq(1)),
            If(ends(padder.sink), is_open.eq(0)),
            If(ends(self.padded.source), has_entered.eq(1)),
            If(entering.ready, is_set_up.eq(0), has_entered.eq(0)),
        ]

        # What does not come from a core waits until no pass is ahead of it.
        ahead, submitted = Signal(max=MOST_PASSES + 1), self.wire(ends(feedback.hashed))
        is_clear = self.wire(ahead == 0)
        self.sync += [
            If(submitted & ~collector.collected, ahead.eq(ahead + 1)),
            If(collector.collected & ~submitted, ahead.eq(ahead - 1)),
            If(
                is_clear & collector.has_nothing & ~reader.source.valid,
                If(planner.bad_context, self.error.eq(Error.CONTEXT)),
                If(reader.fault != 0, self.error.eq(error_of(reader.fault))),
            ),
            If(padder.bad_length & collector.has_nothing, self.error.eq(Error.LENGTH)),
        ]
        self.comb += [
            feedback.copied.connect(collector.copied, omit={"valid", "ready"}),
            If(is_clear, feedback.copied.connect(collector.copied, keep={"valid", "ready"})),
        ]

    def _add_core(self, core: Core, chosen: Value) -> HashCore:
        """Give the padded words to a core while the pass names one of its algorithms."""
        module = HashCore(core, with_state_port=True)
        self.add_module(core.name.replace("-", "_"), module)
        entering, padded, sink = self.planned.source, self.padded.source, module.sink
        variants = {algorithm.id: variant for variant, algorithm in enumerate(core.algorithms)}
        self.sync += [
            chosen.eq(any_of(entering.algorithm == key for key in variants)),
            sink.variant.eq(self.select(entering.algorithm, variants, len(sink.variant))),
        ]
        self.comb += [
            padded.connect(sink, omit={"valid", "ready"}),
            If(chosen, padded.connect(sink, keep={"valid", "ready"})),
            sink.parameter.eq(entering.parameter),
            sink.final.eq(entering.ends),
            sink.digest.eq(entering.ends),
            sink.save.eq(entering.saves),
        ]
        return module
