"""SHA-2, SHA-3, SHAKE and BLAKE2 against hashlib, through the calls of the API that take no key."""

import errno
import hashlib
import itertools
import random

from hashsoc.gateware.names import find_algorithm
from support.answers import pattern, reference
from support.calls import STANDARDS, each, feed, iterated, random_parts, random_sizes, started
from support.monitor import SW, Type, natively


@each()
def test_segments_and_updates(api, algorithm):
    size = algorithm.digest_bytes
    for seed in range(12):
        (message, parts), digest = random_parts(api, algorithm, seed), api.allocate(size, seed % 4)
        assert api.hashsoc_hash_segments(api.find(algorithm), api.engine, api.segments(parts), len(parts), digest) == 0
        assert api.read(digest, size) == reference(algorithm, message)
        assert api.finish(feed(api, api.open(algorithm, api.engine), parts), size) == reference(algorithm, message)


@each()
def test_software_split_at_every_position(algorithm):
    size = 2 * algorithm.block_bytes + 3
    with natively(STANDARDS) as api:
        data = api.put(pattern(size))
        for first in range(size + 1):
            for second in (size, first + 37 * first % (size + 1 - first)):
                parts = [(data, first), (data + first, second - first), (data + second, size - second)]
                digest = api.finish(feed(api, api.open(algorithm, SW), parts), algorithm.digest_bytes)
                assert digest == reference(algorithm, pattern(size))


@each(lambda algorithm: algorithm.extendable)
def test_output_of_any_length_at_any_address(api, algorithm):
    block = algorithm.block_bytes
    for number, size in enumerate([0, 1, 7, 8, 9, block - 1, block, block + 1, 255, 256, 257, 2 * block, 1001]):
        room = api.put(b"\xa5" * (size + 16))
        data, start = api.put(pattern(size % 200)), number % 8
        assert api.hashsoc_xof(api.find(algorithm), api.engine, data, size % 200, room + start, size) == 0
        expected = reference(algorithm, pattern(size % 200), size)
        assert api.read(room, size + 16) == b"\xa5" * start + expected + b"\xa5" * (16 - start)


@each()
def test_a_stream_of_short_updates_can_be_ended_at_any_point(api, algorithm):
    """Several blocks come to wait in such a context, and every way to go on must take them all."""
    chance, size, context = random.Random(algorithm.name), algorithm.digest_bytes, api.zeroed(Type.CONTEXT)
    sizes = [*range(10), *(chance.choice([5, 64, 65, 112, 113, chance.randrange(140)]) for _ in range(16))]
    message = pattern(sum(sizes))
    data, copy, job = api.put(message), api.allocate(len(message)), api.new(Type.JOB)
    assert api.hashsoc_init(context, api.find(algorithm), api.engine) == 0
    for number, (start, end) in enumerate(itertools.pairwise(itertools.accumulate(sizes, initial=0))):
        if number % 3:
            assert api.hashsoc_update(context, data + start, end - start) == 0
        else:
            assert api.hashsoc_update_copy(context, data + start, end - start, copy) == 0
            assert api.read(copy, end - start) == message[start:end]
        assert api.hashsoc_job_continue(job, context, data, number % 2, copy, size) == 0
        assert api.hashsoc_batch(api.engine, job, 1, 0) == 0
        assert api.read(copy, size) == reference(algorithm, message[:end] + message[: number % 2])
    assert api.hashsoc_iterate(context, data, 3, copy, 16, 2) == 0
    first_value = reference(algorithm, message + message[: number % 2])[:16]
    assert api.read(copy, 16) == iterated(algorithm, message, message[:3], first_value, 2)
    assert api.finish(context, size) == reference(algorithm, message)
    assert not any(api.read(context, api.size_of(Type.CONTEXT)))


