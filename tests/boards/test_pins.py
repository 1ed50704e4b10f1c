"""The ULX3S design at its pins: UART, reset button, LED and flash, and the sample that checks an image in flash."""

import hashlib
import random
import shutil
import struct
from contextlib import contextmanager
from pathlib import Path

import pytest

from hashsoc.boards.flow.design import choose_design
from hashsoc.boards.flow.project import DESCRIPTION_FILE, RAM_FILE, elaborate
from hashsoc.firmware import SOURCES
from hashsoc.gateware.names import select_cores
from hashsoc.soc.description import Description
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.image import load_image, memory_words
from support.board_bench import PRESS_RESET, compile_bench, power_up
from support.uart_session import PROMPT

pytestmark = pytest.mark.xdist_group("ulx3s-bench")

PROGRAMS = Path(__file__).parents[1] / "firmware" / "programs"
PAYLOAD = random.Random(1).randbytes(5001)
ABC = hashlib.sha256(b"abc").hexdigest()
KEY_HASH, SECURITY_COUNTER = 0x01, 0x50
DIGEST_RECORDS = {"sha256": 0x10, "sha384": 0x11, "sha512": 0x12}
AES128, AES256, NOT_BOOTABLE, RAM_LOAD = 0x04, 0x08, 0x10, 0x20


def board_with(cores):
    design = choose_design("ulx3s", None, select_cores(cores), 1_000_000)
    project = elaborate(design)
    soc = Description.load(project / DESCRIPTION_FILE)
    program = compile_bench(design, sorted(project.glob("*.v")))

    @contextmanager
    def run(folder, application=None, flash=b"", **chip):
        for contents in project.glob("*.init"):
            shutil.copy(contents, folder)
        image = load_image(build_firmware(soc, "baremetal", (), application), soc.regions["main_ram"])
        (folder / RAM_FILE).write_text(memory_words(image))
        with power_up(program, design, folder, flash, **chip) as session:
            yield session

    return run


@pytest.fixture(scope="module")
def board():
    return board_with("sha256")


def test_the_led_lights_for_a_hash(board, tmp_path):
    with board(tmp_path) as shell:
        shell.until(PROMPT)
        assert (tmp_path / "led.log").read_text() == ""
        assert shell.command("hash text sha256 abc") == [ABC]
        assert (tmp_path / "led.log").read_text().split()[0] == "1"


def test_a_first_application_runs(board, tmp_path):
    with board(tmp_path, PROGRAMS / "first") as program:
        assert hashlib.sha256(b"a" * 100_000).hexdigest().encode() in program.until(b"destroyed", b"error")


def test_an_overflow_is_reported_on_the_uart(board, tmp_path):
    (application := tmp_path / "app").mkdir()
    (application / "main.c").write_text("int main(void) { volatile char big[1 << 20]; return big[0] = 1; }\n")
    with board(tmp_path, application) as program:
        assert program.until(b"near 0x", b"returned").startswith(b"\r\nerror: the stack overflowed")


def test_the_reset_button_restarts_the_shell_in_the_middle_of_a_job(board, tmp_path):
    with board(tmp_path) as shell:
        banner = shell.until(PROMPT)
        shell.send(b"hash mem sha256 0x20000000 0x1000000\r")
        shell.until(b"\n")
        shell.send(PRESS_RESET)
        assert shell.until(PROMPT) == banner
        assert shell.command("hash text sha256 abc") == [ABC]


def test_the_shell_hashes_flash_from_any_address(board, tmp_path):
    with board(tmp_path, flash=PAYLOAD) as shell:
        shell.until(PROMPT)
        assert shell.command("hash mem sha256 0x20800003 999") == [hashlib.sha256(PAYLOAD[3:1002]).hexdigest()]
        assert shell.command("hash mem sha256 0x20ffffff 2")[0].startswith("error:")


def records(magic, *items):
    body = b"".join(struct.pack("<HH", kind, len(value)) + value for kind, value in items)
    return struct.pack("<HH", magic, 4 + len(body)) + body


def mcuboot_image(protected=b"", before_digest=(), algorithm="sha256", kind=None, payload_bytes=None, flags=0):
    header = struct.pack("<IIHHII", 0x96F3B83D, 0, 32, len(protected), payload_bytes or len(PAYLOAD), flags)
    covered = header.ljust(32, b"\0") + PAYLOAD + protected
    digest = (kind or DIGEST_RECORDS[algorithm], hashlib.new(algorithm, covered).digest())
    return covered + records(0x6907, *before_digest, digest)


def flipped(image, place):
    damaged = bytearray(image)
    damaged[place] ^= 1
    return bytes(damaged)


INTACT, DAMAGED = "the image is intact", "error: the image is damaged"
NO_DIGEST = "error: the image has no digest where its header says"
ENCRYPTED = "error: the image is encrypted, and its digest cannot be checked without the key"
IMAGES = {
    "plain": (mcuboot_image(), INTACT),
    "more records": (mcuboot_image(records(0x6908, (SECURITY_COUNTER, bytes(4))), [(KEY_HASH, bytes(32))]), INTACT),
    "bit of the header": (flipped(mcuboot_image(), 20), DAMAGED),
    "last bit of the payload": (flipped(mcuboot_image(), 32 + len(PAYLOAD) - 1), DAMAGED),
    "bit of the digest": (flipped(mcuboot_image(), -1), DAMAGED),
    "erased": (b"", "error: there is no image"),
    "no digest": (mcuboot_image(kind=KEY_HASH), NO_DIGEST),
    "size that wraps": (mcuboot_image(payload_bytes=2**32 - 1), "error: the image passes the end of the flash"),
    "for RAM": (mcuboot_image(flags=RAM_LOAD), INTACT),
    "AES-128": (flipped(mcuboot_image(flags=AES128), 40), ENCRYPTED),
    "AES-256": (flipped(mcuboot_image(flags=AES256), 40), ENCRYPTED),
    "not bootable": (mcuboot_image(flags=NOT_BOOTABLE), "error: the image is marked as not bootable"),
    "no core": (
        mcuboot_image(algorithm="sha384"),
        "error: the image's digest is SHA-384, so build with --cores sha512",
    ),
}


def boot_check(board, folder, image, **chip):
    with board(folder, SOURCES / "samples" / "boot_check", image, **chip) as sample:
        return (sample.until(b"intact", b"error:") + sample.until(b"\n")).decode().splitlines()


@pytest.mark.parametrize("case", IMAGES)
def test_boot_check(board, tmp_path, case):
    image, verdict = IMAGES[case]
    assert boot_check(board, tmp_path, image)[-1] == verdict


@pytest.mark.parametrize("mib", [4, 8])
def test_boot_check_finds_the_upper_half_of_a_smaller_chip(board, tmp_path, mib):
    lines = boot_check(board, tmp_path, mcuboot_image(), chip_bytes=mib << 20)
    assert (lines[0].split()[-1], lines[-1]) == (hex(mib << 19), INTACT)


@pytest.mark.exhaustive
@pytest.mark.parametrize("algorithm", ["sha384", "sha512"])
def test_boot_check_with_a_longer_digest(tmp_path, algorithm):
    board, image = board_with("sha512"), mcuboot_image(algorithm=algorithm)
    assert boot_check(board, tmp_path, image)[-1] == INTACT
    assert boot_check(board, tmp_path, flipped(image, -1))[-1] == DAMAGED
