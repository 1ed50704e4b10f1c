"""The real flows: bitstreams that close timing, a netlist that still hashes, and Yosys on the vendors' projects."""

import hashlib
import json
import random
import shutil

import pytest

from hashsoc.boards.flow import trellis
from hashsoc.boards.flow.design import choose_design, find_board
from hashsoc.boards.flow.open_flow import placeholder
from hashsoc.boards.flow.project import RAM_FILE, TOP, elaborate
from hashsoc.host.commands.build import command
from hashsoc.soc.image import memory_words
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.cells import Area
from hashsoc.soc.tools.yosys import fpga_tool_identity, run_fpga_tool
from hashsoc.soc.zephyr import find_workspace
from support.board_bench import compile_bench, power_up
from support.netlist import write_netlist
from support.uart_session import PROMPT

pytestmark = pytest.mark.synthesis


def build(board, port, folder, *options):
    command.main(["--board", board, "--os", port, "--output-dir", str(folder), *options], standalone_mode=False)
    return json.loads((folder / "summary.json").read_text())


def routed_design(design, seed):
    project = elaborate(design)
    netlist = trellis.synthesise(project, design)
    return netlist, trellis.route(netlist, project, design, seed)


@pytest.mark.parametrize("board", ["ulx3s", "colorlight-i5", "orangecrab"])
def test_closes_timing_at_the_clock_that_the_pll_makes(board, tmp_path):
    design, summary = choose_design(board, None, None, 115200), build(board, "baremetal", tmp_path)
    assert summary["fmax_hz"] >= summary["clock_hz"] == design.board.clock_hz
    _, routed = routed_design(design, summary["seed"])
    clocks = json.loads((routed.folder / "report.json").read_text())["fmax"].values()
    slowest = min(clocks, key=lambda clock: clock["achieved"])
    assert slowest["constraint"] * 1e6 == pytest.approx(design.board.clock_hz, rel=1e-3)


@pytest.mark.parametrize(
    ("board", "port"), [("ulx3s", "baremetal"), ("ulx3s", "zephyr"), ("colorlight-i5", "baremetal")]
)
def test_the_netlist_boots_from_the_bitstreams_memory_and_hashes(board, port, tmp_path):
    if port == "zephyr" and not find_workspace():
        pytest.skip("there is no Zephyr workspace")
    design = choose_design(board, None, None, 115200, dram=True)
    summary = build(board, port, tmp_path / "build", "--dram")
    netlist, routed = routed_design(design, summary["seed"])
    sources = write_netlist(netlist, routed.folder / "routed.config", summary["bitstream"], tmp_path)
    flash, dram = (random.Random(seed).randbytes(300) for seed in (1, 2))
    with power_up(compile_bench(design, sources), design, tmp_path, flash, dram=dram) as shell:
        assert port.encode() in shell.until(PROMPT)
        assert shell.command("hash text sha256 abc") == [hashlib.sha256(b"abc").hexdigest()]
        for name, algorithm, content in (("spiflash", "sha256", flash), ("dram", "sha3-256", dram)):
            region = design.machine.memories.regions[name]
            line = f"hash mem {algorithm} {region.origin + region.size // 2 + 1:#x} {len(content) - 1}"
            assert shell.command(line) == [hashlib.new(algorithm, content[1:]).hexdigest()]


def synthesise(board, flow):
    design = choose_design(board, None, None, 115200)
    project = elaborate(design)
    script = f"read_verilog -defer VexRiscv_Full.v {TOP}.v; {flow} -top {TOP}; tee -q -o cells.json stat -json"

    def run(folder):
        shutil.copytree(project, folder, dirs_exist_ok=True)
        (folder / RAM_FILE).write_text(memory_words(placeholder(design.device)))
        run_fpga_tool("yosys", "-q", "-p", script, cwd=folder)

    folder = cached("vendor-netlist", [fpga_tool_identity("yosys"), script, project / f"{TOP}.v"], run)
    cells = json.loads((folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    print(cells)
    return cells


def test_arty_fits_the_35t():
    cells = synthesise("arty", "synth_xilinx -flatten -noclkbuf -family xc7")
    assert cells.pop("PLLE2_ADV") == cells.pop("BUFG") == 1
    del cells["IOBUF"]  # in the flash's pads
    area = Area(cells)
    assert area.luts <= 20_800
    assert 32 <= area.count("RAMB36E1") + area.count("RAMB18E1") / 2 <= 50


def test_the_tang_nano_closes_timing_with_open_tools(tmp_path):
    summary = build("tang-nano-20k", "baremetal", tmp_path)
    print(summary)
    assert summary["fmax_hz"] >= summary["clock_hz"] == find_board("tang-nano-20k").clock_hz
    assert 32 <= summary["brams"] <= 46
