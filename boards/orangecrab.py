"""OrangeCrab r0.2. It has no USB serial chip: the UART receives on header pin 0 and transmits on pin 1."""

from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms import gsd_orangecrab

from hashsoc.boards.flow.board import Board, Pin, ecp5, pins
from hashsoc.soc.memories import FlashChip


def _platform(device: str) -> gsd_orangecrab.Platform:
    platform = gsd_orangecrab.Platform(revision="0.2", device=device)
    platform.add_extension(gsd_orangecrab.feather_serial)
    return platform


BOARD = Board(
    name="orangecrab",
    devices=tuple(ecp5(size, _platform, "orangeCrab", device=size) for size in ("25F", "85F")),
    toolchain="trellis",
    pll=lambda platform: ECP5PLL(),
    clock_hz=75_000_000,  # above 76.9 MHz the flash would need a slower clock
    bridge=None,
    reset=Pin("usr_btn", active_low=True),
    leds=pins("user_led", range(3), active_low=True),  # red, green and blue
    flash=FlashChip(0xEF4018, lines=4),  # W25Q128JV
    held_high=("rst_n",),  # low restarts the boot loader
    boot_loader="hold the button while you plug the board in, and give USB device 1209:5af0 a udev rule",
)
