"""Keys and signatures from two independent libraries, the same at every run."""

import hashlib
import io
import random
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from Crypto.PublicKey import SLHDSA, _fips205
from Crypto.Signature import slhdsa
from pyhsslms import pyhsslms as lms

SLH_DSA_SETS = [f"SLH-DSA-{name}-{bits}{aim}" for name in ("SHA2", "SHAKE") for bits in (128, 192, 256) for aim in "sf"]
# For each set of SP 800-230, the first R that sends DRAFT_MESSAGE to DRAFT_LEAF.
DRAFT_SETS = {
    "SLH-DSA-SHA2-128-24": 4212683,
    "SLH-DSA-SHA2-192-24": 55093,
    "SLH-DSA-SHA2-256-24": 652017,
    "SLH-DSA-SHAKE-128-24": 2511303,
    "SLH-DSA-SHAKE-192-24": 4275736,
    "SLH-DSA-SHAKE-256-24": 361236,
}
DRAFT_MESSAGE, DRAFT_LEAF = b"firmware", 0x15A5A5


class Signed(NamedTuple):
    key: bytes
    message: bytes
    signature: bytes


def seeded_bytes(size: int, seed: object) -> bytes:
    return random.Random(f"{size} {seed}").randbytes(size)


@cache
def slh_dsa_key(name: str) -> SLHDSA.SLHDSAKey:
    return SLHDSA.generate(param_set=SLHDSA.ParamSet(name), randfunc=io.BytesIO(seeded_bytes(96, name)).read)


def slh_dsa(name: str, message, context: bytes = b"", randomness: bytes = b"") -> Signed:
    """`message` is bytes or, for the pre-hash form, one of PyCryptodome's hashes."""
    key, variant = slh_dsa_key(name), {"randfunc": lambda _: randomness} if randomness else {"deterministic": True}
    return Signed(key.pk, message, slhdsa.new(key, context=context, **variant).sign(message))


def draft_slh_dsa(name: str) -> Signed:
    """A whole key takes minutes, so only the leaf that signs is real. The library verifies the result."""
    kind = SLHDSA.ParamSet(name)
    sizes = SLHDSA._params[kind]
    n, fors_address = sizes.n, _fips205.ADRS()
    hashes = _fips205.Context(sizes, seeded_bytes(n, "public"), seeded_bytes(n, "secret"))
    path, fors = seeded_bytes(sizes.hp * n, name), seeded_bytes(sizes.k * (1 + sizes.a) * n, name)

    def xmss_signature(message: bytes) -> bytes:
        return _fips205.xmss_sign(hashes, message, DRAFT_LEAF, _fips205.ADRS(), path)

    root = _fips205.xmss_pkFromSig(hashes, DRAFT_LEAF, xmss_signature(bytes(n)), bytes(n), _fips205.ADRS())
    r = DRAFT_SETS[name].to_bytes(n)
    md, _, _ = _fips205.split_digest(sizes, hashes.H_msg(r, root, (bytes(2), DRAFT_MESSAGE)))
    fors_address.set_type_and_clear(fors_address.FORS_TREE)
    fors_address.set_key_pair_address(DRAFT_LEAF)
    signature = r + fors + xmss_signature(_fips205.fors_pkFromSig(hashes, fors, md, fors_address))
    key = SLHDSA.construct(param_set=kind, pk=hashes.pk_seed + root)
    slhdsa.new(key).verify(DRAFT_MESSAGE, signature)
    return Signed(key.pk, DRAFT_MESSAGE, signature)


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


def slh_dsa_files(stem: str, name: str) -> None:
    """STEM.pem and STEM.pub, as OpenSSL writes them."""
    Path(f"{stem}.pem").write_text(slh_dsa_key(name).export_key(format="PEM"))
    Path(f"{stem}.pub").write_text(slh_dsa_key(name).public_key().export_key(format="PEM"))


def lms_files(stem: str, levels: int = 1) -> None:
    """STEM.prv and STEM.pub, as `hsslms genkey` writes them, with 32 signatures a tree."""
    with patch.object(lms, "randBytes", random.Random(stem).randbytes):
        lms.HssLmsPrivateKey.genkey(stem, levels, lms.lms_sha256_m32_h5, lms.lmots_sha256_n32_w2)