@each(lambda algorithm: algorithm.extendable)
def test_output_squeezed_in_parts(api, algorithm):
    for seed in range(8):
        message, parts = random_parts(api, algorithm, seed)
        context = feed(api, api.open(algorithm, api.engine), parts)
        sizes = [size * (1 + seed % 3) for size in random_sizes(algorithm, -seed, 5)]
        output = api.allocate(sum(sizes), seed)
        for start, size in zip(itertools.accumulate(sizes, initial=0), sizes, strict=False):
            assert api.hashsoc_squeeze(context, output + start, size) == 0
        assert api.read(output, sum(sizes)) == reference(algorithm, message, sum(sizes))
        assert api.hashsoc_update(context, output, 0) == -errno.EINVAL


@each(lambda algorithm: algorithm.keyed)
def test_blake2_with_keys_and_shorter_digests(api, algorithm):
    most, context = algorithm.digest_bytes, api.new(Type.CONTEXT)

    def init(key, size):
        return api.hashsoc_init_keyed(context, api.find(algorithm), api.engine, api.put(key), len(key), size)

    for seed, (key_bytes, size) in enumerate(itertools.product([0, 1, 13, most], [1, 20, most - 1, most])):
        for message, parts in (random_parts(api, algorithm, seed), (b"", [])):
            assert init(pattern(key_bytes), size) == 0
            expected = getattr(hashlib, algorithm.name)(message, key=pattern(key_bytes), digest_size=size)
            assert api.finish(feed(api, context, parts), size) == expected.digest()
    assert init(bytes(most + 1), most) == init(b"", 0) == init(b"", most + 1) == -errno.EINVAL


@each()
def test_iteration(api, algorithm):
    block, most = algorithm.block_bytes, algorithm.digest_bytes
    cases = [
        (0, 0, most, 3),
        (0, 23, most, 4),
        (block, 22, 16, 5),
        (block + 3, 2 * block, 1, 2),
        (5, 1, 9, 1),
        (9, 8, 17, 0),
    ]
    for seed, (before, prefix_bytes, value_bytes, steps) in enumerate(cases):
        prefix, value = pattern(prefix_bytes)[1:] + b"\xfe"[:prefix_bytes], pattern(value_bytes, 1)
        context = started(api, algorithm, api.engine, pattern(before))
        inputs, room = api.put(prefix, seed), api.put(b"\xa5" + value + b"\xa5", 7 - seed)
        assert api.hashsoc_iterate(context, inputs, prefix_bytes, room + 1, value_bytes, steps) == 0
        expected = iterated(algorithm, pattern(before), prefix, value, steps)
        assert api.read(room, value_bytes + 2) == b"\xa5" + expected + b"\xa5"
        assert api.read(inputs, prefix_bytes) == prefix
        assert api.finish(context, most) == reference(algorithm, pattern(before))


def test_an_iteration_that_cannot_be_is_refused(api):
    value = api.put(bytes(64))
    open_hash, closed, squeezing = (
        api.open(find_algorithm(name), api.engine) for name in ("sha256", "sha256", "shake128")
    )
    api.finish(closed, 32)
    assert api.hashsoc_squeeze(squeezing, 0, 0) == 0
    for context, value_bytes in [(open_hash, 33), (open_hash, 0), (closed, 32), (squeezing, 32), (0, 32)]:
        assert api.hashsoc_iterate(context, value, 4, value, value_bytes, 2) == -errno.EINVAL
    assert api.hashsoc_iterate(open_hash, 8, 4, value, 32, 2) == -errno.EFAULT
    assert api.read(value, 64) == bytes(64)


def test_operations_that_an_algorithm_lacks(api):
    sha256, shake, room = api.find(find_algorithm("sha256")), api.find(find_algorithm("shake128")), api.allocate(64)
    results = {
        api.hashsoc_xof(sha256, api.engine, 0, 0, room, 64),
        api.hashsoc_squeeze(api.open(find_algorithm("sha256"), api.engine), room, 64),
        api.hashsoc_init_keyed(api.new(Type.CONTEXT), sha256, api.engine, room, 4, 32),
        api.hashsoc_hmac_prepare(api.new(Type.HMAC_KEY), shake, api.engine, room, 4),
    }
    assert results == {-api.errno("ENOTSUP")}
