"""The clock of a core after place-and-route, on the families that open tools can route."""

import json
import re
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from hashsoc.evaluation.area import measure_area, synthesise
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.yosys import ToolTimeout, fpga_tool_identity, read_timing, run_fpga_tool

ROUTED, ESTIMATED = "routed", "placer's estimate"
NO_TILES = (range(0), range(0))


class Chip(NamedTuple):
    name: str
    luts: int
    free_pins: int  # that nextpnr may choose by itself
    nextpnr: str
    flags: str
    constraints: str = ""
    spare_tiles: tuple[range, range] = NO_TILES  # the columns and rows that a core is kept out of


CHIPS = {
    "ecp5": Chip(
        "LFE5U-85F",
        83_640,
        365,
        "nextpnr-ecp5",
        "--85k --speed 6 --package CABGA756 --lpf-allow-unconstrained --placer static",
        spare_tiles=(range(2, 125), range(3, 94, 3)),
    ),
    "gowin": Chip(
        "GW2A-18",
        20_736,
        0,
        "nextpnr-himbaechel-gowin",
        "--device GW2A-LV18PG256C8/I7 --vopt family=GW2A-18 --vopt cst=constraints",
        'IO_LOC "clk" H11;\n',
    ),
}


class Clock(NamedTuple):
    fmax_hz: float | None
    source: str  # ROUTED, or the reason why not


class _OutOfTime(Exception):
    """With nextpnr's log so far."""


def _keep_only_the_clock(module: dict[str, Any]) -> None:
    """nextpnr removes no logic, so the core stays whole when its ports lead nowhere."""
    pins = {bit for name in module["ports"].keys() - {"clk"} for bit in module["ports"].pop(name)["bits"]}
    pad_of = {"IBUF": "I", "OBUF": "O"}
    module["cells"] = {
        name: cell
        for name, cell in module["cells"].items()
        if not (cell["type"] in pad_of and pins.intersection(cell["connections"][pad_of[cell["type"]]]))
    }


def _spread(module: dict[str, Any], columns: range, rows: range) -> None:
    """Fills those tiles with idle LUTs, so that their wires are the core's.

    The placer packs a core as tightly in an empty chip as in a full one, and has no setting for that. A core with many
    long wires then takes hours to route, or never does.
    """
    for column, row, slice_name, lut in product(columns, rows, "ABCD", range(2)):
        site = f"X{column}/Y{row}/SLICE{slice_name}.K{lut}"
        module["cells"][site] = {"type": "TRELLIS_COMB", "attributes": {"BEL": site}}


def measure_clock(
    verilog: Path, top: str, family: str = "ecp5", seed: int = 1, timeout: float = 3600, spread: bool = True
) -> Clock:
    """Between the core's own registers. It places the netlist whose area is reported, with its ports on free pins."""
    chip, netlist = CHIPS[family], synthesise(verilog, top, family, timeout) / "netlist.json"
    luts = measure_area(verilog, top, family).luts
    if luts > chip.luts:
        return Clock(None, f"too large for the {chip.name}")
    spare_tiles = chip.spare_tiles if spread and luts < chip.luts / 2 else NO_TILES  # a larger core needs the room
    flags = f"{chip.flags} --freq 50 --timing-allow-fail --seed {seed} --json netlist.json --report report.json"

    def build(folder: Path) -> None:
        design = json.loads(netlist.read_text())
        if sum(len(port["bits"]) for port in design["modules"][top]["ports"].values()) > chip.free_pins:
            _keep_only_the_clock(design["modules"][top])
        _spread(design["modules"][top], *spare_tiles)
        (folder / "netlist.json").write_text(json.dumps(design))
        (folder / "constraints").write_text(chip.constraints)
        try:
            run_fpga_tool(chip.nextpnr, *flags.split(), cwd=folder, timeout=timeout)
        except ToolTimeout:
            raise _OutOfTime((folder / f"{chip.nextpnr}.log").read_text()) from None
        (folder / "netlist.json").unlink()

    inputs = [fpga_tool_identity(chip.nextpnr), flags, chip.constraints, str(spare_tiles), str(netlist)]
    try:
        folder = cached("clock", inputs, build)
    except _OutOfTime as log:
        if estimates := re.findall(r"Max frequency for clock .*: ([\d.]+) MHz", str(log)):
            return Clock(float(estimates[-1]) * 1e6, ESTIMATED)
        return Clock(None, f"not placed in time, at {luts / chip.luts:.0%} of the {chip.name}")
    return Clock(read_timing(folder / "report.json").fmax_hz, ROUTED)
