"""Keys and signatures from two independent libraries, the same at every run."""

import hashlib
import random
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import slhdsa
from pyhsslms import pyhsslms as lms
from slhdsa.lowlevel.addresses import Address
from slhdsa.lowlevel.xmss import XMSS

from hashsoc.soc.tools.cache import cached

SLH_DSA_SETS = [f"SLH-DSA-{name}-{bits}{aim}" for name in ("SHA2", "SHAKE") for bits in (128, 192, 256) for aim in "sf"]


class Signed(NamedTuple):
    key: bytes
    message: bytes
    signature: bytes


def seeded_bytes(size: int, seed: object) -> bytes:
    return random.Random(f"{size} {seed}").randbytes(size)


@cache
def _slh_dsa_key(name: str) -> slhdsa.SecretKey:
    parameters = getattr(slhdsa, name.removeprefix("SLH-DSA-").lower().replace("-", "_"))
    secret, randomiser, seed = (seeded_bytes(parameters.n, number) for number in range(3))
    address = Address(parameters.d - 1, 0)
    root = XMSS(parameters).node(secret, 0, parameters.h_m, seed, address)
    return slhdsa.SecretKey((secret, randomiser, seed, root), parameters)


def slh_dsa(name: str, message: bytes, context: bytes = b"") -> Signed:
    """Signing takes up to seconds, so the result is cached."""

    def sign(folder: Path) -> None:
        key = _slh_dsa_key(name)
        (folder / "key").write_bytes(key.pubkey.digest())
        (folder / "signature").write_bytes(key.sign_pure(message, ctx=context))

    folder = cached("slh-dsa", [name, message.hex(), context.hex()], sign)
    return Signed((folder / "key").read_bytes(), message, (folder / "signature").read_bytes())


def _lms_level(function: str, n: int, height: int, width: int, message: bytes, seed: object) -> tuple[bytes, bytes]:
    """Only the leaf that signs is real, so a tree of any height is quick to make. The library verifies the result."""
    tree_type, ots_type = (
        getattr(lms, f"lms_{function}_m{n}_h{height}"),
        getattr(lms, f"lmots_{function}_n{n}_w{width}"),
    )
    identifier, q = seeded_bytes(16, seed), int.from_bytes(seeded_bytes(4, seed)) % 2**height
    one_time = lms.LmotsPrivateKey(identifier, lms.u32(q), seeded_bytes(n, seed), ots_type)

    def hashed(number: int, *parts: bytes) -> bytes:
        text = b"".join([identifier, lms.u32(number), *parts])
        return hashlib.shake_256(text).digest(n) if function == "shake" else hashlib.sha256(text).digest()[:n]

    number, path = 2**height + q, [seeded_bytes(n, (seed, level)) for level in range(height)]
    node = hashed(number, lms.D_LEAF, one_time.publicKey().K)
    for sibling in path:
        node = hashed(number // 2, lms.D_INTR, *((sibling, node) if number % 2 else (node, sibling)))
        number //= 2
    with patch.object(lms, "randBytes", lambda size: seeded_bytes(size, seed)):
        signature = lms.u32(q) + one_time.sign(message) + tree_type + b"".join(path)
    return tree_type + ots_type + identifier + node, signature


def hss(message: bytes, *levels: tuple[str, int, int, int], seed: int = 0) -> Signed:
    """Each level, from the top, is a hash's name, its bytes, a height and a Winternitz width."""
    signed, rest = message, b""
    for number, level in enumerate(reversed(levels)):
        key, signature = _lms_level(*level, signed, (seed, number))
        rest, signed = signature + signed * bool(number) + rest, key
    result = Signed(lms.u32(len(levels)) + key, message, lms.u32(len(levels) - 1) + rest)
    assert lms.HssPublicKey.deserialize(result.key).verify(message, result.signature)
    return result
