"""An idle engine holds no secret: all its flip-flops and memories are the same, whatever it has hashed."""

import struct

import pytest
from migen import Memory, run_simulation
from migen.fhdl.tools import list_targets

from hashsoc.gateware.bits import Logic
from hashsoc.gateware.dma.ports import PrivateRam
from hashsoc.gateware.engine.job import CONTEXT_HEADER, CONTEXT_WAITING, FRESH_BIT, Operation
from hashsoc.gateware.engine.top import HashEngine
from hashsoc.gateware.names import select_cores
from support.answers import pattern

CONTEXT, SECRET_BYTES, WIPE_CYCLES = 64, 40, 34


def run_hmac(cores, secret):
    """Two steps, from a context in which the secret waits. Returns all that the engine holds, before and after."""
    (core,) = cores = select_cores(cores)
    algorithm = core.algorithms[0]
    control = algorithm.id | Operation.HMAC << 13 | algorithm.digest_bytes * algorithm.keyed << 16
    content = bytearray(512)
    struct.pack_into(f"{SECRET_BYTES}s", content, CONTEXT + CONTEXT_WAITING, secret)
    struct.pack_into("<IB", content, CONTEXT + CONTEXT_HEADER, control | 1 << FRESH_BIT, SECRET_BYTES)
    top, ram = Logic(), Memory(64, 64, init=struct.unpack("<64Q", content))
    port = ram.get_port(write_capable=True, we_granularity=8)
    top.engine = engine = HashEngine(cores, PrivateRam(port, 0, len(content)))
    design = top.get_fragment()
    held = sorted(list_targets(design.sync["sys"]), key=hash)
    memories = sorted((each for each in design.specials if isinstance(each, Memory)), key=hash)
    design.specials |= {ram, port}
    views = []

    def look():
        view = []
        for each in [*held, *(memory[word] for memory in memories for word in range(memory.depth))]:
            view.append((yield each))
        views.append(view)

    def drive():
        job = {"output_bytes": algorithm.digest_bytes, "state": CONTEXT, "operand": CONTEXT, "steps": 2}
        for name, value in (job | {"control": control}).items():
            yield getattr(engine, name).storage.eq(value)
        yield engine.control.re.eq(1)
        yield
        yield engine.control.re.eq(0)
        yield
        while (yield engine.busy):
            yield
        assert (yield engine.completed.status) == 1
        yield from look()
        for cycle in range(algorithm.digest_bytes // 2 + WIPE_CYCLES):
            yield engine.result.we.eq(cycle < algorithm.digest_bytes // 2 and cycle % 2)
            yield
        yield from look()

    run_simulation(design, drive())
    return views


@pytest.mark.parametrize(
    "core", ["sha256", *(pytest.param(name, marks=pytest.mark.exhaustive) for name in ("keccak", "blake2s"))]
)
def test_nothing_of_a_key_is_left(core):
    (first_ended, first_idle), (second_ended, second_idle) = (run_hmac(core, pattern(SECRET_BYTES, s)) for s in (1, 2))
    assert first_ended != second_ended
    assert first_idle == second_idle
