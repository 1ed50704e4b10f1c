"""Reads a firmware file: the contents of RAM, and the names in it."""

import io
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from hashsoc.soc.description import Region
from hashsoc.soc.memories import DRAM_ORIGIN
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.gcc import riscv_tool
from hashsoc.soc.tools.programs import run

ELF_MAGIC = b"\x7fELF"
MAX_FILE_BYTES = 256 << 20


class FirmwareTooLarge(BuildError):
    def __init__(self, excess: int, ram_bytes: int, is_shell: bool = False) -> None:
        super().__init__(
            f"the firmware needs {ram_bytes + excess:,} bytes, and the RAM has {ram_bytes:,} ({ram_bytes // 1024} KiB)"
            + "; choose fewer software hashes with --software" * is_shell
        )


def _end_of(elf: ELFFile) -> int:
    """Variables that are not loaded may lie in the DRAM."""
    segments = (each for each in elf.iter_segments("PT_LOAD") if each["p_filesz"] or each["p_vaddr"] < DRAM_ORIGIN)
    return max((each["p_vaddr"] + each["p_memsz"] for each in segments if each["p_memsz"]), default=0)


def _elf_image(path: Path, content: bytes, ram: Region) -> bytes:
    elf = ELFFile(io.BytesIO(content))
    if elf["e_machine"] != "EM_RISCV" or elf.elfclass != 32:
        raise BuildError(f"{path} is not a program for 32-bit RISC-V")
    if elf["e_entry"] != ram.origin:
        raise BuildError(f"{path} starts at {elf['e_entry']:#x}, but the CPU starts at {ram.origin:#x}")
    if (end := _end_of(elf)) > ram.origin + ram.size:
        raise FirmwareTooLarge(end - ram.origin - ram.size, ram.size)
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
        raise FirmwareTooLarge(len(image) - ram.size, ram.size)
    return image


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


def source_of(path: Path, address: int) -> str | None:
    """The function and the line of an instruction, such as "main (app/main.c:7)", as far as the file tells them."""
    try:
        answer = run(riscv_tool("addr2line"), "--functions", "--demangle", "--inlines", "-e", path, hex(address))
    except BuildError:  # it is a raw binary
        return None
    lines = answer.splitlines()
    frames = list(zip(lines[::2], lines[1::2], strict=True))
    # What a header inlines, such as k_panic(), says less than its caller.
    function, line = next((frame for frame in frames if ".h:" not in frame[1]), frames[0])
    line = line.partition(" (discriminator")[0].removeprefix(f"{Path.cwd()}/")
    return None if function == "??" else function if line.endswith(("?", ":0")) else f"{function} ({line})"


def memory_words(image: bytes) -> str:
    """The image as `$readmemh` reads it into the 64-bit RAM."""
    words = (int.from_bytes(image[start : start + 8], "little") for start in range(0, len(image), 8))
    return "".join(f"{word:016x}\n" for word in words)
