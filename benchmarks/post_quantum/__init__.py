"""The FIPS 202 calls that ML-KEM-768 and ML-DSA-44 make, without the libraries.

The sizes follow from FIPS 203 and 204. A sampler squeezes what is usually enough, and now and then a block more.
"""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.program import ENGINES, Call, Program
from benchmarks.harness.tables import Cells, Row, each_of, speed_up, tabulated
from hashsoc.firmware import SOURCES

# The build for the hardware has no software hash, so it cannot fall back on one.
HW, SW = (
    Program(
        [Path(__file__).with_name("tasks.c")],
        [f"-I{SOURCES / 'integrations' / 'fips202'}", f"-DHASHSOC_FIPS202_ENGINE=HASHSOC_{engine.upper()}"],
        software=engine == "sw",
    )
    for engine in ENGINES
)


class Use(NamedTuple):
    task: str
    absorbed: tuple[int, ...]
    squeezed: tuple[int, ...]

    @property
    def function(self) -> str:
        return self.task.split("_", 2)[2].replace("shake", "shake_")

    @property
    def permutations(self) -> int:
        rate = hashlib.new(self.function).block_size
        return sum(self.absorbed) // rate + -(-sum(self.squeezed) // rate)

    @property
    def call(self) -> Call:
        parts = [random.Random(size).randbytes(size) for size in self.absorbed]
        size = [sum(self.squeezed)] if "shake" in self.function else []
        return Call(self.task, "", parts, self.squeezed, hashlib.new(self.function, b"".join(parts)).digest(*size))


KEM_MATRIX = [Use("stream_mlk_shake128", (34,), (504,))] * 8 + [Use("stream_mlk_shake128", (34,), (504, 168))]
KEM_NOISE, KEM_KEY_HASH = Use("whole_mlk_shake256", (33,), (128,)), Use("whole_mlk_sha3_256", (1184,), (32,))
KEM_ENCRYPTION = [KEM_KEY_HASH, Use("whole_mlk_sha3_512", (64,), (64,)), *KEM_MATRIX, *[KEM_NOISE] * 7]
# A key pair, an encapsulation and a decapsulation.
ML_KEM_768 = [
    *(Use("whole_mlk_sha3_512", (33,), (64,)), *KEM_MATRIX, *[KEM_NOISE] * 6, KEM_KEY_HASH),
    *KEM_ENCRYPTION,
    *(*KEM_ENCRYPTION, Use("whole_mlk_shake256", (1120,), (32,))),
]

stream = partial(Use, "stream_mld_shake256")
DSA_MATRIX = [Use("stream_mld_shake128", (34,), (840,))] * 16
DSA_SECRETS = [stream((66,), (136,)), stream((66,), (136, 136))] * 4
DSA_KEY_HASH, DSA_MU = Use("whole_mld_shake256", (1312,), (64,)), stream((64, 2, 32), (64,))
DSA_CHALLENGE = [stream((64, 768), (32,)), stream((32,), (136,))]
DSA_ATTEMPT = [*[stream((66,), (680,))] * 4, *DSA_CHALLENGE]
# A key pair, a signature of 32 bytes at the fourth attempt, and its verification.
ML_DSA_44 = [
    *(Use("whole_mld_shake256", (34,), (128,)), *DSA_MATRIX, *DSA_SECRETS, DSA_KEY_HASH),
    *(DSA_MU, stream((32, 32, 64), (64,)), *DSA_MATRIX, *DSA_ATTEMPT * 4),
    *(DSA_KEY_HASH, DSA_MU, *DSA_MATRIX, *DSA_CHALLENGE),
]


def per_permutation(uses: list[Use]) -> Cells:
    counts, permutations = Counter(uses).items(), sum(use.permutations for use in uses)
    hw = sum(count * HW.short(use.call).median for use, count in counts)
    sw = sum(count * SW.long(use.call, runs=2) for use, count in counts)
    cold = sum(count * HW.long(use.call) for use, count in counts)
    return speed_up(hw, sw, permutations) | {"hw, with cold caches": each_of(cold, permutations)}


@tabulated
def measure() -> Iterator[Row]:
    for name, uses in {"ML-KEM-768": ML_KEM_768, "ML-DSA-44": ML_DSA_44}.items():
        yield Row("post-quantum", f"{name}'s FIPS 202 calls (cycles per permutation)", partial(per_permutation, uses))
