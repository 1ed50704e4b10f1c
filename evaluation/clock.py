"""The clock of a core after place-and-route, on the families that open tools can route."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from hashsoc.evaluation.area import measure_area, synthesise
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.spreading import FULLEST, idle_luts
from hashsoc.soc.tools.yosys import ToolTimeout, fpga_tool_identity, read_timing, run_fpga_tool

ROUTINGS = ROUTED, SPREAD, UNTIMED = "routed", "routed, spread out", "routed with no timing goal"
ESTIMATED = "placer's estimate"


class Chip(NamedTuple):
    name: str
    luts: int
    free_pins: int  # that nextpnr may choose by itself
    nextpnr: str
    flags: str
    constraints: str = ""
    can_spread: bool = False


CHIPS = {
    "ecp5": Chip(
        "LFE5U-85F",
        83_640,
        365,
        "nextpnr-ecp5",
        "--85k --speed 6 --package CABGA756 --lpf-allow-unconstrained --placer static",
        can_spread=True,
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
    source: str  # one of ROUTINGS, or the reason why not


@dataclass
class _OutOfTime(Exception):
    estimate_hz: float | None  # the placer's, if it finished


def _keep_only_the_clock(module: dict[str, Any]) -> None:
    """nextpnr removes no logic, so the core stays whole when its ports lead nowhere."""
    pins = {bit for name in module["ports"].keys() - {"clk"} for bit in module["ports"].pop(name)["bits"]}
    pad_of = {"IBUF": "I", "OBUF": "O"}
    module["cells"] = {
        name: cell
        for name, cell in module["cells"].items()
        if not (cell["type"] in pad_of and pins.intersection(cell["connections"][pad_of[cell["type"]]]))
    }


def _lone_gowin_flip_flops(module: dict[str, Any]) -> int:
    """nextpnr reaches a Gowin flip-flop only through the LUT beside it, so one with no LUT of its own takes a site."""
    cells = module["cells"].values()
    computed = {bit for cell in cells for port in ("F", "SUM") for bit in cell["connections"].get(port, ())}
    stored = [cell["connections"]["D"][0] for cell in cells if cell["type"].startswith("DFF")]
    return len(stored) - len(computed.intersection(stored))


def _route(netlist: Path, top: str, chip: Chip, spread: bool, options: str, timeout: float) -> float:
    """The clock, in Hz."""
    flags = f"{chip.flags} --freq 50 --timing-allow-fail {options} --json netlist.json --report report.json"

    def build(folder: Path) -> None:
        design = json.loads(netlist.read_text())
        if sum(len(port["bits"]) for port in design["modules"][top]["ports"].values()) > chip.free_pins:
            _keep_only_the_clock(design["modules"][top])
        if spread:
            design["modules"][top]["cells"] |= idle_luts()
        (folder / "netlist.json").write_text(json.dumps(design))
        (folder / "constraints").write_text(chip.constraints)
        try:
            run_fpga_tool(chip.nextpnr, *flags.split(), cwd=folder, timeout=timeout)
        except ToolTimeout:
            log = (folder / f"{chip.nextpnr}.log").read_text()
            estimates = re.findall(r"Max frequency for clock .*: ([\d.]+) MHz", log)
            raise _OutOfTime(float(estimates[-1]) * 1e6 if estimates else None) from None
        (folder / "netlist.json").unlink()

    inputs = [fpga_tool_identity(chip.nextpnr), flags, chip.constraints, str(spread), str(netlist)]
    return read_timing(cached("clock", inputs, build) / "report.json").fmax_hz


def measure_clock(verilog: Path, top: str, family: str = "ecp5", seed: int = 1, timeout: float = 3600) -> Clock:
    """Between the core's own registers. It places the netlist whose area is reported, with its ports on free pins.

    Each time that routing runs out of time, the next try gives up some of the clock to make it easier.
    """
    chip, netlist = CHIPS[family], synthesise(verilog, top, family, timeout) / "netlist.json"
    sites = measure_area(verilog, top, family).luts
    if family == "gowin":
        sites += _lone_gowin_flip_flops(json.loads(netlist.read_text())["modules"][top])
    fill = sites / chip.luts
    if fill > 1:
        return Clock(None, f"too large for the {chip.name}")
    roomy = chip.can_spread and fill < FULLEST
    tries = [(ROUTED, False, "")]
    if roomy:
        tries.append((SPREAD, True, ""))
    tries.append((UNTIMED, roomy, " --no-tmdriv"))  # where nearly every path is critical, no net gives way to another
    estimates = []
    for source, spread, option in tries:
        try:
            return Clock(_route(netlist, top, chip, spread, f"--seed {seed}{option}", timeout), source)
        except _OutOfTime as stopped:
            if stopped.estimate_hz is None:
                break
            estimates.append(stopped.estimate_hz)
    if estimates:
        return Clock(estimates[0], ESTIMATED)
    return Clock(None, f"not placed in time, at {fill:.0%} of the {chip.name}")
