"""Where the cycles of a short call go, read from the simulation's waveform: python -m benchmarks.short_call

It writes results/short-call.json. `profile` serves any program that reads `hashsoc_cycles()` around what matters.
"""

import hashlib
import json
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pywellen

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.tools.files import replace_file
from hashsoc.soc.tools.gcc import riscv_tool

HERE = Path(__file__).parent
READ_MCYCLE, ALL_BUT_RD = 0xB000_2073, 0xFFFF_F07F


def timed_instructions(waveform: Path) -> list[tuple[int, int]]:
    """Those between the last two readings of the counter: each one's address, and the cycles since the one before."""
    signals = pywellen.Waveform(str(waveform))
    clock, retires, address, instruction = (
        signals[f"TOP.sim.VexRiscv.{name}"].signal
        for name in ("clk", "lastStageIsFiring", "lastStagePc", "lastStageInstruction")
    )
    edges = (time for time, level in clock if level)
    retired = [(cycle, time) for cycle, time in enumerate(edges) if retires.value_at(time)]
    *_, first, last = (n for n, (_, at) in enumerate(retired) if instruction.value_at(at) & ALL_BUT_RD == READ_MCYCLE)
    return [(address.value_at(at), cycle - before) for (before, _), (cycle, at) in pairwise(retired[first : last + 1])]


def profile(firmware: Path, waveform: Path, depth: int) -> Counter[str]:
    """Cycles by function, in the order of first use. Inlined functions count apart, down to `depth`."""
    instructions = timed_instructions(waveform)
    command = [riscv_tool("addr2line"), "--addresses", "--functions", "--inlines", "-e", str(firmware)]
    addresses = "".join(f"{address:x}\n" for address, _ in instructions)
    places = subprocess.run(command, input=addresses, capture_output=True, text=True, check=True).stdout
    cycles: Counter[str] = Counter()
    for (_, taken), place in zip(instructions, f"\n{places}".split("\n0x")[1:], strict=True):
        outermost_first = place.splitlines()[1::2][::-1]
        cycles[outermost_first[: depth + 1][-1]] += taken
    return cycles


def short_call(engine: str, depth: int) -> Counter[str]:
    with TemporaryDirectory() as folder:
        waveform = Path(folder, "call.fst")
        simulator = Simulator(DEFAULT_CORES, trace=waveform)
        software, flags = algorithms_of(DEFAULT_CORES), [f"-DENGINE=HASHSOC_{engine.upper()}"]
        firmware = build_baremetal(simulator.soc, software, [HERE / "short_call.c"], flags)
        with simulator.run(firmware) as process:
            assert process.stdout
            if process.stdout.read().decode() != hashlib.sha256(bytes(55)).hexdigest():
                sys.exit("the digest differs from hashlib's")
            process.wait()
        return profile(firmware, waveform, depth)


if __name__ == "__main__":
    document = json.dumps({"format_version": 1, "hw": short_call("hw", 1), "sw": short_call("sw", 0)}, indent=1)
    print(document)
    replace_file(HERE.parents[1] / "results" / "short-call.json", document + "\n")
