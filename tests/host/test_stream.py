"""Transfers between the host's client and the firmware, built for this machine, over a line with seeded faults."""

import hashlib
import hmac
import io
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hashsoc.gateware.names import find_algorithm
from hashsoc.host.client import frames
from hashsoc.host.client.hasher import Job
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.message import Contents
from support.line import FaultyLink, Killed, Wire, connection_over
from support.shell import native_fixture  # noqa: F401

BOOT_BAUD = 115200
SIZES = (0, 1, 100, 1023, 1024, 1025, 2048, 5000, 20_000)
ABC = hashlib.sha256(b"abc")


@pytest.fixture
def wire(native):
    return Wire(native)


def over(wire, **faults):
    link = FaultyLink(wire, random.Random(1), **faults)
    return connection_over(link), link


def draw_work(chance):
    """An algorithm, its keywords, and the reference."""
    key, length = chance.randbytes(chance.choice([0, 20, 200])), chance.choice([1, 64, 65, 700])
    return chance.choice(
        [
            ("sha256", {}, lambda data: hashlib.sha256(data).digest()),
            ("sha512", {"key": key}, lambda data: hmac.digest(key, data, "sha512")),
            ("shake128", {"length": length}, lambda data: hashlib.shake_128(data).digest(length)),
            ("blake2s", {"length": 20}, lambda data: hashlib.blake2s(data, digest_size=20).digest()),
        ]
    )


def assert_answers_at_boot_rate(wire):
    soc, _ = over(wire)
    assert soc.shell().run("hash text sha256 abc -e sw") == [ABC.hexdigest()]
    assert wire.board.baud == BOOT_BAUD


def test_a_thousand_faulty_transfers_never_give_a_wrong_digest(wire):
    outcomes = Counter()
    for seed in range(1000):
        chance = random.Random(seed)
        messages = [chance.randbytes(chance.choice(SIZES)) for _ in range(chance.choice([1, 1, 2, 5]))]
        algorithm, keywords, reference = draw_work(chance)
        faults = {
            "error_rate": chance.choice([1e-5, 1e-4, 2e-4, 1e-2]),
            "chatter": chance.choice([0, 0, 1e-3]),
            "max_baud": chance.choice([3_000_000, 3_000_000, 1_000_000, BOOT_BAUD]),
            "life": chance.uniform(0, 600 + sum(map(len, messages))) if seed % 5 == 0 else float("inf"),
        }
        soc = connection_over(FaultyLink(wire, chance, **faults))
        try:
            digests = soc.hash_many(algorithm, messages, engine="sw", **keywords)
            assert digests == list(map(reference, messages)), seed
            outcomes["right"] += 1
        except Killed:
            outcomes["killed"] += 1
        except TargetError:
            outcomes["error on a hopeless line" if faults["error_rate"] > 1e-3 else "error"] += 1
        assert_answers_at_boot_rate(wire)
    print(outcomes)
    assert outcomes["right"] > 550 and outcomes["killed"] > 150 and outcomes["error"] < 10


@pytest.mark.parametrize("max_baud", [3_000_000, 2_000_000, 921_600, BOOT_BAUD])
def test_the_rate_is_the_fastest_that_works(wire, max_baud):
    soc, _ = over(wire, max_baud=max_baud)
    assert soc.hash("sha256", b"abc", engine="sw") == ABC.digest()
    assert soc.shell().stream_baud == (460_800 if max_baud == 921_600 else max_baud)
    assert wire.board.baud == BOOT_BAUD and wire.now < 8


def test_damage_is_repaired_without_starting_again(wire):
    soc, link = over(wire, error_rate=2e-5)
    message = random.Random(2).randbytes(500_000)
    assert soc.hash("sha256", message, engine="sw") == hashlib.sha256(message).digest()
    assert link.written.count(b"hash stream") == 1 and 1.04 < len(link.written) / len(message) < 1.2


