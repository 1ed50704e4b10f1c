"""What the CPU lacks to run a program safely: a limit for its stack, and a way to end a simulation."""

from pathlib import Path

from litex.gen import LiteXModule
from litex.gen.genlib.misc import WaitTimer
from litex.soc.cores.cpu.vexriscv import VexRiscv
from litex.soc.interconnect.csr import CSR
from migen import If, Mux, Signal
from pythondata_cpu_vexriscv import data_location

from hashsoc.soc.tools.cache import cached

STACK_POINTER = 2  # the register's number
STACK_ALIGNMENT_BITS = 4
PATIENCE_CYCLES = 255  # for the CPU to take the stack's alarm and clear it
# What is brought out of the CPU: the write to a register in the last cycle, which it keeps anyway to forward it,
# `mtvec`, and for a simulation's profile the instruction that ends.
TAPS = {
    "wrote": ("HazardSimplePlugin_writeBackBuffer_valid", 1),
    "wrote_register": ("HazardSimplePlugin_writeBackBuffer_payload_address", 5),
    "wrote_value": ("HazardSimplePlugin_writeBackBuffer_payload_data", 32),
    "trap_vector": ("{CsrPlugin_mtvec_base, 2'b00}", 32),
    "retires": ("lastStageIsFiring", 1),
    "retires_at": ("lastStagePc", 32),
}
# The CPU clears `mcycle` only at power-up.
COUNT = "    CsrPlugin_mcycle <= (CsrPlugin_mcycle + 64'h0000000000000001);\n"
COUNT_FROM_RESET = f"{COUNT}    if(reset) CsrPlugin_mcycle <= 64'h0;\n"


def _tap(cpu: VexRiscv) -> tuple[Signal, ...]:
    source = Path(data_location, f"{cpu.human_name}.v")
    ports = "".join(f"  output [{width - 1}:0] {name},\n" for name, (_, width) in TAPS.items())
    wires = "".join(f"  assign {name} = {inside};\n" for name, (inside, _) in TAPS.items())

    def build(folder: Path) -> None:
        text = source.read_text().replace("module VexRiscv (\n", f"module VexRiscv (\n{ports}")
        text = text.replace(COUNT, COUNT_FROM_RESET)
        (folder / source.name).write_text(text.replace("endmodule", f"{wires}endmodule", 1))

    cpu.use_external_variant(str(cached("cpu", [source, ports, wires, COUNT_FROM_RESET], build) / source.name))
    signals = {name: Signal(width, name=name) for name, (_, width) in TAPS.items()}
    cpu.cpu_params |= {f"o_{name}": signal for name, signal in signals.items()}
    return tuple(signals.values())


class Supervisor(LiteXModule):
    """Interrupts the CPU when its stack overflows, or when nothing answers it on the bus. It adds nothing to the bus.

    It watches the stack pointer, not the stores: a large frame would step over any band of forbidden addresses.
    `overflowed` rises before the first store to such a frame reaches the bus, so it can lock the RAM until the CPU
    has taken the interrupt. Writing `stack_limit` clears both alarms; its reset value, 0, never trips.

    VexRiscv ignores the bus's `err`, so the alarms take the two interrupts that LiteX leaves free: the software's
    for the stack, and the timer's for the bus. The tether's call shares the second.

    The CPU has no interrupt that cannot be masked. So if the stack's alarm is not cleared in time, the CPU alone is
    reset, and starts at `mtvec`. A handler must therefore look for that alarm in `mip`, and not in `mcause`.

    Only a simulation listens to `last_words`: the bytes of the reason why the program failed, if it did, then a zero.
    """

    def __init__(self, cpu: VexRiscv, bus_timed_out: Signal) -> None:
        self.stack_limit = CSR(32, name="stack_limit")
        self.last_words = CSR(8, name="last_words")
        self.overflowed = Signal()
        self.calling, self.resetting = Signal(), Signal()  # from the UART's tether

        # # #

        wrote, register, value, trap_vector, self.retires, self.retires_at = _tap(cpu)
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
            If(cpu.reset | self.resetting, limit.eq(0), self.overflowed.eq(0), unanswered.eq(0)),
        ]
        cpu.cpu_params |= {"i_softwareInterrupt": self.overflowed, "i_timerInterrupt": unanswered | self.calling}
        self.comb += self.stack_limit.w.eq(limit << STACK_ALIGNMENT_BITS)

        self.patience = patience = WaitTimer(PATIENCE_CYCLES)
        was_done, force = Signal(), Signal()
        self.comb += patience.wait.eq(self.overflowed)
        self.sync += [was_done.eq(patience.done), force.eq(patience.done & ~was_done)]
        cpu.cpu_params["i_reset"] |= force | self.resetting
        cpu.cpu_params["i_externalResetVector"] = Mux(force, trap_vector, cpu.reset_address)
