"""A board's flash and DRAM, against the models of their chips, which end the simulation if they are misused."""

import hashlib
import json
import random
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import pytest

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow.design import choose_design, find_board
from hashsoc.firmware import SOURCES
from hashsoc.gateware.names import algorithms_of, select_cores
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.memories import DRAM_ORIGIN, FLASH_ORIGIN, RAM_ORIGIN, FlashChip
from hashsoc.soc.peripherals.dram import geometry
from hashsoc.soc.sim.contents import Contents, FlashMode, Placement
from hashsoc.soc.sim.simulator import Ending, Simulator
from support import ymodem
from support.command import BAREMETAL, hashsoc, output_of, the_error
from support.native import FIRMWARE
from support.uart_session import PROMPT, Session

pytestmark = pytest.mark.xdist_group("ulx3s")

DATA = random.Random(1).randbytes(1500)
IN_RAM, IN_FLASH, IN_DRAM = RAM_ORIGIN + 0x30001, FLASH_ORIGIN + 0x100003, DRAM_ORIGIN + 0x3FF05
PLACED = [Placement("data", address, DATA) for address in (IN_RAM, IN_FLASH, IN_DRAM)]
RIGHT = hashlib.sha256(DATA).hexdigest()
ISSI, WINBOND_4_MIB, CYPRESS, GIGADEVICE, UNKNOWN_MAKER = 0x9D6018, 0xEF4016, 0x012018, 0xC84015, 0x204018


@cache
def simulator(board="ulx3s", dram=None):
    design = choose_design(board, None, None, 115200, dram)
    return Simulator(design.cores, machine=design.machine)


@contextmanager
def shell_on(board, placements=PLACED, **chips):
    """The session, and the warnings of its boot."""
    firmware = build_firmware(board.soc, "baremetal", ())
    with board.run(firmware, contents=Contents(placements, **chips)) as process:
        shell = Session(process)
        lines = shell.until(PROMPT).decode().splitlines()
        yield shell, [line.removeprefix("warning: ") for line in lines if line.startswith("warning: ")]


def digest_at(shell, address, size=None):
    return shell.command(f"hash mem sha256 {address:#x} {size or len(DATA)}")[0]


@pytest.mark.parametrize("name", BOARD_NAMES)
def test_a_boards_facts_agree_with_litedram_and_its_platform(name):
    board = find_board(name)
    platform = board.devices[0].platform()
    assert hasattr(platform.request("spiflash"), "hold") == (board.flash.lines == 4)
    if board.dram:
        chip, (_, pads) = board.dram.chip, board.dram.pads(platform)
        assert (len(pads.dq), hasattr(pads, "dm")) == (chip.data_bits, chip.has_masks)
        assert 4 * chip.data_bits << sum(geometry(chip)) == 8 * chip.size


def test_the_shell_hashes_all_three_memories_and_the_boot_changes_none():
    """The DRAM's test uses its first words, and one within `IN_DRAM`."""
    ends = [Placement("end", address, DATA) for address in (DRAM_ORIGIN, DRAM_ORIGIN + (32 << 20) - len(DATA))]
    with shell_on(simulator(), [*PLACED, *ends]) as (shell, warnings):
        assert warnings == []
        assert {"flash: 16777216", "flash_lines: 4", "dram: 33554432"} <= {*shell.command("hash info")}
        assert [digest_at(shell, each.address) for each in (*PLACED, *ends)] == [RIGHT] * 5
        assert digest_at(shell, ends[1].address + 1).startswith("error:")


@pytest.mark.exhaustive
@pytest.mark.parametrize("mhz", [5, 86])
def test_the_chips_times_follow_the_clock(mhz):
    """At 86 MHz the flash's clock takes three cycles."""
    design = choose_design("ulx3s", None, select_cores("sha256"), 115200)
    with shell_on(Simulator(design.cores, machine=replace(design.machine, clock_hz=mhz * 10**6))) as (shell, warnings):
        assert warnings == []
        assert [digest_at(shell, each.address) for each in PLACED] == [RIGHT] * 3


