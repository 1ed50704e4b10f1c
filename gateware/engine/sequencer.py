"""Where jobs come from: the registers, or a batch in memory."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import FSM, Cat, Constant, If, Mux, NextState, NextValue, Record, Signal, log2_int

from hashsoc.gateware.bits import Logic, Value, any_of, regroup
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.dma.ports import ReadPort
from hashsoc.gateware.engine.decode import ABSORBING, REPEATING, SAVING, does, error_of
from hashsoc.gateware.engine.job import CONTEXT_BYTES, ERROR_BITS, JOB_BYTES, JOB_LAYOUT, Error, Operation
from hashsoc.gateware.engine.orders import PROBE_CYCLES, RANGE_LAYOUT

INPUTS = 3  # a job's source, context and operand


class Sequencer(Logic):
    """From a reset on, it offers the job `given` or, if `is_batch`, fetches and offers `count` jobs from `batch`.

    `finished` is high when no job is left to offer, and `error` then says whether a bad one was the reason.

    Unless the scheduler is `drained`, a job waits until no input of it, shown at `probe`, `overlaps` an output that is
    due. The segments of a list are not known here, so a job that gathers waits for all outputs.
    """

    def __init__(self, algorithms: Sequence[Algorithm]) -> None:
        self.given, self.is_batch, self.batch, self.count = Record(JOB_LAYOUT), Signal(), Signal(32), Signal(32)
        self.probe, self.overlaps, self.drained = stream.Endpoint(RANGE_LAYOUT), Signal(), Signal()
        self.jobs = stream.Endpoint([*JOB_LAYOUT, ("output_end", 33)])
        self.memory = memory = ReadPort()
        self.finished = Signal()
        self.error = Signal(ERROR_BITS)

        # # #

        job = self.jobs.payload
        stream.set_reset_less(job)
        words = regroup(job.flatten()[:-1], 64)
        address, end = Signal(35, reset_less=True), Signal(38, reset_less=True)  # of a word, and of the batch's bytes
        asked, replied = Signal(max=len(words) + 1), Signal(max=len(words))
        known = Signal()
        self.sync += [
            known.eq(any_of(job.algorithm == algorithm.id for algorithm in algorithms)),
            job.output_end.eq(job.output + job.output_bytes),
        ]
        breaks_a_rule, inputs_are_clear = Signal(), Signal()

        def stop(error: Value) -> list[Value]:
            return [NextValue(self.error, error), NextState("FINISHED")]

        self.fsm = fsm = FSM()
        fsm.act(
            "START",  # this has lasted since the reset began, so `job` is loaded already
            NextValue(Cat(*job.flatten()[:-1]), self.given.raw_bits()),
            NextValue(address, self.batch[3:]),
            NextValue(end, self.batch + (self.count << log2_int(JOB_BYTES))),
            If(~self.is_batch, NextState("CHECK")).Elif(self.batch[:3] != 0, *stop(Error.JOB)).Else(NextState("NEXT")),
        )
        fsm.act("NEXT", NextValue(asked, 0), If(address == end[3:], NextState("FINISHED")).Else(NextState("FETCH")))
        fsm.act(
            "FETCH",
            memory.request.valid.eq(asked != len(words)),
            If(
                memory.request.valid & memory.request.ready,
                NextValue(asked, asked + 1),
                NextValue(address, address + 1),
            ),
            If(
                memory.replied,
                [If(replied == place, NextValue(word, memory.data)) for place, word in enumerate(words)],
                NextValue(replied, replied + 1),
                If(replied == len(words) - 1, NextState("DECODE")),
                If(memory.fault != 0, *stop(error_of(memory.fault))),
            ),
        )
        fsm.act("DECODE", NextState("CHECK"))
        fsm.act(
            "CHECK",
            If(~known, *stop(Error.ALGORITHM))
            .Elif(breaks_a_rule, *stop(Error.JOB))
            .Elif(self.drained | (inputs_are_clear & ~job.gather), NextState("OFFER")),
        )
        fsm.act(
            "OFFER",
            self.jobs.valid.eq(1),
            If(self.jobs.ready, If(self.is_batch, NextState("NEXT")).Else(NextState("FINISHED"))),
        )
        fsm.act("FINISHED", self.finished.eq(1))
        self.comb += [
            memory.request.address.eq(address),
            memory.request.halves.eq(0b11),
            breaks_a_rule.eq(any_of(self._rules(job, algorithms, end))),
            inputs_are_clear.eq(self._probe_inputs(job, fsm.ongoing("DECODE") | fsm.ongoing("CHECK"))),
        ]

    def _rules(self, job: Record, algorithms: Sequence[Algorithm], batch_end: Value) -> list[Value]:
        """Each is high, from the job's second cycle on, if it is broken."""
        digest_bytes = self.select(job.algorithm, {each.id: each.digest_bytes for each in algorithms}, 7)
        extendable, is_empty, is_a_digest, exceeds_a_digest = Signal(), Signal(), Signal(), Signal()
        self.sync += [
            extendable.eq(any_of(job.algorithm == each.id for each in algorithms if each.extendable)),
            is_empty.eq(job.output_bytes == 0),
            is_a_digest.eq(job.output_bytes == digest_bytes),
            exceeds_a_digest.eq((job.output_bytes[7:] != 0) | (job.output_bytes[:7] > digest_bytes)),
        ]
        authenticates, is_unbounded = does(job, Operation.HMAC), extendable & ~does(job, *REPEATING)
        needs_more = exceeds_a_digest | does(job, Operation.SQUEEZE)
        wrong_size = is_empty | (needs_more & ~is_unbounded) | (authenticates & ~is_a_digest)
        addresses = ((job.gather, job.source), (~does(job, Operation.HASH), job.state), (authenticates, job.operand))
        return [
            (job.operation > max(Operation)) | (self.is_batch & does(job, *SAVING)),
            any_of(is_used & (address[:3] != 0) for is_used, address in addresses),
            wrong_size & ~does(job, *ABSORBING),
            self.is_batch & (job.output < batch_end) & (job.output_end > self.batch),
        ]

    def _probe_inputs(self, job: Record, checking: Value) -> Value:
        """Shows the inputs in turn, and is high once all are clear. They stay so, since no job is added meanwhile."""
        turn, clear = Signal(max=INPUTS), Signal(max=PROBE_CYCLES + INPUTS + 1)
        operand_bytes = Mux(does(job, Operation.HMAC), CONTEXT_BYTES, job.output_bytes[:7])
        inputs = [
            (1, job.source, job.length),
            (~does(job, Operation.HASH), job.state, Constant(CONTEXT_BYTES)),
            (does(job, *REPEATING), job.operand, operand_bytes),
        ]
        fields = (self.probe.valid, self.probe.start, self.probe.size)
        for field, choices in zip(fields, zip(*inputs, strict=True), strict=True):
            self.comb += field.eq(self.select(turn, choices, len(field)))
        all_clear = self.wire(clear == PROBE_CYCLES + INPUTS)
        self.sync += [
            turn.eq(Mux(turn == INPUTS - 1, 0, turn + 1)),
            If(~checking, clear.eq(0))
            .Elif(self.overlaps & (clear >= PROBE_CYCLES), clear.eq(PROBE_CYCLES))
            .Elif(~all_clear, clear.eq(clear + 1)),
        ]
        return all_clear
