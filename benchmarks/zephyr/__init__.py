"""What a long call leaves of the CPU under Zephyr, and the size of its shell."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness.program import Call, Program
from benchmarks.harness.tables import Cells, Row, tabulated
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.image import footprint
from hashsoc.soc.zephyr import build_zephyr

ZEPHYR = Program([Path(__file__).with_name("tasks.c")], os="zephyr")


def share() -> Cells:
    call = Call("share", "sha256", [bytes(65536)], output=hashlib.sha256(bytes(65536)).digest())
    return {"value": f"{ZEPHYR.long(call) / 10:.1f} %"}


def shell_size() -> Cells:
    soc = ZEPHYR.simulator.soc
    return {"value": f"{footprint(build_zephyr(soc, algorithms_of(soc.cores)), soc.regions['main_ram']):,} bytes"}


@tabulated
def measure() -> Iterator[Row]:
    yield Row("zephyr", "another thread's share of the CPU during SHA-256 of 64 KiB", share, "figure")
    yield Row("zephyr", "the shell in RAM, with stacks and buffers", shell_size, "figure")
