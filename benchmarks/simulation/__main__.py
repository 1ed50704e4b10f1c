"""The rate of the default SoC's simulation, beside that of another checkout.

    python -m benchmarks.simulation OTHER_CHECKOUT

In software, all simulations run one image, and must count the same cycles. The engines may differ, so in hardware each
runs its own build of the program. They take turns, and the time is the CPU's, so that a busy machine slows all alike.
"""

import argparse
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

# Given "s" or "h", it hashes in software or in hardware, and answers with the cycles that took, or 0 for a failure.
PROGRAM = """
#include <hashsoc/algorithms.h>
#include <hashsoc/cpu.h>
#include <hashsoc/shell.h>

static uint8_t message[256 * 1024] __attribute__((section(".noinit"))), digest[32];

int main(void)
{
    for (uint32_t cycles = 1;;) {
        hashsoc_console_write(&cycles, sizeof cycles);

        const bool software = hashsoc_console_read(1000000) == 's';
        const enum hashsoc_engine engine = software ? HASHSOC_SW : HASHSOC_HW;
        const size_t size = software ? 4096 : sizeof message;
        const uint32_t start = hashsoc_cycles();
        int error = hashsoc_hash(&hashsoc_sha256, engine, message, size, digest);

        error |= hashsoc_hash(&hashsoc_sha3_256, engine, message, size, digest);
        cycles = error ? 0 : hashsoc_cycles() - start;
    }
}
"""

# This runs under each checkout. It names its build of the program, then answers lines of an engine and an image.
WORKER = """
import ast, sys, psutil
from pathlib import Path
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.baremetal import build_baremetal
try:
    from hashsoc.soc.sim.simulator import Simulator
except ImportError:  # where 0.1.0 has it
    from hashsoc.soc.simulation import Simulator

simulator = Simulator(DEFAULT_CORES, **ast.literal_eval(sys.argv[1]))
print(build_baremetal(simulator.soc, algorithms_of(DEFAULT_CORES), [Path("source/main.c").absolute()]), flush=True)
for line in sys.stdin:
    with simulator.run(Path(line[1:].strip())) as process:
        def answer():
            cycles = int.from_bytes(b"".join(process.stdout.read(1) for _ in range(4)), "little")
            return cycles, psutil.Process(process.pid).cpu_times().user
        _, start = answer()
        process.stdin.write(line[0].encode())
        cycles, end = answer()
    print(cycles, end - start, flush=True)
"""


class Simulation:
    def __init__(self, checkout: Path, folder: Path, **options: bool) -> None:
        (folder / "source").mkdir(parents=True)
        (folder / "source" / "main.c").write_text(PROGRAM)
        (folder / "hashsoc").symlink_to(checkout.resolve())
        command, pipe = [sys.executable, "-B", "-c", WORKER, repr(options)], subprocess.PIPE
        self.worker = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.image = self._answer()

    def _answer(self) -> str:
        return self.worker.stdout.readline().strip() or sys.exit("a simulation has failed")

    def rate(self, engine: str, image: str) -> tuple[int, float]:
        """The cycles, and how many of them take a second."""
        print(engine + image, file=self.worker.stdin)
        cycles, seconds = self._answer().split()
        return int(cycles) or sys.exit("the hash has failed"), int(cycles) / float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", type=Path, help="the checkout to compare with, as `git worktree add` makes one")
    parser.add_argument("--rounds", type=int, default=7, help="a figure is the median of so many")
    arguments, here = parser.parse_args(), Path(__file__).parents[2]
    with TemporaryDirectory() as folder:
        other = Simulation(arguments.other, Path(folder, "other"))
        simulations = {
            "the other checkout": other,
            "first build": Simulation(here, Path(folder, "first"), tune=False),
            "tuned": Simulation(here, Path(folder, "tuned"), tune=True),
        }
        print("| hashing in | simulation | cycles | cycles a second | against the other |")
        print("| --- | --- | --: | --: | --: |")
        for engine in ("software", "hardware"):
            rounds = [
                [each.rate(engine[0], (other if engine == "software" else each).image) for each in simulations.values()]
                for _ in range(arguments.rounds)
            ]
            for place, name in enumerate(simulations):
                rate = statistics.median(each[place][1] for each in rounds)
                ratio = statistics.median(each[place][1] / each[0][1] for each in rounds)
                print(f"| {engine} | {name} | {rounds[0][place][0]:,} | {rate:,.0f} | {ratio:.2f} |")
            counts = {cycles for each in rounds for cycles, _ in (each if engine == "software" else each[1:])}
            if len(counts) > 1:
                sys.exit("the simulations count different cycles")


if __name__ == "__main__":
    main()
