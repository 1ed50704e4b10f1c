"""From jobs to their passes through a core, and to the spans of memory that each pass reads."""

from collections.abc import Mapping

from litex.soc.interconnect import stream
from migen import FSM, Cat, If, Mux, NextState, NextValue, Record, Signal

from hashsoc.gateware.bits import Logic, Value
from hashsoc.gateware.dma.reader import SPAN_LAYOUT
from hashsoc.gateware.engine.decode import ABSORBING, REPEATING, SAVING, does
from hashsoc.gateware.engine.feedback import LABELS
from hashsoc.gateware.engine.job import (
    CONTEXT_HEADER,
    CONTEXT_STATE,
    CONTEXT_WAITING,
    CONTROL_LAYOUT,
    FRESH_BIT,
    JOB_LAYOUT,
    Operation,
)

PASS_LAYOUT = [
    ("algorithm", 8),
    ("parameter", 16),
    ("ends", 1),  # the message is padded, and gives `output_bytes`
    ("output_bytes", 32),
    ("saves", 1),  # the state follows
    ("feeds_back", 1),  # the output is the value of the job's next pass
    ("sums", 1),  # the output is a result of HMAC
    ("first_step", 1),
    ("seat", 1),
]
PROGRESS_LAYOUT = [
    ("live", 1),
    ("seat", 1),  # tells the two jobs' values apart
    ("repeated", 1),  # the first step is over
    ("outer", 1),  # the second pass of an HMAC's step
    ("counter", 8),
]


