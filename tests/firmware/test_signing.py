"""SLH-DSA's keys, signing and pre-hash form, against PyCryptodome."""

import errno
import struct

import pytest
from Crypto.Hash import SHA3_224, SHA3_256, SHA3_384, SHA3_512, SHA224, SHA256, SHA384, SHA512, SHAKE128, SHAKE256
from Crypto.Signature import slhdsa

from hashsoc.gateware.names import select_algorithms
from support.answers import pattern
from support.monitor import HW
from support.signers import DRAFT_SETS, SLH_DSA_SETS, draft_slh_dsa, slh_dsa, slh_dsa_key

MESSAGE, CONTEXT = pattern(77), b"context"
QUICKEST = "SLH-DSA-SHA2-128f"
UNTOUCHED = b"\xa5"
PRE_HASHES = {
    "sha224": SHA224.new(MESSAGE),
    "sha256": SHA256.new(MESSAGE),
    "sha384": SHA384.new(MESSAGE),
    "sha512": SHA512.new(MESSAGE),
    "sha512-224": SHA512.new(MESSAGE, truncate="224"),
    "sha512-256": SHA512.new(MESSAGE, truncate="256"),
    "sha3-224": SHA3_224.new(MESSAGE),
    "sha3-256": SHA3_256.new(MESSAGE),
    "sha3-384": SHA3_384.new(MESSAGE),
    "sha3-512": SHA3_512.new(MESSAGE),
    "shake128": SHAKE128.new(MESSAGE),
    "shake256": SHAKE256.new(MESSAGE),
}


def placed(api, *parts):
    """The address and the size of each, at odd alignments."""
    return [number for part in parts for number in (api.put(part, len(part) % 5), len(part))]


def start(api, name):
    return api.put(name.encode() + b"\0"), api.engine


def sizes_of(api, name):
    layout = struct.Struct(f"<5{api.word}")
    api.slh_dsa_sizes(start(api, name)[0], sizes := api.allocate(layout.size))
    return layout.unpack(api.read(sizes, layout.size))


def keygen(api, name, seed, size):
    key = placed(api, UNTOUCHED * size)
    return api.hashsoc_slh_dsa_keygen(*start(api, name), *placed(api, seed), *key), api.read(*key)


def pre_hashed(api, name):
    (algorithm,), hashed = select_algorithms(name), PRE_HASHES[name]
    digest = hashed.copy().read(algorithm.digest_bytes) if algorithm.extendable else hashed.digest()
    return [api.find(algorithm), *placed(api, digest)]


def sign(api, name, key, context=CONTEXT, randomness=b"", size=None, digest=None):
    """The result, and what the signature's buffer then holds. `digest` is from pre_hashed()."""
    signature = placed(api, UNTOUCHED * (size or sizes_of(api, name)[-1]))
    call = api.hashsoc_slh_dsa_sign_digest if digest else api.hashsoc_slh_dsa_sign
    message = digest or placed(api, MESSAGE)
    result = call(*start(api, name), *placed(api, key), *message, *placed(api, context, randomness), *signature)
    return result, api.read(*signature)


def skip_what_takes_long(api, request, name):
    """A signature takes 3 to 20 million cycles with an `f` set, and 20 times that with an `s` set or in software."""
    exhaustive = request.config.getoption("exhaustive")
    if api.soc and (api.engine != HW or name.endswith(("192s", "256s"))):
        pytest.skip("it would take the simulation many minutes")
    if not exhaustive and name not in (["SLH-DSA-SHAKE-128f"] if api.soc else [QUICKEST, "SLH-DSA-SHA2-256f"]):
        pytest.skip("needs --exhaustive")


def natively_only(api):
    if api.soc:
        pytest.skip("this part is the same on the SoC, where there are no sanitizers")


