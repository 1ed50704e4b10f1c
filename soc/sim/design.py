"""The SoC on a platform whose pins are driven by `main.cpp`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.build.io import CRG
from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHYRX, RS232PHYTX
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import stream, wishbone
from litex.soc.interconnect.csr import CSRStorage
from migen import Cat, If, Mux, Record, Signal

from hashsoc.gateware.catalog import Core
from hashsoc.soc.description import describe
from hashsoc.soc.memories import Machine
from hashsoc.soc.sim.chips import add_dram_model, add_flash_model, add_panel_model
from hashsoc.soc.sim.contents import PLAIN
from hashsoc.soc.sim.resting import RestingSoC
from hashsoc.soc.system import UART_RX_BYTES, HashSoC
from hashsoc.soc.tools.verilog import reproducible, write_verilog

CLOCK_HZ = PLAIN.clock_hz
SRAM_BYTES = 64 * 1024

SERIAL_PINS = {
    "tuning_word": 32,
    "rx": 1,
    "tx": 1,
    "in_valid": 1,
    "in_ready": 1,
    "in_data": 8,
    "out_valid": 1,
    "out_data": 8,
}
IO = [
    ("sys_clk", 0, Pins(1)),
    ("serial", 0, *(Subsignal(name, Pins(width)) for name, width in SERIAL_PINS.items())),
    ("last_words", 0, Subsignal("valid", Pins(1)), Subsignal("data", Pins(8))),
    ("retired", 0, Subsignal("valid", Pins(1)), Subsignal("address", Pins(32))),
]


class SwitchedPhy(LiteXModule):
    """A board's PHY that boots at the rate of the pin `tuning_word` or, where that is 0, whole bytes with no delay."""

    def __init__(self, pads: Record) -> None:
        self.sink = stream.Endpoint([("data", 8)])
        self.source = stream.Endpoint([("data", 8)])
        self.tuning_word = CSRStorage(32, name="tuning_word")  # its reset value, 0, stands for the pin's

        # # #

        tuning_word = Signal(32)
        self.comb += tuning_word.eq(Mux(self.tuning_word.storage != 0, self.tuning_word.storage, pads.tuning_word))
        self.tx = RS232PHYTX(pads, tuning_word)
        self.rx = RS232PHYRX(pads, tuning_word)
        self.comb += If(
            pads.tuning_word != 0, self.sink.connect(self.tx.sink), self.rx.source.connect(self.source)
        ).Else(
            self.source.valid.eq(pads.in_valid),
            self.source.data.eq(pads.in_data),
            pads.out_valid.eq(self.sink.valid),
            pads.out_data.eq(self.sink.data),
            self.sink.ready.eq(1),
        )


class UnsteadyRam(LiteXModule):
    """Stands for any other memory: the engine reaches it only over the bus, and it adds random wait states."""

    def __init__(self, size: int) -> None:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")

        # # #

        self.ram = ram = wishbone.SRAM(size)
        lfsr = Signal(15, reset=1)
        self.sync += lfsr.eq(Cat(lfsr[14] ^ lfsr[13], lfsr))
        self.comb += [bus.connect(ram.bus), If(lfsr[0], ram.bus.stb.eq(0))]


def watch_program(soc: HashSoC, last_words: Record, retired: Record) -> None:
    """Let the program end the simulation, and show where it is."""
    supervisor = soc.supervisor
    soc.sync += [
        last_words.valid.eq(supervisor.last_words.re),
        last_words.data.eq(supervisor.last_words.r),
        retired.valid.eq(supervisor.retires),
        If(supervisor.retires, retired.address.eq(supervisor.retires_at)),
    ]


def elaborate(cores: Sequence[Core], folder: Path, machine: Machine = PLAIN) -> None:
    """Write the Verilog and the description."""
    logging.disable(logging.INFO)  # LiteX narrates every step
    try:
        platform = GenericPlatform("sim", IO, name="sim")
        pads = platform.request("serial")
        memories = machine.memories
        soc = RestingSoC(platform, machine.clock_hz, cores, memories.ram_bytes, SwitchedPhy(pads))
        reset = Signal()
        soc.crg = crg = CRG(platform.request("sys_clk"), reset)
        soc.add_resting_clocks(pads)
        watch_program(soc, platform.request("last_words"), platform.request("retired"))
        if memories.flash:
            add_flash_model(soc, memories.flash)
        if memories.dram:
            add_dram_model(soc, memories.dram)
        if machine == PLAIN:
            soc.sram = UnsteadyRam(SRAM_BYTES)
            soc.bus.add_slave("sram", soc.sram.bus, SoCRegion(soc.mem_map["sram"], SRAM_BYTES, mode="rwx"))
        else:
            crg.rst = reset  # as on the board, the firmware and the watchdog reset it all
            add_panel_model(soc, machine)
        # Firmware takes a full FIFO for lost input.
        soc.comb += pads.in_ready.eq(soc.uart.rx_fifo.level < UART_RX_BYTES // 2)
        soc.finalize()
    finally:
        logging.disable(logging.NOTSET)
    with reproducible():
        write_verilog(platform.get_verilog(soc, name="sim", regular_comb=False), folder / "sim.v")
    for source, *_ in platform.sources:
        (folder / Path(source).name).write_bytes(Path(source).read_bytes())
    describe(soc, machine.name).save(folder / "description.json")
