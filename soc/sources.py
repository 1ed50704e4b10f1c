"""Which files make up the portable library, and an application."""

from collections.abc import Iterable
from pathlib import Path

from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.plugins import plugin_of

LIB = SOURCES / "lib"
# These mark a folder that CMake, Python's venv or `hashsoc build` has filled.
NOT_SOURCE = ("CMakeCache.txt", "pyvenv.cfg", "project/description.json")


def code_in(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(folder.glob(f"{pattern}.[cS]"))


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
