"""Programs in DRAM, `hashsoc run`, and GDB in the simulation and over the line."""

import hashlib
import random
import re
import subprocess
from pathlib import Path

import pytest

from hashsoc.host.client.link import TargetError, open_port
from hashsoc.host.client.shell import CommandFailed, Shell
from hashsoc.host.program import load
from hashsoc.soc.memories import DRAM_ORIGIN
from hashsoc.soc.zephyr import find_workspace
from support.command import (
    SLOW_BOARD,
    hashsoc,
    output_of,
    press_ctrl_c,
    read_until,
    simulated_board,
    started,
    the_error,
    wait_until,
)
from support.gdb import debug

PROGRAMS = Path(__file__).parent / "programs"
ENDINGS = PROGRAMS / "endings"
ABC = hashlib.sha256(b"abc").hexdigest()


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with simulated_board(link := tmp_path_factory.mktemp("board") / "port", "--board", "ulx3s"):
        yield link


def run(port, *arguments, **options):
    return hashsoc("run", "--port", port, *arguments, env=SLOW_BOARD, **options)


def shell_is_back(port):
    return output_of("sum", "--port", port, input=b"abc", env=SLOW_BOARD).startswith(ABC)


def large_program(folder, size):
    """Its options, and its output."""
    (folder / "blob").write_bytes(blob := random.Random(size).randbytes(size))
    options = ("--app", PROGRAMS / "large", "--cflags", f"-DBLOB='\"{folder / 'blob'}\"'")
    return options, hashlib.sha3_256(blob).hexdigest().encode()


def test_a_program_too_large_for_ram_is_told_of_the_dram_and_runs_there(tmp_path):
    options, digest = large_program(tmp_path, 300_000)
    assert b"; --link-address 0x50000000 puts it in the DRAM" in hashsoc("sim", "--board", "ulx3s", *options).stderr
    done = hashsoc("sim", "--board", "ulx3s", *options, "--link-address", "0x50001000")
    assert done.stdout == digest and done.stderr.endswith(b"error: main returned 7\n")


@pytest.mark.parametrize("address", ["0", "0x20800000", "0x40010008", "0x50000000"])
def test_a_link_address_must_be_in_a_memory_that_the_soc_has(address):
    assert "must be a multiple of 16 in RAM" in the_error(
        hashsoc("sim", "--app", ENDINGS, "--link-address", address), 2
    )


@pytest.mark.exhaustive
def test_a_mebibyte_crosses_the_real_line(tmp_path):
    options, digest = large_program(tmp_path, 1 << 20)
    with simulated_board(link := tmp_path / "port", "--board", "ulx3s", "--real-baud"):
        done = run(link, *options)
        assert (done.returncode, done.stdout) == (1, digest) and done.stderr.endswith(b"error: main returned 7\n")
        assert shell_is_back(link)


ENDS = {
    b"0 \x1c\x1f\x03\nhash list\n": "",
    b"odd address\n": r"a load from the misaligned address .* in load .*\n  called from main .*",
    b"recursion\n": r"the stack overflowed .* in recurse .*\n  called from recurse .*, again and again",
    b"reset\n": "the program has reset the SoC",
    b"silence\n": r"the program was stopped after 3 silent seconds; .* in main .*",
}


@pytest.mark.parametrize("text", ENDS)
def test_a_programs_end_is_told_as_in_the_simulation(port, text):
    done = run(port, "--app", ENDINGS, *["--idle-seconds", "3"] * (b"silence" in text), input=text)
    assert done.returncode == bool(ENDS[text]) and done.stdout.startswith(text.partition(b"\n")[0] + b"\r\n")
    assert re.fullmatch(ENDS[text], done.stderr.decode().partition("error: ")[2].strip())


def test_ctrl_c_brings_the_shell_back_from_a_program_that_takes_no_interrupt(port):
    with started("run", "--port", port, "--app", ENDINGS, stdin=subprocess.PIPE, env=SLOW_BOARD) as job:
        job.stdin.write(b"masked silence\n")
        read_until(job.stdout.fileno(), b"silence\r\n")
        press_ctrl_c(job)
    with open_port(str(port), 115200, 60) as link:
        link.write(b"hash text sha256 abc\r")
        read_until(link._port.fileno(), ABC.encode())


