"""What the boot loader starts and refuses, built natively under the sanitizers."""

import hashlib
import random
import struct
import subprocess
from functools import cache
from pathlib import Path

import pytest

from hashsoc.gateware.names import select_algorithms
from hashsoc.host.boot.image import SIGNATURE_RECORD, UnsignedImage
from hashsoc.host.boot.keys import HssKey, SlhDsaKey, hash_of
from hashsoc.host.boot.loader import boot_key
from hashsoc.soc.boot_loader import BOOT, policy_source
from support.native import ALL_MEMORY, build_native
from support.signers import hss, seeded_bytes, slh_dsa, slh_dsa_key

RAM, DRAM, MEMORY_BYTES = 0x4000_0000, 0x5000_0000, 0x1_0000  # these five are as in boot_native.c
FREE_RAM, STACK = RAM + 0x8000, RAM + 0xF000
PROGRAM, LOWEST = seeded_bytes(201, "program"), (1, 2, 3, 4)
TREE, SET = ("sha256", 24, 5, 4), "SLH-DSA-SHAKE-128f"
LMS_KEY, SLH_DSA_KEY = HssKey(1, hss(b"", TREE).key[4:]), SlhDsaKey(SET, slh_dsa_key(SET).pk)
HEADER = struct.Struct("<IIHHII8sI")
FIELDS = ("magic", "load_address", "header_bytes", "protected_bytes", "payload_bytes", "flags", "version", "padding")
NOT_OURS = "the image's header is not of the kind that `hashsoc image` writes"
OUTSIDE = "the program would lie outside the RAM and the DRAM"
ON_LOADER = "the program would overwrite the boot loader"
BAD_RECORDS = "the image's records are not a digest, a key's hash and a hash-based signature"
FORGED = "the image's signature does not verify"


@cache
def loader():
    headers = {
        "hashsoc/soc.h": f"{ALL_MEMORY}#define HASHSOC_MAIN_RAM_ORIGIN {RAM}ul\n",
        "load.h": (BOOT / "load.h").read_text(),
        "policy.h": policy_source([boot_key(LMS_KEY), boot_key(SLH_DSA_KEY)], LOWEST, "HASHSOC_SW"),
    }
    sources = [BOOT / "load.c", Path(__file__).with_name("boot_native.c")]
    return build_native(select_algorithms("sha256,shake256"), sources, headers)


