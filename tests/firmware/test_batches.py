"""Batches of jobs, on one lane and on several."""

import errno
import hmac
import random

import pytest

from hashsoc.gateware.engine.job import CONTEXT_WAITING
from hashsoc.gateware.names import select_algorithms, select_cores
from support.answers import hashlib_name, pattern, reference
from support.calls import iterated, prepare, started
from support.monitor import COUNT, ENOTSUP, HW, SW, Type, on_soc

SHA224, SHA256, SHA3, SHAKE, ABSENT = select_algorithms("sha224,sha256,sha3-256,shake256,sha512")
GUARD = b"\xa5"


def cores(names, *marks):
    return pytest.param(names, marks=[pytest.mark.xdist_group(f"batches-{names}"), *marks])


@pytest.fixture(
    scope="module",
    params=[cores("sha256,keccak"), cores("sha256x4,keccak"), cores("sha256x8,keccakx3", pytest.mark.exhaustive)],
)
def booted(request):
    with on_soc(select_cores(request.param), [SHA224, SHA256, SHA3, SHAKE, ABSENT]) as monitor:
        yield monitor


@pytest.fixture
def soc(booted):
    yield booted
    booted.free_all()


class Batch:
    """Jobs whose digests lie side by side at odd addresses, with a guard byte after each."""

    def __init__(self, soc, work, place=None):
        self.soc, self.work, self.jobs = soc, work, soc.new(Type.JOB, len(work))
        self.blank = b"".join(bytes(algorithm.digest_bytes) + GUARD for algorithm, _ in work)
        self.digests = digest = place or soc.allocate(len(self.blank))
        soc.write(digest, self.blank)
        for number, (algorithm, message) in enumerate(work):
            data = soc.put(message, number % 8)
            assert soc.hashsoc_job_init(self.job(number), soc.find(algorithm), data, len(message), digest) == 0
            digest += algorithm.digest_bytes + 1

    def job(self, number):
        return self.jobs + number * self.soc.size_of(Type.JOB)

    def run(self, engine):
        """The result and the number completed, once it is checked that just those digests were written."""
        completed = self.soc.allocate(4)
        result = self.soc.hashsoc_batch(engine, self.jobs, len(self.work), completed)
        done = int.from_bytes(self.soc.read(completed, 4), "little")
        valid = b"".join(reference(algorithm, message) + GUARD for algorithm, message in self.work[:done])
        assert self.soc.read(self.digests, len(self.blank)) == valid + self.blank[len(valid) :]
        return result, done


def mixed_work(count, seed):
    chance = random.Random(seed)
    algorithms = chance.choices([SHA224, SHA256, SHA256, SHA256, SHA3, SHAKE], k=count)
    return [(each, chance.randbytes(chance.choice([0, 1, 55, 56, 64, 135, 136, 700]))) for each in algorithms]


@pytest.mark.parametrize(("engine", "count"), [(HW, 0), (HW, 1), (HW, 200), (SW, 12)])
def test_digests_come_back_in_order(soc, engine, count):
    assert Batch(soc, mixed_work(count, count)).run(engine) == (0, count)


def test_digests_written_over_the_bus(soc):
    assert Batch(soc, mixed_work(30, 1), soc.soc.regions["sram"].origin + 5).run(HW) == (0, 30)


@pytest.mark.parametrize("engine", [HW, SW])
@pytest.mark.parametrize("bad", [0, 3, 8])
def test_a_refused_job_stops_the_batch_and_is_named(soc, engine, bad):
    batch = Batch(soc, mixed_work(9, bad))
    assert soc.hashsoc_job_init(batch.job(bad), soc.find(SHA256), 0x2000_0000, 8, batch.digests) == -errno.EFAULT
    assert batch.run(engine) == (-errno.EINVAL, bad)


def test_a_job_with_no_core_stops_the_batch(soc):
    assert Batch(soc, [*mixed_work(5, 2), (ABSENT, b"abc"), *mixed_work(5, 3)]).run(HW) == (-ENOTSUP, 5)


@pytest.mark.parametrize("bad", range(6))
def test_a_bus_failure_spares_the_jobs_before_it(soc, bad):
    batch = Batch(soc, [(SHA256, pattern(900 - 150 * number)) for number in range(7)])
    soc.poke(batch.job(bad) + 8, 0x2000_0000)  # the source, behind the driver's back
    assert batch.run(HW) == (-errno.EIO, bad)


@pytest.mark.parametrize("engine", [HW, SW])
def test_a_job_hashes_the_digest_before_it(soc, engine):
    jobs, first, second = soc.new(Type.JOB, 2), soc.put(bytes(32)), soc.allocate(32)
    assert soc.hashsoc_job_init(jobs, soc.find(SHA256), soc.put(b"abc"), 3, first) == 0
    assert soc.hashsoc_job_init(jobs + 32, soc.find(SHA256), first, 32, second) == 0
    assert soc.hashsoc_batch(engine, jobs, 2, 0) == 0
    assert soc.read(second, 32).hex().startswith("4f8b42c2")


