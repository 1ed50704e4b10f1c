"""Builds a benchmark's tasks, for either port and any board, and times them in the simulation."""

import random
import re
import shutil
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from hashsoc.boards.flow.design import choose_design
from hashsoc.gateware.catalog import DEFAULT_CORES, Core
from hashsoc.gateware.names import algorithms_of
from hashsoc.host.options import DEFAULT_BAUD
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.contents import PLAIN, Contents, Placement
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.zephyr import build_zephyr

HERE = Path(__file__).parent
ENGINES = ("hw", "sw")
CACHE_BYTES, PLACEMENTS = 4096, 16
STEP = CACHE_BYTES // PLACEMENTS
STACK_BYTES = 24 * 1024  # at the end of RAM. The list of placements lies at its foot, and their data below that.
PLACEMENT = struct.Struct("<20I")
AT_BOOT = (b"*** Booting", b"warning: the flash's quad mode is off")


class Failure(Exception):
    """There is no figure to publish."""


class At(NamedTuple):
    """An input that lies `offset` bytes past an aligned address, in "main_ram", "dram" or "spiflash"."""

    content: bytes
    memory: str = "main_ram"
    offset: int = 0


@dataclass(frozen=True)
class Call:
    """What a task gets as its `struct call`, and the output that it must write. A zero follows each input."""

    task: str
    algorithm: str = ""
    inputs: Sequence[bytes | At] = ()
    numbers: Sequence[int] = ()
    output: bytes | At = b""
    engine: str = "hw"


class Timing(NamedTuple):
    median: int
    worst: int


@dataclass(frozen=True)
class Program:
    """C files with `TASK`s. It is built when it is first used. Without `software`, it has no software hashes."""

    sources: Sequence[Path]
    cflags: Sequence[str] = ()
    os: str = "baremetal"
    cores: Sequence[Core] | None = None
    board: str | None = None
    software: bool = True
    quad_mode: bool = True
    link_address: int | None = None

    @cached_property
    def simulator(self) -> Simulator:
        if not self.board:
            return Simulator(self.cores or DEFAULT_CORES, machine=PLAIN)
        design = choose_design(self.board, None, self.cores, DEFAULT_BAUD)
        return Simulator(design.cores, machine=design.machine)

    @cached_property
    def firmware(self) -> Path:
        soc = self.simulator.soc.linked_at(self.link_address)
        software = algorithms_of(soc.cores) if self.software else ()
        if self.os == "baremetal":
            return build_baremetal(soc, software, [HERE / "main.c", *self.sources], [*self.cflags, f"-I{HERE}"])
        files = [*(HERE / name for name in ("CMakeLists.txt", "prj.conf", "harness.h", "main.c")), *self.sources]

        def gather(folder: Path) -> None:
            for number, file in enumerate(files):
                shutil.copy(file, folder / (f"{number}-{file.name}" if file.suffix == ".c" else file.name))

        return build_zephyr(soc, software, cached("benchmark", files, gather), self.cflags)

    @cached_property
    def _symbols(self) -> dict[str, int]:
        with self.firmware.open("rb") as file:
            return {each.name: each["st_value"] for each in ELFFile(file).get_section_by_name(".symtab").iter_symbols()}

    def short(self, call: Call) -> Timing:
        """Warm, over 16 placements of the task's code, its stack and its data."""
        figures = self._figures(call, PLACEMENTS, runs=3 if self.os == "zephyr" else 2)  # one may meet a tick
        return Timing(median_high(figures), max(figures))

    def long(self, call: Call, runs: int = 1) -> int:
        """In one placement, for a task so long that this hardly matters. The first run has cold caches."""
        return self._figures(call, 1, runs)[0]

    def _copies(self, task: str) -> list[int]:
        """In the order of their places in the cache."""
        copies = [address for name, address in self._symbols.items() if re.fullmatch(rf"{task}_copy_\d+", name)]
        if len({address % CACHE_BYTES for address in copies}) < 8:
            raise Failure(f"{task} is no TASK, or its copies coincide in the cache; move a part into a function")
        return sorted(copies, key=lambda address: address % CACHE_BYTES)

    def _lay_out(self, call: Call, count: int, runs: int) -> list[Placement]:
        """Code, stack and data each go round the cache, in an order of their own."""
        regions, placed, rows = self.simulator.soc.regions, [], b""
        table = regions["main_ram"].origin + regions["main_ram"].size - STACK_BYTES
        free = {name: region.origin + region.size // 2 for name, region in regions.items()} | {"main_ram": table}

        def put(part: bytes | At) -> tuple[int, int]:
            content, memory, offset = part if isinstance(part, At) else At(part)
            free[memory] -= (offset + len(content) + 8) & -8
            placed.append(Placement(call.task, free[memory] + offset, content + b"\0"))
            return free[memory] + offset, len(content)

        output = call.output if isinstance(call.output, At) else At(call.output)
        (right, _), (name, _) = put(output._replace(offset=0)), put(call.algorithm.encode())
        stacks, starts = (random.Random(seed).sample(range(0, CACHE_BYTES, STEP), PLACEMENTS) for seed in (1, 2))
        for code, stack, start in zip(self._copies(call.task)[:count], stacks, starts, strict=False):
            free = {memory: address - (address - start) % CACHE_BYTES for memory, address in free.items()}
            inputs = [word for part in (*call.inputs, b"", b"", b"", b"")[:4] for word in put(part)]
            out = put(output._replace(content=bytes(byte ^ 0xFF for byte in output.content)))
            numbers = (*call.numbers, 0, 0, 0, 0)[:4]
            stack += stack // STEP % 2 * 16  # a stack is aligned to half a line
            rows += PLACEMENT.pack(code, runs, stack, right, name, ENGINES.index(call.engine), *numbers, *inputs, *out)
        return [*placed, Placement("the placements", table, rows + bytes(4))]

    def _figures(self, call: Call, count: int, runs: int) -> list[int]:
        contents, figures = Contents(self._lay_out(call, count, runs), self.quad_mode), []
        with self.simulator.run(self.firmware, errors=subprocess.STDOUT, contents=contents) as process:
            assert process.stdout
            lines = (line.decode().strip() for line in process.stdout if not line.startswith(AT_BOOT))
            while len(figures) < count:
                if not (found := re.fullmatch(r"figure: (-?\d+)", said := next(lines, "the program ended early"))):
                    raise Failure(f"{call.task} of {call.algorithm or 'its input'} in {call.engine}: {said}")
                figures.append(int(found[1]))
        return figures


def in_software(call: Call) -> Call:
    return replace(call, engine="sw")
