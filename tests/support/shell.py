"""The firmware's shell at the end of a serial line: on the simulated SoC under either OS, or built for this machine."""

import os
import re
import select
import struct
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of, select_algorithms
from hashsoc.soc.baremetal import PORT
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.sources import LIB, code_in
from hashsoc.soc.zephyr import find_workspace
from support.native import FIRMWARE, build_native

PROMPT = b"uart:~$ "
ESCAPE_SEQUENCE = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")
PATIENCE_SECONDS = 300
FOREVER, NO_WAIT = 2**32 - 1, 2**32 - 2
SYSTEMS = ["baremetal", "zephyr"]
NATIVE_RAM = 0x4000_0000
NATIVE_HEADERS = {
    # The program's own memory lies above 4 GiB, where `hash mem` cannot point.
    "hashsoc/soc.h": f"""
        #define HASHSOC_TARGET "native"
        #define HASHSOC_SLOWDOWN 1
        #define HASHSOC_CORES "none"
        #define HASHSOC_CLOCK_HZ 50000000u
        #define HASHSOC_CSR_UART_PHY_TUNING_WORD
        #define HASHSOC_IDENTITY 1u
        #define HASHSOC_CSR_HASH_IDENTITY 1u
        #define HASHSOC_MAIN_RAM_ORIGIN {NATIVE_RAM}u
        #define HASHSOC_MAIN_RAM_SIZE 0x18000u
        #define HASHSOC_REGIONS(X) X({NATIVE_RAM}u, 0x18000u, 1) X(1ull << 32, 1ull << 62, 1)
    """,
    "hashsoc/driver.h": "#define hashsoc_engine_matches() true\n",
    # Each reading is 3e9 cycles after the last, so that every sum of cycles passes 32 bits.
    "hashsoc/cpu.h": """
        #include <stdint.h>
        static inline uint64_t hashsoc_cycles_64(void) { static uint64_t now; return now += 3000000000u; }
        #define hashsoc_cycles() ((uint32_t)hashsoc_cycles_64())
        #define hashsoc_hold_interrupts() 0
        #define hashsoc_release_interrupts(held) (void)(held)
        #define hashsoc_invalidate_data_cache()
        #define hashsoc_invalidate_instruction_cache()
    """,
}


def encoded(text):
    return text.encode() if isinstance(text, str) else text


class Terminal:
    """`engine` is the option that picks the faster engine there is."""

    engine = "-e hw"

    def __init__(self, process):
        self.process, self.received = process, b""
        self.banner = self.lines()

    def write(self, data):
        rest = memoryview(encoded(data))
        while rest:
            rest = rest[os.write(self.process.stdin.fileno(), rest) :]

    def receive(self):
        assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0], f"silent after {self.received}"
        more = os.read(self.process.stdout.fileno(), 1 << 16)
        assert more, "the simulation has ended"
        self.received += more

    def read_byte(self):
        while not self.received:
            self.receive()
        byte, self.received = self.received[:1], self.received[1:]
        return byte

    def until(self, end):
        while end not in self.received:
            self.receive()
        text, _, self.received = self.received.partition(end)
        return text

    def lines(self):
        """Those that are not empty, up to the next prompt."""
        text = ESCAPE_SEQUENCE.sub(b"", self.until(PROMPT))
        return [line.decode(errors="replace") for line in text.split(b"\r\n") if line]

    def answer(self, command):
        """The lines after the echo, which Zephyr breaks at the terminal's edge."""
        lines, left = self.lines(), len(encoded(command).decode(errors="replace"))
        while left > 0:
            left -= len(lines.pop(0))
        return lines

    def run(self, command, end="\r"):
        self.write(encoded(command) + encoded(end))
        return self.answer(command)

    def type(self, keys):
        """All lines, the echo among them, for input that is edited or is not echoed whole."""
        self.write(encoded(keys) + b"\r")
        return self.lines()

    def refusal(self, command):
        [line] = self.run(command)
        assert line.startswith("error: ")
        return line


class NativeTerminal(Terminal):
    """Time passes, in `milliseconds`, only while the test waits for output and has no input to give."""

    engine = "-e sw"

    def __init__(self, process):
        self.process, self.received, self.milliseconds = process, b"", 0
        self.bursts = []  # all output, with the rate of each piece
        self._listen()
        self.banner = self.lines()

    def _listen(self):
        self.timeout = NO_WAIT
        while self.timeout == NO_WAIT:
            header = self.process.stdout.read(12)
            assert header, "the shell has crashed"
            self.timeout, self.baud, size = struct.unpack("<III", header)
            if data := self.process.stdout.read(size):
                self.received += data
                self.bursts.append((self.baud, data))

    def _tell(self, count, data=b""):
        self.process.stdin.write(struct.pack("<i", count) + data)
        self.process.stdin.flush()
        self._listen()

    def write(self, data):
        if data:
            self._tell(len(encoded(data)), encoded(data))

    def receive(self):
        assert self.timeout != FOREVER, f"the shell waits for a line after {self.received}"
        self.milliseconds += self.timeout
        self._tell(0)

    def overflow(self):
        self._tell(-1)

    def settle(self):
        """Waits until the shell is back in its line editor, and takes all that it has printed."""
        for _ in range(100):
            if self.timeout == FOREVER:
                printed, self.received = self.received, b""
                return printed
            self.receive()
        raise AssertionError("the shell never gives up waiting")


@cache
def simulator(cores=DEFAULT_CORES):
    return Simulator(cores)


@cache
def firmware(system):
    """The shell for the default SoC."""
    if system == "zephyr" and (ready := os.environ.get("HASHSOC_ZEPHYR_FIRMWARE")):
        return Path(ready)
    if system == "zephyr" and not find_workspace():
        pytest.skip("there is no Zephyr workspace, and HASHSOC_ZEPHYR_FIRMWARE names no image")
    return build_firmware(simulator().soc, system, algorithms_of(DEFAULT_CORES))


@cache
def native_program():
    commands = [file for file in code_in(LIB / "shell") if file.name != "uart.c"]
    sources = [*commands, PORT / "main.c", PORT / "editor.c", FIRMWARE / "shell_native.c"]
    headers = NATIVE_HEADERS | {"editor.h": (PORT / "editor.h").read_text()}
    return build_native(select_algorithms("sha256,sha512,sha3-256,shake128,blake2s"), sources, headers)


@contextmanager
def connect(system, baud=None, image=None, cores=DEFAULT_CORES):
    """A shell that has just booted. `system` is an OS, or "native" for the sanitizers and a clock that jumps."""
    if system == "native":
        environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([native_program()], env=environment, **pipes) as process:
            yield NativeTerminal(process)
    else:
        image = image or firmware(system)
        with simulator(cores).run(image, baud) as process:
            yield Terminal(process)


@pytest.fixture(name="system", params=SYSTEMS)
def system_fixture(request):
    firmware(request.param)
    return request.param


@pytest.fixture(name="soc")
def soc_fixture(system):
    with connect(system) as terminal:
        yield terminal


@pytest.fixture(name="native")
def native_fixture():
    with connect("native") as terminal:
        yield terminal


@pytest.fixture(name="shell", params=["native", *SYSTEMS])
def shell_fixture(request):
    with connect(request.param) as terminal:
        yield terminal
