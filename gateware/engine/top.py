"""The hash engine as the CPU sees it: registers, an interrupt and a bus master."""

from collections.abc import Sequence

from litex.soc.interconnect.csr import CSR, CSRField, CSRStatus, CSRStorage
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourcePulse
from migen import FSM, Cat, If, Mux, NextState, NextValue, ResetInserter, Signal

from hashsoc.gateware.bits import Logic, Value
from hashsoc.gateware.catalog import Core
from hashsoc.gateware.dma.ports import PrivateRam
from hashsoc.gateware.dma.router import Router
from hashsoc.gateware.engine.job import CONTROL_FIELDS, ERROR_BITS, JOB_WORDS, STATUS_FIELDS, Error, identity
from hashsoc.gateware.engine.results import ResultQueue
from hashsoc.gateware.engine.scheduler import Scheduler
from hashsoc.gateware.engine.sequencer import Sequencer
from hashsoc.gateware.engine.wipe import Wiped
from hashsoc.gateware.names import algorithms_of


def _fields(table: Sequence[tuple[str, int, str]]) -> list[CSRField]:
    return [CSRField(name, width, description=text) for name, width, text in table]


class HashEngine(Logic):
    """Runs one job from its registers, or a batch of jobs from memory. `busy` is high while it works.

    At all other times it is held in reset and wiped, which is also how it recovers from an error. A result that is in
    the queue stays until it has been read. Without `ram`, all memory is reached through `bus`.
    """

    def __init__(self, cores: Sequence[Core], ram: PrivateRam | None = None) -> None:
        self.cores = tuple(cores)
        self.busy = Signal()
        self._add_registers()

        # # #

        self.stopped = stopped = Signal(reset=1)  # a register, because it reaches all over the chip
        drops_results = Signal(reset=1)
        self.sequencer = sequencer = ResetInserter()(Sequencer(algorithms_of(cores)))
        self.scheduler = scheduler = Wiped(stopped)(Scheduler(cores))
        self.results = results = Wiped(drops_results)(ResultQueue())
        self.router = Router(scheduler.memory, sequencer.memory, [lane.memory for lane in scheduler.lanes], ram)
        self.bus = self.router.bus
        self.comb += [
            sequencer.reset.eq(stopped),
            sequencer.given.raw_bits().eq(Cat(self.control.storage, *(getattr(self, n).storage for n, _ in JOB_WORDS))),
            sequencer.batch.eq(self.chain.storage),
            sequencer.count.eq(self.chain_length.storage),
            sequencer.jobs.connect(scheduler.jobs),
            sequencer.probe.connect(scheduler.orders.probe),
            sequencer.overlaps.eq(scheduler.orders.overlaps),
            sequencer.drained.eq(scheduler.drained),
            scheduler.results.connect(results.sink),
            self.result.status.eq(results.head),
            results.taken.eq(self.result.we),
            self.status.fields.busy.eq(self.busy),
            self.status.fields.committed.eq(scheduler.committed & ~stopped),
        ]
        self.sync += If(
            scheduler.retired & ~stopped & ~results.overflowed, self.completed.status.eq(self.completed.status + 1)
        )

        start = self.wire(self.control.re | self.chain.re)
        self.aborts = aborts = Signal()
        error = Signal(ERROR_BITS)
        self.comb += self.status.fields.error.eq(error)
        self.sync += [
            aborts.eq(self.abort.re),
            drops_results.eq(start | self.abort.re | (stopped & (self.busy | results.is_empty))),
        ]

        def fail(code: Value) -> list[Value]:
            return [NextValue(error, code), NextValue(stopped, 1), NextState("STOP")]

        # An abort or an overrun waits while a context is written, so as not to tear it.
        self.deferred = deferred = Signal(ERROR_BITS)
        interruption = self.wire(Mux(aborts, Error.ABORTED, Mux(start, Error.OVERRUN, deferred)), ERROR_BITS)
        finish = [NextValue(self.busy, 0), NextValue(stopped, 1), self.ev.done.trigger.eq(1), NextState("IDLE")]
        self.fsm = fsm = FSM()
        fsm.act(
            "IDLE",
            NextValue(deferred, 0),
            If(
                start,
                NextValue(self.busy, 1),
                NextValue(stopped, 0),
                NextValue(sequencer.is_batch, self.chain.re),
                NextValue(error, 0),
                NextValue(self.completed.status, 0),
                NextState("RUN"),
            ),
        )
        fsm.act(
            "RUN",
            NextValue(deferred, interruption),
            If(scheduler.error != 0, *fail(scheduler.error))
            .Elif(results.overflowed, *fail(Error.OVERFLOW))
            .Elif((interruption != 0) & ~scheduler.committed, *fail(interruption))
            .Elif(
                sequencer.finished & scheduler.drained,
                If(sequencer.error != 0, *fail(sequencer.error)).Else(*finish),
            ),
        )
        # A client may still get a request in as its reset begins, and the router takes a cycle to show that.
        fsm.delayed_enter("STOP", "SETTLE", 2)
        fsm.act("SETTLE", If(self.router.idle, *finish))

    def _add_registers(self) -> None:
        """A register's offset is its place here, and is public."""
        self.identity = CSRStatus(
            32, identity(self.cores), name="identity", description="A checksum of the job format and the algorithms."
        )
        self.control = CSRStorage(
            name="control", fields=_fields(CONTROL_FIELDS), description="A write starts the job in the registers."
        )
        self._add_job_words(JOB_WORDS[:5])
        self.chain_length = CSRStorage(32, name="chain_length", description="The number of jobs in the batch.")
        self.chain = CSRStorage(32, name="chain", description="A write starts the batch at this address.")
        self.status = CSRStatus(name="status", fields=_fields(STATUS_FIELDS))
        self.completed = CSRStatus(32, name="completed", description="Jobs finished since the last start.")
        self.result = CSRStatus(
            32, name="result", description="A read takes four bytes from the result queue, or 0 if it is empty."
        )
        self.abort = CSR(name="abort")
        self.abort.description = "A write stops the engine and empties the result queue."
        self.ev = EventManager()
        self.ev.done = EventSourcePulse(name="done", description="The engine has become idle.")
        self.ev.finalize()
        self._add_job_words(JOB_WORDS[5:])

    def _add_job_words(self, words: Sequence[tuple[str, str]]) -> None:
        for name, text in words:
            setattr(self, name, CSRStorage(32, name=name, description=text))
