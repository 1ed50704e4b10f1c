"""Builds the boot loader of firmware/boot, with its keys inside."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import Algorithm
from hashsoc.soc.baremetal import build_resident
from hashsoc.soc.description import Description
from hashsoc.soc.generate import NOTICE, write_files
from hashsoc.soc.image import symbols_of
from hashsoc.soc.sources import code_in, is_for_speed
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.cache import cached

BOOT = SOURCES / "boot"
BOOT_LOADER_BYTES = 36 * 1024  # the start of RAM, which it keeps
STACK_BYTES = 8192 + 512  # the end of RAM, which it borrows: 8 KiB to verify, and its own frames


class BootKey(NamedTuple):
    """As `struct boot_key`."""

    hash: bytes
    slh_dsa_set: str | None
    key: bytes


def _initialiser(content: Sequence[int]) -> str:
    return "{" + ", ".join(map(str, content)) + "}"


def policy_source(keys: Sequence[BootKey], lowest_version: Sequence[int], engine: str) -> str:
    """The C that defines `boot_policy`."""
    rows = []
    for key in keys:
        name = f'"{key.slh_dsa_set}"' if key.slh_dsa_set else "NULL"
        rows.append(f"{{{_initialiser(key.hash)}, {name}, (const uint8_t[]){_initialiser(key.key)}, {len(key.key)}}}")
    return f"""{NOTICE}#include "load.h"

static const struct boot_key keys[] = {{{", ".join(rows)}}};
const struct boot_policy boot_policy = {{{engine}, {_initialiser(lowest_version)}, keys, {len(keys)}}};
"""


def _is_hot(source: Path) -> bool:
    """The rest of the library runs a few times in a boot, and is made small."""
    return source.match("signatures/*") or source.match("api/batch.c")


def build_boot_loader(
    soc: Description, keys: Sequence[BootKey], lowest_version: Sequence[int], software: Sequence[Algorithm] = ()
) -> Path:
    """The cached ELF file. With `software` it is a baseline that leaves the engine idle, and is not made small."""
    files = {"policy.c": policy_source(keys, lowest_version, "HASHSOC_SW" if software else "HASHSOC_HW")}
    policy = cached("generated", [repr(files)], lambda folder: write_files(folder, files)) / "policy.c"
    loader = build_resident(soc, software, [*code_in(BOOT), policy], is_for_speed if software else _is_hot, STACK_BYTES)
    if not software and symbols_of(loader)["__heap_start"] - soc.regions["main_ram"].origin > BOOT_LOADER_BYTES:
        raise BuildError(f"the boot loader's {BOOT_LOADER_BYTES // 1024} KiB have no room for so many keys")
    return loader
