"""What must be known of a board. The SoC and the flows have no branch on a board's name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from migen import Record, Signal

from hashsoc.boards.flow.bridge import Bridge
from hashsoc.soc.memories import DramChip, FlashChip

KIB = 1024


@dataclass(frozen=True)
class Pin:
    name: str  # a resource of the board's LiteX platform
    active_low: bool = False
    number: int = 0


def pins(name: str, numbers: range, active_low: bool = False) -> tuple[Pin, ...]:
    return tuple(Pin(name, active_low, number) for number in numbers)


@dataclass(frozen=True)
class Device:
    """One of the FPGAs that a board is sold with, and the SoC that suits it."""

    name: str
    platform: Callable[[], GenericPlatform]
    loader_name: str  # openFPGALoader's name for the board
    lut4s: int
    ram_bytes: int  # the block RAM that the CPU's caches and the UART leave
    cores: str  # the default
    with_dram: bool = False  # the default, where the board has a `Dram`


def _usual_dram_pads(platform: GenericPlatform) -> tuple[Signal, Record]:
    return platform.request("sdram_clock"), platform.request("sdram")


@dataclass(frozen=True)
class Dram:
    chip: DramChip
    pads: Callable[[GenericPlatform], tuple[Signal, Record]] = _usual_dram_pads  # the clock, and the rest


@dataclass(frozen=True)
class Board:
    name: str
    devices: tuple[Device, ...]  # the first is the default
    toolchain: str  # "trellis", "apicula", "vivado" or "gowin"
    pll: Callable[[GenericPlatform], LiteXModule]
    clock_hz: int  # the default, which the default cores reach
    bridge: Bridge | None  # None where the user brings an adapter
    reset: Pin | None
    leds: tuple[Pin, ...]  # the last also shows the engine at work
    flash: FlashChip
    dram: Dram | None = None  # only a single-rate one
    buttons: tuple[Pin, ...] = ()  # besides the reset
    other_toolchain: str | None = None  # one that builds the same project
    held_high: tuple[str, ...] = ()
    loader_trouble: str | None = None  # a known cause of failure to program it
    boot_loader: str | None = None  # where USB reaches only a boot loader and not JTAG: how to start it
    flash_flags: tuple[str, ...] = ()


def ecp5(size: str, platform: Callable[..., GenericPlatform], loader_name: str, **options: str) -> Device:
    """An ECP5 by its size. A 12F is the 25F's die, and nextpnr uses all of it. DRAM would crowd those two."""
    lut4s, ram_kib, cores = {
        "12F": (24_288, 96, "sha256,keccak"),
        "25F": (24_288, 96, "sha256,keccak"),
        "45F": (43_848, 192, "sha256,keccak"),
        "85F": (83_640, 256, "sha256,keccak"),
    }[size]
    return Device(size, partial(platform, **options), loader_name, lut4s, ram_kib * KIB, cores, lut4s > 24_288)
