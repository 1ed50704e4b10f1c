"""The rate of the default SoC's simulation, beside another checkout's: python -m benchmarks.simulation OTHER_CHECKOUT

The two take turns, and the time is the CPU's, so that a busy machine slows both alike.
"""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
ROUNDS = 9
# This runs under each checkout. It answers each line that names an engine with the cycles of a second.
WORKER = """
import resource, sys
from pathlib import Path
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator

simulator = Simulator(DEFAULT_CORES)
firmware = build_baremetal(simulator.soc, algorithms_of(DEFAULT_CORES), [Path(sys.argv[1])])
for line in sys.stdin:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with simulator.run(firmware, linger=10**8) as process:
        cycles = int(process.communicate(line.encode())[0])
    print(cycles / (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before), flush=True)
"""


def start(checkout: Path, folder: str) -> "subprocess.Popen[str]":
    Path(folder, "hashsoc").symlink_to(checkout.resolve())
    command, pipe = [sys.executable, "-B", "-c", WORKER, str(HERE / "main.c")], subprocess.PIPE
    return subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True, bufsize=1)


def rate(worker: "subprocess.Popen[str]", engine: str) -> float:
    print(engine, file=worker.stdin)
    return float(worker.stdout.readline() or sys.exit("a simulation has failed"))


if __name__ == "__main__":
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        workers = start(HERE.parents[1], first), start(Path(sys.argv[1]), second)
        for engine in ("software", "hardware"):
            rounds = [[rate(worker, engine) for worker in workers] for _ in range(ROUNDS)]
            own, ratio = median(ours for ours, _ in rounds), median(ours / theirs for ours, theirs in rounds)
            print(f"in {engine}: {own:,.0f} cycles a second, {ratio:.2f} times the other's")
