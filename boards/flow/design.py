"""A user's choice of board, FPGA and cores, checked before anything slow begins."""

import re
from dataclasses import dataclass, replace
from importlib import import_module

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow.board import Board, Device
from hashsoc.gateware.catalog import Core
from hashsoc.gateware.names import SelectionError, select_cores
from hashsoc.soc.memories import Machine, Memories


@dataclass(frozen=True)
class Design:
    board: Board
    device: Device
    cores: tuple[Core, ...]
    baud: int
    with_dram: bool = False

    @property
    def machine(self) -> Machine:
        dram = self.board.dram.chip if self.board.dram and self.with_dram else None
        board, memories = self.board, Memories(self.device.ram_bytes, self.board.flash, dram)
        return Machine(board.name, board.clock_hz, memories, len(board.leds), len(board.buttons))


def _key(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.lower())


def find_board(name: str) -> Board:
    for known in BOARD_NAMES:
        if _key(known) == _key(name):
            return import_module(f"hashsoc.boards.{known.replace('-', '_')}").BOARD
    raise SelectionError(f"unknown board {name!r}; choose from {', '.join(BOARD_NAMES)}")


def find_device(board: Board, name: str) -> Device:
    """An FPGA of the board by its size, as in `45F`, or by its part's name, as in `LFE5U-45F`."""
    for device in board.devices:
        if re.search(rf"(?<!\d){device.name}", name, re.IGNORECASE):
            return device
    sizes = ", ".join(device.name for device in board.devices)
    raise SelectionError(f"{board.name} has no device {name!r}; choose from {sizes}")


def with_toolchain(design: Design, toolchain: str) -> Design:
    board = design.board
    choices = list(filter(None, (board.toolchain, board.other_toolchain)))
    if toolchain.lower() not in choices:
        raise SelectionError(f"{board.name} has no toolchain {toolchain!r}; choose from {', '.join(choices)}")
    return replace(design, board=replace(board, toolchain=toolchain.lower()))


def choose_design(
    board_name: str, device_name: str | None, cores: tuple[Core, ...] | None, baud: int, dram: bool | None = None
) -> Design:
    """None stands for the board's default."""
    board = find_board(board_name)
    device = board.devices[0] if device_name is None else find_device(board, device_name)
    if (bridge := board.bridge) and not bridge.can_do(baud):
        nearest = bridge.nearest_baud(baud)
        raise SelectionError(f"{board.name}'s {bridge.name} cannot run at {baud} baud; the nearest is --baud {nearest}")
    if dram and not board.dram:
        raise SelectionError(f"{board.name} has no single-rate SDRAM; for its DDR3, use `hashsoc build --litex-target`")
    with_dram = bool(board.dram) and (device.with_dram if dram is None else dram)
    return Design(board, device, cores or select_cores(device.cores), baud, with_dram)
