"""`hash recv`, with a sender that can misbehave, and with lrzsz."""

import hashlib
import hmac
import os
import shutil
import subprocess

import pytest
import serial
from Crypto.Hash import KMAC128, cSHAKE128

from support.answers import pattern
from support.command import read_until, simulated_board
from support.shell import SYSTEMS, connect, native_fixture, shell_fixture, system_fixture  # noqa: F401
from support.ymodem import (
    ACK,
    CAN,
    EOT,
    NAK,
    READY,
    block,
    blocks,
    cancelled,
    exchange,
    finish,
    header,
    send_file,
    start,
)

DATA = pattern(300)
FIRST, SECOND, THIRD = blocks(DATA)
AWKWARD_FILES = {"empty": b"", "padded": b"abc\x1a\x1a", "every-byte": bytes(range(256)), "long": pattern(1025)}


def result(name, data):
    return f"{hashlib.sha256(data).hexdigest()}  {name}"


def flip(packet, place, bit=0):
    return packet[:place] + bytes([packet[place] ^ 1 << bit]) + packet[place + 1 :]


def begin_file(terminal):
    start(terminal)
    exchange(terminal, header(b"f", len(DATA)), ACK + READY)
    exchange(terminal, FIRST, ACK)


def assert_file_ends_well(terminal, *packets):
    for packet in packets:
        exchange(terminal, packet, ACK)
    exchange(terminal, EOT, ACK + READY)
    assert finish(terminal) == [result("f", DATA)]


def assert_prompt_works(terminal):
    assert terminal.run(f"hash text sha256 abc {terminal.engine}") == [hashlib.sha256(b"abc").hexdigest()]


def test_a_batch_of_awkward_files(shell):
    start(shell, end="\r\n")
    for size in (128, 1024):
        for name, data in AWKWARD_FILES.items():
            send_file(shell, name.encode(), data, size)
    assert finish(shell) == 2 * [result(name, data) for name, data in AWKWARD_FILES.items()]


def test_keys_lengths_and_cycles(shell):
    for arguments, digest in {
        "sha256 -k 6b6579": hmac.digest(b"key", DATA, "sha256").hex(),
        f"shake128 -k {bytes(16).hex()} -C a": KMAC128.new(
            key=bytes(16), custom=b"a", data=DATA, mac_len=32
        ).hexdigest(),
        "shake128 -l 200 -C a": cSHAKE128.new(DATA, b"a").read(200).hex(),
        "shake128 -l 5": hashlib.shake_128(DATA).hexdigest(5),
        "shake128 -l 200": hashlib.shake_128(DATA).hexdigest(200),
    }.items():
        start(shell, f"{arguments} -c")
        send_file(shell, b"a", DATA)
        send_file(shell, b"b", DATA)
        lines = finish(shell)
        assert lines[::2] == [f"{digest}  a", f"{digest}  b"]
        assert all(int(line.removeprefix("cycles: ")) > 0 for line in lines[1::2]) and len(lines) == 4


def test_damaged_and_repeated_blocks_are_survived(shell):
    start(shell)
    exchange(shell, flip(header(b"f", len(DATA)), 9), READY)
    for _ in range(2):
        exchange(shell, header(b"f", len(DATA)), ACK + READY)
    exchange(shell, flip(FIRST, 50), NAK)
    for packet in (FIRST, FIRST, SECOND, THIRD, THIRD):
        exchange(shell, packet, ACK)
    exchange(shell, EOT, ACK + READY)
    assert_file_ends_well(shell)  # with a second EOT


def test_a_missing_block_ends_the_transfer(shell):
    begin_file(shell)
    shell.write(THIRD)
    assert cancelled(shell) == ["error: a block is missing"]
    assert_prompt_works(shell)


@pytest.mark.parametrize("key", [CAN * 2, b"\x03"])
def test_cancelling_keeps_the_finished_files(shell, key):
    start(shell)
    send_file(shell, b"whole", DATA)
    exchange(shell, header(b"cut", len(DATA)), ACK + READY)
    shell.write(key)
    assert shell.lines() == [result("whole", DATA), "error: the transfer was cancelled"]
    assert_prompt_works(shell)


@pytest.mark.parametrize("where", ["native", *(pytest.param(each, marks=pytest.mark.exhaustive) for each in SYSTEMS)])
def test_a_transfer_that_stops(where):
    with connect(where) as terminal:
        begin_file(terminal)
        exchange(terminal, SECOND[:70], NAK * 9)
        assert cancelled(terminal) == ["error: the transfer stopped"]
        assert_prompt_works(terminal)


def test_the_receiver_waits_a_minute_for_a_sender(native):
    start(native)
    assert cancelled(native) == ["error: no transfer began"]
    assert native.milliseconds == pytest.approx(60_000, rel=0.01)


def test_any_flipped_bit_or_lost_byte_is_retried(native):
    flipped = [flip(SECOND, place, bit) for place in (0, 1, 2, 3, 130, 131, 132) for bit in range(8)]
    shortened = [SECOND[:place] + SECOND[place + 1 :] for place in (0, 1, 2, 60, 132)]
    for packet in (*flipped, *shortened, EOT, EOT + SECOND[1:], CAN + SECOND[1:], b""):
        begin_file(native)
        exchange(native, packet, NAK)
        assert_file_ends_well(native, SECOND, THIRD)


def test_an_overrun_is_retried(native):
    begin_file(native)
    native.write(SECOND[:40])
    native.overflow()
    exchange(native, SECOND[80:], NAK)
    assert_file_ends_well(native, SECOND, THIRD)


