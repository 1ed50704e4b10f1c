"""Somebody else's SoC: LiteX's own SoCCore, BIOS and SDRAM controller, with the engine added by one call."""

import logging
import os
import shutil
import sysconfig
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from litedram.modules import MT48LC16M16
from litedram.phy.model import SDRAMPHYModel
from litex.build.generic_platform import GenericPlatform
from litex.build.io import CRG
from litex.soc.cores.uart import UART
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from litex.tools import litex_term

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.soc.description import Description, describe
from hashsoc.soc.image import load_image
from hashsoc.soc.sim.design import CLOCK_HZ, IO, SwitchedPhy
from hashsoc.soc.system import add_hash_engine
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.design_inputs import design_inputs
from hashsoc.soc.tools.verilator import verilate
from hashsoc.soc.tools.verilog import reproducible, write_verilog
from support.uart_session import SIM_MAIN, uart_session


class Platform(GenericPlatform):
    def build(self, soc, **_):
        with reproducible():
            write_verilog(self.get_verilog(soc, name="stock", regular_comb=False), self.folder / "stock.v")
        for source, *_ in self.sources:
            (self.folder / Path(source).name).write_bytes(Path(source).read_bytes())


def stock_soc(**options):
    """With the ULX3S's SDRAM chip, and LiteX's default 8 KiB L2 cache."""
    platform = Platform("sim", IO, name="stock")
    soc = SoCCore(platform, CLOCK_HZ, cpu_variant="full", integrated_rom_size=0x10000, with_uart=False, **options)
    soc.crg = CRG(platform.request("sys_clk"))
    pads = platform.request("serial")
    soc.uart_phy = SwitchedPhy(pads)
    soc.uart = UART(soc.uart_phy)
    soc.irq.add("uart", use_loc_if_exists=True)
    soc.comb += pads.in_ready.eq(soc.uart.rx_fifo.level < 8)
    chip = MT48LC16M16(CLOCK_HZ, "1:1")
    soc.sdrphy = SDRAMPHYModel(chip, data_width=16, clk_freq=CLOCK_HZ)
    soc.add_sdram("sdram", phy=soc.sdrphy, module=chip)
    for test in ("DATA", "ADDR"):
        soc.add_constant(f"MEMTEST_{test}_SIZE", 8 * 1024)  # the BIOS would test 2 MiB
    return soc


def build_with_bios():
    """The cached folder with the Verilog, the memories' contents and the description."""

    def build(folder):
        soc = stock_soc()
        add_hash_engine(soc, cores="sha256,keccak")
        soc.platform.folder = folder
        with_meson = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        with TemporaryDirectory() as scratch, patch.dict(os.environ, PATH=with_meson):
            Builder(soc, output_dir=scratch, compile_gateware=False).build()
        describe(soc, "stock").save(folder / "description.json")

    logging.disable(logging.INFO)
    try:
        return cached("stock-soc", [Path(__file__), *design_inputs("soc.sim.design", DEFAULT_CORES)], build)
    finally:
        logging.disable(logging.NOTSET)


def serial_boot(session, image, address):
    """What litex_term does when the BIOS asks for a program. Returns what the BIOS printed before that."""

    def send_frame(command, payload):
        frame = litex_term.SFLFrame()
        frame.cmd, frame.payload = command, payload
        session.send(frame.encode())
        answers = (litex_term.sfl_ack_success, litex_term.sfl_ack_crcerror, litex_term.sfl_ack_error)
        assert session.until(*answers) == litex_term.sfl_ack_success

    greeting = session.until(litex_term.sfl_magic_req)
    session.send(litex_term.sfl_magic_ack)
    step = 64  # bytes take no time here, so a frame must fit the BIOS's receive buffer
    for start in range(0, len(image), step):
        send_frame(litex_term.sfl_cmd_load, (address + start).to_bytes(4, "big") + image[start : start + step])
    send_frame(litex_term.sfl_cmd_jump, address.to_bytes(4, "big"))
    return greeting


@contextmanager
def started_by_the_bios(design, firmware, folder):
    soc = Description.load(design / "description.json")
    program = verilate(sorted(design.glob("*.v")), "stock", SIM_MAIN)
    dram = soc.regions["main_ram"]
    for contents in design.glob("*.init"):
        shutil.copy(contents, folder)
    with uart_session(program, folder, soc.clock_hz) as session:
        assert b"Memtest OK" in serial_boot(session, load_image(firmware, dram), dram.origin)
        yield session
