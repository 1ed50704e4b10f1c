"""The C API's promises, on the default SoC in both engines."""

import errno
import hashlib
import struct

import pytest

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.cores.shared.roots import cube_roots, square_roots
from hashsoc.gateware.names import find_algorithm, select_algorithms
from support.answers import pattern, reference
from support.monitor import COUNT, ENOTSUP, HW, SW, Type, on_soc

SHA256, SHA3, SHAKE, SHA512 = select_algorithms("sha256,sha3-256,shake128,sha512")
GUARD = b"\xa5" * 8

pytestmark = pytest.mark.xdist_group("driver")
both_engines = pytest.mark.parametrize("engine", [HW, SW], ids=["hw", "sw"])
both_cores = pytest.mark.parametrize("algorithm", [SHA256, SHA3], ids=lambda algorithm: algorithm.name)


@pytest.fixture(scope="module")
def booted():
    with on_soc(DEFAULT_CORES, [SHA256, SHA3, SHAKE, SHA512]) as monitor:
        yield monitor


@pytest.fixture
def soc(booted):
    yield booted
    booted.free_all()
    assert booted.hash(SHA256, HW, b"abc") == hashlib.sha256(b"abc").digest(), "the next hash is wrong"


@both_cores
@pytest.mark.parametrize("memory", ["main_ram", "sram"])
def test_any_offset_and_length_and_no_byte_outside_the_digest(soc, algorithm, memory, request):
    content = pattern(308)
    data = soc.put(content) if memory == "main_ram" else soc.soc.regions[memory].origin
    soc.write(data, content)
    room = soc.allocate(56)
    for length in range(301):
        for offset in range(8) if request.config.getoption("exhaustive") else [(length + length // 8) % 8]:
            digest = room + 8 + length % 5
            soc.write(digest - 8, GUARD * 6)
            assert soc.hashsoc_hash(soc.find(algorithm), HW, data + offset, length, digest) == 0
            assert soc.read(digest - 8, 48) == GUARD + reference(algorithm, content[offset:][:length]) + GUARD


@pytest.mark.parametrize("memory", ["main_ram", "sram"])
def test_nothing_is_read_past_the_end_of_a_message(soc, memory):
    """Beyond each memory nothing answers, so a read there would fail the job."""
    region, digest = soc.soc.regions[memory], soc.allocate(32)
    end = region.origin + region.size
    soc.write(end - 80, pattern(80))
    for length in range(1, 81):
        assert soc.hashsoc_hash(soc.find(SHA256), HW, end - length, length, digest) == 0
        assert soc.read(digest, 32) == reference(SHA256, pattern(80)[-length:])


@both_engines
@both_cores
def test_nothing_at_all_is_a_message(soc, algorithm, engine):
    found, expected, digest = soc.find(algorithm), reference(algorithm, b""), soc.allocate(32)
    for call in (
        lambda: soc.hashsoc_hash(found, engine, 0, 0, digest),
        lambda: soc.hashsoc_hash_segments(found, engine, 0, 0, digest),
        lambda: soc.hashsoc_hash_segments(found, engine, soc.segments([(0, 0), (digest, 0), (3, 0)]), 3, digest),
    ):
        soc.write(digest, bytes(32))
        assert call() == 0
        assert soc.read(digest, 32) == expected
    context = soc.open(algorithm, engine)
    assert soc.hashsoc_update(context, 0, 0) == 0
    assert soc.finish(context, 32) == expected


@both_cores
def test_a_message_split_at_every_position(soc, algorithm, request):
    """Software gets the same test natively, where it is far quicker."""
    size = 2 * algorithm.block_bytes + 3
    data, context = soc.put(pattern(size)), soc.new(Type.CONTEXT)
    for first in range(size + 1):
        every = range(first, size + 1, 3) if request.config.getoption("exhaustive") else []
        for cuts in [[first], [first, first + 37 * first % (size + 1 - first)], *([first, second] for second in every)]:
            assert soc.hashsoc_init(context, soc.find(algorithm), HW) == 0
            for start, end in zip([0, *cuts], [*cuts, size], strict=True):
                assert soc.hashsoc_update(context, data + start, end - start) == 0
            assert soc.finish(context, 32) == reference(algorithm, pattern(size)), cuts


def sha256_without_padding(blocks):
    def rotated(x, *places):
        return [(x >> n | x << 32 - n) % 2**32 for n in places]

    def mix(x, y, z):
        return x ^ y ^ z

    state = square_roots(32)
    for start in range(0, len(blocks), 64):
        w = list(struct.unpack_from(">16I", blocks, start))
        a, b, c, d, e, f, g, h = state
        for t, k in enumerate(cube_roots(32, 64)):
            s0, s1 = mix(*rotated(w[t + 1], 7, 18), w[t + 1] >> 3), mix(*rotated(w[t + 14], 17, 19), w[t + 14] >> 10)
            w.append((w[t] + s0 + w[t + 9] + s1) % 2**32)
            t1 = h + mix(*rotated(e, 6, 11, 25)) + (e & f ^ ~e & g) + k + w[t]
            t2 = mix(*rotated(a, 2, 13, 22)) + mix(a & b, a & c, b & c)
            a, b, c, d, e, f, g, h = (t1 + t2) % 2**32, a, b, c, (d + t1) % 2**32, e, f, g
        state = [(old + new) % 2**32 for old, new in zip(state, (a, b, c, d, e, f, g, h), strict=True)]
    return struct.pack(">8I", *state)


@both_engines
@pytest.mark.parametrize("count", [64, 2**29 - 64, 2**32 - 64])
def test_counts_that_pass_32_bits(soc, engine, count):
    message = pattern(64 + 130)
    padded = message + b"\x80" + bytes(53) + (8 * (count + 130)).to_bytes(8, "big")
    assert count != 64 or sha256_without_padding(padded) == hashlib.sha256(message).digest()
    context, data = soc.open(SHA256, engine), soc.put(message)
    assert soc.hashsoc_update(context, data, 64) == 0
    soc.write(context + COUNT, count.to_bytes(8, "little"))
    assert soc.hashsoc_update(context, data + 64, 130) == 0
    assert soc.finish(context, 32) == sha256_without_padding(padded)


def test_the_cache_hides_no_change(soc):
    message = bytearray(pattern(100))
    data, output, shake = soc.put(message), soc.allocate(400), find_algorithm("shake128")
    for place in (0, 50, 99):
        message[place] ^= 1
        soc.write(data + place, message[place : place + 1])
        assert soc.hashsoc_hash(soc.find(SHA256), HW, data, 100, output) == 0
        assert soc.read(output, 32) == reference(SHA256, message)
        assert soc.hashsoc_xof(soc.find(shake), HW, data, 100, output, 400) == 0
        assert soc.read(output, 400) == reference(shake, message, 400)


@both_engines
def test_bad_ranges_are_errors_and_never_digests(soc, engine):
    ram, found = soc.soc.regions["main_ram"], soc.find(SHA256)
    end, digest, context = ram.origin + ram.size, soc.put(bytes(32)), soc.open(SHA256, engine)
    register = soc.soc.registers["uart_rxtx"]
    bad = [(0, 1), (0x2000_0000, 64), (end - 4, 5), (ram.origin - 1, 2), (2**32 - 8, 16), (digest, 2**32 - 1)]
    for address, size in [*bad, (register, 4)]:
        assert soc.hashsoc_hash(found, engine, address, size, digest) == -errno.EFAULT
        assert soc.hashsoc_update(context, address, size) == -errno.EFAULT
        assert soc.hashsoc_hash_segments(found, engine, soc.segments([(address, size)]), 1, digest) == -errno.EFAULT
    for address in (0, end - 31, register):
        assert soc.hashsoc_hash(found, engine, digest, 8, address) == -errno.EFAULT
        assert soc.hashsoc_final(context, address) == -errno.EFAULT
    assert soc.read(digest, 32) == bytes(32)
    assert soc.finish(context, 32) == reference(SHA256, b""), "a refused call changed the context"


@both_engines
def test_a_context_may_be_abandoned_or_copied(soc, engine):
    message = pattern(300)
    context, data = soc.open(SHA3, engine), soc.put(message)
    assert soc.hashsoc_update(context, data, 200) == 0
    copy = soc.put(soc.read(context, soc.size_of(Type.CONTEXT)))
    assert soc.hashsoc_init(context, soc.find(SHA256), engine) == 0
    assert soc.hashsoc_update(context, data, 300) == soc.hashsoc_update(copy, data + 200, 100) == 0
    assert soc.finish(context, 32) == reference(SHA256, message)
    assert soc.finish(copy, 32) == reference(SHA3, message)


@both_engines
def test_final_wipes_and_closes_the_context(soc, engine):
    context, data = soc.zeroed(Type.CONTEXT), soc.put(pattern(100))
    assert soc.hashsoc_init(context, soc.find(SHA256), engine) == 0
    assert soc.hashsoc_update(context, data, 100) == 0
    soc.finish(context, 32)
    assert not any(soc.read(context, soc.size_of(Type.CONTEXT)))
    assert soc.hashsoc_final(context, data) == soc.hashsoc_update(context, data, 1) == -errno.EINVAL


@both_engines
@both_cores
@pytest.mark.parametrize("memory", ["main_ram", "sram"])
def test_an_update_copies_what_it_hashes_and_no_other_byte(soc, algorithm, engine, memory):
    content, context, message = pattern(500), soc.open(algorithm, engine), b""
    data, room = soc.put(content), soc.allocate(440) if memory == "main_ram" else soc.soc.regions[memory].origin
    for turn, size in enumerate([0, 1, 63, 64, 7, 136, 200, 413, 129, 72, 300, 8, 265]):
        part, copy = content[turn:][:size], room + 8 + 3 * turn % 8
        soc.write(copy - 8, (GUARD * 55)[: size + 16])
        assert soc.read(copy, size) == GUARD[:1] * size  # which brings it into the CPU's cache
        assert soc.hashsoc_update_copy(context, data + turn, size, copy) == 0
        assert soc.read(copy - 8, size + 16) == GUARD + part + GUARD
        message += part
    assert soc.finish(context, 32) == reference(algorithm, message)


@both_engines
def test_a_copy_that_cannot_be_changes_nothing(soc, engine):
    context, data = soc.open(SHA256, engine), soc.put(pattern(400))
    for copy, error in ((0, errno.EFAULT), (data + 199, errno.EINVAL), (context - 199, errno.EINVAL)):
        assert soc.hashsoc_update_copy(context, data, 200, copy) == -error
    assert soc.hashsoc_update_copy(context, 0, 200, data) == -errno.EFAULT
    assert soc.finish(context, 32) == reference(SHA256, b"")


@both_engines
def test_no_output_or_key_may_lie_in_the_context_that_the_call_changes(soc, engine):
    context, key, size = soc.open(SHA256, engine), soc.new(Type.HMAC_KEY), soc.size_of(Type.CONTEXT)
    for offset in (-31, 0, size - 1):
        assert soc.hashsoc_final(context, context + offset) == -errno.EINVAL
    assert soc.finish(context, 32) == reference(SHA256, b"")
    assert soc.hashsoc_hmac_prepare(key, soc.find(SHA256), engine, key + 8, 16) == -errno.EINVAL
    assert soc.hashsoc_hmac_prepare(key, soc.find(SHA256), engine, 0, 0) == soc.hashsoc_hmac_init(context, key) == 0
    assert soc.hashsoc_hmac_final(context, key, context) == -errno.EINVAL
    context = soc.open(SHAKE, engine)
    assert soc.hashsoc_squeeze(context, context + 32, 8) == -errno.EINVAL


def test_absent_hardware_is_an_error_and_not_software(soc):
    digest = soc.put(bytes(64))
    assert soc.hashsoc_hash(soc.find(SHA512), HW, digest, 3, digest) == -ENOTSUP
    assert soc.hashsoc_init(soc.new(Type.CONTEXT), soc.find(SHA512), HW) == -ENOTSUP
    assert soc.read(digest, 64) == bytes(64)
    assert soc.hash(SHA512, SW, b"abc") == reference(SHA512, b"abc")


def test_a_call_that_interrupts_another_is_refused(soc):
    digest = soc.allocate(32)
    assert soc.hashsoc_port_claim() == 0
    assert soc.hashsoc_hash(soc.find(SHA256), HW, 0, 0, digest) == -errno.EBUSY
    soc.hashsoc_port_release()


def test_firmware_for_other_gateware_gives_no_digest():
    with on_soc(DEFAULT_CORES, software=(), built_for="sha256,sha512") as soc:
        digest = soc.put(bytes(32))
        assert soc.hashsoc_hash(soc.find(SHA256), HW, 0, 0, digest) == -errno.ENODEV
        assert soc.read(digest, 32) == bytes(32)
