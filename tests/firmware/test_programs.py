"""A bare-metal application is an ordinary C or C++ program."""

import hashlib
import re
import subprocess
from pathlib import Path

import pytest
import pywellen

from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.host.client.link import TargetError
from hashsoc.host.commands import sim
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.sim.contents import Contents, Placement
from hashsoc.soc.sim.simulator import Ending
from support.command import hashsoc, output_of
from support.shell import SYSTEMS, firmware, simulator

PROGRAMS = Path(__file__).parent / "programs"
ENDINGS = PROGRAMS / "endings"
BAD_LOAD = 1 + (ENDINGS / "main.c").read_text().partition("the bad load")[0].count("\n")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def build(application, *cflags):
    folder = application and Path(application).absolute()
    return build_firmware(simulator().soc, "baremetal", algorithms_of(DEFAULT_CORES), folder, cflags)


def run(program, text, contents=None):
    """The output and the ending, as `hashsoc sim` finds them, without the second that the command takes to start."""
    with simulator().run(program, linger=10_000_000, errors=subprocess.PIPE, contents=contents) as process:
        process.stdin.write(text.encode())
        process.stdin.close()
        return process.stdout.read().decode(), sim._ending(process, program)


def failure_of(*arguments, **options):
    done = hashsoc("sim", *arguments, **options)
    _, error = done.stderr.decode().split("error: ")
    assert done.returncode == 1 and b"error" not in done.stdout
    return error.strip()


def test_a_first_application():
    done = hashsoc("sim", "--app", PROGRAMS / "first")
    assert done.returncode == 0 and b"warning: unused variable" in done.stderr
    assert done.stdout.decode().split("\r\n") == [
        "constructed",
        hashlib.sha256(b"a" * 100_000).hexdigest(),
        "7 4096 0A -3 -1099511627776 2.50",
        *("constructed", "destroyed", "destroyed", ""),
    ]


HARDENING = (
    "-fstack-protector-all -fstack-clash-protection -D_FORTIFY_SOURCE=2 -ftrapv -ftrivial-auto-var-init=zero -fPIE "
    "-fsanitize=undefined -fsanitize-undefined-trap-on-error -Wl,-z,noexecstack"
)


@pytest.mark.parametrize("cflags", ["", "-flto", HARDENING], ids=["plain", "lto", "hardened"])
def test_standard_code_links_and_works_with_no_warning(cflags, monkeypatch):
    monkeypatch.setattr("hashsoc.soc.baremetal.log.warning", pytest.fail)
    assert run(build(PROGRAMS / "standard", *cflags.split()), "x") == ("x farewell", Ending.FINISHED)


def test_an_application_may_have_its_own_allocator():
    main = """
        #include <string.h>
        static char pool[8];
        void *malloc(size_t size) { return pool; }
        void free(void *block) {}
        int main(void) { return !strdup("a") || pool[0] != 97; }
    """
    write({"app/main.c": main})
    assert run(build("app", "-fno-builtin"), "") == ("", Ending.FINISHED)


PLACED = Contents([Placement("file", 0x4002_0000, b"kept" * 1000)])


def test_the_heap_and_the_stack_stop_short_of_a_placed_file(endings):
    with pytest.raises(TargetError, match="main returned 1"):
        run(endings, "large heap\n", PLACED)
    with pytest.raises(TargetError, match=r"the stack overflowed at a depth of 91\d{4} bytes"):
        run(endings, "recursion\n", PLACED)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_shells_benchmark_leaves_a_placed_file_alone(system):
    Path("file").write_bytes(b"kept" * 1000)
    script = b"hash bench sha3-256 100000\nhash mem sha256 0x40020000 4000\n"
    done = hashsoc("sim", "--firmware", firmware(system), "--place", "file@0x40020000", input=script)
    assert b"error: SIZE" in done.stdout and hashlib.sha256(b"kept" * 1000).hexdigest() in done.stdout.decode()


def test_copies_and_fills():
    assert output_of("sim", "--app", PROGRAMS / "copies", "--cflags", "-fno-builtin") == ""


def test_the_timer_interrupts_while_the_simulations_registers_rest():
    soc = simulator().soc
    names = ("load", "en", "ev_pending", "ev_enable")
    flags = [f"-D{name.upper()}={soc.registers[f'timer0_{name}']}u" for name in names]
    program = build(PROGRAMS / "timer", *flags, f"-DINTERRUPT={soc.interrupts['timer0']}")
    assert output_of("sim", "--firmware", program) == ""


@pytest.fixture(scope="module")
def endings():
    return build(ENDINGS)


def ending_of(program, way):
    output, ending = run(program, f"{way}\n")
    assert output.startswith(f"{way}\r\n")
    return ending


@pytest.mark.parametrize("way", ["0", "large heap", "large stack", "reset"])
def test_a_program_that_succeeds(endings, way):
    assert ending_of(endings, way) == Ending.FINISHED


