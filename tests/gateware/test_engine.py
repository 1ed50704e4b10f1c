"""The engine through its registers on the real SoC, with no driver to check the arguments first."""

import struct

import pytest
from Crypto.Hash import cSHAKE128

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.engine.job import CONTEXT_STATE, CONTROL_FIELDS, JOB_WORDS, MAX_DIGEST_BYTES, Error, Operation
from hashsoc.gateware.names import select_algorithms
from support.answers import pattern, reference
from support.calls import iterated
from support.monitor import COUNT, HW, Type, on_soc

SHA256, SHA3, SHAKE, ABSENT = select_algorithms("sha256,sha3-256,shake128,sha512")
UNMAPPED = 0x2000_0000
STATE = COUNT + CONTEXT_STATE

pytestmark = pytest.mark.xdist_group("engine")


class Registers:
    def __init__(self, monitor):
        self.monitor = monitor

    def address(self, name):
        return self.monitor.soc.registers[f"hash_{name}"]

    def __getitem__(self, name):
        return self.monitor.call("peek", self.address(name))

    def __setitem__(self, name, value):
        self.monitor.poke(self.address(name), value)

    def prepare(self, algorithm, **fields):
        """Write all but the control word, and return that."""
        fields = {"algorithm": algorithm.id, "output_bytes": 32} | fields
        for name, _ in JOB_WORDS:
            self[name] = fields.get(name, 0)
        control = 0
        for name, width, _ in reversed(CONTROL_FIELDS):
            control = control << width | fields.get(name, 0)
        return control

    def error(self):
        self.monitor.hashsoc_engine_poll()
        return Error(self["status"] >> 1)

    def run(self, algorithm, **fields):
        self["control"] = self.prepare(algorithm, **fields)
        return self.error()

    def result(self, size):
        return b"".join(struct.pack("<I", self["result"]) for _ in range(size // 4))


@pytest.fixture(scope="module")
def soc():
    with on_soc(DEFAULT_CORES, software=()) as monitor:
        yield monitor


@pytest.fixture
def engine(soc):
    yield Registers(soc)
    check_next_hash(soc)


def check_next_hash(soc):
    for algorithm in (SHA256, SHA3):
        assert soc.hash(algorithm, HW, b"abc") == reference(algorithm, b"abc"), "the next hash is wrong"


def test_a_job_gives_its_digest_once_and_raises_its_event(soc, engine):
    engine["ev_pending"] = 1
    assert engine["ev_pending"] == 0
    assert engine.run(SHA256, source=soc.put(b"abc"), length=3) == Error.NONE
    assert (engine["completed"], engine["ev_pending"]) == (1, 1)
    assert engine.result(64) == reference(SHA256, b"abc") + bytes(32)


def test_a_short_digest_shows_nothing_of_the_state(soc, engine):
    assert engine.run(SHA3, source=soc.put(b"abc"), length=3, output_bytes=11) == Error.NONE
    assert engine.result(32) == reference(SHA3, b"abc")[:11] + bytes(21)


@pytest.mark.parametrize(
    ("algorithm", "fields", "error"),
    [
        (ABSENT, {}, Error.ALGORITHM),
        (SHA256, {"operation": 7}, Error.JOB),
        (SHA256, {"operation": Operation.SQUEEZE}, Error.JOB),
        (SHAKE, {"operation": Operation.SQUEEZE, "output_bytes": 0}, Error.JOB),
        (SHAKE, {"operation": Operation.ITERATE, "output_bytes": 72}, Error.JOB),
        (SHA256, {"operation": Operation.HMAC, "output_bytes": 16}, Error.JOB),
        (SHA256, {"operation": Operation.HMAC, "operand": 0x4000_0004}, Error.JOB),
        (SHA256, {"operation": Operation.CONTINUE, "state": 0x4000_0004}, Error.JOB),
        (SHA256, {"operation": Operation.CONTINUE, "state": 0x4000_0000}, Error.CONTEXT),
        (SHA256, {"operation": Operation.CONTINUE, "state": UNMAPPED}, Error.TIMEOUT),
        (SHA256, {"output_bytes": 0}, Error.JOB),
        (SHA256, {"output_bytes": 33}, Error.JOB),
        (SHA256, {"gather": 1, "source": 0x4000_0004, "length": 1}, Error.JOB),
        (SHAKE, {"output_bytes": MAX_DIGEST_BYTES + 1}, Error.OVERFLOW),
        (SHA256, {"source": UNMAPPED, "length": 100}, Error.TIMEOUT),
        (SHA256, {"gather": 1, "source": UNMAPPED, "length": 1}, Error.TIMEOUT),
        (SHA256, {"output": UNMAPPED}, Error.TIMEOUT),
        (SHA256, {"output": UNMAPPED, "output_bytes": 8}, Error.TIMEOUT),  # the only write is the last
    ],
)
def test_a_bad_job_is_named_and_gives_nothing(engine, algorithm, fields, error):
    assert engine.run(algorithm, **{"source": 0x4000_0000} | fields) == error
    assert engine["completed"] == 0
    assert engine.result(32) == bytes(32)


def test_a_message_that_runs_off_the_end_of_memory_gives_nothing(soc, engine):
    ram = soc.soc.regions["main_ram"]
    assert engine.run(SHA3, source=ram.origin + ram.size - 1000, length=1001) == Error.TIMEOUT
    assert engine.result(32) == bytes(32)


@pytest.mark.parametrize(("address", "error"), [(0x4000_0004, Error.JOB), (UNMAPPED, Error.TIMEOUT)])
def test_a_bad_batch_is_named(engine, address, error):
    engine["chain_length"], engine["chain"] = 2, address
    assert engine.error() == error


@pytest.mark.parametrize("algorithm", [SHA256, SHA3], ids=lambda algorithm: algorithm.name)
@pytest.mark.parametrize("over_the_bus", [False, True])
def test_abort_at_each_cycle(soc, engine, algorithm, over_the_bus):
    place = soc.soc.regions["sram"].origin if over_the_bus else 0x400F_0000
    outcomes = []
    for delay in range(500):
        control = engine.prepare(algorithm, source=place + 3, length=70, output=place + 101)
        cycles = soc.interfere(engine.address("control"), control, delay, engine.address("abort"), 1)
        outcomes.append(engine.error())
        assert cycles < 200, "the engine is slow to become idle"
        assert soc.hash(algorithm, HW, b"abc") == reference(algorithm, b"abc"), delay
        if outcomes[-3:] == [Error.NONE] * 3:
            break
    assert outcomes.count(Error.ABORTED) > 30 and set(outcomes) == {Error.ABORTED, Error.NONE}


@pytest.mark.parametrize("over_the_bus", [False, True])
def test_an_abort_never_tears_a_context(soc, engine, over_the_bus):
    context = soc.soc.regions["sram"].origin if over_the_bus else soc.new(Type.CONTEXT)
    data = soc.put(pattern(136))
    assert soc.hashsoc_init(context, soc.find(SHA3), HW) == soc.hashsoc_update(context, data, 136) == 0
    before, reference_context = soc.read(context + STATE, 200), soc.put(soc.read(context, soc.size_of(Type.CONTEXT)))
    states = [before]
    for _ in range(2):  # `interfere` runs the job twice
        assert soc.hashsoc_update(reference_context, data, 136) == 0
        states.append(soc.read(reference_context + STATE, 200))
    job = {"operation": Operation.ABSORB, "state": context + COUNT}
    control, seen = engine.prepare(SHA3, source=data, length=136, **job), set()
    for delay in range(0, 512, 8) if over_the_bus else range(130):
        soc.write(context + STATE, before)
        soc.interfere(engine.address("control"), control, delay, engine.address("abort"), 1)
        soc.hashsoc_invalidate_data_cache()
        runs = states.index(soc.read(context + STATE, 200))
        assert runs >= 1 if engine["completed"] else runs <= 1
        seen.add((engine.error(), engine["completed"]))
    assert {(Error.ABORTED, 0), (Error.ABORTED, 1)} <= seen


@pytest.mark.parametrize("operation", [Operation.ABSORB, Operation.COPY])
@pytest.mark.parametrize(("algorithm", "length"), [(SHA256, 0), (SHA256, 65), (SHA3, 128)])
def test_a_part_of_a_block_is_not_absorbed(soc, engine, operation, algorithm, length):
    context, data = soc.open(algorithm, HW), soc.put(pattern(200))
    before = soc.read(context, soc.size_of(Type.CONTEXT))
    job = {"operation": operation, "state": context + COUNT, "source": data, "length": length}
    assert engine.run(algorithm, output=soc.allocate(200), **job) == Error.LENGTH
    soc.hashsoc_invalidate_data_cache()
    assert soc.read(context, len(before)) == before


def run_batch(soc, engine, jobs):
    engine["chain_length"], engine["chain"] = len(jobs), soc.put(b"".join(struct.pack("<6I8x", *job) for job in jobs))
    return engine.error(), engine["completed"]


def test_the_bits_that_0_1_0_set_in_a_plain_hash_change_nothing(soc, engine):
    """They were `begins`, `ends` and `fence`. Each digest in the queue starts a word."""
    jobs = [(SHA256.id | 0x1300, size, soc.put(b"abc"), 3, 0, 0) for size in (28, 32)]
    assert run_batch(soc, engine, jobs) == (Error.NONE, 2)
    assert engine.result(64) == reference(SHA256, b"abc")[:28] + bytes(4) + reference(SHA256, b"abc")


@pytest.mark.parametrize("operation", [Operation.ABSORB, Operation.COPY, Operation.SQUEEZE])
def test_a_batch_writes_no_context(soc, engine, operation):
    control, room = engine.prepare(SHAKE, operation=operation), soc.allocate(400)
    job = (control, 32, room, 168, room + 200, soc.open(SHAKE, HW) + COUNT)
    assert run_batch(soc, engine, [job]) == (Error.JOB, 0)


@pytest.mark.parametrize("steps", [0, 3])
def test_an_iteration_may_gather_its_prefix(soc, engine, steps):
    prefix, value = soc.segments([(soc.put(b"abc", 1), 3), (soc.put(b"de\xff", 6), 3)]), pattern(20)
    job = {"operation": Operation.ITERATE, "state": soc.open(SHA256, HW) + COUNT, "operand": soc.put(value, 5)}
    assert engine.run(SHA256, gather=1, source=prefix, length=2, steps=steps, output_bytes=20, **job) == Error.NONE
    assert engine.result(24) == iterated(SHA256, b"", b"abcde\xff", value, steps) + bytes(4)


def test_a_parameter_of_1_pads_as_cshake(soc, engine):
    prefix = b"\x01\xa8\x01\x00\x01\x10hi".ljust(168, b"\0")
    assert engine.run(SHAKE, parameter=1, source=soc.put(prefix + b"abc"), length=171) == Error.NONE
    assert engine.result(32) == cSHAKE128.new(b"abc", custom=b"hi").read(32)


def test_abort_drops_a_result_that_was_never_read(soc, engine):
    assert engine.run(SHA256, source=soc.put(b"abc"), length=3) == Error.NONE
    engine["abort"] = 1
    assert engine.result(32) == bytes(32)


def test_a_start_while_busy_drops_both_jobs(engine, soc):
    control = engine.prepare(SHA256, source=0x4000_0000, length=1000)
    soc.interfere(engine.address("control"), control, 50, engine.address("control"), control)
    assert engine.error() == Error.OVERRUN
    assert engine.result(32) == bytes(32)


@pytest.mark.parametrize("algorithm", [SHA256, SHA3], ids=lambda algorithm: algorithm.name)
def test_no_key_or_state_can_be_read_after_hmac(soc, engine, algorithm):
    """What the registers show must not depend on the key."""
    key, secret, tag = soc.new(Type.HMAC_KEY), soc.allocate(40), soc.allocate(32)
    names = [name.removeprefix("hash_") for name in soc.soc.registers if name.startswith("hash_")]
    views = []
    for seed in (1, 2):
        soc.write(secret, pattern(40, seed))
        assert soc.hashsoc_hmac_prepare(key, soc.find(algorithm), HW, secret, 40) == 0
        assert soc.hashsoc_hmac(key, tag, 0, tag) == 0
        views.append(([engine[name] for name in names], engine.result(MAX_DIGEST_BYTES)))
    assert views[0] == views[1] and not any(views[0][1])