def test_a_board_whose_host_dies_returns_to_its_boot_rate_by_itself(wire):
    with pytest.raises(Killed):
        over(wire, life=3000)[0].hash("sha256", bytes(10_000), engine="sw")
    assert wire.board.baud == 3_000_000
    for _ in range(20):
        wire.wait(0.101)
    assert wire.board.baud == BOOT_BAUD


@pytest.mark.parametrize("seconds", [0.3, 5])
def test_a_host_that_pauses_loses_neither_a_digest_nor_its_rate(wire, seconds):
    class SlowDisk(io.BytesIO):
        def read(self, size):
            for _ in range(round(10 * seconds) * pauses.pop(self.tell(), 0)):
                wire.wait(0.101)
            return super().read(size)

    soc, _ = over(wire)
    pauses, message = {20_480: 1}, bytes(30_000)
    choice = soc.choose(find_algorithm("sha256"), "sw", None, None, b"")
    [job] = soc.hasher.run([Job(choice, Contents(SlowDisk(message), 0, len(message)), "slow")])
    assert job.digest == hashlib.sha256(message).digest() and not pauses
    assert soc.shell().stream_baud == 3_000_000


@pytest.mark.parametrize("left", [b"", b"\x02\x00\xffhalf a blo"])
def test_a_ymodem_transfer_that_was_left_is_cancelled(wire, left):
    wire.send(b"hash recv sha256 -e sw\r" + left)
    assert_answers_at_boot_rate(wire)


def test_small_files_wait_for_no_round_trip(wire):
    soc, _ = over(wire)
    assert soc.hash_many("sha256", [b"abc"] * 640, engine="sw") == [ABC.digest()] * 640
    assert wire.now < 20 * 0.016


def test_the_host_never_sends_the_tang_nanos_escape(wire):
    soc, link = over(wire, max_baud=BOOT_BAUD)
    message = b"".join(bytes([0x18 ^ mask, 0x03 ^ mask, 0x0D ^ mask]) for mask in range(256))
    assert soc.hash("sha256", message, engine="sw", key=message[:64]) == hmac.digest(message[:64], message, "sha256")
    assert b"\x18" not in link.written


def test_a_file_that_fails_to_be_read_leaves_the_board_free(wire):
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise OSError("the disk has failed")
            return super().read(size)

    soc, _ = over(wire)
    with pytest.raises(OSError, match="the disk has failed"):
        soc.hash("sha256", Failing(bytes(5000)), engine="sw")
    assert soc.hash("sha256", b"abc", engine="sw") == ABC.digest()


@pytest.mark.parametrize(("algorithm", "cause"), [("sha256", "no core for sha256"), ("jh-256", "neither a core nor")])
def test_absent_hardware_is_an_error_before_much_is_sent(wire, algorithm, cause):
    soc, link = over(wire)
    with pytest.raises(TargetError, match=cause):
        soc.hash(algorithm, bytes(1 << 20))
    assert len(link.written) < 4000


@given(st.lists(st.binary(min_size=1), max_size=4), st.integers(1, 9))
def test_frames_are_read_back_in_any_pieces_and_hold_no_line_end(contents, step):
    data, decoder = b"".join(map(frames.encode, contents)), frames.Decoder()
    assert [
        each for start in range(0, len(data), step) for each in decoder.feed(data[start : start + step])
    ] == contents
    assert not set(data) & set(b"\r\n\x18")


def test_the_firmware_bears_any_sound_request(native):
    chance = random.Random(3)
    native.write("hash stream 0\r")
    for number in range(3000):
        kind, name = chance.choice(b"CCDEMX"), chance.choice([b"sha256", b"shake128", b"blake2s", b"x" * 16])
        size = chance.choice([0, 1, 32, 64, 65, 2**32 - 1]).to_bytes(4, "little")
        payload = size + bytes([1, chance.randrange(2)]) + name.ljust(16, b"\0") + chance.randbytes(1002)
        native.write(frames.encode(bytes([kind, number % 256]) + payload[: chance.choice([0, 5, 22, 40, 1024])]))
    assert len(frames.Decoder().feed(native.settle())) > 3000
    assert native.run("hash text sha256 abc -e sw") == [ABC.hexdigest()]
