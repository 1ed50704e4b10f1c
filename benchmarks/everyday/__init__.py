"""What everyday calls and batches cost, on the simulated SoC: python benchmarks/everyday.py [WORDS]

It writes results/everyday.json. With WORDS it only shows the tasks whose names hold them.
"""

import hashlib
import hmac
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from hashsoc.evaluation.speed import TaskResult, ratio
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of, select_cores
from hashsoc.host.client import tasks
from hashsoc.host.client.benchmark import Method
from hashsoc.host.client.target import Target
from hashsoc.host.client.tasks import Task
from hashsoc.host.options import FirmwareChoice
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.tools.files import replace_file

HERE = Path(__file__).parent

CALLS = (
    tasks.IN_PARTS,
    *(tasks.updates("SHA-256", 16384, part) for part in (64, 256, 1024)),
    *(tasks.updates("SHA3-256", 16384, part) for part in (256, 1024)),
    tasks.FIRST_SQUEEZE,
    Task("each further squeeze of 168", "shake128", 21 * 168, Method(squeeze=168), units=20, beyond=168),
    tasks.chain(255),
    Task("a step of a chain of 255, SHAKE256, 48 + 16 bytes", "shake256", 64, Method(steps=255, value=16)),
    Task("HMAC-SHA-256 of 32 bytes, with a prepared key", "sha256", 32, Method(hmac=True)),
)
BATCHES = (
    Task("SHA-256 of 64 bytes, in a batch of 256", "sha256", 64, Method(batch=256)),
    Task("SHA3-256 of 64 bytes, in a batch of 256", "sha3-256", 64, Method(batch=256)),
    Task("SHA-256 of 1 KiB, in a batch of 64", "sha256", 1024, Method(batch=64)),
    Task("the same on four lanes", "sha256", 1024, Method(batch=64), cores="sha256x4"),
    Task("the same on eight lanes", "sha256", 1024, Method(batch=64), cores="sha256x8"),
    Task("a step of 64 SHA-256 chains, on four lanes", "sha256", 55, Method(batch=64, steps=32), cores="sha256x4"),
)

# What everyday.c measures, in its order, and what each must give.
SECRET, MESSAGE = bytes(range(32)), bytes(range(64))
OF_THE_PROGRAM = {
    "preparing an HMAC-SHA-256 key": hmac.digest(SECRET, MESSAGE, "sha256"),
    "an iteration of PBKDF2-HMAC-SHA-256": hashlib.pbkdf2_hmac("sha256", SECRET, MESSAGE[:16], 101),
    "what an update of 64 bytes adds to the caller's own loop over 2 KiB": hashlib.sha256(16 * MESSAGE).digest(),
}


def by_the_shell(chosen: list[Task]) -> Iterator[TaskResult]:
    for cores, group in groupby(chosen, lambda task: task.cores):
        target = Target(cores=select_cores(cores) if cores else None, choice=FirmwareChoice("baremetal"))
        with target.connect([]) as shell:
            yield from (tasks.measure(shell, task) for task in group)


def by_the_program() -> Iterator[TaskResult]:
    simulator = Simulator(DEFAULT_CORES)
    firmware = build_baremetal(simulator.soc, algorithms_of(DEFAULT_CORES), [HERE / "everyday.c"])
    with simulator.run(firmware) as process:
        assert process.stdout
        for name, right in OF_THE_PROGRAM.items():
            hw, hw_output, sw, sw_output = process.stdout.readline().decode().split()
            if not hw_output == sw_output == right.hex():
                sys.exit(f"{name}: the output differs from hashlib's")
            yield TaskResult(name, int(hw), int(sw), ratio(int(sw), int(hw), 2), True)


if __name__ == "__main__":
    words = " ".join(sys.argv[1:])
    calls, batches = (list(by_the_shell([task for task in each if words in task.name])) for each in (CALLS, BATCHES))
    if any(words in name for name in OF_THE_PROGRAM):
        calls += [each for each in by_the_program() if words in each.task]
    tasks.print_results(calls + batches)
    if not words:
        document = {"format_version": 1, "calls": list(map(asdict, calls)), "batches": list(map(asdict, batches))}
        replace_file(HERE.parent / "results" / "everyday.json", json.dumps(document, indent=1) + "\n")
