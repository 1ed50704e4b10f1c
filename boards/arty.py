"""Digilent Arty A7."""

from functools import partial

from litex.soc.cores.clock import S7PLL
from litex_boards.platforms.digilent_arty import Platform

from hashsoc.boards.flow.board import KIB, Board, Device, Pin, pins
from hashsoc.boards.flow.bridge import FT2232H
from hashsoc.soc.memories import FlashChip

# A LUT6 can do the work of two LUT4s.
BOARD = Board(
    name="arty",
    devices=(
        Device("35T", partial(Platform, "a7-35"), "arty_a7_35t", 2 * 20_800, 128 * KIB, "sha256,keccak"),
        Device("100T", partial(Platform, "a7-100"), "arty_a7_100t", 2 * 63_400, 256 * KIB, "sha256,keccak"),
    ),
    toolchain="vivado",
    pll=lambda platform: S7PLL(speedgrade=-1),
    clock_hz=50_000_000,
    bridge=FT2232H,
    reset=Pin("cpu_reset", active_low=True),
    leds=pins("user_led", range(4)),
    buttons=pins("user_btn", range(4)),
    flash=FlashChip(0x012018, lines=4),  # S25FL128S or S25FL127S; up to revision C, an N25Q128
)
