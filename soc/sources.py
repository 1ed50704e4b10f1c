"""Which C files make up the portable library."""

from collections.abc import Iterable
from pathlib import Path

from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import Algorithm

LIB = SOURCES / "lib"


def code_in(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(folder.glob(f"{pattern}.[cS]"))


def software_sources(algorithms: Iterable[Algorithm]) -> list[Path]:
    folder = LIB / "software"
    families = sorted({algorithm.software for algorithm in algorithms})
    own = [file for family in families for file in (folder / f"{family}.c", *code_in(folder, f"{family}_*"))]
    return own + code_in(folder / "shared")