STACK = r"the stack overflowed at a depth of \d+ bytes near 0x\w+, in "
FROM_MAIN = r"\n  called from main \(.*main.c:\d+\)"
FAILURES = {
    "3": "main returned 3",
    "256": "main returned 256",
    "exit": "the program exited with status -2",
    "assert": "the program aborted" + FROM_MAIN,
    "illegal": r"an illegal instruction at 0x\w+, in main .*",
    "odd address": rf"a load from the misaligned address 0x40000001 at 0x\w+, in load \(.*main.c:{BAD_LOAD}\)"
    + FROM_MAIN,
    "null": r"an access to an address with no memory near 0x\w+, in (load .*\n  called from )?main .*",
    "null call": r"a call through NULL at 0x\w+, in call_nowhere .*" + FROM_MAIN,
    "deep": r"the program aborted\n  called from give_up .*\n.* from compare .*(\n.*qsort.*)+\n.* sort .*" + FROM_MAIN,
    "signal": "the program raised signal 15" + FROM_MAIN,
    "smash": r"a buffer on the stack was overrun, as was found at 0x\w+, in smash .*" + FROM_MAIN,
    "masked recursion": r"the stack overflowed at a depth of \d+ bytes while interrupts were off",
    "larger than RAM": STACK + r"(larger_than_ram .*\n  called from )?main .*",
    "recursion": STACK + r"recurse .*\n  called from recurse .*, again and again",
    "both large": STACK + ".*" + FROM_MAIN,
    "onto the code": STACK + "step_onto_the_code .*(\n.*)*",
}


@pytest.mark.parametrize("way", FAILURES)
def test_a_program_that_fails(endings, way):
    with pytest.raises(TargetError, match=f"^{FAILURES[way]}$"):
        ending_of(endings, way)


@pytest.mark.parametrize("way", ["3", "odd address"])
def test_a_failure_is_told_with_status_1(way):
    assert re.fullmatch(FAILURES[way], failure_of("--app", ENDINGS, input=way.encode()))


def test_a_store_to_the_flash_is_reported():
    error = failure_of("--board", "ulx3s", "--app", ENDINGS, input=b"store to flash")
    assert re.fullmatch(r"an access to an address with no memory near 0x\w+, in (.|\n)*", error)


def test_a_silent_program_is_stopped_with_a_word():
    error = failure_of("--app", ENDINGS, "--idle-cycles", "50000", input=b"silence")
    assert re.search(r"stopped after 50,000 silent cycles; --idle-cycles .* near 0x\w+, in main ", error)


def test_all_output_crosses_the_real_uart_before_the_end():
    assert output_of("sim", "--app", ENDINGS, "--real-baud", "--baud", "1000000", input=b"000") == "000\r\n"


def test_whatever_the_compiler_reads_is_built_again():
    main = """
        #include <stdio.h>
        #include "../common.h"
        #include "hidden.h"
        extern const char blob;
        __asm__(".pushsection .rodata\\nblob: .incbin \\"blob.bin\\"\\n.popsection");
        int main(void) { printf("%d %d %d %d %c",
            #include "v.inc"
            , COMMON, HIDDEN, FLAG, blob); }
    """
    write({"app/main.c": main, "app/v.inc": "1", "app/blob.bin": "a"})
    write({"common.h": "#define COMMON 2", "my include/hidden.h": "#define HIDDEN 3"})
    assert output_of("sim", "--app", "app", "--cflags", "-I 'my include' -DFLAG=4") == "1 2 3 4 a"

    def output(flag=4):
        program = build("app", f"-I{Path('my include').absolute()}", f"-DFLAG={flag}")
        with simulator().run(program, linger=1_000_000) as process:
            return process.stdout.read().decode()

    for edit, expected in [
        ({"app/v.inc": "5"}, "5 2 3 4 a"),
        ({"common.h": "#define COMMON 6"}, "5 6 3 4 a"),
        ({"app/hidden.h": "#define HIDDEN 7"}, "5 6 7 4 a"),
        ({"app/blob.bin": "b"}, "5 6 7 4 b"),
    ]:
        write(edit)
        assert output() == expected
    assert output(flag=8) == "5 6 7 8 b"


def test_an_application_may_use_the_shells_names_and_hold_a_build():
    write({"app/main.c": "int read_line = 1, hashsoc_commands;\nint main(void) { return hashsoc_commands; }\n"})
    write({"app/generated/algorithms.c": "/* Generated by hashsoc. Do not edit. */\nint read_line = 2;\n"})
    assert build("app").is_file()


def test_a_program_too_large_is_told_both_sizes():
    write({"app/main.c": "volatile char big[2 << 20];\nint main(void) { return big[0]; }\n"})
    error = failure_of("--app", "app")
    assert re.fullmatch(r"the firmware needs 2,1\d\d,\d+ bytes, and the RAM has 1,048,576 \(1024 KiB\)", error)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--cflags", "-DX"), "needs --app"),
        (("--app", ".", "--cflags", "'-DX"), "no closing quotation"),
        (("--trace", "main.c"), "must end in .fst"),
    ],
)
def test_wrong_usage(arguments, cause):
    done = hashsoc("sim", *arguments)
    assert done.returncode == 2 and cause in done.stderr.decode()


@pytest.mark.parametrize("application", [None, SOURCES / "samples" / "merkle"], ids=["shell", "sample"])
def test_our_own_code_draws_no_warning(application, monkeypatch):
    monkeypatch.setattr("hashsoc.soc.baremetal.log.warning", pytest.fail)
    assert build(application).is_file()


def test_the_samples_use_only_public_headers():
    promise = (Path(__file__).parents[2] / "docs" / "compatibility.md").read_text(encoding="utf-8")
    samples = "".join(file.read_text() for file in (SOURCES / "samples").rglob("*.c"))
    assert {header for header in re.findall(r"<hashsoc/.*>", samples) if header not in promise} == set()


@pytest.mark.exhaustive
def test_a_public_reader_opens_the_waveform():
    done = hashsoc("sim", "--app", ENDINGS, "--trace", "wave.fst", input=b"3")
    assert done.returncode == 1 and b"main returned 3" in done.stderr
    waveform = pywellen.Waveform("wave.fst")
    valid, data = (waveform[f"TOP.last_words_{name}"].signal for name in ("valid", "data"))
    assert bytes(data.value_at(time) for time, high in valid if high) == b"main returned 3\0"
