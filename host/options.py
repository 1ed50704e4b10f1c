"""Options that several commands share. Each is a decorator, and gives None where the user is silent."""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from os import W_OK, access
from os.path import expanduser
from pathlib import Path
from typing import NamedTuple, TypeVar

import click

from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import select_algorithms, select_cores
from hashsoc.soc.baremetal import FOR_DEBUGGER
from hashsoc.soc.description import Description, Region
from hashsoc.soc.firmware import OPERATING_SYSTEMS, build_firmware, default_os
from hashsoc.soc.image import check_clock
from hashsoc.soc.tools.files import replace_file

DEFAULT_BAUD = 115200
MIN_BAUD, MAX_BAUD = 1200, 3_000_000
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
VERSION_LIMITS = (0xFF, 0xFF, 0xFFFF, 0xFFFF_FFFF)

Version = tuple[int, ...]  # MCUboot's: major, minor, revision and build
Command = TypeVar("Command", bound=Callable[..., None])


def _software(names: str) -> tuple[Algorithm, ...]:
    return () if names.lower() == "none" else select_algorithms(names)


def _cflags(texts: Sequence[str]) -> tuple[str, ...]:
    """Split as by a shell. Folders and files get their full paths, since Zephyr's build runs elsewhere."""
    try:
        words = iter([word for text in texts for word in shlex.split(text)])
    except ValueError as error:
        raise click.BadParameter(str(error).lower()) from None
    flags = []
    for word in words:
        if found := re.fullmatch(r"(-I|-L|-isystem|-iquote|-idirafter|-include)(.*)", word):
            name = found[2] or next(words, "")
            path = Path(expanduser(name))  # noqa: PTH111 (Path's own raises an error for an unknown user)
            word = found[1] + (str(path.absolute()) if path.exists() else name)
        flags.append(word)
    return tuple(flags)


def _address(text: str) -> int:
    try:
        return int(text, 0)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number") from None


def version(text: str) -> Version:
    parts = re.fullmatch(r"([0-9]{1,3})(?:\.([0-9]{1,3})(?:\.([0-9]{1,5})(?:\+([0-9]{1,10}))?)?)?", text)
    numbers = tuple(map(int, parts.groups("0"))) if parts else ()
    if not numbers or any(number > limit for number, limit in zip(numbers, VERSION_LIMITS, strict=True)):
        raise click.BadParameter(f"{text!r} is not a version from 0.0.0 to 255.255.65535, such as 1.2.3 or 1.2.3+4")
    return numbers


cores = click.option(
    "--cores",
    metavar="A,B",
    callback=lambda _context, _option, names: None if names is None else select_cores(names),
    help="The SoC's cores, by core or algorithm name, or `all`. `sha256x4` asks for four lanes.",
)
software = click.option(
    "--software",
    metavar="A,B|all|none",
    callback=lambda _context, _option, names: None if names is None else _software(names),
    help="The software hashes in the firmware. Default: those that the cores have.",
)
os = click.option(
    "--os",
    type=click.Choice(OPERATING_SYSTEMS),
    help="The firmware's port. Default: Zephyr where there is a workspace, else bare metal.",
)
firmware = click.option("--firmware", type=EXISTING_FILE, help="An ELF file or binary that is already built.")
app = click.option(
    "--app",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Your own application, in place of the shell.",
)
cflags = click.option(
    "--cflags",
    metavar="TEXT",
    multiple=True,
    callback=lambda _context, _option, texts: _cflags(texts) if texts else None,
    help="More options for the compiler of --app, such as '-I ../include -D FAST'.",
)
elf = click.option(
    "--elf",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the program here, with its symbols.",
)
gdb = click.option(
    "--gdb",
    "gdb_port",
    metavar="PORT",
    type=click.IntRange(0, 65535),
    help="Wait for GDB on this TCP port of 127.0.0.1, to debug a bare-metal --app. 0 takes any free port.",
)
boot_key = click.option(
    "--boot-key",
    "boot_keys",
    metavar="PUBLIC_KEY",
    type=EXISTING_FILE,
    multiple=True,
    help="Make the firmware the boot loader, which starts an image that this key has signed. It may be repeated.",
)
boot_min_version = click.option(
    "--boot-min-version", type=version, metavar="X.Y.Z", help="The lowest version that the boot loader starts."
)
port = click.option(
    "--port", metavar="DEVICE", help="A board's serial port, or `auto`. Default: HASHSOC_PORT, or else a simulation."
)
baud = click.option(
    "--baud",
    type=click.IntRange(MIN_BAUD, MAX_BAUD),
    metavar="RATE",
    default=DEFAULT_BAUD,
    show_default=True,
    help="The serial line's rate.",
)


