"""The headers for mlkem-native and mldsa-native, against hashlib."""

import subprocess
from hashlib import sha3_256, sha3_512, shake_128, shake_256
from pathlib import Path

import pytest

from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.baremetal import build_baremetal
from support.shell import simulator

PROGRAM = Path(__file__).parent / "programs" / "fips202" / "main.c"
MESSAGE = bytes(place % 256 for place in range(300))


def printed(engine, software):
    flags = [f"-I{SOURCES / 'integrations' / 'fips202'}", f"-DHASHSOC_FIPS202_ENGINE=HASHSOC_{engine}"]
    firmware = build_baremetal(simulator().soc, software, [PROGRAM], flags)
    with simulator().run(firmware, errors=subprocess.STDOUT) as process:
        return process.stdout.read().decode()


@pytest.mark.parametrize(("engine", "software"), [("HW", ()), ("SW", algorithms_of(DEFAULT_CORES))])
def test_each_call_gives_what_hashlib_does(engine, software):
    assert printed(engine, software).split() == [
        sha3_256(MESSAGE).hexdigest(),
        sha3_512(MESSAGE[:33]).hexdigest(),
        shake_256(MESSAGE[:33]).hexdigest(128),
        shake_128(MESSAGE[:34]).hexdigest(336),
        shake_256(MESSAGE).hexdigest(64),
        shake_128(MESSAGE).hexdigest(200),
        shake_256(MESSAGE).hexdigest(200),
    ]


def test_a_hash_that_fails_stops_the_program():
    assert "aborted" in printed("SW", software=())
