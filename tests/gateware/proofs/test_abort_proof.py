"""Within four cycles of an abort the engine asks nothing more of memory, and it is idle once memory has replied."""

import pytest
from migen import Mux, Signal

from hashsoc.gateware.bits import any_of
from hashsoc.gateware.engine.top import HashEngine
from hashsoc.gateware.names import select_cores
from support.proof import Proof

pytestmark = pytest.mark.synthesis


def test_abort_reaches_idle(tmp_path):
    """From any state, if no new job is started meanwhile. The cycles in which a job is committed do not count."""
    proof = Proof()
    proof.engine = engine = HashEngine(select_cores("sha256"))
    bus, fsm, scheduler = engine.bus, engine.fsm, engine.scheduler
    written = [each.storage for each in engine.get_csrs() if hasattr(each, "storage")]
    driven = [*written, engine.control.re, engine.chain.re, engine.abort.re, bus.dat_r, bus.ack, bus.err]
    proof.comb += [signal.eq(proof.free(len(signal))) for signal in driven]

    waited = Signal(3)
    counted = Mux(scheduler.committed & fsm.ongoing("RUN"), 1, waited + (waited != 4))
    proof.sync += waited.eq(Mux(engine.busy & (engine.abort.re | (waited != 0)), counted, 0))
    proof.assume(~engine.control.re & ~engine.chain.re, when=waited != 0)
    ports = (engine.sequencer.memory, scheduler.memory, *(lane.memory for lane in scheduler.lanes))
    asks = any_of(port.request.valid for port in ports)
    proof.claim(fsm.ongoing("SETTLE") & ~asks, when=(waited == 4) & engine.busy)
    proof.claim(~engine.busy, when=proof.previous(fsm.ongoing("SETTLE") & engine.router.idle))

    # What the induction needs.
    proof.claim((engine.deferred != 0) | engine.aborts, when=(waited != 0) & fsm.ongoing("RUN"))
    proof.claim(engine.busy != fsm.ongoing("IDLE"))
    proof.claim(engine.stopped != fsm.ongoing("RUN"))
    proof.prove(tmp_path, goal=(waited == 4) & ~engine.busy, depth=8, inductive=True)