def verdicts(images):
    """For each, the loader's word and the memories that it has written."""
    stream = b"".join(struct.pack("<I", len(image)) + image for image in images)
    done = subprocess.run([loader()], input=stream, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    lines = [tuple(line.split("|")) for line in done.stdout.decode().splitlines()]
    assert len(lines) == len(images)
    return lines


def starts(image):
    return verdicts([image])[0][0].startswith("started")


def signed(program=PROGRAM, address=DRAM, version=LOWEST, key=LMS_KEY):
    image = UnsignedImage(program, address, version)
    return image.signed(key, (hss(image.digest, TREE) if key == LMS_KEY else slh_dsa(SET, image.digest)).signature)


def listed(*records):
    body = b"".join(struct.pack("<HH", kind, len(value)) + value for kind, value in records)
    return struct.pack("<HH", 0x6907, 4 + len(body)) + body


def records_for(covered, seed=0):
    digest = hashlib.sha256(covered).digest()
    return [(0x10, digest), (0x01, hash_of(LMS_KEY)), (SIGNATURE_RECORD, hss(digest, TREE, seed=seed).signature)]


def with_header(**changes):
    """A header that `hashsoc image` would not write, under a true signature."""
    fields = dict(zip(FIELDS, HEADER.unpack_from(GOOD), strict=True)) | changes
    covered = HEADER.pack(*fields.values()) + PROGRAM
    return covered + listed(*records_for(covered))


GOOD = signed()
COVERED = GOOD[: HEADER.size + len(PROGRAM)]
DIGEST, KEY_HASH, SIGNATURE = records_for(COVERED)


@pytest.mark.parametrize("key", [LMS_KEY, SLH_DSA_KEY], ids=["LMS", "SLH-DSA"])
@pytest.mark.parametrize("address", [FREE_RAM, STACK - 204, DRAM, DRAM + MEMORY_BYTES - 204], ids=hex)
def test_a_program_of_either_key_is_put_at_its_own_address(address, key):
    image = signed(address=address, version=(2, 0, 300, 7), key=key)
    version, digest = struct.pack("<BBHI", 2, 0, 300, 7), hashlib.sha256(image[: len(COVERED)])
    assert verdicts([image])[0][0] == f"started {address:x} {version.hex()} {digest.hexdigest()} {PROGRAM.hex()}"


def test_what_the_header_rules_out_is_refused_before_a_byte_is_written():
    refusals = {
        b"": "there is no flash",
        b"\xff" * 100: "there is no image",
        with_header(flags=0x24): "the image is encrypted, and its digest cannot be checked without the key",
        with_header(payload_bytes=2**32 - 1): "the image passes the end of the flash",
        COVERED + b"\xff" * 100: "the image has no digest where its header says",
        with_header(flags=0): NOT_OURS,
        with_header(flags=0x30): NOT_OURS,
        with_header(header_bytes=28, payload_bytes=len(PROGRAM) + 4): NOT_OURS,
        with_header(protected_bytes=4, payload_bytes=len(PROGRAM) - 4): NOT_OURS,
        signed(b""): "the image holds no program",
        **{signed(address=at): ON_LOADER for at in (RAM, FREE_RAM - 4, STACK - 200)},
        **{signed(address=origin + MEMORY_BYTES - 200): OUTSIDE for origin in (RAM, DRAM)},
        **{signed(address=at): OUTSIDE for at in (0x40, 0x2000_0000, RAM - 4, DRAM - 4, 0xF000_0000, 2**32 - 4)},
        with_header(load_address=2**32 - 4): OUTSIDE,
        signed(address=DRAM + 2): "the program's address is not a multiple of 4",
        COVERED + listed(DIGEST, KEY_HASH, (SIGNATURE_RECORD, bytes(0x8000))): (
            "the image's signature does not fit the RAM"
        ),
    }
    assert verdicts(refusals) == [(refusal, "") for refusal in refusals.values()]


def test_versions_are_compared_part_by_part():
    lower = [(0, 255, 65535, 9), (1, 1, 65535, 9), (1, 2, 2, 2**32 - 1), (1, 2, 3, 3)]
    assert set(verdicts([signed(version=version) for version in lower])) == {
        ("the image's version is lower than this boot loader allows", "")
    }
    assert all(starts(signed(version=version)) for version in [LOWEST, (1, 2, 256, 0), (1, 3, 0, 0), (255, 0, 0, 0)])


def test_no_program_is_copied_without_a_signature_of_our_keys():
    other_key = HssKey(1, hss(b"", TREE, seed=1).key[4:])
    other_signature = records_for(COVERED, seed=1)[2]
    refusals = {
        listed(DIGEST): BAD_RECORDS,
        listed(DIGEST, KEY_HASH): BAD_RECORDS,
        listed(KEY_HASH, DIGEST, SIGNATURE): BAD_RECORDS,
        listed(DIGEST, KEY_HASH, SIGNATURE, (0xA0, b"")): BAD_RECORDS,
        listed(DIGEST, (0x01, hash_of(other_key)), other_signature): (
            "the image is signed by a key that this boot loader does not have"
        ),
        listed(DIGEST, KEY_HASH, other_signature): FORGED,
        listed(DIGEST, (0x01, hash_of(SLH_DSA_KEY)), SIGNATURE): FORGED,
        listed(DIGEST, KEY_HASH, (SIGNATURE_RECORD, SIGNATURE[1] + b"\0")): FORGED,
        listed(DIGEST, KEY_HASH, (SIGNATURE_RECORD, b"")): FORGED,
    }
    assert starts(COVERED + listed(DIGEST, KEY_HASH, SIGNATURE))
    assert verdicts([COVERED + records for records in refusals]) == [(each, "RAM") for each in refusals.values()]


def test_a_longer_or_shorter_program_is_not_the_one_that_was_signed():
    def resized(program):
        return with_header(payload_bytes=len(program))[: HEADER.size] + program + GOOD[len(COVERED) :]

    assert starts(resized(PROGRAM))
    for word, _ in verdicts([resized(PROGRAM + b"\0"), resized(PROGRAM[:-1])]):
        assert word == "the image is not the one that was signed"


def test_any_byte_changed_and_any_cut_is_refused():
    def flipped(place, bit):
        return GOOD[:place] + bytes([GOOD[place] ^ 1 << bit]) + GOOD[place + 1 :]

    structure = [*range(HEADER.size), *range(len(COVERED), len(COVERED) + 96)]
    images = [flipped(place, place % 8) for place in range(len(GOOD))]
    images += [flipped(place, bit) for place in structure for bit in range(8)]
    images += [GOOD[:size] for size in range(len(GOOD))]
    assert starts(GOOD) and not any(word.startswith("started") for word, _ in verdicts(images))


@pytest.mark.parametrize("count", [10_000, pytest.param(200_000, marks=pytest.mark.exhaustive)])
def test_fuzzed_images_start_nothing_else_and_touch_nothing_else(count):
    chance = random.Random(count)
    sizes = [*range(4, 20, 2), *(len(COVERED) + at for at in (0, 2, 4, 6, 40, 42, 76, 78, 80, 84, 88))]
    edges = [0, 1, 3, 4, 32, len(PROGRAM), len(GOOD), len(GOOD) - len(COVERED), 0x7FFF, 0xFFFF, 2**31, 2**32 - 1]
    edges += [origin + offset - HEADER.size for origin in (RAM, DRAM) for offset in (0, 0x8000, 0xF000, MEMORY_BYTES)]

    def mutated():
        image = bytearray(GOOD)
        for place in chance.sample(sizes, chance.randint(1, 3)):
            near, width = (
                chance.choice([*edges, int.from_bytes(image[place : place + 4], "little")]),
                chance.choice([2, 4]),
            )
            image[place : place + width] = ((near + chance.randint(-8, 8)) % 256**width).to_bytes(width, "little")
        start = chance.randrange(len(image))
        if chance.random() < 0.3:
            image[start : start + chance.choice([0, 1, 4, len(image)])] = chance.randbytes(chance.choice([0, 1, 4, 99]))
        return bytes(image)

    images = [mutated() for _ in range(count)]
    words = [word for word, _ in verdicts(images)]
    assert [word.startswith("started") for word in words] == [image.startswith(GOOD) for image in images]
    assert len(set(words)) >= 12  # it gets past the first checks
