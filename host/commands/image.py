"""`hashsoc image`: a program with its version and its signature, for the boot loader."""

from pathlib import Path

import click

from hashsoc.host import options
from hashsoc.soc.boot_loader import BOOT_LOADER_BYTES
from hashsoc.soc.description import Region
from hashsoc.soc.image import entry_of, load_image
from hashsoc.soc.memories import DRAM_ORIGIN, RAM_ORIGIN
from hashsoc.soc.tools.files import replace_file

NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
MAX_PROGRAM_BYTES = 64 << 20  # more than any board's memory


def _address_of(program: Path) -> int:
    address, lowest = entry_of(program), RAM_ORIGIN + BOOT_LOADER_BYTES
    if address is None:
        raise click.ClickException(f"{program} is no ELF file, so its address is unknown; build it with --elf")
    if address % 4 or not any(0 <= address - origin < MAX_PROGRAM_BYTES for origin in (lowest, DRAM_ORIGIN)):
        remedy = f"build it with --link-address {lowest:#x}, or {DRAM_ORIGIN:#x} for the DRAM"
        raise click.ClickException(f"{program} starts at {address:#x}, where the boot loader cannot put it; {remedy}")
    return address


def _check_destination(file: Path, *inputs: Path | None) -> None:
    """Before an LMS key spends a signature."""
    if file.exists() and any(each and file.samefile(each) for each in inputs):
        raise click.UsageError(f"{file} is an input, and would be overwritten")
    if file.suffix.lower() == ".hex":
        raise click.UsageError(f"{file} would be taken for Intel HEX, but it is binary; give it another suffix")
    if not file.parent.is_dir():
        raise click.ClickException(f"{file.parent} is not a folder")


@click.command("image")
@click.argument("program", metavar="PROGRAM.elf", type=options.EXISTING_FILE)
@click.option("--key", type=options.EXISTING_FILE, help="SLH-DSA's private key in PEM or DER, or a .prv of hsslms.")
@click.option("--version", required=True, type=options.version, metavar="X.Y.Z", help="The program's version.")
@click.option("--output", metavar="IMAGE", type=NEW_FILE, help="Where to write the image.")
@click.option("--to-sign", type=NEW_FILE, help="Only write the 32 bytes that a key elsewhere must sign.")
@click.option("--signature", type=options.EXISTING_FILE, help="Their signature. --key is then the public key.")
def command(
    program: Path,
    key: Path | None,
    version: options.Version,
    output: Path | None,
    to_sign: Path | None,
    signature: Path | None,
) -> None:
    """Sign a program for the boot loader.

    Build the program with --link-address and --elf, and the boot loader with --boot-key.
    """
    # These import cryptography, which `hashsoc --help` should not wait for.
    from hashsoc.host.boot.image import UnsignedImage, is_signed_by
    from hashsoc.host.boot.keys import read_public_key, read_small
    from hashsoc.host.boot.signing import sign

    options.refuse_together("to-sign", to_sign, key=key, output=output, signature=signature)
    if not (destination := to_sign or (key and output)):
        raise click.UsageError("give --key and --output, or --to-sign")
    _check_destination(destination, program, key, signature)
    address = _address_of(program)
    unsigned = UnsignedImage(load_image(program, Region(address, MAX_PROGRAM_BYTES, True)), address, version)
    if not key:
        replace_file(destination, unsigned.digest)
        return
    candidates, given = (read_public_key(key), read_small(signature)) if signature else sign(key, unsigned.digest)
    for public_key in candidates:
        if accepted := public_key.accepted(unsigned.digest, given):
            break
    else:
        raise click.ClickException(f"the signature is not that of {key} for this program and version")
    replace_file(destination, unsigned.signed(public_key, accepted))
    if destination.is_file() and not is_signed_by(destination, public_key, len(accepted)):
        raise click.ClickException(f"{destination} does not verify as it was written")
