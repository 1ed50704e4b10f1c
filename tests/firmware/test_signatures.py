"""Verification of LMS and SLH-DSA. Natively each buffer has its exact size, so the sanitizers see any overrun."""

import errno
import itertools
import random

import pytest
from pyhsslms import pyhsslms

from hashsoc.gateware.catalog import DEFAULT_CORES
from support.answers import pattern
from support.monitor import ENOTSUP, HW, SW, on_soc
from support.signers import DRAFT_SETS, SLH_DSA_SETS, Signed, draft_slh_dsa, hss, slh_dsa

MESSAGE = pattern(77)
HASHES = list(itertools.product(("sha256", "shake"), (32, 24)))


def verify(api, name, signed, context=b"", engine=None):
    """`name` is that of an SLH-DSA set, or None for LMS."""
    key, message, signature, context = ((api.put(part, len(part) % 5), len(part)) for part in (*signed, context))
    engine = api.engine if engine is None else engine
    if name is None:
        result = api.hashsoc_lms_verify(engine, *key, *message, *signature)
    else:
        result = api.hashsoc_slh_dsa_verify(
            api.put(name.encode() + b"\0"), engine, *key, *message, *context, *signature
        )
    api.free_all()
    return result


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]


def natively_only(api):
    if api.soc:
        pytest.skip("the parsers are the same on the SoC, where there are no sanitizers")


def bare(signed):
    return signed._replace(key=signed.key[4:], signature=signed.signature[4:])


def slh_dsa_case(name):
    is_quick = name.endswith(("f", "SHA2-128s"))
    return pytest.param(name, marks=[pytest.mark.exhaustive] * (not is_quick))


@pytest.mark.parametrize("name", list(map(slh_dsa_case, SLH_DSA_SETS)))
def test_slh_dsa(api, name):
    signed = slh_dsa(name, MESSAGE, b"context")
    assert verify(api, name, signed, b"context") == 0


@pytest.mark.parametrize("name", DRAFT_SETS)
def test_the_draft_sets(api, name):
    signed = draft_slh_dsa(name)
    assert verify(api, name, signed) == 0
    assert verify(api, name, signed._replace(message=b"malware")) == -api.errno("EBADMSG")


def test_a_name_may_have_any_case(api):
    natively_only(api)
    name = "SLH-DSA-SHA2-128f"
    signed = slh_dsa(name, MESSAGE)
    assert verify(api, name.lower(), signed) == verify(api, name.upper(), signed) == 0
    for other in (name[:-1], name + "f", name[4:], name.replace("-", "\r"), "SLH-DSA-SHA2-SHAKE-128f", ""):
        assert verify(api, other, signed) == -errno.EINVAL


@pytest.mark.parametrize(("function", "n"), HASHES)
def test_a_bare_lms_key_takes_a_bare_signature(api, function, n):
    signed = hss(MESSAGE, (function, n, 5, 2))
    assert verify(api, None, bare(signed)) == 0
    for mixed in (signed._replace(key=signed.key[4:]), signed._replace(signature=signed.signature[4:])):
        assert verify(api, None, mixed) == -api.errno("EBADMSG")


@pytest.mark.parametrize(("function", "n"), HASHES)
def test_lms_at_every_width_and_height(api, function, n):
    every = itertools.product((5, 10, 15, 20, 25), (1, 2, 4, 8))
    for height, width in [(5, 1), (10, 4), (25, 2), *[(15, 8)] * (n == 24)] if api.soc else every:
        assert verify(api, None, hss(MESSAGE, (function, n, height, width), seed=height)) == 0, (height, width)


def test_hss_with_unlike_levels(api):
    assert verify(api, None, hss(b"", ("sha256", 32, 10, 4), ("sha256", 32, 5, 2))) == 0
    assert verify(api, None, hss(pattern(3000), *[("shake", 24, 5, 2)] * 8)) == 0


def test_whole_trees_of_the_other_library(api):
    key = pyhsslms.HssPrivateKey(2, pyhsslms.lms_sha256_m32_h5, pyhsslms.lmots_sha256_n32_w2, pattern(32))
    for message in (b"first", b"second"):
        assert verify(api, None, Signed(key.publicKey().serialize(), message, key.sign(message))) == 0


