"""The FIPS 202 calls that ML-KEM-768 and ML-DSA-44 make, run on the simulated SoC without the libraries.

The sizes follow from FIPS 203 and 204. A sampler squeezes what is usually enough, and now and then a block more.
"""

import hashlib
import struct
from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from hashsoc.firmware import SOURCES
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator

PROGRAM = Path(__file__).with_name("applications") / "fips202.c"


class Kind(Enum):
    """The program's number for it, and hashlib's name."""

    KEM_SHA3_256 = 0, "sha3_256"
    KEM_SHA3_512 = 1, "sha3_512"
    KEM_SHAKE256 = 2, "shake_256"
    KEM_STREAM128 = 3, "shake_128"
    DSA_SHAKE256 = 4, "shake_256"
    DSA_STREAM128 = 5, "shake_128"
    DSA_STREAM256 = 6, "shake_256"


class Call(NamedTuple):
    kind: Kind
    absorbed: Sequence[int]
    squeezed: Sequence[int]

    @property
    def permutations(self) -> int:
        rate = hashlib.new(self.kind.value[1]).block_size
        return sum(self.absorbed) // rate + -(-sum(self.squeezed) // rate)

    def output(self, number: int) -> bytes:
        """The program's input counts up, from the number of the call."""
        message = bytes(place % 256 for place in (number, *range(1, sum(self.absorbed))))
        hashed = hashlib.new(self.kind.value[1], message)
        return hashed.digest(sum(self.squeezed)) if "shake" in hashed.name else hashed.digest()  # type: ignore[call-arg]


_KEM_MATRIX = [Call(Kind.KEM_STREAM128, [34], [504])] * 8 + [Call(Kind.KEM_STREAM128, [34], [504, 168])]
_KEM_NOISE, _KEM_KEY_HASH = Call(Kind.KEM_SHAKE256, [33], [128]), Call(Kind.KEM_SHA3_256, [1184], [32])
_KEM_ENCRYPTION = [_KEM_KEY_HASH, Call(Kind.KEM_SHA3_512, [64], [64]), *_KEM_MATRIX, *[_KEM_NOISE] * 7]
# A key pair, an encapsulation and a decapsulation.
ML_KEM_768 = [
    *(Call(Kind.KEM_SHA3_512, [33], [64]), *_KEM_MATRIX, *[_KEM_NOISE] * 6, _KEM_KEY_HASH),
    *_KEM_ENCRYPTION,
    *(*_KEM_ENCRYPTION, Call(Kind.KEM_SHAKE256, [1120], [32])),
]

_DSA_MATRIX = [Call(Kind.DSA_STREAM128, [34], [840])] * 16
_DSA_SECRETS = [Call(Kind.DSA_STREAM256, [66], [136]), Call(Kind.DSA_STREAM256, [66], [136, 136])] * 4
_DSA_KEY_HASH, _DSA_MU = Call(Kind.DSA_SHAKE256, [1312], [64]), Call(Kind.DSA_STREAM256, [64, 2, 32], [64])
_DSA_CHALLENGE = [Call(Kind.DSA_STREAM256, [64, 768], [32]), Call(Kind.DSA_STREAM256, [32], [136])]
_DSA_ATTEMPT = [*[Call(Kind.DSA_STREAM256, [66], [680])] * 4, *_DSA_CHALLENGE]
# A key pair, a signature of 32 bytes at the fourth attempt, and its verification.
ML_DSA_44 = [
    *(Call(Kind.DSA_SHAKE256, [34], [128]), *_DSA_MATRIX, *_DSA_SECRETS, _DSA_KEY_HASH),
    *(_DSA_MU, Call(Kind.DSA_STREAM256, [32, 32, 64], [64]), *_DSA_MATRIX, *_DSA_ATTEMPT * 4),
    *(_DSA_KEY_HASH, _DSA_MU, *_DSA_MATRIX, *_DSA_CHALLENGE),
]


def run(simulator: Simulator, calls: Sequence[Call], engine: str) -> int:
    """The cycles in all. The build for the hardware has no software hash, so it cannot fall back on one."""
    flags = [f"-I{SOURCES / 'integrations' / 'fips202'}", f"-DHASHSOC_FIPS202_ENGINE=HASHSOC_{engine.upper()}"]
    software = algorithms_of(simulator.soc.cores) if engine == "sw" else ()
    total = 0
    with simulator.run(build_baremetal(simulator.soc, software, [PROGRAM], flags)) as process:
        assert process.stdin and process.stdout
        for number, call in enumerate(calls):
            sizes = (*call.absorbed, 0, 0, 0)[:4] + (*call.squeezed, 0, 0)[:3]
            process.stdin.write(struct.pack("<8I", call.kind.value[0], *sizes))
            cycles, output = process.stdout.readline().decode().split()
            if output != call.output(number).hex():
                raise ValueError(f"{call} differs from hashlib on the {engine} engine")
            total += int(cycles)
    return total
