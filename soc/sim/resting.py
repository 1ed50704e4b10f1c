"""Stops the clocks of the parts that have nothing to do. They would not change, but would take the host's time."""

from litex.gen import LiteXModule
from litex.gen.genlib.misc import WaitTimer
from migen import ClockDomain, ClockDomainsRenamer, ClockSignal, Record, ResetSignal

from hashsoc.gateware.bits import Value
from hashsoc.soc.system import HashSoC

REST_AFTER_CYCLES = 256
PERIPHERALS = ("csr_bridge", "csr_interconnect", "csr_bankarray", "uart", "uart_phy", "hash")


class RestingClock(LiteXModule):
    """The domain `name` has the system's clock while `active` or the reset is high, and for a while after.

    At rest the clock is held high, so that waking, which follows a rising edge, adds no edge.
    """

    def __init__(self, name: str, active: Value) -> None:
        self.domain = domain = ClockDomain(name)

        # # #

        self.idle = idle = WaitTimer(REST_AFTER_CYCLES)
        self.comb += [
            idle.wait.eq(~(active | ResetSignal())),
            domain.clk.eq(ClockSignal() | (idle.done & idle.wait)),
            domain.rst.eq(ResetSignal()),
        ]


class RestingSoC(HashSoC):
    """Its lanes rest while the engine is idle, and all of `PERIPHERALS` while the CPU only computes."""

    def __setattr__(self, name: str, part: object) -> None:
        """LiteX makes some of the parts only as it finalises the SoC."""
        super().__setattr__(name, ClockDomainsRenamer("peripherals")(part) if name in PERIPHERALS else part)

    def add_resting_clocks(self, serial: Record) -> None:
        self._needs_peripherals = self.hash.busy | serial.in_valid | serial.out_valid | (serial.tuning_word != 0)
        ClockDomainsRenamer("lanes")(self.hash.scheduler)
        self.lanes_clock = RestingClock("lanes", self.hash.busy)

    def add_csr_bridge(self, name: str, origin: int, register: bool) -> None:
        super().add_csr_bridge(name, origin, register)
        self.peripherals_clock = RestingClock("peripherals", self.csr_bridge.asked | self._needs_peripherals)
