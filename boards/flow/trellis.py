"""The open ECP5 flow."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from hashsoc.boards.flow.block_ram import replace_in_trellis
from hashsoc.boards.flow.board import Device
from hashsoc.boards.flow.design import Design
from hashsoc.boards.flow.open_flow import Routed, count_sites, placeholder, run_nextpnr, run_packer, run_yosys
from hashsoc.boards.flow.project import TOP
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.cells import LUT_SITES
from hashsoc.soc.tools.spreading import FULLEST, idle_luts

NEXTPNR, BITSTREAM = "nextpnr-ecp5", ".bit"
LUT_FF_BRAM = ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD")
PLACER = ("--placer", "static")  # several times as quick as the default, and no worse
# Of a cycle, as ABC's goal for the delay. At 0.5 it spends 1,800 LUTs on a clock that the SoC does not need.
LOGIC_SHARE = 0.8
WIRE_PS = 1000  # between two LUTs, as routed. `synth_ecp5` fixes it at 300, so ABC is run apart
# Neither of the RAM's two ports uses a byte that is being written. Migen cannot say so, and Yosys would add a bypass.
NO_BYPASS = "setparam -set RD_TRANSPARENCY_MASK 4'b0000 -set RD_COLLISION_X_MASK 4'b1111 c:ram"


def _join_cache_bytes(verilog: str) -> str:
    """The CPU's data cache is four memories of a byte each. As one, it leaves two block RAMs for the caches' tags."""
    verilog = re.sub(r"reg \[7:0\] (ways_0_data)_symbol0 ", r"reg [31:0] \1 ", verilog)
    verilog = re.sub(r".*reg \[7:0\] ways_0_data_symbol\d .*\n", "", verilog)
    return re.sub(r"\b(ways_0_data)_symbol(\d)(\[\w+\])", r"\1\3[8 * \2 +: 8]", verilog)


def synthesise(project: Path, design: Design) -> Path:
    """ABC may use wide LUTs to meet its goal."""
    mapping = f"abc9 -W {WIRE_PS} -D {round(LOGIC_SHARE * 1e12 / design.board.clock_hz)}; clean"
    synthesis = "synth_ecp5 -run"  # not -cmp2softlogic, with which Yosys 0.71 takes `3 < x` for `3 <= x`
    steps = (f"{synthesis} :map_ram", NO_BYPASS, f"{synthesis} map_ram:map_luts", mapping, f"{synthesis} map_cells:")
    return run_yosys(project, design.device, "; ".join(steps), _join_cache_bytes)


def count_lut4s(netlist: Path) -> int:
    return count_sites(netlist, LUT_SITES)


def _with_cells(netlist: Path, cells: dict[str, Any]) -> Path:
    def build(folder: Path) -> None:
        design = json.loads(netlist.read_text())
        design["modules"][TOP]["cells"] |= cells
        (folder / netlist.name).write_text(json.dumps(design))

    return cached("netlist", [netlist, *cells], build) / netlist.name if cells else netlist


def route(netlist: Path, project: Path, design: Design, seed: int, timeout: float | None = None) -> Routed:
    platform, constraints = design.device.platform(), project / f"{TOP}.lpf"
    family, size, speed, package = platform.toolchain.nextpnr_ecp5_parse_device(platform.device)
    part = platform.toolchain.nextpnr_ecp5_architectures[f"{family}-{size}"]
    options = [f"--{part}", "--package", package, "--speed", speed, "--lpf", constraints.name, *PLACER]
    options += ["--textcfg", "routed.config"]
    roomy = size == "85f" and count_lut4s(netlist) < FULLEST * design.device.lut4s
    idle = idle_luts() if roomy else {}
    routed = run_nextpnr(NEXTPNR, _with_cells(netlist, idle), constraints, options, seed, timeout)
    return replace(routed, used=routed.used | {"TRELLIS_COMB": routed.used["TRELLIS_COMB"] - len(idle)})


def pack(routed: Routed, device: Device, image: bytes) -> bytes:
    """The bitstream that has `image` in RAM."""
    config = replace_in_trellis((routed.folder / "routed.config").read_text(), placeholder(device), image)
    return run_packer("ecppack", config, "--compress", "--bit")
