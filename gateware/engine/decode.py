"""What several parts of the engine ask of a job, and what they call a fault of the DMA."""

from migen import Mux, Record

from hashsoc.gateware.bits import Value, any_of
from hashsoc.gateware.dma.ports import Fault
from hashsoc.gateware.engine.job import Error, Operation

REPEATING = (Operation.ITERATE, Operation.HMAC)
ABSORBING = (Operation.ABSORB, Operation.COPY)  # the message does not end
SAVING = (*ABSORBING, Operation.SQUEEZE)  # the state goes back to the context


def does(job: Record, *operations: Operation) -> Value:
    return any_of(job.operation == each for each in operations)[0]


def error_of(fault: Value) -> Value:
    return Mux(fault == Fault.BUS, Error.BUS, Error.TIMEOUT)
