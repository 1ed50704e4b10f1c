"""How the CPU and the engine share the ULX3S's memories, in simulation: python benchmarks/sharing.py

It prints the table of docs/memory.md.
"""

import sys
from pathlib import Path

from hashsoc.boards.flow.design import choose_design
from hashsoc.host.client.target import sample_contents
from hashsoc.host.options import DEFAULT_BAUD
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator

# In the order of sharing.c.
HASHES = ("nothing", "SHA-256 from DRAM", "SHA3-256 from DRAM", "SHA-256 from flash")
LOOPS = ("loads from DRAM", "stores to DRAM", "stores to RAM")


def cell(line: bytes) -> str:
    loop, engine = map(float, line.split())
    return f"{loop:.2f}" + f" ({engine:.2f})" * bool(engine)


if __name__ == "__main__":
    design = choose_design("ulx3s", None, None, DEFAULT_BAUD)
    simulator = Simulator(design.cores, machine=design.machine)
    firmware = build_baremetal(simulator.soc, (), [Path(__file__).with_suffix(".c")])
    with simulator.run(firmware, contents=sample_contents(design.machine.memories)) as process:
        assert process.stdout
        lines = process.stdout.readlines()
        if process.wait():
            sys.exit(b"".join(lines).decode())
    cells = map(cell, lines)
    print(f"| the engine hashes | {' | '.join(LOOPS)} |\n| --- |{' --: |' * len(LOOPS)}")
    for name in HASHES:
        print(f"| {name} | {' | '.join(next(cells) for _ in LOOPS)} |")
