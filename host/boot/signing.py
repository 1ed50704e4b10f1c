"""Signs with a private key in a file."""

import fcntl
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from getpass import getpass
from pathlib import Path

from Crypto.PublicKey import SLHDSA
from Crypto.Signature import slhdsa
from pyhsslms import pyhsslms as lms

from hashsoc.host.boot.keys import (
    LMS_PRIVATE_KEY,
    BadKey,
    HssKey,
    PublicKey,
    SlhDsaKey,
    der_of,
    is_encrypted,
    read_small,
)
from hashsoc.soc.tools.files import replace_file

log = logging.getLogger("hashsoc")


def _passphrase(file: Path) -> bytes:
    if sys.stdin and not sys.stdin.isatty():
        return sys.stdin.buffer.readline().rstrip(b"\r\n")
    with suppress(EOFError):
        return getpass(f"The passphrase of {file}: ").encode()
    return b""


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """The folder and not the key is locked, since signing replaces that file."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


def _lms_key(file: Path) -> lms.HssPrivateKey:
    """pyhsslms would take a file that is cut short for a key that has never signed."""
    content = read_small(file)
    with suppress(ValueError):
        key = lms.HssPrivateKey.deserialize(content)
        if key.serialize() == content:
            return key
    raise BadKey(file, "is a damaged LMS key")


def _sign_by_lms(file: Path, message: bytes) -> tuple[list[PublicKey], bytes]:
    """A leaf that signs twice lets others forge. So signers take turns, and the disk has the new state first."""
    if not file.is_file() or file.stat().st_nlink > 1:
        raise BadKey(file, "must be an ordinary file with no hard link, because an LMS key changes as it signs")
    with _locked(file.resolve().parent) as folder:
        key = _lms_key(file)
        if key.is_exhausted():
            raise BadKey(file, "has made all its signatures; change to a new key")
        signature = key.sign(message)
        replace_file(file, key.serialize())
        os.fsync(folder)
    log.info("Signatures left in %s: %s", file, f"{key.remaining():,}")
    return [HssKey(key.levels, key.publicKey().pub.serialize())], signature


def sign(file: Path, message: bytes) -> tuple[list[PublicKey], bytes]:
    """The public key, as `read_public_key` would give it, and the signature."""
    content = read_small(file)
    if LMS_PRIVATE_KEY.match(content):
        return _sign_by_lms(file, message)
    if (der := der_of(content)) is None:
        raise BadKey(file, "is no private key: neither SLH-DSA's in PEM or DER, nor a .prv file of hsslms")
    try:
        key = SLHDSA.import_key(der.encode(), _passphrase(file) if is_encrypted(der) else None)
    except ValueError as error:
        passphrase = ", or its passphrase is wrong" * is_encrypted(der)
        raise BadKey(file, f"is no private key of SLH-DSA{passphrase} ({error})") from None
    if not key.has_private():
        raise BadKey(file, "is a public key; give the private one, or --signature")
    return [SlhDsaKey(key.param_set.value, key.pk)], slhdsa.new(key).sign(message)
