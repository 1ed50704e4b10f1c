"""What a simulation's memories hold at its start, and how their chips behave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hashsoc.soc.baremetal import build_starter
from hashsoc.soc.description import Description, Region
from hashsoc.soc.image import as_linked, footprint, load_image, memory_words, told_of
from hashsoc.soc.memories import FLASH_ORIGIN, Machine, Memories
from hashsoc.soc.tools import BuildError

PLAIN = Machine("sim", 50_000_000, Memories(ram_bytes=1 << 20))  # what is simulated where no board is named
NAMES = {"main_ram": "RAM", "spiflash": "flash", "dram": "DRAM"}
STACK_BYTES = 8 * 1024  # the least that a bare-metal program has, at the end of RAM
PRESS_MS = 20
MAX_BYTES = 64 << 20  # more than any memory
# A board's flash starts with its bitstream, on which the firmware tries its fast reads. This stands for it.
BITSTREAM = bytes(range(0, 256, 2)) + bytes(range(1, 256, 2))


class Press(NamedTuple):
    button: int
    at_ms: int


class FlashMode(IntEnum):
    """In which an earlier design may have left the chip. The numbers are those of flash.v."""

    PLAIN, ASLEEP, CONTINUOUS_DUAL, CONTINUOUS_QUAD, QPI = range(5)


@dataclass(frozen=True)
class Placement:
    name: str
    address: int
    content: bytes

    @classmethod
    def of_file(cls, path: Path, address: int) -> "Placement":
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if not 0 < len(content) <= MAX_BYTES:
            raise BuildError(f"{path} is {'larger than any memory' if content else 'empty'}")
        return cls(str(path), address, content)

    @property
    def end(self) -> int:
        return self.address + len(self.content)

    def starts_in(self, region: Region) -> bool:
        return 0 <= self.address - region.origin < region.size

    def __str__(self) -> str:
        return f"{self.name} ({self.address:#x}-{self.end - 1:#x})"


@dataclass(frozen=True)
class Contents:
    """Files to place, and the chips' settings. Tests use the last six to make another chip, or a faulty one."""

    placements: Sequence[Placement] = ()
    quad_mode: bool = True
    flash_file: Path | None = None  # the flash's contents, which the simulation keeps up to date
    presses: Sequence[Press] = ()
    led_file: Path | None = None  # gets a line for each change of an LED
    jedec_id: int | None = None
    flash_protection: int = 0  # bits of its two status registers
    flash_mode: FlashMode = FlashMode.PLAIN
    stuck_flash_lines: int = 0
    stuck_dram_data: int = 0
    stuck_dram_rows: int = 0

    def check(self, memories: Memories, firmware: Sequence[Placement] = ()) -> None:
        """Each file must lie within one memory, and clear of the others, the firmware and its stack."""
        regions = memories.regions
        for each in self.placements:
            name = next((name for name, region in regions.items() if each.starts_in(region)), None)
            if name is None:
                places = (f"{NAMES[n]} is at {r.origin:#x}-{r.origin + r.size - 1:#x}" for n, r in regions.items())
                hint = "" if memories.flash else "; --board adds a board's flash and DRAM"
                raise BuildError(f"cannot place {each.name} at {each.address:#x}: {', '.join(places)}{hint}")
            if (excess := each.end - regions[name].origin - regions[name].size) > 0:
                raise BuildError(f"{each} passes the end of the {NAMES[name]} by {excess:,} bytes")
        ram = regions["main_ram"]
        taken = [Placement("the stack", ram.end - STACK_BYTES, bytes(STACK_BYTES)), *firmware]
        for first, second in pairwise(sorted([*self.placements, *taken], key=lambda each: each.address)):
            if first.end > second.address and not (first in taken and second in taken):
                raise BuildError(f"{first} overlaps {second}")

    def with_program(self, program: Path, soc: Description, memories: Memories) -> "Contents":
        """One that is linked elsewhere than where the CPU starts gets a starter there."""
        soc = as_linked(program, soc)
        ram, home = soc.regions["main_ram"], soc.program_ram
        image = load_image(program, home)
        needs = [Placement("the firmware", home.origin, bytes(footprint(program, home)))]
        loaded = []
        if soc.link_offset:
            starter = build_starter(soc)
            loaded.append(Placement("starter", ram.origin, load_image(starter, ram)))
            if home.origin < ram.origin + footprint(starter, ram):
                raise BuildError(f"{program} starts at {home.origin:#x}, which leaves no room for a loader")
            needs.append(Placement("the loader", ram.origin, bytes(footprint(starter, ram))))
        self.check(memories, needs)
        if self.placements:
            heap_end = min((each.address for each in self.placements if each.address in home), default=home.end)
            ram_taken_to = max((each.end for each in self.placements if each.address in ram), default=0)
            image = told_of(image, program, home, heap_end, ram_taken_to)
        return replace(self, placements=[*loaded, Placement("firmware", home.origin, image), *self.placements])

    def files(self, memories: Memories) -> dict[str, str]:
        """The text that the RAM and the models read as they start, by the file's name."""
        regions = memories.regions
        files = {"sim_ram.init": _words(regions["main_ram"], self.placements, 0)}
        if memories.flash:
            chip = self.jedec_id if self.jedec_id is not None else memories.flash.jedec_id
            files["flash.init"] = _words(regions["spiflash"], self._in_flash(regions["spiflash"]), 0xFF)
            settings = (chip, self.quad_mode, self.stuck_flash_lines, self.flash_protection, self.flash_mode)
            files["flash_settings.init"] = "".join(f"{each:x}\n" for each in settings)
        if memories.dram:
            files["sdram.init"] = _words(regions["dram"], self.placements, 0)
            files["sdram_settings.init"] = f"{self.stuck_dram_data:x} {self.stuck_dram_rows:x}\n"
        times = sorted({press.at_ms + later for press in self.presses for later in (0, PRESS_MS)})
        masks = (sum({1 << button for button, at in self.presses if 0 <= time - at < PRESS_MS}) for time in times)
        return files | {"buttons.init": "".join(f"{time} {mask}\n" for time, mask in zip(times, masks, strict=True))}

    @property
    def links(self) -> dict[str, Path]:
        """The files that the models write, by the names that they know."""
        named = {"flash.bin": self.flash_file, "leds": self.led_file}
        return {name: file.absolute() for name, file in named.items() if file}

    def _in_flash(self, flash: Region) -> list[Placement]:
        """What the flash starts with. Its file is made if it is missing, and gets the placed files."""
        placed = [each for each in self.placements if each.starts_in(flash)]
        is_new = not (self.flash_file and self.flash_file.exists())
        if is_new and all(each.address >= FLASH_ORIGIN + len(BITSTREAM) for each in placed):
            placed.append(Placement("bitstream", FLASH_ORIGIN, BITSTREAM))
        if not self.flash_file:
            return placed
        if is_new:
            self.flash_file.write_bytes(b"\xff" * flash.size)
        if (size := self.flash_file.stat().st_size) != flash.size:
            raise BuildError(f"{self.flash_file} has {size:,} bytes, but this board's flash has {flash.size:,}")
        with self.flash_file.open("r+b") as file:
            for each in placed:
                file.seek(each.address - flash.origin)
                file.write(each.content)
            file.seek(0)
            blocks = [(at, file.read(4096)) for at in range(flash.origin, flash.end, 4096)]
        return [Placement("flash", at, block) for at, block in blocks if block.strip(b"\xff")]


def _words(region: Region, placements: Sequence[Placement], blank: int) -> str:
    """For `$readmemh`: only the words that the files touch. Two files may share one."""
    own = [(each.address - region.origin, each.content) for each in placements if each.starts_in(region)]
    memory = bytearray([blank]) * (max((start + len(content) for start, content in own), default=0) + 8)
    for start, content in own:
        memory[start : start + len(content)] = content
    spans = ((start // 8, (start + len(content) + 7) // 8) for start, content in own)
    return "".join(f"@{first:x}\n{memory_words(bytes(memory[8 * first : 8 * end]))}" for first, end in spans)
