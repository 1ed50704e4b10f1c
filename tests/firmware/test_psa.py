"""The PSA driver beneath a real Mbed TLS, on the simulated SoC. The firmware has none of hashsoc's software hashes."""

import hashlib
import hmac
import random
from pathlib import Path

import pytest

from hashsoc.gateware.names import cores_for
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.memories import DRAM_ORIGIN
from hashsoc.soc.sim.contents import Contents, Placement
from support import mbedtls_source
from support.calls import STANDARDS
from support.shell import simulator
from support.zephyr import ulx3s

pytestmark = pytest.mark.xdist_group("ulx3s")

PROGRAM = Path(__file__).parent / "programs" / "psa"
MODULES = (*mbedtls_source.PSA, "md", "sha1", "sha256", "sha3", "sha512")
MESSAGE = bytes(range(256))
IN_DRAM = random.Random(0).randbytes(256 * 1024)
DEFAULT_HASHES = ("sha224", "sha256", "sha3_224", "sha3_256", "sha3_384", "sha3_512")
HASHES = (*DEFAULT_HASHES, "sha384", "sha512", "sha1")
INVALID_ARGUMENT, BAD_STATE, BUFFER_TOO_SMALL, INSUFFICIENT_ENTROPY, INVALID_SIGNATURE = -135, -137, -138, -148, -149


@pytest.fixture(scope="module")
def build():
    try:
        return mbedtls_source.mbedtls(MODULES, PROGRAM / "configuration.h")
    except mbedtls_source.NoMirror as error:
        pytest.skip(str(error))


def run(soc, files, flags, contents=None):
    firmware = build_baremetal(soc.soc, [], [PROGRAM / "main.c", *files], flags)
    with soc.run(firmware, contents=contents) as process:
        lines = [line.decode().rstrip("\r\n").split(" ") for line in process.stdout]
    return {(name, case): (int(status), ran == "1", bytes.fromhex(output)) for name, case, status, ran, output in lines}


def cases_of(name, on_engine):
    def digest(message):
        return 0, on_engine, hashlib.new(name, message).digest()

    def tag(key_bytes, message, size=None):
        return 0, on_engine, hmac.digest(MESSAGE[7:][:key_bytes], message, name)[:size]

    block = hashlib.new(name).block_size
    derived = hmac.digest(hmac.digest(b"", MESSAGE[:32], name), MESSAGE[:5] + b"\1", name)
    return {
        "empty": digest(b""),
        "unaligned": digest(MESSAGE[1:151]),
        "compare": (0, on_engine, b""),
        "no-room": (BUFFER_TOO_SMALL, False, b""),
        "in-place": digest(MESSAGE[:64]),
        "parts": digest(MESSAGE[:150]),
        "ended": (BAD_STATE, False, b""),
        "clone": digest(MESSAGE[:160]),
        "parts-no-room": (BUFFER_TOO_SMALL, False, b""),
        **dict.fromkeys(("hmac", "hmac-parts"), tag(block, MESSAGE[:20])),
        **dict.fromkeys(("hmac-long-key", "hmac-parts-long-key"), tag(block + 1, MESSAGE[:20])),
        "truncated": tag(1, b"", 10),
        "right-tag": (0, on_engine, b""),
        "wrong-tag": (INVALID_SIGNATURE, on_engine, b""),
        "hkdf": (0, on_engine, derived[:20]),
        "md": digest(MESSAGE[:9]),
    }


def expected(on_engine):
    return {(name, case): right for name in HASHES for case, right in cases_of(name, name in on_engine).items()}


ONLY_THE_DRIVER = {
    ("sha256", "no-memory"): (INVALID_ARGUMENT, False, b""),
    ("sha256", "hmac-no-memory"): (INVALID_ARGUMENT, False, b""),
    ("sha256", "left-by-abort"): (0, True, b""),
    ("sha256", "left-by-finish"): (0, True, b""),
    ("sha256", "random"): (INSUFFICIENT_ENTROPY, False, b""),
}


def test_each_hash_that_has_a_core_runs_on_the_engine(build):
    results = run(ulx3s(), *build, Contents([Placement("the message", DRAM_ORIGIN, IN_DRAM)]))
    assert results.pop(("sha256", "dram")) == (0, True, hashlib.sha256(IN_DRAM).digest())
    assert results == expected(DEFAULT_HASHES) | ONLY_THE_DRIVER


def test_the_librarys_own_code_gives_the_same_bytes_and_errors(build):
    files, flags = build
    library = [file for file in files if file.parent != mbedtls_source.GLUE or file.name == "psa_no_entropy.c"]
    assert run(simulator(), library, [*flags, "-DWITHOUT_DRIVER"]) == expected(())


@pytest.mark.exhaustive
def test_sha_512_runs_on_its_core(build):
    on_engine = (*DEFAULT_HASHES, "sha384", "sha512")
    assert run(simulator(cores_for(STANDARDS)), *build) == expected(on_engine) | ONLY_THE_DRIVER


def test_link_time_optimisation_does_not_bypass_the_driver(build):
    files, flags = build
    assert run(simulator(), files, [*flags, "-flto"]) == expected(DEFAULT_HASHES) | ONLY_THE_DRIVER
