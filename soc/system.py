"""The SoC that boards and the simulation share."""

from collections.abc import Sequence

from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore

from hashsoc.gateware.catalog import DEFAULT_CORES, Core
from hashsoc.gateware.dma.ports import PrivateRam
from hashsoc.gateware.engine.top import HashEngine
from hashsoc.gateware.names import select_cores
from hashsoc.soc.memories import RAM_ORIGIN
from hashsoc.soc.peripherals.bus import CsrBridge, WatchedMasters
from hashsoc.soc.peripherals.ram import SharedRam
from hashsoc.soc.peripherals.supervisor import Supervisor
from hashsoc.soc.peripherals.uart import Uart
from hashsoc.soc.tools import BuildError

UART_RX_BYTES = 4096  # the line has no flow control, so this is what absorbs a paste
DATA_BUS = "cpu_bus1"  # LiteX's name for it


def add_hash_engine(
    soc: SoCCore, cores: str | Sequence[Core] = DEFAULT_CORES, ram: PrivateRam | None = None
) -> HashEngine:
    """Public. Add the engine to a LiteX SoC, as `soc.hash`. `cores` is a list such as "sha256x4,keccak"."""
    if soc.csr.data_width != 32:
        raise BuildError(f"the engine's registers need csr_data_width=32, not {soc.csr.data_width}")
    if soc.bus.bursting and soc.bus.data_width != 32:
        raise BuildError("LiteX's width converter hangs on bursts; use bus_data_width=32 or bus_bursting=False")
    if hasattr(soc, "timer0"):
        soc.timer0.add_uptime()  # Zephyr's clock
    soc.hash = engine = HashEngine(select_cores(cores) if isinstance(cores, str) else cores, ram)
    soc.bus.add_master(name="hash", master=engine.bus)
    if soc.irq.enabled:
        soc.irq.add("hash", use_loc_if_exists=True)
    return engine


class HashSoC(SoCCore):
    """VexRiscv, one RAM that holds the firmware and its data, a UART, a timer, a supervisor and the engine.

    The caller adds the clock domain. `uart_phy` has a byte `sink` and `source`, like LiteX's PHYs.
    """

    def __init__(
        self, platform: GenericPlatform, clock_hz: int, cores: Sequence[Core], ram_bytes: int, uart_phy: LiteXModule
    ) -> None:
        # Fixed places, so that firmware for another build still finds the UART and can say what is wrong.
        self.csr_map = {
            "ctrl": 0,
            "uart": 1,
            "timer0": 2,
            "hash": 3,
            "uart_phy": 4,
            "supervisor": 5,
            "flash": 6,
            "dram": 7,
        }
        self.interrupt_map = {"timer0": 1, "uart": 2, "hash": 3}
        super().__init__(
            platform,
            clock_hz,
            cpu_type="vexriscv",
            cpu_variant="full",  # the smaller ones have no cycle counter
            cpu_reset_address=RAM_ORIGIN,
            bus_bursting=True,
            bus_timeout=None,
            integrated_sram_size=0,
            with_uart=False,
        )
        self.main_ram = SharedRam(ram_bytes)
        self.bus.add_slave("main_ram", self.main_ram.bus, SoCRegion(RAM_ORIGIN, ram_bytes, mode="rwx"))
        self.supervisor = Supervisor(self.cpu, self.ctrl.bus_error)
        self.comb += self.main_ram.locked.eq(self.supervisor.overflowed)
        self.uart_phy = uart_phy
        self.uart = Uart(uart_phy, tx_bytes=16, rx_bytes=UART_RX_BYTES)
        tether = self.uart.tether
        self.comb += [self.supervisor.calling.eq(tether.calling), self.supervisor.resetting.eq(tether.resetting)]
        add_hash_engine(self, cores, PrivateRam(self.main_ram.private_port, RAM_ORIGIN, ram_bytes))
        self.slave_is_busy = self.hash.router.master.slave_is_busy  # while it is high, no access times out

    def add_csr_bridge(self, name: str, origin: int, register: bool) -> None:
        """LiteX calls this when the SoC is complete, just before it makes the bus."""
        masters = self.bus.masters
        self.csr_bridge = CsrBridge(masters[DATA_BUS], origin, self.csr.address_width)
        self.bus.add_region(name, SoCRegion(origin, 4 << self.csr.address_width, cached=False))
        self.csr.add_master(name, self.csr_bridge.csr)
        self.masters = WatchedMasters([*(masters | {DATA_BUS: self.csr_bridge.rest}).values()], self.slave_is_busy)
        self.bus.masters = {"all": self.masters.bus}
        self.comb += self.ctrl.bus_error.eq(self.masters.timed_out)
