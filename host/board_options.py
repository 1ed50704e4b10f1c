"""The options that choose a board's design, to build it or to simulate it."""

import logging
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from hashsoc.boards import BOARD_NAMES
from hashsoc.gateware.catalog import Core
from hashsoc.host.options import DEFAULT_BAUD, FirmwareChoice
from hashsoc.soc.memories import Machine
from hashsoc.soc.sim.contents import PLAIN
from hashsoc.soc.tools import BuildError

if TYPE_CHECKING:
    from hashsoc.boards.flow.design import Design

ZEPHYR_SHELL_BYTES = 80 * 1024  # less than it needs with no software hash
CROWDING = 0.9  # a core's clock among the rest of the SoC, as a share of its clock alone

log = logging.getLogger("hashsoc")

device = click.option(
    "--device", metavar="SIZE", help="The board's FPGA, where it is sold with several: 12F, 45F, 100T."
)
dram = click.option(
    "--dram/--no-dram",
    default=None,
    help="Use the board's SDRAM. Default: on the ULX3S's 45F and 85F, which have room.",
)


def _hertz(text: str) -> int:
    try:
        return round(float(text) * 1e6)
    except (ValueError, OverflowError):
        raise click.BadParameter(f"{text!r} is not a number of MHz") from None


clock = click.option(
    "--clock",
    type=_hertz,
    metavar="MHZ",
    help="The SoC's clock. Default: the board's, or less for a slow core.",
)


def clocked(design: "Design", clock_hz: int | None) -> "Design":
    """At the user's clock. The default is the board's, which its own cores reach, or less for a slower core."""
    from hashsoc.boards.flow.clock import highest_clock, with_clock
    from hashsoc.host.published import core_clocks_mhz

    if clock_hz is not None:
        return with_clock(design, clock_hz)
    usual = design.device.cores.split(",")
    known = core_clocks_mhz([core for core in design.cores if core.name not in usual])
    if not known or (limit_hz := CROWDING * 1e6 * min(known.values())) >= design.board.clock_hz:
        return design
    slowest, lower_hz = min(known, key=known.__getitem__), highest_clock(design, limit_hz)
    if lower_hz is None:
        raise BuildError(f"{slowest} reaches {known[slowest]:g} MHz alone, which is too slow; give --clock")
    log.info("The clock is %g MHz, since %s reaches only %g alone", lower_hz / 1e6, slowest, known[slowest])
    return with_clock(design, lower_hz)


def fitted(choice: FirmwareChoice, board: str, ram_bytes: int) -> FirmwareChoice:
    """Where Zephyr's shell cannot fit, the default is the bare-metal one."""
    if ram_bytes >= ZEPHYR_SHELL_BYTES or choice.app or choice.firmware:
        return choice
    if choice.os == "zephyr":
        raise BuildError(f"Zephyr's shell does not fit {board}'s {ram_bytes // 1024} KiB; use --os baremetal")
    return choice._replace(os="baremetal")


class BoardChoice(NamedTuple):
    """What the user said of the board to simulate. None stands for silence."""

    board: str | None = None
    device: str | None = None
    dram: bool | None = None
    no_quad: bool | None = None
    clock: int | None = None  # in Hz

    @property
    def quad_mode(self) -> bool:
        return not self.no_quad

    def machine(self, cores: Sequence[Core] | None, plain_cores: Sequence[Core]) -> tuple[Machine, Sequence[Core]]:
        """What to simulate, and its cores: the user's, or else the board's, or with no board `plain_cores`."""
        if self.board is None:
            return PLAIN, cores or plain_cores
        from hashsoc.boards.flow.design import choose_design  # importing LiteX takes a second

        design = choose_design(self.board, self.device, tuple(cores or ()), DEFAULT_BAUD, self.dram)
        return clocked(design, self.clock).machine, design.cores


def simulated_board(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command one argument for five options: `board`, a BoardChoice."""

    @click.option("--board", metavar="|".join(BOARD_NAMES), help="Simulate that board, with its flash and DRAM.")
    @device
    @dram
    @clock
    @click.option("--no-quad", is_flag=True, default=None, help="Give the board a flash whose quad mode is off.")
    @wraps(command)
    def with_choice(**arguments: Any) -> None:
        choice = BoardChoice(*(arguments.pop(name) for name in BoardChoice._fields))
        if choice.board is None and choice != BoardChoice():
            raise click.UsageError("--device, --dram, --no-dram, --clock and --no-quad need --board")
        command(board=choice, **arguments)

    return with_choice
