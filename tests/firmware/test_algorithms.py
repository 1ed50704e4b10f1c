"""Every algorithm through the C API: natively under sanitizers, and on the SoC in both engines."""

import random

import pytest

from hashsoc.gateware.names import algorithms_of, plain_core, select_cores
from hashsoc.gateware.plugins import all_algorithms, all_cores
from support.answers import known_answers, one_mebibyte, pattern
from support.monitor import COUNT, HW, SW, Type, natively, on_soc

FAMILIES = sorted({algorithm.software for algorithm in all_algorithms()})


def check(monitor, algorithm, engine, answers):
    for number, (message, digest, _) in enumerate(answers):
        size = len(digest) if algorithm.extendable else None
        result = monitor.hash(algorithm, engine, message, size, offset=number % 8)
        assert result[: len(digest)] == digest, f"{algorithm.name}, {len(message)} bytes"


def check_interleaved_parts(monitor, algorithms, engines):
    """Open contexts take turns, each with parts that end on and around the edges of blocks."""
    chance = random.Random(1)
    hashes = []
    for algorithm in algorithms:
        block = max(algorithm.block_bytes, 8)
        for engine in [*engines, engines[0]]:
            sizes = [chance.choice([0, 1, block - 1, block, block + 1, 2 * block]) for _ in range(5)]
            message = pattern(sum(sizes), len(hashes))
            hashes.append((algorithm, engine, sizes, message, monitor.hash(algorithm, SW, message)))
    places = [[monitor.new(Type.CONTEXT), monitor.put(message)] for _, _, _, message, _ in hashes]
    for (algorithm, engine, *_), (context, _) in zip(hashes, places, strict=True):
        assert monitor.hashsoc_init(context, monitor.find(algorithm), engine) == 0
    for turn in range(5):
        for (_, _, sizes, *_), (context, data) in zip(hashes, places, strict=True):
            assert monitor.hashsoc_update(context, data + sum(sizes[:turn]), sizes[turn]) == 0
    for (algorithm, engine, sizes, _, expected), (context, _) in zip(hashes, places, strict=True):
        digest = monitor.allocate(len(expected))
        assert monitor.hashsoc_final(context, digest) == 0
        assert monitor.read(digest, len(expected)) == expected, (algorithm.name, engine, sizes)


def check_short_parts(monitor, algorithm, engine):
    """Tiny blocks wait in numbers, and the hardware makes such output ahead of its use."""
    sizes = [*range(10), 47, 48, 3, 96, 47, 47, 2, 1, 112, 113, 8, 5]
    message, context = pattern(sum(sizes)), monitor.open(algorithm, engine)
    data, starts = monitor.put(message), [sum(sizes[:number]) for number in range(len(sizes))]
    assert not any(monitor.hashsoc_update(context, data + at, size) for at, size in zip(starts, sizes, strict=True))
    if algorithm.extendable:
        assert not any(
            monitor.hashsoc_squeeze(context, data + at, size) for at, size in zip(starts, sizes, strict=True)
        )
        assert monitor.read(data, len(message)) == monitor.hash(algorithm, engine, message, len(message))
    else:
        assert monitor.finish(context, algorithm.digest_bytes) == monitor.hash(algorithm, engine, message)


def check_counts_past_32_bits(monitor, algorithm):
    """From a context whose count has been moved on."""
    stride = max(algorithm.block_bytes, 8)
    data = monitor.put(pattern(3 * stride + 1))
    for count in (2**29 // stride * stride - stride, 2**32 // stride * stride - stride):
        digests = []
        for engine in (HW, SW):
            context = monitor.open(algorithm, engine)
            assert monitor.hashsoc_update(context, data, stride + 1) == 0
            monitor.write(context + COUNT, count.to_bytes(8, "little"))
            assert monitor.hashsoc_update(context, data, 3 * stride + 1) == 0
            digests.append(monitor.finish(context, algorithm.digest_bytes))
        assert digests[0] == digests[1], (algorithm.name, count)


@pytest.mark.parametrize("family", FAMILIES)
def test_software_under_sanitizers(family):
    algorithms = [algorithm for algorithm in all_algorithms() if algorithm.software == family]
    with natively(algorithms) as monitor:
        for algorithm in algorithms:
            check(monitor, algorithm, SW, known_answers(algorithm) + one_mebibyte(algorithm))
            check_short_parts(monitor, algorithm, SW)
        check_interleaved_parts(monitor, algorithms, [SW])


def check_on_the_soc(cores, every_length):
    algorithms = algorithms_of(cores)
    with on_soc(cores) as monitor:
        for algorithm in algorithms:
            answers, block, shortest = known_answers(algorithm), algorithm.block_bytes, algorithm.padding.min_bytes
            edges = {size + step for size in (0, block - shortest, block, 2 * block) for step in (-1, 0, 1, 4)}
            at_edges = {len(answer.message): answer for answer in answers if len(answer.message) in edges}.values()
            short = {len(answer.message): answer for answer in answers if len(answer.message) <= block + 8}.values()
            longest = max(answers, key=lambda answer: len(answer.message))
            check(monitor, algorithm, HW, [*at_edges, *short, longest] if every_length else at_edges)
            check(monitor, algorithm, SW, at_edges)
            # The two engines share no code, so they check each other where no answer is published.
            for size in (3, block - 1, 3 * block + 5):
                assert monitor.hash(algorithm, HW, pattern(size)) == monitor.hash(algorithm, SW, pattern(size))
            check_counts_past_32_bits(monitor, algorithm)
            check_short_parts(monitor, algorithm, HW)
        check_interleaved_parts(monitor, algorithms, [HW, SW])


@pytest.mark.parametrize("names", ["sha256,keccak", "shabal-compact,fugue256,hamsi512,shavite3_256,ascon"])
def test_cores_that_share_a_soc(names):
    """The second has the catalogue's oddities: tiny blocks, a slow state port, a counter and a long trailer."""
    check_on_the_soc(select_cores(names), every_length=False)


@pytest.mark.exhaustive
@pytest.mark.parametrize("core", all_cores(), ids=lambda core: core.name)
def test_each_core_on_a_soc(core):
    """Every length within a block tries the padder, which is the same for all forms of a core."""
    check_on_the_soc([core], every_length=core == plain_core(core.algorithms[0]))
