"""How fast the ULX3S's flash and DRAM are hashed, and how the CPU and the engine share them."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.harness.program import At, Call, Program
from benchmarks.harness.tables import Cells, Row, tabulated
from hashsoc.soc.memories import DRAM_ORIGIN

PROGRAM = Program([Path(__file__).with_name("tasks.c")], board="ulx3s", software=False)
RATE_BYTES, SHARING_BYTES, PASS_BYTES = 256 * 1024, 64 * 1024, 1024
ALGORITHMS = {"SHA-256": "sha256", "SHA3-256": "sha3-256"}
LOOPS = {"loads from DRAM": (False, True), "stores to DRAM": (True, True), "stores to RAM": (True, False)}


def hashing(task: str, title: str, memory: str, size: int) -> Call:
    message, name = random.Random(0).randbytes(size), ALGORITHMS[title]
    return Call(task, name, [At(message, memory)], output=hashlib.new(name.replace("-", "_"), message).digest())


def rates(program: Program, memory: str, limit: str) -> Cells:
    cycles = {title: program.long(hashing("hash", title, memory, RATE_BYTES)) for title in ALGORITHMS}
    return {title: f"{each / RATE_BYTES:.3f}" for title, each in cycles.items()} | {"the limit": limit}


def sharing(call: Call) -> Cells:
    def cell(loop: tuple[bool, bool]) -> str:
        text = f"{PROGRAM.long(replace(call, numbers=[*loop, True])) / PASS_BYTES:.2f}"
        if call.algorithm:
            text += f" ({PROGRAM.long(replace(call, numbers=[*loop, False])) / SHARING_BYTES:.2f})"
        return text

    return {name: cell(loop) for name, loop in LOOPS.items()}


def short_call(call: Call) -> Cells:
    in_ram, in_dram = (replace(PROGRAM, link_address=at).short(call) for at in (None, DRAM_ORIGIN))
    return {"program in RAM": in_ram.median, "in DRAM": in_dram.median, "in DRAM, at worst": in_dram.worst}


@tabulated
def measure() -> Iterator[Row]:
    sources = {
        "DRAM": (PROGRAM, "dram", "1.016 for SHA-256's core; 0.5 for 16 bits at the system's clock"),
        "flash": (PROGRAM, "spiflash", "4: four lines at half the clock"),
        "flash, without its quad mode": (replace(PROGRAM, quad_mode=False), "spiflash", "8: two lines"),
    }
    yield from (Row("memory-rates", name, partial(rates, *source), "from") for name, source in sources.items())
    hashes = {
        "nothing": Call("sharing"),
        "SHA-256 from DRAM": hashing("sharing", "SHA-256", "dram", SHARING_BYTES),
        "SHA3-256 from DRAM": hashing("sharing", "SHA3-256", "dram", SHARING_BYTES),
        "SHA-256 from flash": hashing("sharing", "SHA-256", "spiflash", SHARING_BYTES),
    }
    yield from (Row("sharing", name, partial(sharing, call), "the engine hashes") for name, call in hashes.items())
    in_ram, in_dram = (hashing("hash", "SHA-256", memory, 55) for memory in ("main_ram", "dram"))
    assert isinstance(in_dram.output, bytes)
    short_calls = {
        "both in RAM, as on the stack": in_ram,
        "the message in DRAM": in_dram,
        "both in DRAM": replace(in_dram, output=At(in_dram.output, "dram")),
    }
    for name, call in short_calls.items():
        yield Row("short-call-in-dram", name, partial(short_call, call), "the message and the digest")
