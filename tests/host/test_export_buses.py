"""Exported blocks with cocotbext-axi as their client, in Icarus Verilog or the simulator that SIM names."""

import json
import os

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from hashsoc.evaluation.reference import reference_digests
from hashsoc.gateware.names import find_algorithm
from hashsoc.gateware.plugins import all_algorithms
from hashsoc.host.cli import hashsoc
from support.answers import in_hashlib, pattern, reference

USUAL = ("sha256", "sha3-256", "shake128", "blake2s")


def simulate(folder, algorithm, interface, test, sizes, *options):
    messages = list(map(pattern, sizes))
    if in_hashlib(algorithm):
        digests = [reference(algorithm, message) for message in messages]
    else:
        digests = reference_digests(algorithm, messages, algorithm.digest_bytes)
    cases, verilog = folder / "cases.json", folder / "block.v"
    cases.write_text(json.dumps([(m.hex(), d.hex()) for m, d in zip(messages, digests, strict=True)]))
    arguments = ["export", algorithm.name, "--interface", interface, "--name", "block", "--output", str(verilog)]
    hashsoc.main([*arguments, *options], standalone_mode=False)
    runner = get_runner(os.environ.get("SIM", "icarus"))
    runner.build(sources=[verilog], hdl_toplevel="block", build_dir=folder)
    environment = {"CASES": str(cases), "COCOTB_REWRITE_ASSERTION_FILES": ""}  # else it takes a second to load pytest
    results = runner.test("support.axi_clients", "block", test_filter=rf"\.{test}$", extra_env=environment)
    assert get_results(results) == (1, 0)


@pytest.mark.parametrize("interface", ["axis", "axi-lite"])
@pytest.mark.parametrize(
    "algorithm",
    [
        pytest.param(each, id=each.name, marks=[pytest.mark.exhaustive] * (each.name not in USUAL))
        for each in all_algorithms()
    ],
)
def test_every_length_up_to_three_blocks(tmp_path, algorithm, interface):
    sizes = range(3 * max(algorithm.block_bytes, 8) + 1)
    simulate(tmp_path, algorithm, interface, interface.replace("-", "_"), sizes)


@pytest.mark.parametrize("name", ["sha256", "blake2s"])
def test_the_message_is_the_kept_bytes_in_whichever_beats_they_come(tmp_path, name):
    simulate(tmp_path, find_algorithm(name), "axis", "axis_with_null_bytes", [*range(26), 55, 56, 63, 64, 65, 128, 900])


@pytest.mark.parametrize("name", ["sha256", "blake2s"])
@pytest.mark.parametrize("test", ["axis", "axis_packed_misused"])
def test_the_smaller_input_hashes_packed_beats_and_flags_others(tmp_path, name, test):
    simulate(tmp_path, find_algorithm(name), "axis", test, [*range(18), 63, 64, 65, 128], "--packed")


def test_a_wrong_access_is_flagged_and_an_abandoned_hash_leaves_no_trace(tmp_path):
    simulate(tmp_path, find_algorithm("sha224"), "axi-lite", "axi_lite_misused", [70])
