"""What lanes cost: the whole engine's area, by Yosys."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from litex.soc.interconnect import csr_bus
from migen import ClockDomain

from hashsoc.evaluation.area import measure_area
from hashsoc.gateware.engine.top import HashEngine
from hashsoc.gateware.names import select_cores
from hashsoc.soc.tools.verilog import convert_module, write_verilog


@cache
def engine_luts(cores: str) -> int:
    """On an ECP5, with these cores alone, the registers and the Wishbone master. Names sway the last digits."""
    engine = HashEngine(select_cores(cores))
    engine.bank = bank = csr_bus.CSRBank(engine.get_csrs(sort=True), bus=csr_bus.Interface(data_width=32))
    engine.cd_sys = domain = ClockDomain("sys")
    signals = [domain.clk, domain.rst, engine.ev.irq, *bank.bus.flatten(), *engine.bus.flatten()]
    ports = {f"port_{number}": signal for number, signal in enumerate(signals)}
    with TemporaryDirectory() as folder:
        write_verilog(convert_module(engine, ports, "engine"), verilog := Path(folder, "engine.v"))
        return round(measure_area(verilog, "engine", "ecp5").luts, -2)
