"""The clocks that a design can have. All that keeps time in gateware and firmware follows `design.board.clock_hz`."""

import logging
from dataclasses import replace

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from migen import ClockDomain, Signal

from hashsoc.boards.flow.board import Board
from hashsoc.boards.flow.design import Design
from hashsoc.gateware.names import SelectionError

MHZ = 1_000_000
CLOCKS = range(5 * MHZ, 100 * MHZ + 1, MHZ // 2)  # the SDRAM needs time between refreshes, and has a CAS latency of 2
CYCLES_PER_BIT = 16  # the fewest that the UART's receiver needs


def make_pll(board: Board, platform: GenericPlatform, oscillator: Signal, domain: ClockDomain) -> LiteXModule:
    pll = board.pll(platform)
    pll.register_clkin(oscillator, round(1e9 / platform.default_clk_period))
    pll.create_clkout(domain, board.clock_hz, margin=1e-9, with_reset=False)
    return pll


def _at(design: Design, clock_hz: int) -> Design:
    return replace(design, board=replace(design.board, clock_hz=clock_hz))


def _pll_can_make(design: Design, clock_hz: int) -> bool:
    logging.disable(logging.INFO)  # LiteX narrates every step
    try:
        make_pll(_at(design, clock_hz).board, design.device.platform(), Signal(), ClockDomain("sys")).compute_config()
    except ValueError:
        return False
    finally:
        logging.disable(logging.NOTSET)
    return True


def with_clock(design: Design, clock_hz: int) -> Design:
    """At exactly that clock."""
    if clock_hz not in CLOCKS or not _pll_can_make(design, clock_hz):
        sides = (hz for hz in reversed(CLOCKS) if hz < clock_hz), (hz for hz in CLOCKS if hz > clock_hz)
        nearest = (next((hz for hz in side if _pll_can_make(design, hz)), None) for side in sides)
        choices = " or ".join(f"--clock {hz / MHZ:g}" for hz in nearest if hz)
        raise SelectionError(f"{design.board.name} cannot run at {clock_hz / MHZ:g} MHz; the nearest is {choices}")
    if design.baud > (fastest := clock_hz // CYCLES_PER_BIT):
        raise SelectionError(f"at {clock_hz / MHZ:g} MHz the UART reaches {fastest} baud; give a lower --baud")
    return _at(design, clock_hz)


def highest_clock(design: Design, limit_hz: float) -> int | None:
    """In whole MHz, and no more than the limit."""
    return next((hz for hz in CLOCKS[::-1] if hz % MHZ == 0 and hz <= limit_hz and _pll_can_make(design, hz)), None)
