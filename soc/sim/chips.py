"""Wires a simulated SoC to the models of its flash, DRAM, LEDs and buttons."""

from math import ceil

from migen import ClockSignal, Instance, Record, Signal

from hashsoc.soc.memories import DramChip, FlashChip, Machine
from hashsoc.soc.peripherals.dram import add_dram, geometry
from hashsoc.soc.peripherals.flash import FlashPins, add_flash
from hashsoc.soc.peripherals.panel import add_panel
from hashsoc.soc.system import HashSoC


def add_flash_model(soc: HashSoC, chip: FlashChip) -> None:
    lines = tuple(Signal(name=f"flash_io{number}") for number in range(chip.lines))
    pins = FlashPins(Signal(name="flash_cs_n"), Signal(name="flash_clock"), lines)
    add_flash(soc, pins, chip)
    wired = {f"io_io{number}": line for number, line in enumerate(lines)}
    soc.specials += Instance("spi_flash", p_LINES=chip.lines, i_cs_n=pins.cs_n, i_clock=pins.clock, **wired)


def add_dram_model(soc: HashSoC, chip: DramChip) -> None:
    """The chip's clock is half a period behind the system's."""
    column_bits, row_bits = geometry(chip)
    widths = {"cke": 1, "cs_n": 1, "ras_n": 1, "cas_n": 1, "we_n": 1, "ba": 2, "a": row_bits}
    widths |= {"dm": chip.data_bits // 8} if chip.has_masks else {}
    pads = Record([*widths.items(), ("dq", chip.data_bits)], name="sdram")
    add_dram(soc, pads, chip)
    soc.specials += Instance(
        "sdram",
        p_ROW_BITS=row_bits,
        p_COLUMN_BITS=column_bits,
        p_DATA_BITS=chip.data_bits,
        p_PERIOD=ceil(1e12 / soc.sys_clk_freq),
        i_clock=~ClockSignal(),
        io_dq=pads.dq,
        **{"i_dm": 0} | {f"i_{name}": getattr(pads, name) for name in widths},
    )


def add_panel_model(soc: HashSoC, machine: Machine) -> None:
    lit, pressed = Signal(machine.leds), Signal(machine.buttons or 1)
    add_panel(soc, lit, pressed if machine.buttons else None)
    soc.specials += Instance("panel", p_CLOCK_HZ=machine.clock_hz, i_clock=ClockSignal(), i_lit=lit, o_pressed=pressed)
