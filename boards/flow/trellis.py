"""The open ECP5 flow."""

from pathlib import Path

from hashsoc.boards.flow.block_ram import replace_in_trellis
from hashsoc.boards.flow.board import Device
from hashsoc.boards.flow.design import Design
from hashsoc.boards.flow.open_flow import Routed, count_sites, placeholder, run_nextpnr, run_packer, run_yosys
from hashsoc.boards.flow.project import TOP
from hashsoc.soc.tools.cells import LUT_SITES

NEXTPNR, BITSTREAM = "nextpnr-ecp5", ".bit"
LUT_FF_BRAM = ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD")
PLACER = ("--placer", "static")  # several times as quick as the default, and no worse
# Of a cycle, as ABC's goal for the delay. Given none, it spends 1,300 LUTs on a clock that the SoC does not need.
LOGIC_SHARE = 0.7


def synthesise(project: Path, design: Design) -> Path:
    picoseconds = round(LOGIC_SHARE * 1e12 / design.board.clock_hz)
    return run_yosys(project, design.device, f"scratchpad -set abc9.D {picoseconds}; synth_ecp5 -cmp2softlogic")


def count_lut4s(netlist: Path) -> int:
    return count_sites(netlist, LUT_SITES)


def route(netlist: Path, project: Path, design: Design, seed: int) -> Routed:
    platform, constraints = design.device.platform(), project / f"{TOP}.lpf"
    family, size, speed, package = platform.toolchain.nextpnr_ecp5_parse_device(platform.device)
    part = platform.toolchain.nextpnr_ecp5_architectures[f"{family}-{size}"]
    options = [f"--{part}", "--package", package, "--speed", speed, "--lpf", constraints.name, *PLACER]
    return run_nextpnr(NEXTPNR, netlist, constraints, [*options, "--textcfg", "routed.config"], seed)


def pack(routed: Routed, device: Device, image: bytes) -> bytes:
    """The bitstream that has `image` in RAM."""
    config = replace_in_trellis((routed.folder / "routed.config").read_text(), placeholder(device), image)
    return run_packer("ecppack", config, "--compress", "--bit")
