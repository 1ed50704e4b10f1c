"""Wires a SoC to its board's flash and DRAM."""

from litex.build.io import DDROutput
from migen import ClockSignal, Instance, Signal

from hashsoc.boards.flow.board import Dram
from hashsoc.soc.memories import FlashChip
from hashsoc.soc.peripherals.dram import add_dram
from hashsoc.soc.peripherals.flash import FlashPins, add_flash
from hashsoc.soc.system import HashSoC


def wire_flash(soc: HashSoC, chip: FlashChip) -> None:
    pads = soc.platform.request("spiflash")
    if hasattr(pads, "clk"):
        clock = pads.clk
    else:  # an ECP5 keeps that pin to itself, and lends it through a primitive
        clock = Signal(name="flash_clock")
        soc.specials += Instance("USRMCLK", i_USRMCLKI=clock, i_USRMCLKTS=0)
    lines = tuple(getattr(pads, name) for name in ("mosi", "miso", "wp", "hold")[: chip.lines])
    add_flash(soc, FlashPins(pads.cs_n, clock, lines), chip)


def wire_dram(soc: HashSoC, dram: Dram) -> None:
    clock, pads = dram.pads(soc.platform)
    soc.specials += DDROutput(0, 1, clock, ClockSignal())
    add_dram(soc, pads, dram.chip)
