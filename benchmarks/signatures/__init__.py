"""What the engine gains hash-based signatures. Every key and signature is also another library's."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.harness.program import Call, Program, in_software
from benchmarks.harness.tables import Cells, Row, tabulated
from benchmarks.signatures.area import engine_luts
from hashsoc.boards.ulx3s import BOARD
from hashsoc.gateware.names import select_cores
from support.signers import hss, seeded_bytes, slh_dsa, slh_dsa_key

TASKS = [Path(__file__).with_name("tasks.c")]
PROGRAM = Program(TASKS)
MESSAGES = [seeded_bytes(32, number) for number in range(20)]
SHAKE_S, SHAKE_F, SHA2_S, SHA2_F = (f"SLH-DSA-{name}-128{aim}" for name in ("SHAKE", "SHA2") for aim in "sf")
LMS = "LMS, SHA-256, height 10, Winternitz 4"

# The calls of PRF, F, H and T with a 128f set: 22 trees of 8 leaves, each of 35 chains of 16 values; and 33 trees of 64
# leaves in FORS. To verify, the mean chain is half as long.
TREE_HASHES = 8 * (35 * 16 + 1) + 7
HASHES_OF_128F = {
    "make a key for": TREE_HASHES,
    "sign with": 22 * TREE_HASHES + 33 * (64 + 64 + 63) + 1,
    "verify": 22 * (35 * 7.5 + 1 + 3) + 33 * (1 + 6) + 1,
}


def calls(verb: str, name: str) -> list[Call]:
    if name == LMS:
        signed = (hss(message, ("sha256", 32, 10, 4), seed=number) for number, message in enumerate(MESSAGES))
        return [Call("verify_lms", inputs=each) for each in signed]
    if verb == "verify":
        return [Call("verify", inputs=[name.encode(), *slh_dsa(name, message)]) for message in MESSAGES]
    key = slh_dsa_key(name).sk
    if verb == "sign with":
        return [Call("sign", inputs=[name.encode(), key, m], output=slh_dsa(name, m).signature) for m in MESSAGES[:3]]
    return [Call("make_key", inputs=[name.encode(), key[: len(key) // 4 * 3]], output=key)]


def in_hardware(program_cores: str, verb: str, name: str) -> list[int]:
    """Signing is so long that a run to warm the caches would change nothing."""
    program = Program(TASKS, cores=select_cores(program_cores), software=False) if program_cores else PROGRAM
    return [program.long(call, runs=1 if verb == "sign with" else 2) for call in calls(verb, name)]


def hardware_cells(cycles: list[int]) -> Cells:
    return {
        "hw cycles": round(mean(cycles)),
        f"ms at {BOARD.clock_hz / 1e6:g} MHz": 1e3 * mean(cycles) / BOARD.clock_hz,
    }


def step_in_software(name: str) -> float:
    """One more step of a chain: the cheapest hash that the software does in a signature."""
    algorithm, address = ("shake256", 48) if "SHAKE" in name else ("sha256", 22)
    digest: Callable[[bytes], bytes] = (
        (lambda text: hashlib.shake_256(text).digest(16))
        if "SHAKE" in name
        else (lambda text: hashlib.sha256(text).digest()[:16])
    )

    def chain(steps: int) -> int:
        value = bytes(16)
        for step in range(steps):
            value = digest(step.to_bytes(address) + value)
        return PROGRAM.long(in_software(Call("chain", algorithm, [bytes(address)], [steps], value)))

    return (chain(15) - chain(5)) / 10


def against_software(verb: str, name: str) -> Cells:
    """Software is slow to simulate, so it gets the one signature nearest the mean or, with an `f` set, a count."""
    cycles, is_computed = in_hardware("", verb, name), name.endswith("128f")
    if is_computed:
        software = round(HASHES_OF_128F[verb] * step_in_software(name))
    else:
        typical = min(cycles, key=lambda each: abs(each - mean(cycles)))
        software = PROGRAM.long(in_software(calls(verb, name)[cycles.index(typical)]))
    return hardware_cells(cycles) | {
        "sw cycles": software,
        "speed-up": round(software / mean(cycles), 2),
        "sw figure": "computed" if is_computed else "simulated",
    }


def on_lanes(cores: str, verb: str, name: str) -> Cells:
    cycles, one_core = in_hardware(cores, verb, name), cores.rpartition("x")[0]
    return {
        **hardware_cells(cycles),
        "the engine's LUTs": engine_luts(cores),
        "with one lane": engine_luts(one_core),
    }


@tabulated
def measure() -> Iterator[Row]:
    for verb, names in {
        "verify": (SHAKE_S, SHAKE_F, SHA2_S, LMS),
        "make a key for": (SHAKE_F,),
        "sign with": (SHAKE_F, SHA2_F),
    }.items():
        for name in names:
            yield Row("signatures", f"{verb} {name}", partial(against_software, verb, name))
    for cores, verb, name in (
        ("sha256x4", "verify", SHA2_S),
        ("sha256x4", "sign with", SHA2_F),
        ("keccakx2", "sign with", SHAKE_F),
    ):
        yield Row("signature-lanes", f"{verb} {name} on `{cores}`", partial(on_lanes, cores, verb, name))
