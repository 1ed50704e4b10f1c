"""What Zephyr adds to the everyday calls, and the size of its shell."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.everyday import TASKS, chain, of_message
from benchmarks.harness.program import Call, Program
from benchmarks.harness.tables import Cells, Row, tabulated
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.image import footprint
from hashsoc.soc.zephyr import build_zephyr

BARE_METAL, ZEPHYR = Program(TASKS), Program([*TASKS, Path(__file__).with_name("tasks.c")], os="zephyr")
CALLS = {
    "SHA-256 of 55 bytes, in one call": of_message("hash", "sha256", 55),
    "The same by init, update and final": of_message("in_parts", "sha256", 55),
    "SHA-256 of 1 KiB in 64-byte updates": of_message("updates", "sha256", 1024, 64),
    "A further 168 bytes of SHAKE128": of_message("further_squeeze", "shake128", 34, output_bytes=336),
    "A SHA-256 hash chain of 15 steps": chain("sha256", 23, 32, 15),
}


def compare(call: Call) -> Cells:
    bare, (median, worst) = BARE_METAL.short(call).median, ZEPHYR.short(call)
    return {"bare metal": bare, "Zephyr": median, "at worst": worst, "more by": median - bare}


def share() -> Cells:
    call = Call("share", "sha256", [bytes(65536)], output=hashlib.sha256(bytes(65536)).digest())
    return {"value": f"{ZEPHYR.long(call) / 10:.1f} %"}


def shell_size() -> Cells:
    soc = ZEPHYR.simulator.soc
    return {"value": f"{footprint(build_zephyr(soc, algorithms_of(soc.cores)), soc.regions['main_ram']):,} bytes"}


@tabulated
def measure() -> Iterator[Row]:
    yield from (Row("zephyr-calls", name, partial(compare, call)) for name, call in CALLS.items())
    yield Row("zephyr", "another thread's share of the CPU during SHA-256 of 64 KiB", share, "figure")
    yield Row("zephyr", "the shell in RAM, with stacks and buffers", shell_size, "figure")
