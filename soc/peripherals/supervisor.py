"""What the CPU lacks to run a program safely: a limit for its stack, and a way to end a simulation."""

from pathlib import Path

from litex.gen import LiteXModule
from litex.soc.cores.cpu.vexriscv import VexRiscv
from litex.soc.interconnect.csr import CSR
from migen import If, Signal
from pythondata_cpu_vexriscv import data_location

from hashsoc.soc.tools.cache import cached

STACK_POINTER = 2  # the register's number
STACK_ALIGNMENT_BITS = 4
WRITE_BACK = {"valid": 1, "payload_address": 5, "payload_data": 32}


def _tap_write_back(cpu: VexRiscv) -> tuple[Signal, ...]:
    """Bring out what the CPU wrote to its registers in the last cycle. It keeps that anyway, to forward it."""
    source = Path(data_location, f"{cpu.human_name}.v")
    ports = "".join(f"  output [{width - 1}:0] wrote_{name},\n" for name, width in WRITE_BACK.items())
    wires = "".join(f"  assign wrote_{name} = HazardSimplePlugin_writeBackBuffer_{name};\n" for name in WRITE_BACK)

    def build(folder: Path) -> None:
        text = source.read_text().replace("module VexRiscv (\n", f"module VexRiscv (\n{ports}")
        (folder / source.name).write_text(text.replace("endmodule", f"{wires}endmodule", 1))

    cpu.use_external_variant(str(cached("cpu", [source, ports, wires], build) / source.name))
    signals = {name: Signal(width, name=f"wrote_{name}") for name, width in WRITE_BACK.items()}
    cpu.cpu_params |= {f"o_wrote_{name}": signal for name, signal in signals.items()}
    return tuple(signals.values())


class Supervisor(LiteXModule):
    """Interrupts the CPU when its stack overflows, or when nothing answers it on the bus. It adds nothing to the bus.

    It watches the stack pointer, not the stores: a large frame would step over any band of forbidden addresses.
    `overflowed` rises before the first store to such a frame reaches the bus, so it can lock the RAM until the CPU
    has taken the interrupt. Writing `stack_limit` clears both alarms; its reset value, 0, never trips.

    VexRiscv ignores the bus's `err`, so the alarms take the two interrupts that LiteX leaves free: the software's
    for the stack, and the timer's for the bus.

    Only a simulation listens to `last_words`: the bytes of the reason why the program failed, if it did, then a zero.
    """

    def __init__(self, cpu: VexRiscv, bus_timed_out: Signal) -> None:
        self.stack_limit = CSR(32, name="stack_limit")
        self.last_words = CSR(8, name="last_words")
        self.overflowed = Signal()

        # # #

        wrote, register, value = _tap_write_back(cpu)
        limit, unanswered = Signal(32 - STACK_ALIGNMENT_BITS), Signal()
        self.sync += [
            If(wrote & (register == STACK_POINTER) & (value[STACK_ALIGNMENT_BITS:] < limit), self.overflowed.eq(1)),
            If(bus_timed_out, unanswered.eq(1)),
            If(
                self.stack_limit.re,
                limit.eq(self.stack_limit.r[STACK_ALIGNMENT_BITS:]),
                self.overflowed.eq(0),
                unanswered.eq(0),
            ),
        ]
        cpu.cpu_params |= {"i_softwareInterrupt": self.overflowed, "i_timerInterrupt": unanswered}
