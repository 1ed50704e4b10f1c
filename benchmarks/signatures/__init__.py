"""What the engine gains hash-based signatures, which other libraries have made."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.harness.program import Call, Program, in_software
from benchmarks.harness.tables import Cells, Row, speed_up, tabulated
from support.signers import hss, seeded_bytes, slh_dsa

PROGRAM = Program([Path(__file__).with_name("tasks.c")])
MESSAGES = [seeded_bytes(32, number) for number in range(20)]


def slh_dsa_call(name: str, number: int) -> Call:
    return Call("verify_slh_dsa", inputs=[*slh_dsa(name, MESSAGES[number]), name.encode()])


def lms_call(number: int) -> Call:
    return Call("verify_lms", inputs=hss(MESSAGES[number], ("sha256", 32, 10, 4), seed=number))


def verify(call_for: Callable[[int], Call]) -> Cells:
    """The mean in hardware. Software is slow to simulate, so it gets the one signature nearest that mean."""
    cycles = [PROGRAM.long(call_for(number), runs=2) for number in range(len(MESSAGES))]
    typical = min(range(len(MESSAGES)), key=lambda number: abs(cycles[number] - mean(cycles)))
    return speed_up(mean(cycles), PROGRAM.long(in_software(call_for(typical))))


@tabulated
def measure() -> Iterator[Row]:
    for name in ("SLH-DSA-SHAKE-128s", "SLH-DSA-SHAKE-128f", "SLH-DSA-SHA2-128s"):
        yield Row("signatures", f"verify {name}", partial(verify, partial(slh_dsa_call, name)))
    yield Row("signatures", "verify LMS, SHA-256, height 10, Winternitz 4", partial(verify, lms_call))
