"""From Verilog and a C++ `main` to a program."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.programs import fingerprint, in_parallel, run

OLDEST_VERILATOR = (5, 6)
VERILATOR_FLAGS = (
    *("--cc", "--prefix", "Vtop", "-O3", "--x-assign", "fast", "--x-initial", "fast", "--noassert", "--no-timing"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-COMBDLY", "-Wno-UNOPTFLAT", "-DSYNTHESIS"),
    *("-fno-split", "-fno-reorder"),  # LiteX writes one block for each clock, whose reset then stays one branch
)
# Without VL_TIME_CONTEXT the runtime refers weakly to `sc_time_stamp`, which macOS's linker refuses.
COMPILER_FLAGS = ("-std=c++17", "-w", "-fno-stack-protector", "-fcf-protection=none", "-DVL_TIME_CONTEXT")
# A cycle runs once through more code than the host's instruction cache holds. So these keep the code short and
# straight, and let GCC follow a value through a function of that size.
GCC_FLAGS = (
    *("-fno-align-jumps", "-fno-align-labels", "-fno-thread-jumps", "-fno-guess-branch-probability", "-fno-gcse"),
    *("-fno-tree-vectorize", "-fno-tree-pre", "-fno-code-hoisting", "-fallow-store-data-races"),
    *(f"--param={limit}=50000" for limit in ("sccvn-max-alias-queries-per-access", "dse-max-alias-queries-per-store")),
)
BIT_BY_BIT = re.compile(r"    (\w+)\[0\] = (\w+)\[31\];\n(?:    \1\[\d+\] = \2\[\d+\];\n){31}")


def _check_version() -> None:
    said = run("verilator", "--version").strip()
    found = re.match(r"Verilator (\d+)\.(\d+)", said)
    if found and (int(found[1]), int(found[2])) < OLDEST_VERILATOR:
        raise BuildError(
            "{} is too old: the simulation needs {}.{:03} or later, as in Debian 12, Ubuntu 24.04, Homebrew and "
            "conda-forge".format(found[0], *OLDEST_VERILATOR)
        )


def _for_speed(verilog: str) -> str:
    """The same logic, without two habits of VexRiscv's generator that Verilator pays dearly for.

    Signals marked public keep it from optimising the modules around them, and the shifter reverses words bit by bit.
    """

    def as_one_word(found: re.Match[str]) -> str:
        reversal = "".join(f"    {found[1]}[{bit}] = {found[2]}[{31 - bit}];\n" for bit in range(32))
        return f"    {found[1]}[31:0] = {{<<{{{found[2]}[31:0]}}}};\n" if found[0] == reversal else found[0]

    return BIT_BY_BIT.sub(as_one_word, verilog.replace("/* verilator public */", ""))


def verilate(
    sources: Sequence[Path],
    top: str,
    main: Path,
    optimise: str = "-O2",
    doing: str = "",
    trace: bool = False,
) -> Path:
    """The cached program. Its `main` sees the module `top` as the class `Vtop`, and `trace` as `VM_TRACE`.

    The compiler is called directly, because Verilator's makefiles refuse a path with a space, and compile the same
    runtime again for every design.
    """
    flags = [*VERILATOR_FLAGS, *["--trace-fst"] * trace]
    compiler_flags = [*COMPILER_FLAGS, *["-DVM_TRACE=1", "-DVM_TRACE_FST=1"] * trace]
    runtime = ["verilated.cpp", "verilated_threads.cpp", *["verilated_fst_c.cpp"] * trace]
    tools = [fingerprint("verilator"), fingerprint("g++"), *flags, *compiler_flags]

    def build(folder: Path) -> None:
        _check_version()
        include = Path(run("verilator", "--getenv", "VERILATOR_ROOT").strip()) / "include"
        work, program = folder / "work", folder / "simulator"
        work.mkdir()
        for source in sources:
            (work / source.name).write_text(_for_speed(source.read_text()))
        run("verilator", *flags, "--top-module", top, "--Mdir", ".", *(s.name for s in sources), cwd=work)

        def compile_together(files: Sequence[Path], output: Path, *options: str) -> Path:
            unit = output.with_suffix(".cc")
            unit.write_text("".join(f'#include "{file}"\n' for file in files))
            paths = (f"-I{path}" for path in (work, include, include / "vltstd"))
            run("g++", *compiler_flags, *options, *paths, "-c", unit, "-o", output)
            return output

        def build_runtime(into: Path) -> None:
            compile_together([include / name for name in runtime], into / "runtime.o", "-O1")

        run_once = sorted(work.glob("*__Slow.cpp"))
        every_cycle = [*sorted(set(work.glob("*.cpp")) - set(run_once)), main]
        tuning = [] if "clang" in run("g++", "--version") else GCC_FLAGS  # as `g++` is on macOS
        steps = [
            lambda: compile_together(every_cycle, work / "fast.o", optimise, *tuning),
            lambda: cached("verilator-runtime", tools, build_runtime) / "runtime.o",
            lambda: compile_together(run_once, work / "slow.o", "-O0"),
        ]
        run("g++", *in_parallel(lambda step: step(), steps), "-pthread", *["-lz"] * trace, "-o", program)
        shutil.rmtree(work)

    return cached("verilator", [*tools, optimise, *GCC_FLAGS, top, *sources, main], build, doing) / "simulator"
