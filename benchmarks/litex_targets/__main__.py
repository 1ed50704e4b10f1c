"""Tries the engine in every stock target of litex-boards, and writes the outcome into docs/litex-targets.md.

Each gets `hashsoc build --litex-target NAME --cores sha256 --os baremetal --software none -- --no-compile`.
Given the names of targets, it tries only those, and prints their rows.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hashsoc.boards.flow.build import Firmware
from hashsoc.boards.flow.stock import TargetRefused, build_target, elaborate_target, find_target, target_names
from hashsoc.gateware.names import SelectionError, select_cores
from hashsoc.host.commands.build import core_lut4s
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.programs import in_parallel

PAGE = Path(__file__).parents[2] / "docs" / "litex-targets.md"
MARK = "<!-- written by python -m benchmarks.litex_targets -->\n"
SHELL = Firmware("baremetal", (), lambda soc: build_baremetal(soc, ()))


def attempt(name: str) -> tuple[str, ...]:
    """The cells of the target's row: five if it builds, else its name and the reason."""
    print(name, file=sys.stderr)
    try:
        target = elaborate_target(name, ["--no-compile"], select_cores("sha256"), core_lut4s)
        with TemporaryDirectory() as folder:
            build_target(target, core_lut4s, SHELL, Path(folder))
    except (BuildError, SelectionError) as error:
        reason = error.reason if isinstance(error, TargetRefused) else str(error)
        return f"`{name}`", " ".join(reason.replace("|", "\\|").split())
    kib = target.soc.regions["main_ram"].size // 1024
    ram = f"{kib // 1024} MiB" if kib >= 1024 else f"{kib} KiB"
    return f"`{name}`", target.part, target.toolchain, f"{target.soc.clock_hz / 1e6:.4g}", ram


def section(title: str, headings: tuple[str, ...], outcomes: list[tuple[str, ...]]) -> str:
    rows = [row for row in outcomes if len(row) == len(headings)]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (headings, ("---",) * len(headings), *rows))
    return f"\n### {len(rows)} {title}\n\n{table}"


if __name__ == "__main__":
    outcomes = in_parallel(attempt, map(find_target, sys.argv[1:] or target_names()))
    built = section("targets give Verilog and firmware", ("target", "FPGA", "toolchain", "MHz", "RAM"), outcomes)
    refused = section("are refused", ("target", "reason"), outcomes)
    if sys.argv[1:]:
        print(built + refused)
    else:
        PAGE.write_text(PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + built + refused, encoding="utf-8")
