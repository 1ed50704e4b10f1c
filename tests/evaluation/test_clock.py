"""How a core's clock is found, and that the published cores have one."""

import json
from types import SimpleNamespace

import pytest

from hashsoc.evaluation import clock
from hashsoc.evaluation.clock import ESTIMATED, ROUTED, SPREAD, UNTIMED, Clock, measure_clock
from hashsoc.evaluation.results_file import Evaluation, load
from hashsoc.gateware.catalog import CORES, DEFAULT_CORES
from hashsoc.gateware.input_width import input_widths, name_at_width
from hashsoc.results import PUBLISHED
from hashsoc.soc.tools.yosys import Timing, ToolTimeout

PLACED, STUCK, DONE = "Info: Max frequency for clock 'clk': 70.00 MHz", "Info: Running main analytical placer", None
TIGHT, ROOMY, CARELESS = (False, False), (True, False), (True, True)  # whether it is spread, and has no timing goal
FINALISTS = ("blake256", "blake512", "groestl256", "groestl512", "jh", "keccak", "skein")
COUNTER = """module counter(input clk, output reg [31:0] count);
  always @(posedge clk) count <= count + 1;
endmodule
"""


@pytest.mark.parametrize(
    ("family", "luts", "logs", "tries", "expected"),
    [
        ("ecp5", 9_000, [DONE], [TIGHT], (60e6, ROUTED)),
        ("ecp5", 9_000, [PLACED, DONE], [TIGHT, ROOMY], (60e6, SPREAD)),
        ("ecp5", 9_000, [PLACED, PLACED, DONE], [TIGHT, ROOMY, CARELESS], (60e6, UNTIMED)),
        ("ecp5", 9_000, [PLACED] * 3, [TIGHT, ROOMY, CARELESS], (70e6, ESTIMATED)),
        ("ecp5", 60_000, [PLACED, DONE], [TIGHT, (False, True)], (60e6, UNTIMED)),
        ("gowin", 9_000, [PLACED, DONE], [TIGHT, (False, True)], (60e6, UNTIMED)),
        ("gowin", 20_000, [STUCK], [TIGHT], (None, "not placed in time, at 96% of the GW2A-18")),
        ("gowin", 21_000, [], [], (None, "too large for the GW2A-18")),
    ],
)
def test_an_easier_way_is_tried_only_after_a_timeout(monkeypatch, tmp_path, family, luts, logs, tries, expected):
    seen = []

    def nextpnr(name, *arguments, cwd, timeout):
        cells = json.loads((cwd / "netlist.json").read_text())["modules"]["core"]["cells"]
        seen.append((bool(cells), "--no-tmdriv" in arguments))
        if log := logs[len(seen) - 1]:
            (cwd / f"{name}.log").write_text(log)
            raise ToolTimeout

    (tmp_path / "netlist.json").write_text(json.dumps({"modules": {"core": {"ports": {}, "cells": {}}}}))
    monkeypatch.setenv("HASHSOC_CACHE", str(tmp_path))
    monkeypatch.setattr(clock, "synthesise", lambda *_: tmp_path)
    monkeypatch.setattr(clock, "measure_area", lambda *_: SimpleNamespace(luts=luts))
    monkeypatch.setattr(clock, "run_fpga_tool", nextpnr)
    monkeypatch.setattr(clock, "read_timing", lambda _: Timing(60e6, []))
    assert measure_clock(tmp_path / "core.v", "core", family) == Clock(*expected)
    assert seen == tries


def test_a_gowin_flip_flop_with_no_lut_of_its_own_takes_a_site():
    feeds = {"paired": 1, "second on that LUT": 1, "after an adder": 2, "after a flip-flop": 3}
    cells = {name: {"type": "DFFE", "connections": {"D": [bit], "Q": [3]}} for name, bit in feeds.items()}
    cells["lut"] = {"type": "LUT4", "connections": {"I0": [3], "F": [1]}}
    cells["adder"] = {"type": "ALU", "connections": {"I0": [3], "SUM": [2]}}
    assert clock._lone_gowin_flip_flops({"cells": cells}) == 2


@pytest.mark.synthesis
def test_nextpnr_has_every_spare_site(monkeypatch, tmp_path):
    (tmp_path / "counter.v").write_text(COUNTER)
    monkeypatch.setenv("HASHSOC_CACHE", str(tmp_path))
    chip, netlist = clock.CHIPS["ecp5"], clock.synthesise(tmp_path / "counter.v", "counter", "ecp5") / "netlist.json"
    assert clock._route(netlist, "counter", chip, True, "--seed 1", 600) > 100e6
    [report] = tmp_path.glob("clock/*/report.json")
    luts = json.loads(report.read_text())["utilization"]["TRELLIS_COMB"]
    assert luts["used"] / luts["available"] == pytest.approx(1 / 3, abs=0.04)


def test_every_form_has_a_published_clock_or_the_reason_why_not():
    rows = load(PUBLISHED / "cores.json", Evaluation).results
    explained = {(row.core, row.family) for row in rows if row.clock_source and not row.error}
    on_ecp5 = {(name_at_width(core, bits), "ecp5") for core in CORES for bits in (64, input_widths(core)[-1])}
    on_gowin = {(name, "gowin") for name in (*(core.name for core in DEFAULT_CORES), *FINALISTS)}
    assert (on_ecp5 | on_gowin) - explained == set()
