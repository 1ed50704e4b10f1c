"""Spreads jobs over the lanes, and delivers their outputs in order."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import If, Mux, Signal

from hashsoc.gateware.bits import Logic, any_of
from hashsoc.gateware.catalog import Core
from hashsoc.gateware.dma.ports import PIECE_LAYOUT, WRITE_LAYOUT, WritePort
from hashsoc.gateware.dma.writer import Writer
from hashsoc.gateware.engine.decode import SAVING, does, error_of
from hashsoc.gateware.engine.job import CONTEXT_STATE, ERROR_BITS, JOB_LAYOUT, Error, Operation
from hashsoc.gateware.engine.lane import Lane
from hashsoc.gateware.engine.orders import Orders

ORDERS_PER_LANE = 3  # two jobs take turns in it while one leaves


class Scheduler(Logic):
    """Lanes take `jobs` in turn. Lane 0 has every core, and lane n those with more than n lanes. It guarantees:

    - Outputs are written in the order of the jobs, to `memory` or to `results`. `retired` is a pulse for each job that
      is complete, and `drained` is high when none is left.
    - `error` is that of the oldest job, so none after a bad one writes anything.
    - A context is written last of all, while `committed` is high. By then only those writes can fail.

    A job must be steady for a cycle before it is valid.
    """

    def __init__(self, cores: Sequence[Core]) -> None:
        self.jobs = stream.Endpoint([*JOB_LAYOUT, ("output_end", 33)])
        self.memory, self.results = WritePort(), stream.Endpoint(WRITE_LAYOUT)
        self.retired, self.drained, self.committed = Signal(), Signal(), Signal()
        self.error = Signal(ERROR_BITS)

        # # #

        count = max(core.lanes for core in cores)
        self.lanes = [Lane([core for core in cores if core.lanes > number]) for number in range(count)]
        self.submodules += self.lanes
        self.orders = Orders(count, ORDERS_PER_LANE * count + 1)
        self.writer = Writer()
        self._hand_out(cores)
        self._deliver()

    def _hand_out(self, cores: Sequence[Core]) -> None:
        """A job gives an order for its output, if it has one, and then one for its state, if it saves that."""
        job, order, count = self.jobs, self.orders.sink, len(self.lanes)
        target = Signal(max=count + 1)
        if count > 1:
            turn = Signal(max=count + 1)
            has_core = any_of((job.algorithm == a.id) & (turn < core.lanes) for core in cores for a in core.algorithms)
            self.sync += [If(~job.valid, target.eq(Mux(has_core, turn, 0))), If(job.ready, turn.eq(target + 1))]

        in_lane = Signal()  # it is there already, and only the order for its state is left
        saves = self.wire(does(job, *SAVING))
        taken = self.wire(any_of(lane.jobs.valid & lane.jobs.ready for lane in self.lanes))
        for number, lane in enumerate(self.lanes):
            self.comb += [
                job.connect(lane.jobs, keep={name for name, _ in JOB_LAYOUT}),
                lane.jobs.valid.eq(job.valid & order.ready & ~in_lane & (target == number)),
                order.lane[number].eq(target == number),
            ]
        self.comb += [
            job.ready.eq(Mux(in_lane, order.ready, taken & ~saves)),
            order.valid.eq(in_lane | (taken & ~does(job, Operation.ABSORB))),
            order.address.eq(Mux(in_lane, job.state + CONTEXT_STATE, job.output)),
            order.end.eq(job.output_end),
            order.for_results.eq(~in_lane & (job.output == 0)),
            order.is_state.eq(in_lane),
            order.ends_job.eq(in_lane | ~saves),
            self.drained.eq(self.orders.is_empty),
        ]
        self.sync += If(taken, in_lane.eq(saves)).Elif(order.ready, in_lane.eq(0))

    def _deliver(self) -> None:
        order, writer, lanes = self.orders.source, self.writer, self.lanes
        piece, request = stream.Endpoint(PIECE_LAYOUT), writer.memory.request
        lane_error = Signal(ERROR_BITS)
        for number, lane in enumerate(lanes):
            self.comb += [
                lane.source.ready.eq(piece.ready & order.lane[number]),
                If(order.lane[number] | (number == 0), lane.source.connect(piece, omit={"ready"})),
                If(order.lane[number], lane_error.eq(lane.error)),
            ]

        # The first piece of a state shows that the lane has read all its input. It waits for `committed`, so that an
        # abort in the same cycle finds nothing written.
        commits = self.wire(order.is_state & ~self.committed)
        self.comb += [
            piece.connect(writer.sink),
            If(commits, writer.sink.valid.eq(0), piece.ready.eq(0)),
            writer.orders.valid.eq(order.valid),
            writer.orders.address.eq(order.address),
            order.ready.eq(writer.orders.ready),
            request.connect(self.memory.request),
            request.connect(self.results, omit={"valid", "ready"}),
            If(order.for_results, self.memory.request.valid.eq(0), self.results.valid.eq(request.valid)),
            writer.memory.settled.eq(self.memory.settled),
            writer.memory.fault.eq(self.memory.fault),
            self.retired.eq(order.ready & order.ends_job),
        ]
        self.sync += [
            If(commits & writer.sink.ready & piece.valid, self.committed.eq(1)),
            If(order.ready, self.committed.eq(0)),
            If(writer.sink.ready, self.error.eq(lane_error)),
            If(writer.fault != 0, self.error.eq(Mux(self.committed, Error.TORN, error_of(writer.fault)))),
        ]