def any_job(soc, engine, chance, job, room, model):
    """Fill in a job of any kind whose inputs and output lie anywhere in `room`, and run it on the `model` of that."""

    def place(size):
        start = chance.randrange(len(model) - size + 1)
        return room + start, slice(start, start + size)

    kind = chance.choice(["init", "xof", "continue", "hmac", "iterate", "iterate"])
    algorithm = SHAKE if kind == "xof" else chance.choice([SHA256, SHA256, SHA3])
    size = algorithm.digest_bytes if kind in ("init", "hmac") else chance.randint(1, 300 if kind == "xof" else 32)
    length, before = chance.choice([0, 1, 23, 70]), chance.randbytes(chance.choice([0, 5, 64, 140]))
    (data, message), (output, written), (value, first) = place(length), place(size), place(size)
    message, steps = bytes(model[message]), chance.randrange(4)
    if kind == "iterate":
        arguments = started(soc, algorithm, engine, before), data, length, value, output, size, steps
        model[written] = iterated(algorithm, before, message, bytes(model[first]), steps)
    elif kind == "continue":
        arguments = started(soc, algorithm, engine, before), data, length, output, size
        model[written] = reference(algorithm, before + message)[:size]
    elif kind == "hmac":
        arguments = prepare(soc, algorithm, before, engine), data, length, output
        model[written] = hmac.digest(before, message, hashlib_name(algorithm))
    else:
        arguments = soc.find(algorithm), data, length, output, *[size] * (kind == "xof")
        model[written] = reference(algorithm, message, size)
    assert getattr(soc, f"hashsoc_job_{kind}")(job, *arguments) == 0


@pytest.mark.parametrize(
    ("engine", "count", "memory"), [(HW, 9, "main_ram"), (HW, 60, "main_ram"), (HW, 30, "sram"), (SW, 12, "main_ram")]
)
def test_a_batch_gives_what_its_jobs_would_one_after_another(soc, engine, count, memory):
    chance, model = random.Random(count), bytearray(pattern(12 * count + 300))
    jobs = soc.new(Type.JOB, count)
    room = soc.allocate(len(model)) if memory == "main_ram" else soc.soc.regions[memory].origin
    soc.write(room, model)
    assert soc.read(room, len(model)) == model  # which brings it into the CPU's cache
    for number in range(count):
        any_job(soc, engine, chance, jobs + 32 * number, room, model)
    assert soc.hashsoc_batch(engine, jobs, count, 0) == 0
    assert soc.read(room, len(model)) == model


@pytest.mark.parametrize("memory", ["main_ram", "sram"])
def test_an_iteration_of_no_steps_may_overlap_its_value(soc, memory):
    job, context = soc.new(Type.JOB), soc.open(SHAKE, HW)
    room = soc.allocate(192) if memory == "main_ram" else soc.soc.regions[memory].origin
    for to in (1, 57, 64, 72, 104, 120, 127):
        model = bytearray(pattern(192))
        soc.write(room, model)
        model[to : to + 64] = model[65:129]
        assert soc.hashsoc_job_iterate(job, context, 0, 0, room + 65, room + to, 64, 0) == 0
        assert soc.hashsoc_batch(HW, job, 1, 0) == 0
        assert soc.read(room, 192) == model


@pytest.mark.parametrize("engine", [HW, SW])
def test_a_job_is_refused_once_its_context_or_key_has_gone(soc, engine):
    job, room = soc.new(Type.JOB), soc.put(bytes(64))
    changes = [
        lambda context: soc.hashsoc_wipe(context, soc.size_of(Type.CONTEXT)),
        lambda context: soc.hashsoc_init(context, soc.find(SHA3), engine),
        lambda context: soc.hashsoc_init(context, soc.find(SHAKE), HW + SW - engine),
        lambda context: soc.hashsoc_squeeze(context, 0, 0),
    ]
    for change in changes:
        context = started(soc, SHAKE, engine, b"abc")
        assert soc.hashsoc_job_iterate(job, context, 0, 0, room, room, 32, 2) == 0
        change(context)
        assert soc.hashsoc_batch(engine, job, 1, 0) == -errno.EINVAL
    key = prepare(soc, SHA256, b"key", engine)
    assert soc.hashsoc_job_hmac(job, key, room, 3, room) == 0
    soc.hashsoc_wipe(key, soc.size_of(Type.HMAC_KEY))
    assert soc.hashsoc_batch(engine, job, 1, 0) == -errno.EINVAL
    assert soc.read(room, 64) == bytes(64)


