"""Sipeed Tang Nano 20K. Its buttons are on the FPGA's mode pins, and are left alone."""

from types import SimpleNamespace

from litex.soc.cores.clock.gowin_gw2a import GW2APLL
from litex_boards.platforms.sipeed_tang_nano_20k import Platform
from migen import Signal

from hashsoc.boards.flow.board import KIB, Board, Device, Dram, pins
from hashsoc.boards.flow.bridge import FT2232H
from hashsoc.soc.memories import DramChip, FlashChip


def _dram_pads(platform: Platform) -> tuple[Signal, SimpleNamespace]:
    """The chip is inside the FPGA's package, and the tools know its pads by these names."""
    names = {"cke": "cke", "cs_n": "cs_n", "ras_n": "ras_n", "cas_n": "cas_n", "we_n": "wen_n"}
    names |= {"a": "addr", "ba": "ba", "dm": "dqm"}
    pads = {ours: platform.request(f"O_sdram_{theirs}") for ours, theirs in names.items()}
    return platform.request("O_sdram_clk"), SimpleNamespace(**pads, dq=platform.request("IO_sdram_dq"))


BOARD = Board(
    name="tang-nano-20k",
    devices=(Device("GW2AR-18", Platform, "tangnano20k", 20_736, 72 * KIB, "sha256"),),
    toolchain="apicula",
    other_toolchain="gowin",
    pll=lambda platform: GW2APLL(platform.devicename, platform.device),
    clock_hz=48_000_000,  # the PLL cannot make 50 MHz from 27
    bridge=FT2232H,  # a BL616 that poses as one
    reset=None,
    leds=pins("led_n", range(6), active_low=True),
    flash=FlashChip(0xEF4017, lines=2),  # W25Q64
    dram=Dram(DramChip("M12L64322A", 8 << 20, data_bits=32), pads=_dram_pads),
    loader_trouble="if `lsusb -v` shows the serial number 2024122312, update the firmware of the board's BL616",
)
