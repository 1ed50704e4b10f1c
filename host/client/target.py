"""Where `sum` and `bench` run: the board at a port, or a simulation."""

import os
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import click

from hashsoc.gateware.catalog import DEFAULT_CORES, Algorithm, Core
from hashsoc.gateware.names import algorithms_of, cores_for
from hashsoc.gateware.plugins import all_algorithms
from hashsoc.host.board_options import BoardChoice, fitted
from hashsoc.host.client.link import PipeLink, open_port
from hashsoc.host.client.shell import PROMPT, Shell
from hashsoc.host.options import DEFAULT_BAUD, FirmwareChoice, refuse_together
from hashsoc.soc.memories import Memories
from hashsoc.soc.sim.contents import Contents, Placement
from hashsoc.soc.sim.simulator import Simulator

# Waits, as multiples of HASHSOC_TIMEOUT. A simulation runs tens of times slower than a board.
BOARD_PATIENCE, SIMULATION_BOOT, SIMULATION_PATIENCE = 12, 6, 360
SAMPLE_BYTES = 1 << 20


def _timeout() -> float:
    """The seconds in which a board must show its prompt."""
    try:
        return click.FloatRange(0, 86400, min_open=True)(os.environ.get("HASHSOC_TIMEOUT") or "5")
    except click.BadParameter as error:
        raise click.UsageError(f"HASHSOC_TIMEOUT: {error.message}") from None


def smallest_soc(algorithms: Sequence[Algorithm]) -> tuple[Core, ...]:
    """The default SoC where it will do, because that one is usually built already."""
    return DEFAULT_CORES if set(algorithms) <= set(algorithms_of(DEFAULT_CORES)) else cores_for(algorithms)


def sample_contents(memories: Memories, quad_mode: bool = True) -> Contents:
    """Flash and DRAM that start with random bytes. In a blank memory, a word from the wrong address would pass."""
    origins = [region.origin for name, region in memories.regions.items() if name != "main_ram"]
    return Contents([Placement("sample", at, random.Random(at).randbytes(SAMPLE_BYTES)) for at in origins], quad_mode)


class Target(NamedTuple):
    """What the user said with --port, --baud, --cores, and the options of the firmware and of a simulated board."""

    port: str | None = None
    baud: int = DEFAULT_BAUD
    cores: Sequence[Core] | None = None
    choice: FirmwareChoice = FirmwareChoice()
    board: BoardChoice = BoardChoice()

    @classmethod
    def of(cls, port: str | None, baud: int, cores: Sequence[Core] | None, **firmware: Any) -> "Target":
        """From the options, which must go together."""
        board, choice = firmware.pop("board", BoardChoice()), FirmwareChoice(**firmware).checked()
        refuse_together("port", port, cores=cores, board=board.board, **firmware)
        return cls(port, baud, cores, choice, board)

    def or_usual_port(self) -> "Target":
        """HASHSOC_PORT holds for a command that names no port, and no simulation."""
        is_stated = self.port is not None or self.cores or any(self.choice) or self.board.board
        return self if is_stated else self._replace(port=os.environ.get("HASHSOC_PORT") or None)

    @contextmanager
    def connect(self, algorithms: Sequence[Algorithm], in_hardware: bool = True) -> Iterator[Shell]:
        """A shell at its prompt. Unless the user chose otherwise, a simulation has these algorithms."""
        timeout = _timeout()
        if self.port is not None:
            with open_port(self.port, self.baud, timeout * BOARD_PATIENCE) as link:
                shell = Shell(link, timeout, timeout * BOARD_PATIENCE)
                shell.synchronise()
                yield shell
            return
        machine, cores = self.board.machine(self.cores, smallest_soc(algorithms if in_hardware else ()))
        choice = fitted(self.choice, machine.name, machine.memories.ram_bytes)
        simulator, contents = Simulator(cores, machine=machine), sample_contents(machine.memories, self.board.quad_mode)
        software = [each for each in all_algorithms() if each in algorithms or each in algorithms_of(cores)]
        with simulator.run(choice.build(simulator.soc, software), prompt=PROMPT, contents=contents) as process:
            shell = Shell(PipeLink(process), timeout * SIMULATION_BOOT, timeout * SIMULATION_PATIENCE)
            shell.await_boot()
            yield shell
