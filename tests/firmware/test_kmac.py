"""cSHAKE and KMAC against pycryptodome, and the samples of SP 800-185."""

import errno
import itertools

from Crypto.Hash import KMAC128, KMAC256, cSHAKE128, cSHAKE256

from hashsoc.gateware.names import find_algorithm
from support.answers import pattern
from support.calls import each, random_parts, random_sizes
from support.monitor import Type

shakes = each(lambda algorithm: algorithm.name.startswith("shake"))
SHAKE128 = find_algorithm("shake128")
KEY, TAGGED = bytes(range(0x40, 0x60)), b"My Tagged Application"


def kmac(algorithm, key, custom, message, size):
    kind = KMAC128 if algorithm == SHAKE128 else KMAC256
    return kind.new(key=key, custom=custom, data=message, mac_len=size).digest()


def cshake(algorithm, name, custom, message, size):
    kind = cSHAKE128 if algorithm == SHAKE128 else cSHAKE256
    return kind._new(message, custom, name).read(size)  # its public call has no function's name


def begun(api, call, algorithm, first, custom, parts):
    context = api.new(Type.CSHAKE)
    strings = [api.put(first, 1), len(first), api.put(custom, 2), len(custom)]
    assert getattr(api, f"hashsoc_{call}_init")(context, api.find(algorithm), api.engine, *strings) == 0
    assert not any(api.hashsoc_cshake_update(context, *part) for part in parts)
    return context


def at_once(api, algorithm, key, custom, message, size):
    """The tag, or the error."""
    inputs, room = [n for each in (key, custom, message) for n in (api.put(each, 3), len(each))], bytes(size + 16)
    tag = api.put(room, size % 8) + 8
    result = api.hashsoc_kmac(api.find(algorithm), api.engine, *inputs, tag, size)
    found = api.read(tag - 8, size + 16)
    assert not any(found[:8] + found[-8:])
    return result or found[8:-8]


@shakes
def test_kmac_where_each_part_crosses_a_block(api, algorithm):
    rate = algorithm.block_bytes
    cases = [(32, 0, rate + step, size) for step in range(-5, 2) for size in (31, 32)]  # 256 bits take a byte more
    cases += [(rate + step, 0, 0, 8) for step in (-6, -5, -4)] + [(32, rate + step, 3, 8) for step in (-12, -11, -10)]
    for key, custom, message, size in [*cases, (400, 400, 1000, 2 * rate + 1), (32, 1, 0, rate)]:
        inputs = pattern(key), pattern(custom, 1), pattern(message, 2), size
        assert at_once(api, algorithm, *inputs) == kmac(algorithm, *inputs)


@shakes
def test_kmac_in_parts_from_a_copied_context(api, algorithm):
    keyed = api.read(begun(api, "kmac", algorithm, KEY, TAGGED, []), api.size_of(Type.CSHAKE))
    for seed in range(4):
        (message, parts), context, tag = random_parts(api, algorithm, seed), api.put(keyed), api.allocate(40, seed)
        assert not any(api.hashsoc_cshake_update(context, *part) for part in parts)
        assert api.hashsoc_kmac_final(context, tag, 40) == 0
        assert api.read(tag, 40) == kmac(algorithm, KEY, TAGGED, message, 40)
        assert api.hashsoc_kmac_final(context, tag, 40) == api.hashsoc_cshake_squeeze(context, tag, 1) == -errno.EINVAL


@shakes
def test_a_prepared_key_serves_any_message_and_does_not_change(api, algorithm):
    rate, key = algorithm.block_bytes, begun(api, "kmac", algorithm, KEY, TAGGED, [(api.put(b"abc"), 3)])
    before = api.read(key, api.size_of(Type.CSHAKE))
    for size, tag_bytes in [(0, 8), (32, 32), (rate - 6, 31), (rate - 5, 31), (3 * rate, 2 * rate + 1)]:
        tag = api.allocate(tag_bytes, size % 4)
        assert api.hashsoc_kmac_continue(key, api.put(pattern(size), 1), size, tag, tag_bytes) == 0
        assert api.read(tag, tag_bytes) == kmac(algorithm, KEY, TAGGED, b"abc" + pattern(size), tag_bytes)
    assert api.read(key, len(before)) == before
    assert api.hashsoc_kmac_continue(begun(api, "cshake", algorithm, b"", b"a", []), 0, 0, tag, 8) == -errno.EINVAL


