"""What Zephyr adds to a call, and the size of its shell: python benchmarks/zephyr_calls.py

It needs a Zephyr workspace, and writes results/zephyr.json.
"""

import hashlib
import json
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.tools.files import replace_file

HERE = Path(__file__).parent
SOFTWARE = algorithms_of(DEFAULT_CORES)


def right_result() -> str:
    """The program squeezes a value, then runs four chains of 15 steps from it."""
    value = hashlib.shake_128(bytes(34)).digest(32)
    for step in 4 * list(range(15)):
        value = hashlib.sha256(bytes(22) + bytes([step]) + value).digest()
    return f"0 {value.hex()}"


def figures(simulator: Simulator, os: str) -> dict[str, int]:
    found: dict[str, int] = {}
    with simulator.run(build_firmware(simulator.soc, os, SOFTWARE, HERE / "zephyr_calls")) as process:
        assert process.stdout
        for name, _, figure in (line.decode().strip().rpartition(": ") for line in process.stdout):
            if name == "result":
                return found if figure == right_result() else sys.exit(f"on {os}, the result differs from hashlib's")
            if name:
                found[name] = int(figure)
    sys.exit(f"on {os}, the program ended early")


def shell_bytes(simulator: Simulator) -> int:
    ram = simulator.soc.regions["main_ram"]
    with build_firmware(simulator.soc, "zephyr", SOFTWARE).open("rb") as file:
        return max(each["p_vaddr"] + each["p_memsz"] for each in ELFFile(file).iter_segments("PT_LOAD")) - ram.origin


if __name__ == "__main__":
    simulator = Simulator(DEFAULT_CORES)
    baremetal, zephyr = (figures(simulator, os) for os in ("baremetal", "zephyr"))
    document = {
        "calls": [{"call": name, "baremetal": cycles, "zephyr": zephyr[name]} for name, cycles in baremetal.items()],
        "cpu_share": zephyr["per mille"] / 1000,
        "shell_bytes": shell_bytes(simulator),
    }
    text = json.dumps(document, indent=1)
    replace_file(HERE.parent / "results" / "zephyr.json", text + "\n")
    print(text)
