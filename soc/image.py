"""Reads a firmware file: the contents of RAM, and the names in it."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, pairwise
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from hashsoc.soc.description import Description, Region
from hashsoc.soc.memories import DRAM_ORIGIN
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.gcc import riscv_tool
from hashsoc.soc.tools.programs import run

ELF_MAGIC = b"\x7fELF"
MAX_FILE_BYTES = 256 << 20


class FirmwareTooLarge(BuildError):
    def __init__(self, excess: int, ram: Region, remedy: str = "") -> None:
        name = "DRAM" if ram.origin >= DRAM_ORIGIN else "RAM"
        sizes = f"{ram.size + excess:,} bytes, and the {name} has {ram.size:,} ({ram.size // 1024} KiB)"
        super().__init__(f"the firmware needs {sizes}{remedy and f'; {remedy}'}")

    @classmethod
    def of_build(cls, excess: int, soc: Description, is_shell: bool) -> "FirmwareTooLarge":
        if is_shell:
            return cls(excess, soc.program_ram, "choose fewer software hashes with --software")
        could_move = "dram" in soc.regions and not soc.is_linked_in_dram
        return cls(excess, soc.program_ram, f"--link-address {DRAM_ORIGIN:#x} puts it in the DRAM" * could_move)


def _end_of(elf: ELFFile) -> int:
    """A program in RAM may have variables in the DRAM that are not loaded."""
    top = DRAM_ORIGIN if elf["e_entry"] < DRAM_ORIGIN else 1 << 32
    segments = (each for each in elf.iter_segments("PT_LOAD") if each["p_filesz"] or each["p_vaddr"] < top)
    return max((each["p_vaddr"] + each["p_memsz"] for each in segments if each["p_memsz"]), default=0)


def _elf_image(path: Path, content: bytes, ram: Region) -> bytes:
    elf = ELFFile(io.BytesIO(content))
    if elf["e_machine"] != "EM_RISCV" or elf.elfclass != 32:
        raise BuildError(f"{path} is not a program for 32-bit RISC-V")
    if elf["e_entry"] != ram.origin:
        raise BuildError(f"{path} starts at {elf['e_entry']:#x}, but the CPU starts at {ram.origin:#x}")
    if (end := _end_of(elf)) > ram.origin + ram.size:
        raise FirmwareTooLarge(end - ram.end, ram)
    image = io.BytesIO()
    for segment in (each for each in elf.iter_segments("PT_LOAD") if each["p_filesz"]):
        if not 0 <= segment["p_paddr"] - ram.origin <= ram.size or len(segment.data()) != segment["p_filesz"]:
            raise BuildError(f"{path} is cut short, or is linked for memory that this SoC does not have")
        image.seek(segment["p_paddr"] - ram.origin)
        image.write(segment.data())
    return image.getvalue()


def load_image(path: Path, ram: Region) -> bytes:
    """Public. The bytes at the start of RAM, from an ELF file or a raw binary."""
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise BuildError(f"{path} is no firmware: it has more than {MAX_FILE_BYTES >> 20} MiB")
    try:
        image = _elf_image(path, content, ram) if content.startswith(ELF_MAGIC) else content
    except ELFError as error:
        raise BuildError(f"{path} is a damaged ELF file: {error}") from None
    if not image:
        raise BuildError(f"{path} is empty")
    if len(image) > ram.size:
        raise FirmwareTooLarge(len(image) - ram.size, ram)
    return image


def told_of(image: bytes, path: Path, home: Region, heap_end: int, ram_taken_to: int) -> bytes:
    """A program's image, with the bounds that others' bytes set to its heap and stack. See <hashsoc/spare_ram.h>."""
    symbols = symbols_of(path)
    if "malloc" in symbols and symbols.get("CONFIG_COMMON_LIBC_MALLOC_ARENA_SIZE", 0) >> 31 and heap_end < home.end:
        raise BuildError(f"a file at {heap_end:#x} lies in Zephyr's heap; set CONFIG_COMMON_LIBC_MALLOC_ARENA_SIZE")
    if (excess := ram_taken_to - symbols.get("__stacks_start", ram_taken_to)) > 0:
        raise BuildError(f"the RAM that is left lacks {excess:,} bytes for the program's stacks")
    if "hashsoc_placed" not in symbols:
        return image
    at, bounds = symbols["hashsoc_placed"] - home.origin, struct.pack("<II", heap_end, ram_taken_to)
    return image[:at] + bounds + image[at + len(bounds) :]


def entry_of(path: Path) -> int | None:
    """Where an ELF file starts. A raw binary does not say."""
    with path.open("rb") as file, suppress(ELFError):
        return ELFFile(file)["e_entry"]
    return None


def as_linked(path: Path, soc: Description) -> Description:
    """The SoC with the link address of an ELF file that starts in its RAM or DRAM."""
    entry, homes = entry_of(path), [region for name, region in soc.regions.items() if name in ("main_ram", "dram")]
    return soc.linked_at(entry) if entry is not None and any(entry in home for home in homes) else soc


def footprint(path: Path, ram: Region) -> int:
    """How much of RAM a program that loads takes from its start, with its variables where the file tells them."""
    content = path.read_bytes()
    return _end_of(ELFFile(io.BytesIO(content))) - ram.origin if content.startswith(ELF_MAGIC) else len(content)


def symbols_of(path: Path) -> dict[str, int]:
    """The value of each name in an ELF file. A raw binary has none."""
    try:
        listing = run(riscv_tool("nm"), "--defined-only", path)
    except BuildError:
        return {}
    return {name: int(value, 16) for value, _, name in (line.split(maxsplit=2) for line in listing.splitlines())}


def check_clock(path: Path, clock_hz: int) -> None:
    """At another clock than its own, a program would keep wrong time and set wrong baud rates."""
    symbols = symbols_of(path)
    own_hz = symbols.get("HASHSOC_CLOCK_HZ") or symbols.get("CONFIG_SYS_CLOCK_HW_CYCLES_PER_SEC", clock_hz)
    if own_hz != clock_hz:
        clocks = f"a clock of {own_hz / 1e6:g} MHz, and this SoC's is {clock_hz / 1e6:g}"
        raise BuildError(f"{path} was built for {clocks}; build it again, or give --clock {own_hz / 1e6:g}")


def is_zephyr(path: Path) -> bool:
    """Whether it is an ELF file that has Zephyr's kernel."""
    return path.is_file() and (content := path.read_bytes()).startswith(ELF_MAGIC) and b"z_cstart\0" in content