@pytest.mark.parametrize("engine", [HW, SW])
def test_a_job_is_refused_once_its_context_has_become_an_hmacs_or_its_key_a_hash(soc, engine):
    job, room, context = soc.new(Type.JOB), soc.put(bytes(32)), started(soc, SHA256, engine, b"abc")
    key = prepare(soc, SHA256, b"key", engine)
    assert soc.hashsoc_job_continue(job, context, 0, 0, room, 32) == soc.hashsoc_hmac_init(context, key) == 0
    assert soc.hashsoc_batch(engine, job, 1, 0) == -errno.EINVAL
    for half in (0, soc.size_of(Type.CONTEXT)):
        key = prepare(soc, SHA256, b"key", engine)
        assert soc.hashsoc_job_hmac(job, key, 0, 0, room) == soc.hashsoc_init(key + half, soc.find(SHA256), engine) == 0
        assert soc.hashsoc_batch(engine, job, 1, 0) == -errno.EINVAL
    assert soc.read(room, 32) == bytes(32)


@pytest.mark.parametrize("engine", [HW, SW])
def test_a_bad_context_spares_the_longer_chain_before_it(soc, engine):
    jobs, values, completed = soc.new(Type.JOB, 3), soc.put(bytes(96)), soc.allocate(4)
    contexts = [started(soc, SHAKE, engine, b"") for _ in range(3)]
    for number, (context, steps) in enumerate(zip(contexts, (6, 3, 1), strict=True)):
        value = values + 32 * number
        assert soc.hashsoc_job_iterate(jobs + 32 * number, context, 0, 0, value, value, 32, steps) == 0
    soc.hashsoc_wipe(contexts[1], soc.size_of(Type.CONTEXT))
    assert soc.hashsoc_batch(engine, jobs, 3, completed) == -errno.EINVAL
    assert soc.read(completed, 4) == bytes([1, 0, 0, 0])
    assert soc.read(values, 96) == iterated(SHAKE, b"", b"", bytes(32), 6) + bytes(64)


@pytest.mark.parametrize("engine", [HW, SW])
def test_a_job_goes_on_with_the_context_that_earlier_jobs_have_copied(soc, engine):
    original, copy = started(soc, SHA256, engine, b"ab"), started(soc, SHA256, engine, b"xy")
    size, digests = soc.size_of(Type.CONTEXT), soc.allocate(64)
    jobs = job = soc.new(Type.JOB, size // 8 + 2)
    waiting = COUNT + CONTEXT_WAITING
    for start in sorted(range(0, size, 8), key=lambda start: start == waiting):
        if start == waiting:
            assert soc.hashsoc_job_init(job, soc.find(SHA256), soc.put(pattern(3000)), 3000, digests + 32) == 0
            job += 32
        assert soc.hashsoc_job_iterate(job, original, 0, 0, original + start, copy + start, 8, 0) == 0
        job += 32
    assert soc.hashsoc_job_continue(job, copy, soc.put(b"c"), 1, digests, 32) == 0
    assert soc.hashsoc_batch(engine, jobs, size // 8 + 2, 0) == 0
    assert soc.read(digests, 32).hex().startswith("ba7816bf")


@pytest.mark.parametrize("engine", [HW, SW])
@pytest.mark.parametrize("offset", [-31, 0, 32, 63])
def test_a_job_may_not_write_over_its_batch(soc, engine, offset):
    jobs, other, digest = soc.new(Type.JOB, 4) + 32, soc.new(Type.JOB), soc.put(bytes(32))
    for job in (jobs + 32, other):
        assert soc.hashsoc_job_init(job, soc.find(SHA256), 0, 0, digest) == 0
    assert soc.hashsoc_job_iterate(jobs, soc.open(SHA256, engine), 0, 0, other, jobs + offset, 32, 0) == 0
    before = soc.read(jobs, 64)
    assert soc.hashsoc_batch(engine, jobs, 2, 0) == -errno.EINVAL
    assert soc.read(jobs, 64) + soc.read(digest, 32) == before + bytes(32)


def test_jobs_that_cannot_be_are_refused(soc):
    job, room, context = soc.new(Type.JOB), soc.allocate(64), soc.open(SHA256, HW)
    for error, fill, *arguments in [
        (ENOTSUP, soc.hashsoc_job_xof, soc.find(SHA256), room, 3, room, 32),
        (errno.EINVAL, soc.hashsoc_job_xof, soc.find(SHAKE), room, 3, room, 0),
        (errno.EINVAL, soc.hashsoc_job_continue, context, room, 3, room, 33),
        (errno.EINVAL, soc.hashsoc_job_hmac, soc.zeroed(Type.HMAC_KEY), room, 3, room),
        (errno.EINVAL, soc.hashsoc_job_iterate, context, room, 3, room, room, 33, 1),
        (errno.EFAULT, soc.hashsoc_job_iterate, context, room, 3, 0, room, 32, 1),
    ]:
        assert fill(job, *arguments) == -error
        assert soc.hashsoc_batch(HW, job, 1, 0) == soc.hashsoc_batch(SW, job, 1, 0) == -errno.EINVAL
