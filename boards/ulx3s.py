"""Radiona ULX3S. The UART and JTAG share the US1 socket."""

from litex.build.generic_platform import IOStandard, Misc, Pins
from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms.radiona_ulx3s import Platform

from hashsoc.boards.flow.board import Board, Dram, Pin, ecp5, pins
from hashsoc.boards.flow.bridge import FT231X
from hashsoc.soc.memories import DramChip, FlashChip


def _platform(device: str) -> Platform:
    """While its GPIO0 is low, the ESP32 loads a bitstream of its own, and an unused pin of an ECP5 pulls down.

    GPIO0 is L2 up to v3.1.4 and F1 after it. The other of the two is then the ESP32's enable, which a jumper may
    ground, or its GPIO22. So both are pulled up, and neither is driven.
    """
    platform = Platform(device=f"LFE5U-{device}")
    platform.add_extension([("esp32", 0, Pins("L2 F1"), IOStandard("LVCMOS33"), Misc("PULLMODE=UP"))])
    platform.request("esp32")
    return platform


BOARD = Board(
    name="ulx3s",
    devices=tuple(ecp5(size, _platform, "ulx3s", device=size) for size in ("85F", "45F", "25F", "12F")),
    toolchain="trellis",
    pll=lambda platform: ECP5PLL(),
    clock_hz=60_000_000,
    bridge=FT231X,
    reset=Pin("rst"),
    leds=pins("user_led", range(8)),
    buttons=pins("user_btn", range(2, 7)),  # F2, up, down, left and right
    flash=FlashChip(0x9D6018, lines=4),  # IS25LP128
    dram=Dram(DramChip("MT48LC16M16", 32 << 20, data_bits=16)),
)