def sources_of(path: Path, addresses: Sequence[int]) -> list[list[str]]:
    """For each instruction, its function and line, such as "main (app/main.c:7)", then any that it is inlined into."""
    options = ("--addresses", "--functions", "--demangle", "--inlines", "-e", path)
    try:
        answer = run(riscv_tool("addr2line"), *options, *map(hex, addresses))
    except BuildError:  # it is a raw binary
        return [[] for _ in addresses]

    def sources(lines: list[str]) -> Iterator[str]:
        frames = [(function, line) for function, line in zip(lines[::2], lines[1::2], strict=True) if function != "??"]
        # What a header inlines, such as k_panic(), says less than its caller.
        for function, line in list(dropwhile(lambda frame: ".h:" in frame[1], frames)) or frames:
            line = line.partition(" (discriminator")[0].removeprefix(f"{Path.cwd()}/")
            yield function if line.endswith(("?", ":0")) else f"{function} ({line})"

    return [list(sources(part.splitlines()[1:])) for part in f"\n{answer}".split("\n0x")[1:]]


def functions_of(path: Path) -> list[tuple[int, int, str]]:
    """The start, the end and the name of each, in order. It reaches to the next name, as assembly has no sizes."""
    listing = run(riscv_tool("nm"), "--defined-only", "--print-size", "--demangle", path)
    found = re.findall(r"^(\w{8}) (\w{8})? ?([^aA]) (.*)", listing, re.MULTILINE)
    named = sorted((int(value, 16), size, kind, name) for value, size, kind, name in found)  # a label before a function
    spans = ((start, end, kind, name) for (start, _, kind, name), (end, *_) in pairwise(named))
    return [(start, end, name) for start, end, kind, name in spans if kind in "tTW" and start < end]


def memory_words(image: bytes) -> str:
    """The image as `$readmemh` reads it into the 64-bit RAM."""
    words = (int.from_bytes(image[start : start + 8], "little") for start in range(0, len(image), 8))
    return "".join(f"{word:016x}\n" for word in words)
