"""Builds bare-metal firmware, with GCC alone.

The library and the shell need no C library. An application has picolibc.
"""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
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
RUNTIME = (
    *(PORT / name for name in ("start.S", "trap.S", "runtime.c", "port.c")),
    *code_in(PORT / "libc"),
    LIB / "shell" / "uart.c",
)
CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".C")
SUFFIXES = (".c", ".S", ".s", *CPP_SUFFIXES)

# With rv32im_zicsr_zifencei, Debian's GCC matches no multilib and links the 64-bit libgcc.
CPU_FLAGS = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32")
FLAGS = (*CPU_FLAGS, "-O2", "-g", "-ffunction-sections", "-fdata-sections", "-Wall")
LIBRARY_FLAGS = (*FLAGS, "-std=gnu11", "-ffreestanding", "-Wextra", "-Wshadow")
SMALL_FLAGS = ("-Os", "-msave-restore", "-malign-data=natural")
SHELL_STACK_BYTES, LEAST_STACK_BYTES = 6144, 8192  # the shell has as much under Zephyr
LOADER_BYTES = 64 * 1024  # the start of RAM, which the stack of a program in DRAM leaves to its loader
POSIX_FLAGS = ("-D_POSIX_TIMERS", "-D_POSIX_MONOTONIC_CLOCK")  # picolibc then declares what time.c defines
C_FLAGS = ("-std=gnu17",)
CPP_FLAGS = ("-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-nostdinc++")
PORTABLE_INCLUDES = (f"-I{LIB / 'include'}", f"-I{LIB / 'software'}")
NO_C_LIBRARY = ("-nostdlib", "-lgcc")
# Among an application's options, this links the debugger's monitor, which steps in at these three.
FOR_DEBUGGER = "-Wl,--wrap=hashsoc_run_program,--wrap=hashsoc_trap,--wrap=hashsoc_stop"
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


