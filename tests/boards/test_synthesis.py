"""The ECP5 flow's options keep what the Verilog means. test_netlist.py shows that for a whole board, but slowly."""

import shutil

from hashsoc.boards.flow import trellis
from hashsoc.boards.flow.design import choose_design
from hashsoc.boards.flow.project import TOP
from hashsoc.soc.tools.yosys import run_fpga_tool


def test_a_constant_may_be_on_either_side_of_a_comparison(tmp_path):
    """The CPU compares its privilege so, and would trap at its first use of a CSR."""
    mirrors = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
    differences = " | ".join(f"((8'd100 {one} x) != (x {other} 8'd100))" for one, other in mirrors.items())
    (tmp_path / f"{TOP}.v").write_text(f"module {TOP} (input [7:0] x, output y); assign y = {differences}; endmodule")
    shutil.copy(trellis.synthesise(tmp_path, choose_design("ulx3s", None, None, 115200)), tmp_path)
    models = "read_verilog -defer +/lattice/common_sim.vh +/lattice/ccu2c_sim.vh"
    script = f"read_json netlist.json; delete =* {TOP} %d; {models}; prep -flatten -top {TOP}; sat -prove y 0"
    assert "no model found" in run_fpga_tool("yosys", "-p", script, cwd=tmp_path)