@pytest.mark.parametrize("name", [None, "SLH-DSA-SHA2-128f"])
def test_nothing_else_verifies(api, name):
    signed = slh_dsa(name, MESSAGE) if name else hss(MESSAGE, ("sha256", 24, 5, 4), ("sha256", 24, 5, 4))
    key, message, signature = signed
    refusals, bad = {-errno.EINVAL, -api.errno("EBADMSG")}, -api.errno("EBADMSG")
    assert verify(api, name, signed._replace(message=flipped(message, 76))) == bad
    assert verify(api, name, signed._replace(signature=flipped(signature, len(signature) - 1))) == bad
    if api.soc:
        return
    assert verify(api, name, signed) == 0
    assert not name or verify(api, name, signed, b"\0") == bad
    for other in (message[:-1], message + b"\0"):
        assert verify(api, name, signed._replace(message=other)) == bad
    for other in [
        *(flipped(key, place) for place in range(len(key))),
        *(key[:n] for n in range(len(key))),
        key + b"\0",
    ]:
        assert verify(api, name, signed._replace(key=other)) in refusals
    for place in range(0, len(signature), 811 if name else 4):  # LMS's shortest field has four bytes
        assert verify(api, name, signed._replace(signature=flipped(signature, place))) == bad, place
        assert verify(api, name, signed._replace(signature=signature[:place])) == bad, place
    assert verify(api, name, signed._replace(signature=signature + b"\0")) == bad


def test_fuzzed_keys_and_signatures(api, request):
    """Numbers that mean something go where the parsers read numbers, and the ends are cut or grown."""
    natively_only(api)
    chance, numbers = random.Random(1), [*range(27), 255, 2**25, 2**31, 2**32 - 1]
    seeds = [(None, hss(b"m", *[(*each, 5, 2)] * levels)) for each in HASHES for levels in (1, 2)]
    seeds += [(None, bare(signed)) for _, signed in seeds[::2]]
    seeds += [("SLH-DSA-SHA2-128f", slh_dsa("SLH-DSA-SHA2-128f", MESSAGE))]
    seeds += [(name, draft_slh_dsa(name)) for name in DRAFT_SETS]

    def mutated(data):
        data = bytearray(data)
        places = [at for at in range(0, len(data) - 3, 4) if data[at : at + 3] == bytes(3)] or [0]
        for at in chance.choices(places, k=chance.randrange(3)):
            data[at : at + 4] = chance.choice(numbers).to_bytes(4)
        return chance.choice([data, data, data[: chance.randrange(len(data))], data + pattern(chance.randrange(9000))])

    for _ in range(5000 if request.config.getoption("exhaustive") else 300):
        name, signed = chance.choice(seeds)
        changed = Signed(bytes(mutated(signed.key)), signed.message, bytes(mutated(signed.signature)))
        name = name and chance.choice([name, chance.choice([*SLH_DSA_SETS, *DRAFT_SETS])])
        assert verify(api, name, changed) in {-errno.EINVAL, -errno.EBADMSG} or changed == signed


def test_bad_arguments(api):
    name = "SLH-DSA-SHA2-128f"
    signed = slh_dsa(name, MESSAGE)
    assert verify(api, name, signed, bytes(256)) == verify(api, "SLH-DSA-SHAKE-128", signed) == -errno.EINVAL
    assert verify(api, name, signed, engine=7) == -errno.EINVAL
    assert api.hashsoc_slh_dsa_verify(0, api.engine, *[0] * 8) == -errno.EINVAL
    assert api.hashsoc_lms_verify(api.engine, 8, 60, 0, 0, 0, 0) == -errno.EFAULT


@pytest.mark.xdist_group("engine")
def test_a_hash_that_the_build_lacks_is_an_error():
    name = "SLH-DSA-SHA2-192f"
    with on_soc(DEFAULT_CORES, software=()) as soc:
        assert verify(soc, name, slh_dsa(name, MESSAGE, b"context"), b"context", HW) == -ENOTSUP
        assert verify(soc, None, hss(MESSAGE, ("sha256", 32, 5, 8)), engine=SW) == -ENOTSUP
