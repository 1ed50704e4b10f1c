"""The open Gowin flow."""

from pathlib import Path

from hashsoc.boards.flow.block_ram import replace_in_apicula
from hashsoc.boards.flow.board import Device
from hashsoc.boards.flow.design import Design
from hashsoc.boards.flow.open_flow import Routed, count_sites, placeholder, run_nextpnr, run_packer, run_yosys
from hashsoc.boards.flow.project import TOP

NEXTPNR, BITSTREAM = "nextpnr-himbaechel-gowin", ".fs"
LUT_FF_BRAM = ("LUT4", "DFF", "BSRAM")
LUT_SITES = {r"LUT\d|ALU": 1, r"RAM16SDP\d": 6}
TAGS_IN_LUTS = 'setattr -set ram_style "distributed" m:ways_0_tags'  # the block RAM is scarcer


def _family(device: Device) -> str:
    """A part with RAM in its package, such as GW2AR-18C, has the die of the one without."""
    return device.platform().devicename.replace("R-", "-")


def synthesise(project: Path, design: Design) -> Path:
    family = _family(design.device).partition("-")[0].lower()
    synthesis = f"synth_gowin -family {family} -nowidelut"  # wide LUTs would double Keccak's area
    return run_yosys(project, design.device, f"{TAGS_IN_LUTS}; {synthesis}")


def count_lut4s(netlist: Path) -> int:
    return count_sites(netlist, LUT_SITES)


def route(netlist: Path, project: Path, design: Design, seed: int, timeout: float | None = None) -> Routed:
    device, constraints = design.device, project / f"{TOP}.cst"
    options = ["--device", device.platform().device, f"--vopt=family={_family(device)}"]
    options += [f"--vopt=cst={constraints.name}", f"--freq={design.board.clock_hz / 1e6:g}", "--write", "routed.json"]
    return run_nextpnr(NEXTPNR, netlist, constraints, options, seed, timeout)


def pack(routed: Routed, device: Device, image: bytes) -> bytes:
    """The bitstream that has `image` in RAM. It frees the pins of the flash, which the FPGA would otherwise keep."""
    design = replace_in_apicula((routed.folder / "routed.json").read_text(), placeholder(device), image)
    return run_packer("gowin_pack", design, "--device", _family(device), "--mspi_as_gpio", "--output")
