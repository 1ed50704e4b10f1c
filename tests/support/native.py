"""The portable library, built for this machine under the address and undefined-behaviour sanitizers."""

from pathlib import Path

from hashsoc.soc.generate import catalogue_files, write_files
from hashsoc.soc.sources import LIB, library_sources, software_sources
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.programs import fingerprint, run

FIRMWARE = Path(__file__).parents[1] / "firmware"
FLAGS = (
    "-DHASHSOC_FLASH_SECTOR_BYTES=4096",
    "-std=gnu11",
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
)
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Werror")
ALL_MEMORY = "#define HASHSOC_REGIONS(X) X(4096u, UINTPTR_MAX - 4096u, 1)\n"


def build_native(software, application, headers=None):
    """A cached program. `headers` adds to the generated files, or replaces them, by name."""
    files = catalogue_files((), software) | {"hashsoc/soc.h": ALL_MEMORY} | (headers or {})
    api = [file for file in library_sources() if file.parent.name != "driver"]
    hashes = [file for file in software_sources(software) if file.suffix == ".c"]
    sources = [*api, FIRMWARE / "no_hardware.c", *hashes, *application]

    def build(folder):
        write_files(folder, files)
        includes = (f"-I{path}" for path in (folder, LIB / "include", LIB / "api", LIB / "software"))
        run("gcc", *FLAGS, *WARNINGS, *includes, *sources, folder / "algorithms.c", "-o", folder / "program")

    inputs = [fingerprint("gcc"), repr(files), *sources, *sorted([*LIB.rglob("*.h"), *FIRMWARE.rglob("*.h")])]
    return cached("native", inputs, build) / "program"
