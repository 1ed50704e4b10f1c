"""What the open flows, `trellis` and `apicula`, share. Each has `synthesise`, `count_lut4s`, `route` and `pack`.

The RAM is placed and routed with random contents, which are later found and replaced with the firmware. So the
slow stages depend on the gateware alone, and are cached.
"""

import json
import random
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hashsoc.boards.flow.board import Device
from hashsoc.boards.flow.project import RAM_FILE, TOP
from hashsoc.boards.flow.stages import stage
from hashsoc.soc.generate import write_files
from hashsoc.soc.image import memory_words
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.yosys import QUICK_ABC, Timing, fpga_tool_identity, read_timing, run_fpga_tool

BEFORE_SYNTHESIS = (
    QUICK_ABC,
    f"hierarchy -top {TOP}",
    # The CPU's registers would take two block RAMs, which on a 25F is 4 KiB of firmware.
    'setattr -set ram_style "distributed" m:RegFilePlugin_regFile',
    # It never uses what it reads from a cache's word while it writes there, so Yosys need add no bypass.
    "setattr -set no_rw_check 1 m:ways_0_* m:banks_0",
)


@dataclass(frozen=True)
class Routed:
    folder: Path
    timing: Timing
    used: dict[str, int]  # by nextpnr's names of cells
    seed: int | None = None  # None where a stock target's flags choose it


def placeholder(device: Device) -> bytes:
    return random.Random(0).randbytes(device.ram_bytes)


def run_yosys(project: Path, device: Device, synthesis: str, edit: Callable[[str], str] = str) -> Path:
    """The cached JSON netlist, with the placeholder in its RAM. `edit` may rewrite each Verilog file."""
    verilog = sorted(project.glob("*.v"))
    sources = {file.name: edit(file.read_text()) for file in verilog}
    sources |= {file.name: file.read_text() for file in sorted(project.glob("*.init"))}
    sources[RAM_FILE] = memory_words(placeholder(device))
    reading = f"read_verilog -defer {' '.join(file.name for file in verilog)}"
    steps = (f"{synthesis} -json netlist.json", "tee -q -o cells.json stat -json")
    script = "; ".join([reading, *BEFORE_SYNTHESIS, *steps])

    def build(folder: Path) -> None:
        write_files(folder, sources)
        with stage("Synthesising"):
            run_fpga_tool("yosys", "-p", script, cwd=folder)

    return cached("netlist", [fpga_tool_identity("yosys"), script, repr(sources)], build) / "netlist.json"


def count_sites(netlist: Path, sites: dict[str, int]) -> int:
    """`sites` has the LUTs that a cell takes, by a pattern for its type."""
    cells = json.loads(netlist.with_name("cells.json").read_text())["design"]["num_cells_by_type"]
    return sum(each * cells[cell] for kind, each in sites.items() for cell in cells if re.fullmatch(kind, cell))


def run_nextpnr(
    nextpnr: str, netlist: Path, constraints: Path, options: Sequence[str], seed: int, timeout: float | None
) -> Routed:
    arguments = [*options, "--json", netlist.name, "--timing-allow-fail", "--report", "report.json", f"--seed={seed}"]

    def build(folder: Path) -> None:
        shutil.copy(netlist, folder)
        shutil.copy(constraints, folder)
        with stage(f"Placing and routing with seed {seed}, which takes minutes"):
            run_fpga_tool(nextpnr, *arguments, cwd=folder, timeout=timeout)
        (folder / netlist.name).unlink()

    return read_routed(cached("routed", [fpga_tool_identity(nextpnr), *arguments, netlist, constraints], build), seed)


def read_routed(folder: Path, seed: int | None = None) -> Routed:
    report = folder / "report.json"
    used = {cell: use["used"] for cell, use in json.loads(report.read_text())["utilization"].items()}
    return Routed(folder, read_timing(report), used, seed)


def run_packer(packer: str, design: str, *options: str) -> bytes:
    """The bitstream of a routed design. The last of the options is the one that names the output."""
    with TemporaryDirectory(prefix="hashsoc-") as folder:
        Path(folder, "design").write_text(design)
        run_fpga_tool(packer, "design", *options, "bitstream", cwd=Path(folder))
        return Path(folder, "bitstream").read_bytes()


def source_names(nets: list[str]) -> list[str]:
    """Yosys names a net that it made after a neighbour, and the cells on the way there. This keeps the neighbour."""
    cell = r"_(LUT\d|CCU2C|TRELLIS|DP16KD|MULT\d+X\d+|ALU_|DFF|DPB|DPX9B|RAM16SDP).*"
    return list(dict.fromkeys(re.sub(cell, "", net) for net in nets))