@pytest.mark.parametrize("name", SLH_DSA_SETS)
def test_keys_and_deterministic_signatures_are_the_other_librarys(api, request, name):
    skip_what_takes_long(api, request, name)
    key = slh_dsa_key(name).sk
    assert keygen(api, name, key[: len(key) // 4 * 3], len(key)) == (0, key)
    assert sign(api, name, key) == (0, slh_dsa(name, MESSAGE, CONTEXT).signature)


@pytest.mark.parametrize("name", [QUICKEST, "SLH-DSA-SHAKE-128f", "SLH-DSA-SHA2-192f"])
def test_hedged_signatures_of_both_forms(api, request, name):
    skip_what_takes_long(api, request, name)
    key = slh_dsa_key(name)
    randomness, context = pattern(len(key.sk) // 4), pattern(255)
    for message, digest in ((MESSAGE, None), (PRE_HASHES["sha512"], pre_hashed(api, "sha512"))):
        result, signature = sign(api, name, key.sk, context, randomness, digest=digest)
        assert (result, signature) == (0, slh_dsa(name, message, context, randomness).signature)
        slhdsa.new(key.public_key(), context=context).verify(message, signature)


@pytest.mark.parametrize("hash_name", PRE_HASHES)
def test_the_other_librarys_pre_hash_signatures(api, hash_name):
    if hash_name != "sha256":
        natively_only(api)
    key, _, signature = slh_dsa(QUICKEST, PRE_HASHES[hash_name], CONTEXT, pattern(16))
    first, last = [*start(api, QUICKEST), *placed(api, key)], placed(api, CONTEXT, signature)
    digest = pre_hashed(api, hash_name)
    assert api.hashsoc_slh_dsa_verify_digest(*first, *digest, *last) == 0
    assert api.hashsoc_slh_dsa_verify(*first, *digest[1:], *last) == -api.errno("EBADMSG")
    for wrong in ([0, *digest[1:]], [*digest[:2], digest[2] - 1], [api.find(*select_algorithms("blake2s")), 0, 32]):
        assert api.hashsoc_slh_dsa_verify_digest(*first, *wrong, *last) == -errno.EINVAL


def test_sizes(api):
    """FIPS 205, Table 2."""
    for name, signature_bytes in zip(SLH_DSA_SETS, [7856, 17088, 16224, 35664, 29792, 49856] * 2, strict=True):
        n = int(name[-4:-1]) // 8
        assert sizes_of(api, name) == (3 * n, 4 * n, 2 * n, n, signature_bytes)
    assert all(sizes_of(api, name)[-1] == len(draft_slh_dsa(name).signature) for name in DRAFT_SETS)
    assert sizes_of(api, "SLH-DSA") == (0,) * 5


def test_a_key_may_replace_its_seed(api):
    natively_only(api)
    key = slh_dsa_key(QUICKEST).sk
    buffer = api.put(key[:48] + bytes(16))
    assert api.hashsoc_slh_dsa_keygen(*start(api, QUICKEST), buffer, 48, buffer, 64) == 0
    assert api.read(buffer, 64) == key


def test_a_damaged_key_leaves_no_signature(api):
    natively_only(api)
    assert sign(api, QUICKEST, b"x" + slh_dsa_key(QUICKEST).sk[1:]) == (-errno.EINVAL, bytes(17088))


def test_bad_arguments_write_nothing(api):
    natively_only(api)
    key, draft = slh_dsa_key(QUICKEST).sk, "SLH-DSA-SHA2-128-24"
    invalid = [
        *(keygen(api, QUICKEST, bytes(seed), size) for seed, size in ((47, 64), (64, 64), (48, 63), (48, 65))),
        keygen(api, "SLH-DSA", bytes(48), 64),
        sign(api, QUICKEST, key[32:]),
        sign(api, QUICKEST, key, context=bytes(256)),
        *(sign(api, QUICKEST, key, randomness=bytes(size)) for size in (15, 17)),
        *(sign(api, QUICKEST, key, size=size) for size in (1, 17089)),
    ]
    unsupported = [keygen(api, draft, bytes(48), 64), sign(api, draft, key)]
    assert {result for result, _ in invalid} == {-errno.EINVAL}
    assert {result for result, _ in unsupported} == {-api.errno("ENOTSUP")}
    assert not any(output.strip(UNTOUCHED) for _, output in invalid + unsupported)

    first, room = start(api, QUICKEST), api.allocate(17088 + 63)
    assert api.hashsoc_slh_dsa_keygen(*first, room, 48, 8, 64) == -errno.EFAULT
    assert api.hashsoc_slh_dsa_sign(*first, room, 64, 0, 0, 0, 0, 0, 0, 8, 17088) == -errno.EFAULT
    assert api.hashsoc_slh_dsa_sign(*first, *placed(api, key), 0, 0, 0, 0, 0, 16, room, 17088) == -errno.EFAULT
    for at_key, at_signature in ((room, room + 63), (room + 17087 - 64, room)):
        assert api.hashsoc_slh_dsa_sign(*first, at_key, 64, 0, 0, 0, 0, 0, 0, at_signature, 17088) == -errno.EINVAL
