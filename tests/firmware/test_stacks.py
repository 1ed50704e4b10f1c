"""Each call fits the stack that the manual states for it, and Zephyr's default stacks hold the largest."""

import re
import subprocess
from pathlib import Path

import pytest

from hashsoc.gateware.catalog import ALGORITHMS
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.sources import LIB
from hashsoc.soc.zephyr import PORT
from support.calls import STANDARDS
from support.shell import simulator

TESTS = Path(__file__).parents[1]
OTHERS = [algorithm for algorithm in ALGORITHMS if algorithm not in STANDARDS]


def sizes_in(text):
    return [int(1024 * float(number)) for number in re.findall(r"([\d.]+) KiB", text)]


def stated_for_software():
    return sizes_in(re.search(r"\| the stack of a call.*", (TESTS.parent / "docs" / "api.md").read_text())[0])


def failure_within(stack_bytes, software):
    flags = [f"-DSTACK_BYTES={stack_bytes}", f"-I{TESTS / 'support'}", f"-I{LIB / 'software'}"]
    program = build_firmware(simulator().soc, "baremetal", software, TESTS / "firmware" / "programs" / "stacks", flags)
    with simulator().run(program, errors=subprocess.PIPE) as process:
        output, failure = process.stdout.read().decode(), process.stderr.read().decode()
    assert failure or output.split()[-1] == "shake256"
    return failure and f"{output.split()[-1]}: {failure}"


@pytest.mark.parametrize(("place", "software"), [(0, STANDARDS), (1, OTHERS)], ids=["standards", "others"])
def test_the_calls_fit_their_stated_stack(place, software):
    assert not failure_within(stated_for_software()[place], software)


def test_too_small_a_stack_is_noticed():
    assert "the stack overflowed" in failure_within(1024, STANDARDS)


def test_zephyrs_default_stacks_hold_every_call():
    header = (LIB / "include" / "hashsoc" / "signatures.h").read_text()
    stated = [*stated_for_software(), *sizes_in(" ".join(re.findall(r"\S+ KiB[\s*]+of[\s*]+stack", header)))]
    options = (PORT / "Kconfig").read_text() + (PORT / "boards" / "hashsoc" / "Kconfig.defconfig").read_text()
    defaults = dict(re.findall(r"(\w+)_STACK_SIZE\n(?:\tint .*\n)?\tdefault (\d+)", options))
    assert len(stated) > 2 and defaults.keys() >= {"MAIN", "SHELL", "SYSTEM_WORKQUEUE", "ISR", "HASHSOC_ASYNC"}
    assert min(map(int, defaults.values())) >= max(stated) + 1024