def test_a_damaged_line_loads_the_right_bytes_and_a_part_never_starts(port):
    chance, image = random.Random(1), random.Random(2).randbytes(20_000)
    with open_port(str(port), 115200, 60) as link:
        shell, write = Shell(link, 120, 120), link.write

        def damaging(data):
            if len(data) > 1000 and chance.random() < 0.1:
                place = chance.randrange(len(data))
                data = data[:place] + chance.randbytes(chance.randrange(3)) + data[place + 1 :]
                damaging.count += 1
            write(data)

        link.write, damaging.count = damaging, 0
        load.send(shell, image, DRAM_ORIGIN)
        assert damaging.count
        assert shell.run(f"hash mem sha256 {DRAM_ORIGIN} {len(image)}") == [hashlib.sha256(image).hexdigest()]
        with pytest.raises(CommandFailed, match="no such program has arrived"):
            shell.run(f"hash start {DRAM_ORIGIN} {len(image) + 1}")
        with pytest.raises(TargetError, match="has no room"):
            load.send(shell, image, 0x4000_0000)


def test_a_board_with_no_dram_names_the_other_way(tmp_path):
    with simulated_board(link := tmp_path / "port"):
        assert "`hashsoc build --app DIR --load`" in the_error(run(link, "--app", ENDINGS))


@pytest.fixture(params=["sim", "run"])
def debugging(request, tmp_path):
    command = ("sim",) if request.param == "sim" else ("run", "--port", request.getfixturevalue("port"))
    return lambda *arguments, **options: debug(command, tmp_path, *arguments, env=SLOW_BOARD, **options)


def in_order(text, *patterns):
    assert re.search("(?s:.*)".join(patterns), text), text


def test_gdb_breaks_steps_looks_changes_and_interrupts(debugging):
    orders = (
        *("break twice", "continue", "continue", "backtrace", "next", "print doubled", "delete", "finish"),
        *("set var total = 1000", "x/w 8", "print twice(21)", "tbreak tick", "continue", "step", "continue"),
        *("info symbol $pc", "set var waiting = 0", "continue"),
    )
    said, status, output, messages = debugging(b"wait\n", *orders, interrupt_at=b"wait\r\n")
    in_order(
        said,
        *(r"twice \(value=1\)", r"#0  twice \(value=2\)", r"#1 .* in main", r"return doubled", r"= 4\n"),
        *("Value returned is .* = 4", "Cannot access memory at address 0x8", "= 42\n", r"tick \(\)", r"ticks\+\+"),
        *("received signal SIGINT", "in section .text", "exited with code 03"),
    )
    assert (status, output, messages) == (1, b"total 1004, wait\r\n", "error: main returned 3\n")


@pytest.mark.parametrize(
    ("text", "stop", "error"),
    [
        (b"assert\n", r"SIGABRT(?s:.*) in main \(\) at .*main.c:44", "the program aborted\n  called from main"),
        (b"trap\n", r"SIGBUS(?s:.*)#0 .*main \(\) at .*main.c:46", "a load from the misaligned address"),
        (b"recurse\n", r"SIGSEGV(?s:.*)#0 .*recurse", "the stack overflowed"),
    ],
)
def test_gdb_stops_at_a_failure_which_then_takes_its_course(debugging, text, stop, error):
    said, status, _, messages = debugging(text, "continue", "backtrace 8", "continue")
    in_order(said, stop, "terminated with signal")
    assert status == 1 and messages.startswith(f"error: {error}")


def test_a_zephyr_shell_runs_a_zephyr_program_which_takes_none_itself(tmp_path):
    if not find_workspace():
        pytest.skip("there is no Zephyr workspace")
    with started("sim", "--pty", link := tmp_path / "port", "--board", "ulx3s", "--os", "zephyr") as board:
        wait_until(link.exists, board)
        done = run(link, "--app", PROGRAMS / "zephyr_crash", input=b"hash start\ncrash\n")
        assert b"unknown command 'hash start'" in done.stdout and b"code at 50, stack at 40" in done.stdout
        in_order(done.stderr.decode(), r"error: a CPU exception at 0x50\w+, in load ", "called from crash ")
        assert done.returncode == 1 and shell_is_back(link)


def test_a_build_without_gdb_has_no_monitor(tmp_path):
    hashsoc("sim", "--app", ENDINGS, "--elf", tmp_path / "app.elf", input=b"0")
    symbols = subprocess.check_output(["riscv64-unknown-elf-nm", tmp_path / "app.elf"], text=True)
    assert " main\n" in symbols and "hashsoc_registers" not in symbols