class Planner(Logic):
    """A pass is one message through a core. An iteration has one for each step, an HMAC two, and other jobs one.

    A pass that needs the output of the one before could not be gathered while that is computed. So two jobs take turns,
    pass by pass. The younger keeps its last pass back for the older's, so that their outputs stay in order.

    Each pass gives a pulse at `passes`, if that is ready, and then its `spans`. Headers and segments come back at the
    reader's `word`. `bad_context` stays high once a header has not matched, and all earlier jobs are planned.
    """

    def __init__(self, word: stream.Endpoint, state_bytes: Mapping[int, int]) -> None:
        self.jobs = jobs = stream.Endpoint(JOB_LAYOUT)
        self.passes = passes = stream.Endpoint(PASS_LAYOUT)
        self.spans = spans = stream.Endpoint([*SPAN_LAYOUT, *LABELS])
        self.bad_context = Signal()

        # # #

        job, other = Record(JOB_LAYOUT + PROGRESS_LAYOUT), Record(JOB_LAYOUT + PROGRESS_LAYOUT)
        is_older, step_ended = Signal(), Signal()
        hashes, squeezes, iterates, authenticates = (
            self.wire(does(job, each)) for each in (Operation.HASH, Operation.SQUEEZE, *REPEATING)
        )
        ends_step = self.wire(~authenticates | job.outer)
        first_pass = self.wire(~job.repeated & ~job.outer)
        last_step = self.wire(job.steps[1:] == 0)
        is_last = self.wire(ends_step & (last_step | ~does(job, *REPEATING)))
        must_yield = self.wire(other.live & ~is_older)

        # What a pass notes at its start, and from its header.
        skips_core, saved_bytes = Signal(), Signal(8)  # an iteration of no steps only copies its value
        waiting_bytes, has_ended, list_offset = Signal(8), Signal(), Signal(32)
        self.sync += [
            passes.valid.eq(0),
            saved_bytes.eq(self.select(job.algorithm, {k: CONTEXT_STATE + v for k, v in state_bytes.items()}, 8)),
        ]
        self.comb += [
            *(getattr(passes, name).eq(getattr(job, name)) for name in ("algorithm", "parameter", "output_bytes")),
            passes.ends.eq(~does(job, *ABSORBING)),
            passes.saves.eq(does(job, *SAVING)),
            passes.sums.eq(job.outer),
            passes.first_step.eq(~job.repeated),
            passes.seat.eq(job.seat),
            spans.seat.eq(job.seat),
            spans.hashed.eq(~skips_core),
        ]

        header = Record([*CONTROL_LAYOUT, ("waiting_bytes", 8)])
        self.comb += header.raw_bits().eq(word.data)
        suits = self.wire(
            (header.algorithm == job.algorithm)
            & (header.parameter == job.parameter)
            & (
                (does(header, Operation.CONTINUE) & ~authenticates)
                | (does(header, Operation.HMAC) & does(job, Operation.HMAC, *ABSORBING))
                | (does(header, Operation.SQUEEZE) & squeezes)
            )
        )

        base, offset = Signal(32), Signal(32)
        context = self.wire(Mux(job.outer, job.operand, job.state))
        self.comb += spans.address.eq(base + offset)

        def read(address: Value, size: Value, then: Value, past: Value = 0, **labels: Value) -> list[Value]:
            fields = [getattr(spans, name).eq(value) for name, value in labels.items()]
            offer = [spans.valid.eq(1), base.eq(address), offset.eq(past), spans.size.eq(size), *fields]
            return [*offer, If(spans.ready, then)]

        to_source = If(job.gather, NextState("LIST")).Else(NextState("SOURCE"))
        after_source = If(iterates, NextState("VALUE")).Else(NextState("END"))
        copies = self.wire(does(job, Operation.COPY) | skips_core)

        self.fsm = fsm = FSM()
        fsm.act("TURN", jobs.ready.eq(~other.live), If(other.live | jobs.valid, NextState("START")))
        self.sync += If(
            fsm.ongoing("TURN"),
            other.eq(job),
            other.steps.eq(job.steps - step_ended),
            job.raw_bits().eq(Mux(other.live, other.raw_bits(), Cat(jobs.payload.raw_bits(), jobs.valid, ~job.seat))),
            is_older.eq(other.live & ~is_older),
            step_ended.eq(0),
            list_offset.eq(0),
        )
        fsm.act(
            "START",
            NextValue(passes.feeds_back, ~is_last),
            NextValue(skips_core, iterates & last_step & ~job.steps[0]),
            NextValue(has_ended, 0),
            If(is_last & must_yield, NextState("TURN")).Elif(
                passes.ready, If(hashes, NextValue(passes.valid, 1), to_source).Else(NextState("HEADER"))
            ),
        )

        fsm.act("HEADER", read(context, 8, NextState("MATCH"), CONTEXT_HEADER, urgent=1))
        fsm.act(
            "MATCH",
            NextValue(waiting_bytes, header.waiting_bytes),
            NextValue(has_ended, does(header, Operation.SQUEEZE)),
            If(
                word.valid,
                If(~suits, NextState("BAD_CONTEXT"))
                .Elif(skips_core, NextState("VALUE"))
                .Elif(word.data[FRESH_BIT], NextValue(passes.valid, 1), NextState("WAITING"))
                .Else(NextValue(passes.valid, 1), NextState("STATE")),
            ),
        )
        fsm.act("BAD_CONTEXT", If(must_yield, NextState("TURN")).Else(self.bad_context.eq(1)))

        after_state = If(has_ended, NextState("END")).Else(NextState("WAITING"))
        fsm.act("STATE", read(context, saved_bytes, after_state, restore=1))
        after_waiting = If(authenticates & ~first_pass, NextState("VALUE")).Else(to_source)
        fsm.act("WAITING", read(context, waiting_bytes, after_waiting, CONTEXT_WAITING))

        list_is_over = Signal()
        self.sync += list_is_over.eq(list_offset[3:] == job.length)
        counter = Mux(iterates, job.counter, 0)
        fsm.act("SOURCE", read(job.source, job.length, after_source, counter=counter, copied=copies))
        next_segment = [NextValue(list_offset, list_offset + 8), NextState("SEGMENT")]
        fsm.act("LIST", read(job.source, 8, If(list_is_over, after_source).Else(next_segment), list_offset, urgent=1))
        fsm.act("LIST", If(list_is_over, spans.valid.eq(0)))
        segment = word.data[:32], word.data[32:], NextState("LIST")
        fsm.act("SEGMENT", If(word.valid, read(*segment, counter=Mux(list_is_over, counter, 0), copied=copies)))

        value = Mux(first_pass, job.operand, 0), job.output_bytes[:7], NextState("END")
        fsm.act("VALUE", read(*value, blank=~first_pass, fed_back=~first_pass, copied=skips_core))

        end_pass = [
            NextValue(job.live, passes.feeds_back),
            NextValue(job.outer, ~ends_step),
            NextValue(step_ended, ends_step),
            If(ends_step, NextValue(job.repeated, 1), NextValue(job.counter, job.counter + 1)),
            NextState("TURN"),
        ]
        fsm.act("END", read(0, 0, end_pass, ends_pass=1, restore=has_ended, copied=copies))
