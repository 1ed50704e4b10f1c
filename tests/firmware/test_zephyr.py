"""What only the Zephyr port has, on the simulated SoC. The tests of the shell run on both ports."""

import hashlib
import re

import pytest

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import select_cores
from hashsoc.soc.tools.gcc import riscv_tool
from hashsoc.soc.tools.programs import run
from hashsoc.soc.zephyr import PORT
from support.command import hashsoc
from support.shell import PROMPT, connect, firmware, simulator
from support.zephyr import assert_ztests_pass, image_of, needs_workspace, output_of, read_until, with_options

SUITE = PORT / "tests" / "driver"
GUARD = PORT / "tests" / "guard"
LEFT, RIGHT, UP, DELETE, BACKSPACE = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[3~", "\x7f"


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture(name="shell", scope="module")
def shell_fixture():
    with connect("zephyr") as terminal:
        yield terminal


@needs_workspace
@pytest.mark.parametrize(
    ("cores", "skipped"),
    [
        pytest.param(DEFAULT_CORES, {"sha384", "sha512"}, id="default"),
        pytest.param(select_cores("sha256,sha512,keccak"), set(), id="sha512", marks=pytest.mark.exhaustive),
    ],
)
def test_the_ztest_suite_passes(cores, skipped):
    assert_ztests_pass(SUITE, output_of(SUITE, "PROJECT EXECUTION", cores), skipped)


@needs_workspace
@pytest.mark.parametrize("library", ["MINIMAL_LIBC", "PICOLIBC"])
def test_the_sample_hashes_while_another_thread_counts(library, tmp_path):
    output = output_of(with_options(PORT / "sample", tmp_path, f"CONFIG_{library}=y"), "counted to|error")
    assert f"SHA-256 of 16384 bytes: {sha256('a' * 16384)}" in output
    assert int(re.search(r"counted to (\d+)", output)[1]) > 0


@needs_workspace
@pytest.mark.parametrize(
    ("letter", "error"),
    [
        ("m", r"a stack overflow in the thread main near 0x\w+, in descend"),
        ("w", r"a stack overflow in the thread sysworkq near 0x\w+, in descend"),
        ("t", r"a stack overflow in the thread whose stack starts at 0x4"),
        ("l", r"a stack overflow in the thread main$"),
        ("i", r"a stack overflow on the interrupt stack$"),
        ("s", r"a stack overflow on the interrupt stack$"),
        ("n", r"an access to an address with no memory near 0x4"),
    ],
    ids=["main", "work queue", "no name", "locked", "handler", "untouched frame", "no memory"],
)
def test_the_guard_ends_the_program_and_names_the_stack(letter, error):
    done = hashsoc("sim", "--firmware", image_of(GUARD), input=letter.encode())
    assert done.returncode == 1 and re.search(f"error: {error}", done.stderr.decode()), done.stderr


@needs_workspace
def test_the_default_stacks_hold_a_signature_check():
    with simulator().run(image_of(GUARD)) as process:
        process.stdin.write(b"v")
        assert read_until(process, "survived").split()[-4:] == [*["refused"] * 3, "survived"]


@needs_workspace
def test_calls_that_are_not_made_are_not_linked():
    calls = {"hashsoc_iterate", "hashsoc_pbkdf2", "hashsoc_hkdf", "hashsoc_lms_verify", "hashsoc_slh_dsa_verify"}
    assert calls <= set(run(riscv_tool("nm"), image_of(SUITE)).split())
    assert calls.isdisjoint(run(riscv_tool("nm"), image_of(PORT / "sample")).split())


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("ha\tte\tsha25\tabc", "abc"),
        ("hash\ttext\tsha256\tabc", "abc"),
        ('hash text sha256 "a\tb"', "a\tb"),
        ("hash text sha256 -- -h", "-h"),
        (f"hash text sha256 a€{BACKSPACE}b", "ab"),
        (f"hash text sha256 é€😀{LEFT * 2}ü", "éü€😀"),
        (f"hash text sha256 é€😀{LEFT * 3}{RIGHT}{DELETE}x", "éx😀"),
        (f"hash text sha256 é€😀{LEFT}{BACKSPACE}", "é😀"),
        ("hash text sha256 a\x1b[5~b\x1b[2~\x1bODc\x1b[F\x1b[200~d", "acbd"),
        ("hash text sha256 a\x1bé", "aé"),
        ("hash text sha256 ab\x1b[[Ac", "abc"),
        (f"hash text sha256 ac{LEFT * 2}\x1b[1;5Cb", "abc"),
        ("hash text sha256 é€b\x1bbx", "é€xb"),
        (f"{'x' * 1100}\x15hash text sha256 a", "a"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_the_editor_keeps_what_was_typed(shell, keys, text):
    assert shell.type(keys)[-1] == sha256(text)


def test_the_shell_has_the_boards_report_of_a_fatal_error():
    assert b"a CPU exception" in firmware("zephyr").read_bytes()


def test_tab_lists_the_algorithms_that_match(shell):
    shell.write("hash bench shake\t")
    assert re.findall(r"[a-z]+[\d-]+", "".join(shell.lines()[1:])) == ["shake128", "shake256"]
    shell.write("\x03")
    shell.lines()


def test_the_history_has_whole_lines_only(shell):
    shell.run("hash text sha256 é")
    assert shell.type("hash text sha256 " + "x" * 1008)[-1].startswith("error: the line is longer")
    assert shell.type(UP)[-1] == sha256("é")


def test_the_history_holds_the_longest_line(shell):
    text = "x" * (1024 - len("hash text sha256 "))
    shell.run("hash text sha256 abc")
    shell.run("hash text sha256 " + text)
    assert shell.type(UP)[-1] == sha256(text)


def test_a_mistyped_command_can_be_recalled(shell):
    shell.refusal("ash text sha256 abc")
    assert shell.type(f"{UP}\x01h")[-1] == sha256("abc")


def test_the_screen_shows_the_line_that_is_hashed(shell):
    shell.write(f"hash text sha256 é€ü{LEFT * 2}aø{RIGHT}{BACKSPACE}b\r")
    screen, column = [" "] * 80, len(PROMPT)
    for count, action, character in re.findall(r"\x1b\[(\d*)(\w)|(.)", shell.until(b"\r\n").decode(errors="replace")):
        if action in ("J", "K"):
            screen[column:] = " " * (80 - column)
        elif action or character == "\r":
            column += {"C": int(count or 1), "D": -int(count or 1), "": -column}[action]
        else:
            screen[column], column = character, column + 1
    assert "".join(screen).strip() == "hash text sha256 éaøbü"
    assert shell.lines() == [sha256("éaøbü")]


def test_a_command_has_help(shell):
    assert shell.run("hash hmac -h")[0].startswith("hmac - ALG KEYHEX TEXT")
    assert any(line.split()[0] == "selftest" for line in shell.run("hash --help"))
