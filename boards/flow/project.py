"""Elaborates a design into a folder that its toolchain can build."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from litex.build.generic_platform import GenericPlatform
from litex.build.xilinx.vivado import XilinxVivadoToolchain
from migen import READ_FIRST

from hashsoc.boards.flow.design import Design
from hashsoc.boards.flow.stages import stage
from hashsoc.boards.flow.system import board_soc
from hashsoc.gateware.names import spell_cores
from hashsoc.soc.description import describe
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.design_inputs import design_inputs
from hashsoc.soc.tools.signal_names import names_from_source
from hashsoc.soc.tools.verilog import reproducible

TOP = "hashsoc"
RAM_FILE = f"{TOP}_ram.init"
DESCRIPTION_FILE = "description.json"

# Vivado would otherwise write a bitstream that misses timing. LiteX halves the braces.
VIVADO_TIMING_CHECK = (
    "set worst [get_timing_paths]",
    'if {{[get_property SLACK $worst] < 0}} {{error "timing is not met on the path $worst"}}',
)


@contextmanager
def portable_project(platform: GenericPlatform, folder: Path) -> Iterator[None]:
    """What LiteX builds in `folder` within this can be moved: the sources are copied in, and the paths are relative."""
    platform.sources = [(shutil.copy(source, folder), *rest) for source, *rest in platform.sources]
    if isinstance(platform.toolchain, XilinxVivadoToolchain):
        platform.toolchain.bitstream_commands += VIVADO_TIMING_CHECK
    with reproducible(), chdir(folder):  # LiteX does not return from there if it is interrupted
        yield
    for script in folder.iterdir():
        if script.is_file() and bytes(folder) in (text := script.read_bytes()):
            script.write_bytes(text.replace(bytes(folder) + b"/", b"").replace(bytes(folder), b"."))


def _write_project(design: Design, folder: Path) -> None:
    soc = board_soc(design)
    if design.board.toolchain == "vivado":
        # Vivado refuses two write-first ports as Migen writes them. UG901 has a template for two read-first ones.
        for port in soc.main_ram.memory.ports:
            port.mode = READ_FIRST
    with portable_project(soc.platform, folder):
        soc.platform.build(soc, build_dir=".", build_name=TOP, run=False)
    describe(soc, design.board.name).save(folder / DESCRIPTION_FILE)
    for unused in (*folder.glob("*.sh"), *folder.glob("*.ys")):
        unused.unlink()


def elaborate(design: Design) -> Path:
    """The cached project, with empty RAM. Its files name each other by relative paths, and hold no date."""

    def build(folder: Path) -> None:
        with stage(f"Elaborating the SoC ({spell_cores(design.cores)})"):
            logging.disable(logging.INFO)  # LiteX narrates every step
            try:
                with names_from_source():
                    _write_project(design, folder.resolve())
            finally:
                logging.disable(logging.NOTSET)

    facts = design_inputs(f"boards.{design.board.name.replace('-', '_')}", ())
    choices = (design.device.name, str(design.board.clock_hz), str(design.baud), str(design.with_dram))
    return cached("project", [*choices, *facts, *design_inputs("boards.flow.project", design.cores)], build)