QUAD_OFF = "the flash's quad mode is off, so it is read on two lines; see 'hash flash quad'"
CHIPS = {
    "ISSI, quad mode off": ({"quad_mode": False}, 2, QUAD_OFF),
    "Winbond": ({"jedec_id": WINBOND_4_MIB}, 4, None),
    "Cypress, quad mode off": ({"jedec_id": CYPRESS, "quad_mode": False}, 2, QUAD_OFF),
    "asleep": ({"flash_mode": FlashMode.ASLEEP}, 4, None),
    "in a continuous dual read": ({"flash_mode": FlashMode.CONTINUOUS_DUAL}, 4, None),
    "in a continuous quad read": ({"flash_mode": FlashMode.CONTINUOUS_QUAD}, 4, None),
    "ISSI, in QPI mode": ({"flash_mode": FlashMode.QPI}, 4, None),
    "Winbond, in QPI mode": ({"flash_mode": FlashMode.QPI, "jedec_id": WINBOND_4_MIB}, 4, None),
    "unknown maker": ({"jedec_id": UNKNOWN_MAKER}, 2, "the flash's maker is not known, so it is read on two lines"),
    "IO3 stuck": ({"stuck_flash_lines": 8}, 2, "the flash misreads on four lines, so it is read on two"),
    "IO0 stuck": ({"stuck_flash_lines": 1}, 1, "the flash misreads when fast, so it is read on one line"),
    "blank": (
        {"stuck_flash_lines": 4, "placements": [*PLACED, Placement("erased", FLASH_ORIGIN, b"\xff")]},
        1,
        "the flash is too blank to test a fast read, so it is read on one line",
    ),
}


@pytest.mark.parametrize("case", CHIPS)
def test_the_flash_is_read_as_fast_as_is_safe(case):
    chips, lines, warning = CHIPS[case]
    with shell_on(simulator(), **chips) as (shell, warnings):
        assert warnings == [warning] * bool(warning)
        assert f"flash_lines: {lines}" in shell.command("hash info")
        assert digest_at(shell, IN_FLASH) == RIGHT


@pytest.mark.parametrize("chip", [ISSI, WINBOND_4_MIB, CYPRESS])
def test_the_shell_changes_the_flashs_settings(chip):
    with shell_on(simulator(), jedec_id=chip, quad_mode=False, flash_protection=0x04) as (shell, _):
        assert shell.command("hash flash quad") == ["quad mode is on from the next reset"]
        assert shell.command("hash flash unprotect") == ["the flash can be written"]
        assert digest_at(shell, IN_FLASH) == RIGHT


def test_the_settings_of_an_unknown_chip_are_left_alone():
    with shell_on(simulator(), jedec_id=UNKNOWN_MAKER) as (shell, _):
        assert shell.command("hash flash quad") == ["error: no such setting is known for this board's flash"]
        assert shell.command("hash flash")[0].startswith("error: usage:")


def test_a_smaller_flash_ends_where_the_chip_does():
    with shell_on(simulator(), jedec_id=WINBOND_4_MIB) as (shell, _):
        assert digest_at(shell, FLASH_ORIGIN + (4 << 20) - 9, 9) == hashlib.sha256(b"\xff" * 9).hexdigest()
        assert digest_at(shell, FLASH_ORIGIN + (4 << 20) - 9, 10).startswith("error:")


@pytest.mark.parametrize(
    ("chips", "warning", "lost"),
    [
        ({"stuck_dram_data": 1 << 11}, "the DRAM failed its test, and is not used", IN_DRAM),
        ({"stuck_dram_rows": 1 << 12}, "the DRAM failed its test, and is not used", IN_DRAM),
        ({"jedec_id": 0x000018}, "the flash does not answer, and is not used", IN_FLASH),
    ],
)
def test_a_faulty_memory_gets_one_line_and_is_refused(chips, warning, lost):
    with shell_on(simulator(), **chips) as (shell, warnings):
        assert warnings == [warning]
        for address in (IN_RAM, IN_FLASH, IN_DRAM):
            assert digest_at(shell, address).startswith("error:" if address == lost else RIGHT)


def receive(shell, arguments, files):
    """The lines that `hash recv` prints."""
    shell.send(f"hash recv sha256 {arguments}\r".encode())
    shell.until(b"\r\n" + ymodem.READY)
    for name, data in files.items():
        for packet in (ymodem.header(name, len(data)), *ymodem.blocks(data, 1024), ymodem.EOT):
            shell.send(packet)
            if not shell.until(ymodem.ACK, ymodem.CAN).endswith(ymodem.ACK):
                return shell.until(PROMPT).decode().splitlines()[1:-1]
    shell.send(ymodem.END_OF_BATCH)
    return shell.until(PROMPT).decode().splitlines()[1:-1]


def test_received_files_stay_in_dram():
    with shell_on(simulator()) as (shell, _):
        lines = receive(shell, "-s 0x50000001", {b"a": b"abc", b"b": DATA})
        assert lines[1:] == ["stored: 0x50000001 3", f"{RIGHT}  b", "stored: 0x50000004 1500"]
        assert digest_at(shell, 0x50000004) == RIGHT
        assert shell.command(f"hash recv sha256 -s {RAM_ORIGIN}")[0].startswith("error: -s")


