"""Builds bare-metal firmware, with GCC alone.

The library and the shell need no C library. An application has picolibc.
"""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import Algorithm
from hashsoc.soc.description import Description
from hashsoc.soc.generate import generated_files, write_files
from hashsoc.soc.image import FirmwareTooLarge
from hashsoc.soc.sources import LIB, code_in, files_in, is_for_speed, library_sources, software_sources
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.cache import cached, cached_by_what_is_read
from hashsoc.soc.tools.gcc import PICOLIBC, has_picolibc, prerequisites, require_picolibc, riscv_tool
from hashsoc.soc.tools.programs import fingerprint, in_parallel, run, succeed

PORT = SOURCES / "baremetal"
FOR_APPLICATIONS = PORT / "application"
RUNTIME = (PORT / "start.S", PORT / "runtime.c", PORT / "port.c", *code_in(PORT / "libc"), LIB / "shell" / "uart.c")
CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".C")
SUFFIXES = (".c", ".S", ".s", *CPP_SUFFIXES)

# With rv32im_zicsr_zifencei, Debian's GCC matches no multilib and links the 64-bit libgcc.
CPU_FLAGS = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32")
FLAGS = (*CPU_FLAGS, "-O2", "-g", "-ffunction-sections", "-fdata-sections", "-Wall")
LIBRARY_FLAGS = (*FLAGS, "-std=gnu11", "-ffreestanding", "-Wextra", "-Wshadow")
SMALL_FLAGS = ("-Os", "-msave-restore", "-malign-data=natural")
SHELL_STACK_BYTES, LEAST_STACK_BYTES = 6144, 8192  # the shell has as much under Zephyr
POSIX_FLAGS = ("-D_POSIX_TIMERS", "-D_POSIX_MONOTONIC_CLOCK")  # picolibc then declares what time.c defines
C_FLAGS = ("-std=gnu17",)
CPP_FLAGS = ("-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-nostdinc++")
OUTPUT, MESSAGES = "output.elf", "messages.txt"

log = logging.getLogger("hashsoc")


def _product(entry: Path) -> Path:
    """Warnings are shown each time, until they are mended."""
    if messages := (entry / MESSAGES).read_text().strip():
        log.warning(messages)
    return entry / OUTPUT


def _assembler_options(folder: Path, sources: Sequence[Path]) -> list[str]:
    """`.incbin` looks beside the sources, and the assembler lists in `folder` what it has read."""
    options = [f"--MD={folder / 'assembler.d'}", *dict.fromkeys(f"-I{source.parent}" for source in sources)]
    return [word for option in options for word in ("-Xassembler", option)]


def _files_listed(folder: Path) -> list[Path]:
    return prerequisites("".join(rules.read_text(errors="surrogateescape") for rules in folder.glob("*.d")))


def _compile(source: Path, flags: Sequence[str], more_inputs: Sequence[str] = ()) -> Path:
    gcc = riscv_tool("gcc")
    linker_assembles = source.suffix.lower() != ".s" and any(flag.startswith("-flto") for flag in flags)

    def build(folder: Path) -> list[Path]:
        listing = ["-MD", "-MF", str(folder / "compiler.d")]
        listing += [] if linker_assembles else _assembler_options(folder, [source])
        (folder / MESSAGES).write_text(succeed(gcc, *flags, *listing, "-c", source, "-o", folder / OUTPUT).stderr)
        return _files_listed(folder)

    return _product(cached_by_what_is_read("objects", [fingerprint(gcc), *flags, str(source), *more_inputs], build))


def _compile_hosted(source: Path, includes: Sequence[str], cflags: Sequence[str]) -> Path:
    """The preprocessor runs each time, because a new header may hide one that was read before."""
    language = (*CPP_FLAGS, "-isystem", str(FOR_APPLICATIONS / "c++")) if source.suffix in CPP_SUFFIXES else C_FLAGS
    flags = [*FLAGS, PICOLIBC, *POSIX_FLAGS, *language, *cflags, *includes]
    return _compile(source, flags, [str(Path.cwd()), run(riscv_tool("gcc"), *flags, "-E", source)])


