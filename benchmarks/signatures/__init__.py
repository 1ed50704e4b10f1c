"""What the engine gains signatures and libraries, on the simulated SoC: python benchmarks/applications.py

It writes results/applications.json, takes about ten minutes, and needs the packages of the tests.
"""

import hashlib
import hmac
import json
import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import mean

import fips202_calls
from mbedtls_source import mbedtls
from signers import Signed, hss, seeded_bytes, slh_dsa

from hashsoc.evaluation.speed import TaskResult, ratio
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of
from hashsoc.host.client import tasks
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.tools.files import replace_file

HERE = Path(__file__).parent
PROGRAMS = HERE / "applications"
MESSAGES = [seeded_bytes(32, number) for number in range(20)]
HW, SW = 0, 1
COUNTING = bytes(range(256)) * 64
# What mbedtls.c measures, in its order, and what each must give.
OF_MBEDTLS = {
    "SHA-256 of 16 KiB in updates of 1 KiB": hashlib.sha256(COUNTING).digest(),
    "HMAC-SHA-256 of 1 KiB, with its key": hmac.digest(COUNTING[:32], COUNTING[:1024], "sha256"),
    "PBKDF2-HMAC-SHA-256, 100 iterations": hashlib.pbkdf2_hmac("sha256", COUNTING[:32], COUNTING[:16], 100),
}


def verify(simulator: Simulator, parameter_set: str, signatures: Sequence[Signed], engine: int) -> Iterator[int]:
    firmware = build_baremetal(simulator.soc, algorithms_of(DEFAULT_CORES), [PROGRAMS / "signatures.c"])
    with simulator.run(firmware) as process:
        assert process.stdin and process.stdout
        for signed in signatures:
            for part in (struct.pack("<24s4I", parameter_set.encode(), engine, *map(len, signed)), *signed):
                process.stdin.write(part)
            cycles, error = map(int, process.stdout.readline().split())
            if error:
                sys.exit(f"a signature of {parameter_set or 'LMS'} gave {error}")
            yield cycles


def signature(simulator: Simulator, name: str, parameter_set: str, signatures: Sequence[Signed]) -> TaskResult:
    """The mean in hardware. Software takes minutes to simulate, so it gets the one signature nearest that mean."""
    cycles = list(verify(simulator, parameter_set, signatures, HW))
    hw = round(mean(cycles))
    _, typical = min(zip(cycles, signatures, strict=True), key=lambda pair: abs(pair[0] - hw))
    (sw,) = verify(simulator, parameter_set, [typical], SW)
    return TaskResult(f"verify {name}", hw, sw, ratio(sw, hw, 2), True)


def through_mbedtls(simulator: Simulator, engine: str) -> Iterator[int]:
    files, flags = mbedtls(("md", "pkcs5", "platform_util", "sha256"), PROGRAMS / "mbedtls_configuration.h")
    flags.append(f"-DHASHSOC_MBEDTLS_ENGINE=HASHSOC_{engine.upper()}")
    software = algorithms_of(DEFAULT_CORES) if engine == "sw" else ()
    with simulator.run(build_baremetal(simulator.soc, software, [PROGRAMS / "mbedtls.c", *files], flags)) as process:
        assert process.stdout
        for name, right in OF_MBEDTLS.items():
            cycles, output = process.stdout.readline().decode().split()
            if output != right.hex():
                sys.exit(f"Mbed TLS's {name} differs from hashlib's")
            yield int(cycles)


def measure(simulator: Simulator) -> Iterator[TaskResult]:
    for name in ("SLH-DSA-SHAKE-128s", "SLH-DSA-SHAKE-128f", "SLH-DSA-SHA2-128s"):
        yield signature(simulator, name, name, [slh_dsa(name, message) for message in MESSAGES])
    lms = [hss(message, ("sha256", 32, 10, 4), seed=number) for number, message in enumerate(MESSAGES)]
    yield signature(simulator, "LMS, SHA-256, height 10, Winternitz 4", "", lms)
    for name, calls in {"ML-KEM-768": fips202_calls.ML_KEM_768, "ML-DSA-44": fips202_calls.ML_DSA_44}.items():
        permutations = sum(call.permutations for call in calls)
        hw, sw = (round(fips202_calls.run(simulator, calls, engine) / permutations) for engine in ("hw", "sw"))
        yield TaskResult(f"{name}'s FIPS 202 calls, for each permutation", hw, sw, ratio(sw, hw, 2), True)
    for name, hw, sw in zip(OF_MBEDTLS, *(through_mbedtls(simulator, engine) for engine in ("hw", "sw")), strict=True):
        yield TaskResult(f"Mbed TLS: {name}", hw, sw, ratio(sw, hw, 2), True)


if __name__ == "__main__":
    results = list(measure(Simulator(DEFAULT_CORES)))
    tasks.print_results(results)
    document = {"format_version": 1, "applications": list(map(asdict, results))}
    replace_file(HERE.parent / "results" / "applications.json", json.dumps(document, indent=1) + "\n")
