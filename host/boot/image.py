"""An image in MCUboot's format, with a hash-based signature of its digest as a further record."""

from collections.abc import Sequence
from pathlib import Path

import click
from imgtool.image import IMAGE_HEADER_SIZE, TLV, Image, VerifyResult
from imgtool.version import SemiSemVersion

from hashsoc.host.boot.keys import PublicKey, hash_of

SIGNATURE_RECORD = 0x68A0  # as in <hashsoc/image.h>
OTHER_RECORDS_BYTES = 80  # the digest, the key's hash, and four tags
MAX_RECORDS_BYTES = 0xFFFF


class UnsignedImage:
    """Its `digest` covers the program, the address and the version, and is the message that a key signs."""

    def __init__(self, program: bytes, address: int, version: Sequence[int]) -> None:
        image = Image(SemiSemVersion(*version), load_addr=address - IMAGE_HEADER_SIZE)  # the header's address
        image.payload = bytes(IMAGE_HEADER_SIZE) + program
        image.create(key=None, public_key_format="hash", enckey=None)
        self._covered = bytes(image.payload[: IMAGE_HEADER_SIZE + len(program)])
        self.digest: bytes = image.image_hash

    def signed(self, key: PublicKey, signature: bytes) -> bytes:
        if OTHER_RECORDS_BYTES + len(signature) > MAX_RECORDS_BYTES:
            raise click.ClickException(f"a signature of {len(signature):,} bytes does not fit MCUboot's format")
        records = TLV("little")
        records.add("SHA256", self.digest)
        records.add("KEYHASH", hash_of(key))
        records.add(SIGNATURE_RECORD, signature)
        return self._covered + records.get()


def is_signed_by(image: Path, key: PublicKey, signature_bytes: int) -> bool:
    """Whether imgtool finds the digest right, and the image ends with the key's signature of that."""
    result, _, digest, _ = Image.verify(str(image), None)
    return result == VerifyResult.OK and key.accepted(digest, image.read_bytes()[-signature_bytes:]) is not None
