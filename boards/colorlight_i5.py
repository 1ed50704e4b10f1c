"""Colorlight i5 v7.0 on its extension board, whose DAPLink carries the UART and JTAG."""

from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms.colorlight_i5 import Platform

from hashsoc.boards.flow.board import Board, Dram, Pin, ecp5
from hashsoc.boards.flow.bridge import DAPLINK
from hashsoc.soc.memories import DramChip, FlashChip

BOARD = Board(
    name="colorlight-i5",
    devices=(ecp5("25F", Platform, "colorlight-i5"),),
    toolchain="trellis",
    pll=lambda platform: ECP5PLL(),
    clock_hz=60_000_000,
    bridge=DAPLINK,
    reset=Pin("cpu_reset_n", active_low=True),
    leds=(Pin("user_led_n", active_low=True),),
    flash=FlashChip(0xC84015, lines=2),  # GD25Q16
    dram=Dram(DramChip("M12L64322A", 8 << 20, data_bits=32, has_masks=False)),
    flash_flags=("--unprotect-flash",),  # it leaves the factory write-protected
)
