"""How fast files cross the serial line, in the simulated SoC's own time: python benchmarks/serial_line.py [OS...]

The client talks to a pseudo-terminal, behind which is a model of the ULX3S's bridge. The figures go to
results/serial-line.json. Each OS takes some minutes.
"""

import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import tty
from collections.abc import Iterator
from pathlib import Path

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.host.client.connection import connect
from hashsoc.host.client.shell import PROMPT
from hashsoc.results import PUBLISHED
from hashsoc.soc.firmware import build_firmware, default_os
from hashsoc.soc.sim.bridge import BridgeModel
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.tools.files import replace_file

FT231X = BridgeModel(baud=115200, max_baud=3_000_000, latency_ms=16)
CASES = [(1, 100_000), (1000, 100), (1, 2**20)]  # files, and the bytes of each
RESULTS = PUBLISHED / "serial-line.json"


def cycles_so_far(simulation: "subprocess.Popen[bytes]") -> int:
    assert simulation.stderr
    simulation.send_signal(signal.SIGUSR1)
    return int(simulation.stderr.readline().split()[1])


def measure(simulator: Simulator, firmware: Path) -> Iterator[dict[str, float]]:
    """Each span runs from before the port is opened until the board has left the transfer."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    with simulator.run(firmware, FT231X, PROMPT, line=ours, errors=subprocess.PIPE) as simulation:
        for count, size in CASES:
            messages = [random.Random(number).randbytes(size) for number in range(count)]
            connect(os.ttyname(theirs)).close()  # waits until the shell is at its prompt
            start = cycles_so_far(simulation)
            with connect(os.ttyname(theirs)) as soc:
                digests = soc.hash_many("sha256", messages)
                baud = soc.shell().stream_baud
            seconds = (cycles_so_far(simulation) - start) / simulator.soc.clock_hz
            if digests != [hashlib.sha256(message).digest() for message in messages]:
                sys.exit("error: a digest is wrong")
            yield {"files": count, "bytes": size, "baud": baud, "seconds": round(seconds, 4)}


if __name__ == "__main__":
    os.environ.setdefault("HASHSOC_TIMEOUT", "3600")  # the host's clock runs far ahead of the SoC's
    simulator = Simulator(DEFAULT_CORES)
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    for system in sys.argv[1:] or dict.fromkeys(["baremetal", default_os()]):
        results[system] = []
        for row in measure(simulator, build_firmware(simulator.soc, system, algorithms_of(DEFAULT_CORES))):
            print(system, row, flush=True)
            results[system].append(row)
            replace_file(RESULTS, json.dumps(results, indent=1) + "\n")
