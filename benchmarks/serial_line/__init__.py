"""How fast files cross the serial line, in the simulated SoC's own time.

The client talks to a pseudo-terminal, behind which is a model of the ULX3S's bridge.
"""

import hashlib
import os
import random
import signal
import subprocess
import tty
from collections.abc import Iterator
from functools import partial

from benchmarks.harness.program import Failure
from benchmarks.harness.tables import Cells, Row, tabulated
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.host.client.connection import connect
from hashsoc.host.client.shell import PROMPT
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.sim.bridge import BridgeModel
from hashsoc.soc.sim.simulator import Simulator

FT231X = BridgeModel(baud=115200, max_baud=3_000_000, latency_ms=16)
CASES = [(1, 100_000), (1000, 100)]  # files, and the bytes of each


def cycles_so_far(simulation: "subprocess.Popen[bytes]") -> int:
    assert simulation.stderr
    simulation.send_signal(signal.SIGUSR1)
    return int(simulation.stderr.readline().split()[1])


def transfer(system: str, messages: list[bytes]) -> str:
    """From before the port is opened until the board has left the transfer."""
    simulator = Simulator(DEFAULT_CORES)
    firmware = build_firmware(simulator.soc, system, algorithms_of(DEFAULT_CORES))
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    with simulator.run(firmware, FT231X, PROMPT, line=ours, errors=subprocess.PIPE) as simulation:
        connect(os.ttyname(theirs)).close()  # waits until the shell is at its prompt
        start = cycles_so_far(simulation)
        with connect(os.ttyname(theirs)) as soc:
            digests = soc.hash_many("sha256", messages)
        seconds = (cycles_so_far(simulation) - start) / simulator.soc.clock_hz
    if digests != [hashlib.sha256(message).digest() for message in messages]:
        raise Failure("a digest is wrong")
    return f"{seconds:.2f} s, {sum(map(len, messages)) / seconds / 1000:.0f} kB/s"


def on_both_ports(count: int, size: int) -> Cells:
    messages = [random.Random(number).randbytes(size) for number in range(count)]
    return {"bare metal": transfer("baremetal", messages), "Zephyr": transfer("zephyr", messages)}


@tabulated
def measure() -> Iterator[Row]:
    os.environ.setdefault("HASHSOC_TIMEOUT", "3600")  # the host's clock runs far ahead of the SoC's
    for count, size in CASES:
        yield Row("serial", f"{count:,} of {size:,} bytes", partial(on_both_ports, count, size), "files")