def _link(objects: Sequence[Path], flags: Sequence[str], soc: Description, application: Sequence[Path]) -> Path:
    gcc, ram, is_shell = riscv_tool("gcc"), soc.program_ram, not application
    layout = f"-Wl,--defsym=RAM_ORIGIN={ram.origin:#x},--defsym=RAM_SIZE={ram.size:#x},--gc-sections,--trace"
    layout += f",--defsym=LEAST_STACK_BYTES={SHELL_STACK_BYTES if is_shell else LEAST_STACK_BYTES}"
    layout += f",--defsym=HASHSOC_CLOCK_HZ={soc.clock_hz}"  # for image.check_clock
    arguments = [*CPU_FLAGS, "-nostartfiles", layout, "-T", str(PORT / "link.ld"), *map(str, objects), *flags]

    def build(folder: Path) -> list[Path]:
        try:
            linked = succeed(gcc, *arguments, *_assembler_options(folder, application), "-o", folder / OUTPUT)
        except BuildError as error:
            if excess := re.search(r"overflowed by (\d+) bytes", str(error)):
                raise FirmwareTooLarge(int(excess[1]), ram.size, is_shell) from None
            raise
        (folder / MESSAGES).write_text(linked.stderr)
        return [*filter(Path.is_file, map(Path, linked.stdout.splitlines())), *_files_listed(folder)]

    return _product(cached_by_what_is_read("baremetal", [fingerprint(gcc), PORT / "link.ld", *arguments], build))


def build_baremetal(
    soc: Description, software: Sequence[Algorithm], application: Sequence[Path] = (), cflags: Sequence[str] = ()
) -> Path:
    """Public. The cached ELF file. `application` is C, C++ and assembly files with a `main`, which replace the shell.

    `cflags` are GCC's options for compiling and linking those files.
    """
    soc.check_runs(shell=not application)
    files = generated_files(soc, software)
    generated = cached("generated", [repr(files)], lambda folder: write_files(folder, files))
    ours = [f"-I{folder}" for folder in (LIB / "include", LIB / "software")]
    this_soc = [f"-I{folder}" for folder in (generated, PORT)]
    # Debian's GCC 15 has <stdint.h> only from picolibc.
    freestanding = [*LIBRARY_FLAGS, *[PICOLIBC] * has_picolibc(), *ours, f"-I{PORT / 'libc'}"]
    shell = () if application else (*code_in(PORT), *code_in(LIB / "shell"))
    library = dict.fromkeys([*RUNTIME, *library_sources(), *shell, generated / "algorithms.c"])
    work = [(file, [*freestanding, *this_soc, *(() if is_for_speed(file) else SMALL_FLAGS)]) for file in library]
    # The software hashes see nothing of the SoC, so they are compiled once for all SoCs.
    work += [(file, freestanding) for file in software_sources(software)]
    objects = in_parallel(lambda item: _compile(*item), work)
    if not application:
        return _link(objects, ["-nostdlib", "-lgcc"], soc, application)

    require_picolibc()

    def compile_hosted(files: Sequence[Path], flags: Sequence[str] = ()) -> list[Path]:
        return in_parallel(lambda file: _compile_hosted(file.absolute(), ours + this_soc, flags), files)

    own = compile_hosted(application, cflags)
    system = [file for file in files_in(FOR_APPLICATIONS) if file.suffix in SUFFIXES]
    flags = [PICOLIBC, "-flto-partition=one", *cflags]  # so that one run of the assembler lists all that it reads
    if re.search(r"^\w+ [TW] malloc$", run(riscv_tool("nm"), *own), re.MULTILINE):
        system.remove(FOR_APPLICATIONS / "aligned_malloc.c")  # the application has an allocator of its own
    else:
        flags.append("-Wl,--wrap=malloc")
    return _link([*objects, *compile_hosted(system), *own], flags, soc, application)
