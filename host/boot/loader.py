"""Builds the boot loader for the user's keys, and refuses one that cannot work."""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

from hashsoc.gateware.names import algorithms_of
from hashsoc.host.boot.image import MAX_RECORDS_BYTES, OTHER_RECORDS_BYTES
from hashsoc.host.boot.keys import BadKey, PublicKey, SlhDsaKey, hash_of, read_public_key
from hashsoc.soc.boot_loader import BOOT_LOADER_BYTES, STACK_BYTES, BootKey, build_boot_loader
from hashsoc.soc.description import Description

CORE_OF = {"sha256": "sha256", "sha512": "sha512", "shake256": "keccak"}

log = logging.getLogger("hashsoc")


def boot_key(key: PublicKey) -> BootKey:
    return BootKey(hash_of(key), key.name if isinstance(key, SlhDsaKey) else None, key.raw)


def _lacking(soc: Description, hashes: Sequence[str]) -> str:
    present = [algorithm.name for algorithm in algorithms_of(soc.cores)]
    return ",".join(CORE_OF[name] for name in hashes if name not in present)


def _obstacle(key: PublicKey, soc: Description) -> str | None:
    room = min(soc.regions["main_ram"].size - BOOT_LOADER_BYTES - STACK_BYTES, MAX_RECORDS_BYTES) - OTHER_RECORDS_BYTES
    if lacking := _lacking(soc, key.hashes):
        return f"is a key of {key.name}, which needs {lacking}; give --cores {soc.core_names},{lacking}"
    if key.signature_bytes > room:
        return f"makes signatures of {key.signature_bytes:,} bytes, and {soc.target} has room for {room:,}"
    return None


def _usable_keys(file: Path, soc: Description) -> list[PublicKey]:
    keys = read_public_key(file)
    usable = [key for key in keys if not _obstacle(key, soc)]
    if not usable:
        raise BadKey(file, str(_obstacle(keys[0], soc)))
    if len(keys) > 1 and isinstance(keys[0], SlhDsaKey):
        log.info("%s is raw, so it is taken for a key of %s", file, " or ".join(key.name for key in usable))
    return usable


def build_loader(soc: Description, key_files: Sequence[Path], lowest_version: Sequence[int]) -> Path:
    """The cached ELF file."""
    if _lacking(soc, ["sha256"]):
        raise click.ClickException(f"an image's digest is SHA-256, so give --cores {soc.core_names},sha256")
    keys = dict.fromkeys(boot_key(key) for file in key_files for key in _usable_keys(file, soc))
    return build_boot_loader(soc, list(keys), lowest_version)