def link_address(meaning: str) -> Callable[[Command], Command]:
    return click.option("--link-address", type=_address, metavar="ADDRESS", help=meaning)


def refuse(reason: str, given: Mapping[str, object]) -> None:
    for option, value in given.items():
        if value:
            raise click.UsageError(f"--{option} {reason}")


def refuse_together(name: str, value: object, **others: object) -> None:
    """Stop if the option `name` and any of the others were both given."""
    for other, other_value in others.items():
        if value is not None and other_value is not None:
            raise click.UsageError(f"--{other} cannot be used with --{name}")


class FirmwareChoice(NamedTuple):
    """What the user said with the options of these names."""

    os: str | None = None
    firmware: Path | None = None
    app: Path | None = None
    software: Sequence[Algorithm] | None = None
    cflags: Sequence[str] | None = None
    link_address: int | None = None
    elf: Path | None = None
    gdb: int | None = None
    boot_keys: Sequence[Path] = ()
    boot_min_version: Version | None = None

    def checked(self) -> "FirmwareChoice":
        refuse_together("firmware", self.firmware, os=self.os, app=self.app, software=self.software)
        refuse_together("boot-key", self.boot_keys or None, os=self.os, app=self.app)
        refuse_together("boot-key", self.boot_keys or None, firmware=self.firmware, software=self.software)
        if self.boot_min_version and not self.boot_keys:
            raise click.UsageError("--boot-min-version needs --boot-key")
        if self.cflags and not self.app:
            raise click.UsageError("--cflags needs --app")
        if self.link_address is not None and not self.app:
            raise click.UsageError("--link-address needs --app")
        if self.gdb is not None and not (self.app and self.name == "baremetal"):
            raise click.UsageError("--gdb needs a bare-metal --app")
        if self.elf and not access(self.elf if self.elf.exists() else self.elf.parent, W_OK):
            raise click.ClickException(f"cannot write {self.elf}")
        return self

    def check_link_address(self, regions: Mapping[str, Region]) -> None:
        homes = {title: regions[name] for name, title in (("main_ram", "RAM"), ("dram", "DRAM")) if name in regions}
        address = self.link_address
        if address is not None and (address % 16 or not any(address in home for home in homes.values())):
            places = (f"in {title}, from {home.origin:#x} to {home.end - 1:#x}" for title, home in homes.items())
            raise click.UsageError(f"--link-address must be a multiple of 16 {', or '.join(places)}")

    @property
    def name(self) -> str:
        return "the boot loader" if self.boot_keys else str(self.firmware or self.os or default_os(self.app))

    @property
    def replaces_shell(self) -> bool:
        return bool(self.app or self.boot_keys)

    def _program(self, soc: Description, software: Sequence[Algorithm]) -> Path:
        if self.boot_keys:
            from hashsoc.host.boot.loader import build_loader  # importing cryptography takes a while

            return build_loader(soc, self.boot_keys, self.boot_min_version or (0, 0, 0, 0))
        cflags = [*(self.cflags or ()), *[FOR_DEBUGGER] * (self.gdb is not None)]
        return build_firmware(soc.linked_at(self.link_address), self.name, software, self.app, cflags)

    def build(self, soc: Description, default_software: Sequence[Algorithm]) -> Path:
        chosen = default_software if self.software is None else self.software
        self.check_link_address(soc.regions)
        if self.firmware and not soc.is_plain_simulation:
            check_clock(self.firmware, soc.clock_hz)
        program = self.firmware or self._program(soc, chosen)
        if self.elf:
            replace_file(self.elf, program.read_bytes())
        return program