def test_strings_whose_sizes_take_three_bytes(api):
    inputs = pattern(8192), pattern(8191, 1), b"", 32
    assert at_once(api, SHAKE128, *inputs) == kmac(SHAKE128, *inputs)


def test_no_output_or_key_may_lie_in_the_context(api):
    size, context = api.size_of(Type.CSHAKE), begun(api, "kmac", SHAKE128, KEY, b"", [])
    before = api.read(context, size)
    for output in (context - 31, context + 240, context + size - 1):
        assert api.hashsoc_kmac_final(context, output, 32) == -errno.EINVAL
        assert api.hashsoc_cshake_squeeze(context, output, 32) == -errno.EINVAL
    assert api.read(context, size) == before
    for start in (api.hashsoc_kmac_init, api.hashsoc_cshake_init):
        for strings in ([context + 240, 32, 0, 0], [0, 0, context + size - 1, 1]):
            assert start(context, api.find(SHAKE128), api.engine, *strings) == -errno.EINVAL


@shakes
def test_cshake_and_kmacxof_in_parts(api, algorithm):
    rate = algorithm.block_bytes
    padded_key = (bytes([1, rate, 2, 1, 0]) + KEY).ljust(rate, b"\0")
    cases = [("cshake", b"", b""), ("cshake", b"", TAGGED), ("cshake", b"Name", b""), ("kmac", KEY, TAGGED)]
    for seed, (call, first, custom) in enumerate(cases * 2):
        (message, parts), sizes = random_parts(api, algorithm, seed), [*random_sizes(algorithm, -seed, 4), rate]
        context, output = begun(api, call, algorithm, first, custom, parts), api.allocate(sum(sizes), seed)
        for start, size in zip(itertools.accumulate(sizes, initial=0), sizes, strict=False):
            assert api.hashsoc_cshake_squeeze(context, output + start, size) == 0
        name, message = (b"KMAC", padded_key + message + b"\0\1") if call == "kmac" else (first, message)
        assert api.read(output, sum(sizes)) == cshake(algorithm, name, custom, message, sum(sizes))
        assert api.hashsoc_cshake_update(context, output, 1) == -errno.EINVAL


def test_the_standards_samples(api):
    message, output = bytes(range(4)), api.allocate(8)
    assert at_once(api, SHAKE128, KEY, b"", message, 32).hex().startswith("e5780b0d3ea6f7d3")
    assert at_once(api, SHAKE128, KEY, TAGGED, message, 32).hex().startswith("3b1fba963cd8b0b5")
    for call, first, custom, start in [
        ("kmac", KEY, b"", "cd83740bbd92ccc8"),
        ("cshake", b"", b"Email Signature", "c1c36925b6409a04"),
    ]:
        context = begun(api, call, SHAKE128, first, custom, [(api.put(message), 4)])
        assert api.hashsoc_cshake_squeeze(context, output, 8) == 0
        assert api.read(output, 8).hex() == start


def test_wrong_calls_are_refused_and_lose_nothing(api):
    assert at_once(api, find_algorithm("sha3-256"), KEY, b"", b"", 32) == -api.errno("ENOTSUP")
    assert at_once(api, SHAKE128, KEY, b"", b"", 0) == -errno.EINVAL
    tag, context = api.allocate(32), begun(api, "kmac", SHAKE128, KEY, b"", [])
    assert api.hashsoc_kmac_final(begun(api, "cshake", SHAKE128, b"", b"a", []), tag, 32) == -errno.EINVAL
    assert api.hashsoc_kmac_final(context, 8, 32) == api.hashsoc_cshake_squeeze(context, 8, 32) == -errno.EFAULT
    assert api.hashsoc_kmac_final(context, tag, 32) == 0
    assert api.read(tag, 32) == kmac(SHAKE128, KEY, b"", b"", 32)
    assert api.hashsoc_kmac_init(context, api.find(SHAKE128), api.engine, 8, 32, 0, 0) == -errno.EFAULT
    assert not any(api.read(context, api.size_of(Type.CSHAKE)))
