"""Reads the keys of SLH-DSA (FIPS 205) and HSS/LMS (RFC 8554), in the encodings that other tools write."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click
from Crypto.IO import PEM
from Crypto.PublicKey import SLHDSA
from Crypto.Signature import slhdsa
from Crypto.Util.asn1 import DerBitString, DerObjectId, DerOctetString, DerSequence
from pyhsslms import pyhsslms as lms

MAX_FILE_BYTES = 1 << 17  # more than any key or signature
PEM_BLOCK = re.compile(rb"-----BEGIN (.+)-----.*?-----END \1-----", re.DOTALL)
HSS_ALGORITHM = DerSequence([DerObjectId("1.2.840.113549.1.9.16.3.17")]).encode()  # RFC 9708
LMS_PRIVATE_KEY = re.compile(rb"\0\0\0[\x01-\x08]\x11{4}")  # how a file of pyhsslms starts
SIGNATURE_BYTES = {"128s": 7856, "128f": 17088, "192s": 16224, "192f": 35664, "256s": 29792, "256f": 49856}


class BadKey(click.ClickException):
    def __init__(self, file: Path, reason: str) -> None:
        super().__init__(f"{file} {reason}")


@dataclass(frozen=True)
class SlhDsaKey:
    name: str  # of its parameter set
    raw: bytes

    @property
    def _key(self) -> SLHDSA.SLHDSAKey:
        return SLHDSA.construct(param_set=SLHDSA.ParamSet(self.name), pk=self.raw)

    @property
    def der(self) -> bytes:
        return self._key.export_key(format="DER")

    @property
    def hashes(self) -> list[str]:
        return ["shake256"] if "SHAKE" in self.name else ["sha256", *["sha512"] * ("128" not in self.name)]

    @property
    def signature_bytes(self) -> int:
        return SIGNATURE_BYTES[self.name[-4:]]

    def accepted(self, message: bytes, signature: bytes) -> bytes | None:
        """The signature, if it is this key's."""
        with suppress(ValueError):
            slhdsa.new(self._key).verify(message, signature)
            return signature
        return None


@dataclass(frozen=True)
class HssKey:
    levels: int
    top: bytes  # the LMS key of the first tree
    name = "LMS"

    @property
    def raw(self) -> bytes:
        return self.levels.to_bytes(4) + self.top

    @property
    def der(self) -> bytes:
        return DerSequence([HSS_ALGORITHM, DerBitString(self.raw)]).encode()

    @property
    def hashes(self) -> list[str]:
        return [lms.lms_params[self.top[:4]][0]]

    @property
    def signature_bytes(self) -> int:
        """If all its trees are alike."""
        (_, n, height), (_, _, chains, _, _) = lms.lms_params[self.top[:4]], lms.lmots_params[self.top[4:8]]
        return 4 + self.levels * (12 + n * (1 + chains + height)) + (self.levels - 1) * len(self.top)

    def accepted(self, message: bytes, signature: bytes) -> bytes | None:
        """The signature in HSS's form, if it is this key's. It may be a bare one of LMS."""
        for whole in (signature, bytes(4) + signature):
            with suppress(ValueError):
                is_exact = lms.HssSignature.deserialize(whole).serialize() == whole
                if is_exact and lms.HssPublicKey.deserialize(self.raw).verify(message, whole):
                    return whole
        return None


PublicKey = SlhDsaKey | HssKey


def hash_of(key: PublicKey) -> bytes:
    """How an image names its key: as MCUboot does, by the SHA-256 of its DER."""
    return hashlib.sha256(key.der).digest()


def read_small(file: Path) -> bytes:
    with file.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if not 0 < len(content) <= MAX_FILE_BYTES:
        raise BadKey(file, "is too large for a key or a signature" if content else "is empty")
    return content


def der_of(content: bytes) -> DerSequence | None:
    """From PEM or DER."""
    with suppress(ValueError):
        block = PEM_BLOCK.search(content)
        return DerSequence().decode(PEM.decode(block[0].decode())[0] if block else content)
    return None


def is_encrypted(der: DerSequence) -> bool:
    return der.item_types() == [DerSequence, DerOctetString]


def is_private(content: bytes) -> bool:
    if (der := der_of(content)) is not None:
        return der.hasInts() > 0 or is_encrypted(der)
    for name in _sets_for(len(content) // 2):  # a raw one, which is as long as a stronger set's public key
        with suppress(ValueError):
            return SLHDSA.construct(param_set=SLHDSA.ParamSet(name), sk=content).has_private()
    return bool(LMS_PRIVATE_KEY.match(content))


def _sets_for(key_bytes: int) -> list[str]:
    sizes = [size for size in SIGNATURE_BYTES if int(size[:3]) == 4 * key_bytes]
    return [f"SLH-DSA-{family}-{size}" for family in ("SHA2", "SHAKE") for size in sizes]


def _is_lms(key: bytes) -> bool:
    tree, one_time = lms.lms_params.get(key[:4]), lms.lmots_params.get(key[4:8])
    return bool(tree and one_time and tree[:2] == one_time[:2] and len(key) == 24 + tree[1])


def _hss_keys(raw: bytes) -> list[PublicKey]:
    every_depth = range(1, lms.MaxHssLevels + 1)
    if _is_lms(raw):
        return [HssKey(levels, raw) for levels in every_depth]
    return [HssKey(levels, raw[4:])] if (levels := int.from_bytes(raw[:4])) in every_depth and _is_lms(raw[4:]) else []


def _decoded(der: DerSequence) -> list[PublicKey]:
    if len(der) == 2 and der[0] == HSS_ALGORITHM:
        raw = der.decode_item(1, DerBitString)
        return _hss_keys(raw) or _hss_keys(raw[2:])  # RFC 8708 had an OCTET STRING around it
    key = SLHDSA.import_key(der.encode())
    return [SlhDsaKey(key.param_set.value, key.pk)]


def read_public_key(file: Path) -> list[PublicKey]:
    """All that it may be. A raw key of SLH-DSA does not tell its parameter set, nor a bare one of LMS its levels."""
    content, keys, detail = read_small(file), list[PublicKey](), ""
    if is_private(content):
        raise BadKey(file, "is a private key; give its public key, as from `openssl pkey -pubout`")
    if (der := der_of(content)) is not None:
        try:
            keys = _decoded(der)
        except ValueError as error:
            detail = f" ({error})"
    elif not (keys := _hss_keys(content)) and not content.isascii() and not content.startswith(bytes(3)):
        keys = [SlhDsaKey(name, content) for name in _sets_for(len(content))]  # neither text, nor a damaged LMS key
    if not keys:
        raise BadKey(file, f"is no public key of SLH-DSA or LMS, in PEM, in DER or raw{detail}")
    return keys
