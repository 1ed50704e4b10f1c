"""The SoC in Verilator, built once for each set of cores."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from tempfile import TemporaryDirectory

from hashsoc.gateware.catalog import Core
from hashsoc.gateware.names import spell_cores
from hashsoc.soc.description import Description
from hashsoc.soc.memories import Machine
from hashsoc.soc.sim.bridge import BridgeModel
from hashsoc.soc.sim.contents import PLAIN, Contents
from hashsoc.soc.tools.cache import cached
from hashsoc.soc.tools.design_inputs import design_inputs
from hashsoc.soc.tools.programs import require
from hashsoc.soc.tools.verilator import verilate

HERE = Path(__file__).parent


class Ending(IntEnum):
    """The process's exit status, as in `main.cpp`."""

    FINISHED = 0
    FAILED = 10  # the program says why on standard error
    SILENT = 11  # standard error says near which address


class Simulator:
    """Making one builds it, unless it is in the cache. With `trace`, each run writes its waveform to that FST file.

    `machine` may be a board's, whose flash and DRAM are then modelled at their pins.
    """

    def __init__(self, cores: Sequence[Core], trace: Path | None = None, machine: Machine = PLAIN) -> None:
        def build(folder: Path) -> None:
            from hashsoc.soc.sim.design import elaborate  # importing LiteX takes a second

            elaborate(cores, folder, machine)

        require("verilator")
        self._memories = memories = machine.memories
        names = spell_cores(cores) + f" on {machine.name}" * (machine != PLAIN)
        inputs = [repr(machine), *design_inputs("soc.sim.design", cores)]
        self._design = cached("design", inputs, build, f"Elaborating the SoC ({names})")
        self.soc = Description.load(self._design / "description.json")
        self._trace = str(trace.absolute()) if trace else ""
        parts = {"flash.v": memories.flash, "sdram.v": memories.dram, "panel.v": machine != PLAIN}
        models = [HERE / name for name, is_there in parts.items() if is_there]
        sources, doing = [*sorted(self._design.glob("*.v")), *models], f"Compiling the simulation ({names})"
        self._program = verilate(sources, "sim", HERE / "main.cpp", doing=doing, trace=bool(trace))

    @contextmanager
    def run(
        self,
        firmware: Path,
        baud: int | BridgeModel | None = None,
        prompt: str = "",
        linger: int = 0,
        line: int = subprocess.PIPE,
        errors: int | None = None,
        contents: Contents | None = None,
        profile: Path | None = None,
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """Boot an ELF file or a binary. The UART is the process's unbuffered `stdin` and `stdout`, or the file `line`.

        With `baud`, bytes cross the real PHY bit by bit, and input that is not read in time is lost. Without it they
        take no time, and input waits. Told of a shell's `prompt`, the simulation holds input back until it appears,
        and all but sleeps while the shell waits there.

        The process ends with an `Ending` when the program does, when its output has no reader, so that it cannot
        outlive its parent, and when its input is closed. With `linger` it then first lets the firmware finish: a shell
        until it rests at its prompt, and any other program until it has been silent for that many cycles.
        SIGUSR1 makes it write the cycles so far to its `stderr`.
        `errors` is its `stderr`, and `contents` what the memories hold besides the firmware. At its end it writes a
        line to `profile` for each instruction that has run: its address and its cycles.
        """
        contents = (contents or Contents()).with_program(firmware, self.soc, self._memories)
        with TemporaryDirectory(prefix="hashsoc-") as folder:
            for file in self._design.glob("*.init"):
                shutil.copy(file, folder)
            for name, text in contents.files(self._memories).items():
                Path(folder, name).write_text(text)
            for name, file in contents.links.items():
                Path(folder, name).symlink_to(file)
            command = [str(self._program), str(self.soc.clock_hz), str(baud or 0), prompt, str(linger)]
            command += [self._trace, str(profile or "")]
            with subprocess.Popen(command, cwd=folder, stdin=line, stdout=line, stderr=errors, bufsize=0) as process:
                try:
                    yield process
                finally:
                    process.terminate()
