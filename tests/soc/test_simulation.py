"""The tools behind the simulation, and the ways in which it is made fast, none of which may change a cycle."""

from hashlib import sha256

import pytest

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.soc.sim import design
from hashsoc.soc.sim.simulator import HERE, Simulator
from hashsoc.soc.system import HashSoC
from hashsoc.soc.tools import BuildError, verilator
from hashsoc.soc.tools.gcc import require_picolibc, riscv_tool
from support.shell import firmware, simulator


def stand_in(folder, monkeypatch, name, says=""):
    (folder / name).write_text(f"#!/bin/sh\necho '{says}'\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def test_an_old_verilator_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("HASHSOC_CACHE", str(tmp_path / "cache"))
    stand_in(tmp_path, monkeypatch, "g++")
    stand_in(tmp_path, monkeypatch, "verilator", "Verilator 4.038 2020-07-11 rev v4.036-114-g0cd4a57ad")
    with pytest.raises(BuildError, match=r"^Verilator 4\.038 is too old: the simulation needs 5\.006 or later"):
        verilator.verilate([], "top", HERE / "main.cpp")


def test_a_compiler_of_another_name_is_found_and_its_lack_of_a_c_library_is_named(tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, "riscv-none-elf-gcc", "picolibc.specs")
    assert riscv_tool("addr2line") == "riscv-none-elf-addr2line"
    with pytest.raises(BuildError, match="picolibc, which riscv-none-elf-gcc does not have"):
        require_picolibc()


SESSION = b"""hash bench sha256 0 64 1000
hash mem sha3-256 0x10000001 3000
hash bench sha3-256 200 --batch 5 --offset 3
hash text sha256 abc -e sw
hash bench shake128 9 --cold
"""


def transcript(simulation, program):
    with simulation.run(program, prompt="uart:~$ ", linger=1_000_000) as process:
        text = process.communicate(SESSION)[0]
    assert sha256(b"abc").hexdigest().encode() in text and b"error" not in text
    return text


class PlainSoC(HashSoC):
    def add_resting_clocks(self, serial):
        pass


def test_the_plain_rtl_counts_the_same_cycles(tmp_path, monkeypatch):
    program = firmware("baremetal")
    fast = transcript(simulator(), program)
    monkeypatch.setattr(design, "RestingSoC", PlainSoC)
    monkeypatch.setattr(verilator, "_for_speed", str)
    monkeypatch.setattr(verilator, "GCC_FLAGS", ("-O1",))
    monkeypatch.setenv("HASHSOC_CACHE", str(tmp_path))
    assert transcript(Simulator(DEFAULT_CORES), program) == fast
