"""Signatures leave no secret in RAM, and no part of themselves after a fault, and they fit their stated stack."""

import subprocess
from pathlib import Path

import pytest

from hashsoc.gateware.names import cores_for
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.sources import LIB
from support.calls import STANDARDS

HERE = Path(__file__).parent


@pytest.mark.xdist_group("standards-soc")
def test_signing_keeps_its_limits(request):
    simulator, exhaustive = Simulator(cores_for(STANDARDS)), request.config.getoption("exhaustive")
    flags = [f"-I{folder}" for folder in (LIB, HERE, HERE.parent / "support")] + ["-DEXHAUSTIVE"] * exhaustive
    flags.append("-Wl,--wrap=hashsoc_find_parameters,--wrap=hashsoc_hardware_finish_batch")
    program = build_baremetal(simulator.soc, STANDARDS, [HERE / "programs" / "signing" / "main.c"], flags)
    with simulator.run(program, errors=subprocess.STDOUT) as process:
        *lines, last = process.stdout.read().decode().splitlines()
    assert last == "end"
    assert len(lines) == 16 + 2 * exhaustive, "a call has failed"
    assert [call for _, call, differing_words, _ in map(str.split, lines) if int(differing_words)] == ["unwiped"]