def _layout(soc: Description, stack_bytes: int) -> dict[str, int]:
    """What link.ld is told."""
    ram = soc.regions["main_ram"]
    return {
        "PROGRAM_ORIGIN": soc.program_ram.origin,
        "PROGRAM_END": soc.program_ram.end,
        "SHARED_STACK_BYTES": 0 if soc.is_linked_in_dram else stack_bytes,
        # Only a program in DRAM has one. The linker fails on a fixed address that lies among the variables.
        "__stack_floor": ram.origin + min(LOADER_BYTES, ram.size // 2) if soc.is_linked_in_dram else ram.end,
        "__stacks_start": ram.end - stack_bytes,
        "__stack_top": ram.end,
        "HASHSOC_CLOCK_HZ": soc.clock_hz,  # for image.check_clock
    }


def _link(
    objects: Sequence[Path],
    flags: Sequence[str],
    soc: Description,
    stack_bytes: int = SHELL_STACK_BYTES,
    application: Sequence[Path] = (),
) -> Path:
    gcc = riscv_tool("gcc")
    layout = [f"-Wl,--defsym={name}={value:#x}" for name, value in _layout(soc, stack_bytes).items()]
    script = ["-Wl,--gc-sections,--trace", *layout, "-T", str(PORT / "link.ld")]
    arguments = [*CPU_FLAGS, "-nostartfiles", *script, *map(str, objects), *flags]

    def build(folder: Path) -> list[Path]:
        try:
            linked = succeed(gcc, *arguments, *_assembler_options(folder, application), "-o", folder / OUTPUT)
        except BuildError as error:
            if excess := re.search(r"overflowed by (\d+) bytes", str(error)):
                raise FirmwareTooLarge.of_build(int(excess[1]), soc, is_shell=not application) from None
            raise
        (folder / MESSAGES).write_text(linked.stderr)
        return [*filter(Path.is_file, map(Path, linked.stdout.splitlines())), *_files_listed(folder)]

    return _product(cached_by_what_is_read("baremetal", [fingerprint(gcc), PORT / "link.ld", *arguments], build))


def _includes(soc: Description, software: Sequence[Algorithm]) -> tuple[Path, list[str]]:
    """The folder of the generated files, and the options that find every header."""
    files = generated_files(soc, software)
    generated = cached("generated", [repr(files)], lambda folder: write_files(folder, files))
    return generated, [*PORTABLE_INCLUDES, f"-I{generated}", f"-I{PORT}"]


def _compile_ours(
    sources: Iterable[Path], options: Sequence[str], for_speed: Callable[[Path], bool] = is_for_speed
) -> list[Path]:
    # Debian's GCC 15 has <stdint.h> only from picolibc.
    flags = [*LIBRARY_FLAGS, *[PICOLIBC] * has_picolibc(), *options, f"-I{PORT / 'libc'}"]
    work = [(file, flags if for_speed(file) else [*flags, *SMALL_FLAGS]) for file in sources]
    return in_parallel(lambda item: _compile(*item), work)


def build_resident(
    soc: Description,
    software: Sequence[Algorithm],
    sources: Sequence[Path],
    for_speed: Callable[[Path], bool],
    stack_bytes: int,
) -> Path:
    """A program with the library but no C library, which starts at its own `boot_entry`."""
    generated, includes = _includes(soc, software)
    files = [*sources, *RUNTIME, *library_sources(), generated / "algorithms.c"]
    objects = _compile_ours(files, [*includes, f"-I{sources[0].parent}"], for_speed)
    objects += _compile_ours(software_sources(software), PORTABLE_INCLUDES)
    return _link(objects, ["-Wl,--entry=boot_entry", *NO_C_LIBRARY], soc, stack_bytes)


def build_starter(soc: Description) -> Path:
    """A program for the start of RAM, which sets the memories up and jumps to the SoC's link address."""
    options = [*_includes(soc, ())[1], f"-DENTRY={soc.program_ram.origin:#x}"]
    objects = _compile_ours([*RUNTIME, *code_in(LIB / "memory"), *code_in(PORT / "starter")], options)
    return _link(objects, NO_C_LIBRARY, soc.linked_at(None))


def build_baremetal(
    soc: Description, software: Sequence[Algorithm], application: Sequence[Path] = (), cflags: Sequence[str] = ()
) -> Path:
    """Public. The cached ELF file. `application` is C, C++ and assembly files with a `main`, which replace the shell.

    `cflags` are GCC's options for compiling and linking those files.
    """
    soc.check_runs(shell=not application)
    generated, includes = _includes(soc, software)
    objects = _compile_ours([*RUNTIME, *library_sources(), generated / "algorithms.c"], includes)
    objects += _compile_ours(software_sources(software), PORTABLE_INCLUDES)  # so they are compiled once for all SoCs
    if not application:
        shell = [file for file in (*code_in(PORT), *code_in(LIB / "shell")) if file not in RUNTIME]
        return _link([*objects, *_compile_ours(shell, [*includes, "-DHASHSOC_OWN_SHELL"])], NO_C_LIBRARY, soc)

    require_picolibc()

    def compile_hosted(files: Sequence[Path], flags: Sequence[str] = ()) -> list[Path]:
        return in_parallel(lambda file: _compile_hosted(file.absolute(), includes, flags), files)

    objects += _compile_ours(code_in(PORT / "debug") if FOR_DEBUGGER in cflags else (), includes)
    own = compile_hosted(application, cflags)
    system = [file for file in files_in(FOR_APPLICATIONS) if file.suffix in SUFFIXES]
    flags = [PICOLIBC, "-flto-partition=one", *cflags]  # so that one run of the assembler lists all that it reads
    if re.search(r"^\w+ [TW] malloc$", run(riscv_tool("nm"), *own), re.MULTILINE):
        system.remove(FOR_APPLICATIONS / "aligned_malloc.c")  # the application has an allocator of its own
    else:
        flags.append("-Wl,--wrap=malloc")
    return _link([*objects, *compile_hosted(system), *own], flags, soc, LEAST_STACK_BYTES, application)