@pytest.mark.parametrize(("packet", "answer"), [(flip(SECOND, 9), NAK), (FIRST, ACK)])
def test_ten_tries_for_a_block(native, packet, answer):
    begin_file(native)
    for _ in range(9):
        exchange(native, packet, answer)
    native.write(packet)
    assert "too many blocks" in cancelled(native)[0]


def test_endless_noise_ends_the_transfer(native):
    start(native)
    native.write(b"x" * 300_000)
    assert b"too many blocks" in native.received


def test_block_numbers_wrap_and_sizes_may_mix(native):
    data = pattern(300 * 128 + 1000)
    start(native)
    exchange(native, header(b"f", f"{len(data)} 14000000000 100644 0 1 {len(data)}"), ACK + READY)
    for packet in (*blocks(data[:-1000]), block(301, data[-1000:], 1024), block(302, b"")):
        exchange(native, packet, ACK)
    exchange(native, EOT, ACK + READY)
    assert finish(native) == [result("f", data)]


@pytest.mark.parametrize(
    ("packets", "cause"),
    [
        ([FIRST], "no header"),
        ([header(b"f", "")], "gives no size"),
        ([header(b"f", "-1")], "gives no size"),
        ([header(b"f", "12x")], "gives no size"),
        ([block(0, b"n" * 1024, 1024)], "gives no size"),
        ([header(b"f", 2**32)], "smaller than 4 GiB"),
        ([header(b"f", 10**30)], "smaller than 4 GiB"),
        ([header(b"f", 128), FIRST, SECOND], "longer than its header"),
        ([header(b"f", 129), FIRST, EOT, EOT], "shorter than its header"),
    ],
)
def test_a_file_of_uncertain_size_gives_no_digest(native, packets, cause):
    start(native)
    for packet in packets:
        native.write(packet)
        if packet == EOT:
            native.receive()  # it counts only if the line then falls quiet
    [error] = cancelled(native)
    assert error.startswith("error: ") and cause in error
    assert_prompt_works(native)


def test_a_sender_at_the_end_of_a_file_is_let_go_before_anything_is_printed(native):
    start(native)
    send_file(native, b"whole", DATA)
    exchange(native, header(b"short", 129), ACK + READY)
    exchange(native, FIRST, ACK)
    exchange(native, EOT, NAK)
    exchange(native, EOT, CAN * 5)
    exchange(native, EOT, ACK)
    assert cancelled(native) == [result("whole", DATA), "error: the file is shorter than its header says"]


def test_a_name_cannot_control_the_terminal(native):
    start(native)
    send_file(native, "é日🙂 %s\x1b[2J\r\n\x7f\x9b".encode() + b"\x9b\xc0\x9b\xed\xa0\x80\xe2\x82", b"")
    send_file(native, b"n" * 1000, b"")
    shown = r"é日🙂 %s\x1b[2J\x0d\x0a\x7f\xc2\x9b\x9b\xc0\x9b\xed\xa0\x80\xe2\x82"
    assert finish(native) == [result(shown, b""), result("n" * 1000, b"")]


def test_a_batch_past_the_limit_keeps_what_fits(native):
    names = [f"file-{number:018}" for number in range(112)]  # 7 KiB, at 64 bytes each
    start(native)
    for name in names:
        send_file(native, name.encode(), name.encode())
    native.write(header(b"one more", 0))
    *results, error = cancelled(native)
    assert results == [result(name, name.encode()) for name in names]
    assert "too many files" in error


@pytest.mark.skipif(not shutil.which("sb"), reason="lrzsz is not installed")
@pytest.mark.parametrize(("options", "stale"), [([], 0), (["-k"], 2)], ids=["short", "long-and-late"])
def test_lrzsz_at_the_real_baud_rate(system, options, stale, tmp_path):
    """A sender that starts late finds several invitations waiting."""
    for name, data in AWKWARD_FILES.items():
        (tmp_path / name).write_bytes(data)
    with connect(system, 1_000_000) as soc:
        soc.write("hash recv sha256\r")
        soc.until(b"\r\n" + READY)
        for _ in range(stale):
            exchange(soc, b"?", READY)  # sooner than a time-out
        command, line = ["sb", "-q", *options, *AWKWARD_FILES], soc.process.stdin
        with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=line) as sender:
            os.write(sender.stdin.fileno(), READY * (1 + stale))
            # The receiver's answers go through here, so that the text after them cannot be swallowed.
            while (byte := soc.read_byte()) != b"\r":
                os.write(sender.stdin.fileno(), byte)
        assert sender.returncode == 0 and soc.read_byte() == b"\n"
        assert soc.lines() == [result(name, data) for name, data in AWKWARD_FILES.items()]


@pytest.mark.exhaustive
@pytest.mark.skipif(not shutil.which("sb"), reason="lrzsz is not installed")
def test_lrzsz_leaves_the_results_to_be_seen_when_a_last_block_is_refused(tmp_path):
    (tmp_path / "fits").write_bytes(b"a")
    (tmp_path / "more").write_bytes(bytes(127))
    with simulated_board(link := tmp_path / "port", "--board", "ulx3s"), serial.Serial(str(link)) as port:
        port.write(b"hash recv sha256 -s 0x51ffff9c\r")
        port.read_until(b"9c\r\n")
        os.set_blocking(port.fileno(), True)
        subprocess.run(["sb", "-q", "fits", "more"], cwd=tmp_path, stdin=port, stdout=port)
        shown = read_until(port.fileno(), b"uart:~$ ").decode()
    assert result("fits", b"a") in shown and "error: a file passes the end of the DRAM" in shown
