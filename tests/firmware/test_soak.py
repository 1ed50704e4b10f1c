"""Seeded random operations: the SoC's hardware against the software on this machine. See firmware/soak.c."""

import random
import select
from dataclasses import replace

import pytest

from hashsoc.boards.flow.design import choose_design
from hashsoc.gateware.catalog import ALGORITHMS
from hashsoc.gateware.names import plain_core, select_cores
from hashsoc.soc.memories import FLASH_ORIGIN
from hashsoc.soc.sim.contents import PLAIN, Contents, Placement
from hashsoc.soc.sim.simulator import Simulator
from support.monitor import PATIENCE_SECONDS
from support.soak import soak_program

IN_FLASH = Placement("messages", FLASH_ORIGIN + 0x10001, random.Random(1).randbytes(2048))
PLAIN_CORES = list(dict.fromkeys(plain_core(algorithm).name for algorithm in ALGORITHMS))
LONG_RUNS = {"sha256,keccak": 70_000, "sha256x4": 10_000} | {
    name: 800 for name in PLAIN_CORES if name not in ("sha256", "keccak")
}
PROGRAM_BYTES = 96 * 1024  # more than the Tang Nano has


def soak(names, operations, folder, machine=PLAIN):
    """On a board, a part of everything lies in DRAM, and some messages in flash."""
    simulator = Simulator(select_cores(names), machine=machine)
    memories = () if machine == PLAIN else ("dram", IN_FLASH)
    firmware, expected = soak_program(simulator.soc, operations, folder, *memories)
    with simulator.run(firmware, contents=Contents(memories[1:])) as process:
        for line in expected:
            assert select.select([process.stdout], [], [], PATIENCE_SECONDS)[0], f"it hangs before {line}"
            assert process.stdout.readline() == line


def test_short_soak(tmp_path):
    soak("sha256,keccak", 1000, tmp_path)


@pytest.mark.exhaustive
@pytest.mark.parametrize("names", LONG_RUNS)
def test_long_soak(names, tmp_path):
    assert sum(LONG_RUNS.values()) >= 100_000
    soak(names, LONG_RUNS[names], tmp_path)


@pytest.mark.xdist_group("ulx3s")
def test_short_soak_in_dram_and_flash(tmp_path):
    soak("sha256,keccak", 400, tmp_path, choose_design("ulx3s", None, None, 115200).machine)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("board", "names"), [("ulx3s", "sha256,keccak"), ("colorlight-i5", "sha256x2"), ("tang-nano-20k", "sha256")]
)
def test_long_soak_in_dram_and_flash(board, names, tmp_path):
    machine = choose_design(board, None, None, 115200, dram=True).machine
    memories = replace(machine.memories, ram_bytes=max(machine.memories.ram_bytes, PROGRAM_BYTES))
    soak(names, 1000, tmp_path, replace(machine, memories=memories))
