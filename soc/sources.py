"""Which files make up the portable library, and an application."""

from collections.abc import Iterable
from pathlib import Path

from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.plugins import plugin_of

LIB = SOURCES / "lib"
# These mark a folder that CMake, Python's venv or `hashsoc build` has filled.
NOT_SOURCE = ("CMakeCache.txt", "pyvenv.cfg", "project/description.json")
# Code that hashes or moves data is compiled for speed. What waits for a person, or runs once at boot, is made small.
FOR_SIZE = ("lib/shell/*", "lib/memory/*", "baremetal/*")
DATA_PATH = ("shell/measure.c", "shell/stream.c", "shell/frame.c", "shell/uart.c")
# Beside the shell in a cramped RAM, as the 25F's is under Zephyr, only the software hashes' rounds stay so.
GIVES_WAY = (*DATA_PATH, "lib/api/*", "lib/driver/*", "shared/rare.c")


def code_in(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(folder.glob(f"{pattern}.[cS]"))


def is_for_speed(source: Path, cramped: bool = False) -> bool:
    """Whether either port compiles a file with -O2, and not with -Os."""
    if cramped and any(map(source.match, GIVES_WAY)):
        return False
    return any(map(source.match, DATA_PATH)) or not any(map(source.match, FOR_SIZE))


def library_sources() -> list[Path]:
    """All of the library but for the software hashes and the shell."""
    return [file for part in ("api", "driver", "memory", "signatures") for file in code_in(LIB / part)]


def files_in(folder: Path, above: tuple[Path, ...] = ()) -> list[Path]:
    """The files of a folder and its subfolders, but for hidden ones and the products of builds. Links are followed."""
    above = (*above, folder.resolve())
    files = []
    for entry in sorted(entry for entry in folder.iterdir() if not entry.name.startswith(".")):
        if entry.is_file():
            files.append(entry)
        elif entry.is_dir() and entry.resolve() not in above and not any((entry / n).exists() for n in NOT_SOURCE):
            files += files_in(entry, above)
    return files


def software_sources(algorithms: Iterable[Algorithm]) -> list[Path]:
    folders = {each.software: plugin.folder if (plugin := plugin_of(each)) else LIB / "software" for each in algorithms}
    own = [file for name, at in sorted(folders.items()) for file in (at / f"{name}.c", *code_in(at, f"{name}_*"))]
    return own + code_in(LIB / "software" / "shared")