@pytest.mark.exhaustive  # a cancelled transfer waits out the board's real times
def test_a_received_file_stops_at_the_end_of_dram():
    with shell_on(simulator()) as (shell, _):
        lines = receive(shell, f"-s {DRAM_ORIGIN + (32 << 20) - 4}", {b"fits": b"abcd", b"more": b"e"})
        assert lines[1:] == ["stored: 0x51fffffc 4", "error: a file passes the end of the DRAM"]


@pytest.mark.parametrize("source", ["dram", "flash"])
def test_bench_compares_the_engines_on_each_memory(source):
    arguments = ["bench", "--board", "ulx3s", "--source", source, "-a", "sha256", "--sizes", "1000", "--offset", "3"]
    document = json.loads(output_of(*arguments, *BAREMETAL, "--json"))
    assert (document["platform"]["target"], document["method"]["source"]) == ("ulx3s", source)
    assert document["results"][0]["verified"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--source flash", "needs --board"),
        ("--board colorlight-i5 --source dram", "needs --dram"),
        ("--board colorlight-i5 --source flash --sizes 2097153", "do not fit colorlight-i5's flash of 2,097,152"),
    ],
)
def test_bench_refuses_a_memory_that_is_absent_or_too_small(line, cause):
    assert cause in the_error(hashsoc("bench", *line.split()), status=2)


def ending_of(name, jedec_id, **settings):
    """A program's output, its errors and its status. The flash's second half starts with three sectors of zeros."""
    board, chip = simulator(), FlashChip(jedec_id, lines=4)
    firmware = build_firmware(
        board.soc, "baremetal", algorithms_of(select_cores("sha256")), FIRMWARE / "programs" / name
    )
    zeros = Placement("zeros", FLASH_ORIGIN + chip.size // 2, bytes(3 * chip.sector_bytes))
    contents = Contents([zeros], jedec_id=jedec_id, **settings)
    with board.run(firmware, contents=contents, errors=subprocess.PIPE) as process:
        return process.stdout.read(), process.stderr.read(), process.wait()


@pytest.mark.parametrize(
    ("name", "chip"),
    [
        ("flash_writer", WINBOND_4_MIB),
        ("flash_writer", CYPRESS),
        ("flash_readers", ISSI),
        ("store_storm", ISSI),
    ],
)
def test_a_program_that_checks_itself(name, chip):
    assert ending_of(name, chip) == (b"", b"", Ending.FINISHED)


@pytest.mark.parametrize(("chip", "bits"), [(ISSI, 0x20), (GIGADEVICE, 0x9C), (WINBOND_4_MIB, 0x4000), (CYPRESS, 0x04)])
def test_a_program_turns_quad_mode_on_and_protection_off(chip, bits):
    output, *ending = ending_of("flash_protected", chip, quad_mode=False, flash_protection=bits)
    assert (output.decode().strip(), *ending) == (f"warning: {QUAD_OFF}", b"", Ending.FINISHED)


def test_a_store_to_the_flash_is_reported_before_its_value_is_shown():
    output, errors, _ = ending_of("flash_store", ISSI)
    assert b" near 0x" in errors
    assert not output.startswith(b"a")


@pytest.mark.parametrize("size", [5000, pytest.param(1 << 20, marks=pytest.mark.exhaustive)])
def test_boot_check_accepts_an_image_of_imgtool_and_rejects_one_bit_changed(tmp_path, size):
    """By the commands of docs/secure-boot.md."""
    payload, image = tmp_path / "payload.bin", tmp_path / "image.bin"
    payload.write_bytes(random.Random(2).randbytes(size))
    sign = ["sign", "-v", "1.0", "-H", "32", "--pad-header", "-S", "0x800000", payload, image]
    subprocess.run([sys.executable, "-m", "imgtool.main", *sign], check=True)
    run = ["sim", "--board", "ulx3s", "--place", f"{image}@0x20800000", "--app", SOURCES / "samples" / "boot_check"]
    intact = hashsoc(*run)
    assert (intact.returncode, intact.stdout.splitlines()[-1]) == (0, b"the image is intact")
    content = bytearray(image.read_bytes())
    content[size] ^= 0x10
    image.write_bytes(content)
    damaged = hashsoc(*run)
    assert (damaged.returncode, damaged.stdout.splitlines()[-1]) == (1, b"error: the image is damaged")
