"""`hashsoc build`: a board's bitstream with the firmware inside, or a stock LiteX target with the engine."""

import logging
import shlex
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow.stages import time_since
from hashsoc.gateware.catalog import Algorithm, Core
from hashsoc.gateware.names import algorithms_of, spell_cores
from hashsoc.host import board_options, options
from hashsoc.host.client.greeting import greet
from hashsoc.host.published import check_routable, core_lut4s

if TYPE_CHECKING:
    from hashsoc.boards.flow.build import Firmware
    from hashsoc.boards.flow.design import Design

log = logging.getLogger("hashsoc")


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) == ParameterSource.COMMANDLINE


def _refuse_given(*names: str, beside: str) -> None:
    if given := next(filter(_is_given, names), None):
        raise click.UsageError(f"--{given.replace('_', '-')} cannot be used with {beside}")


def _program(choice: options.FirmwareChoice, cores: Sequence[Core], board: str, ram_bytes: int) -> "Firmware":
    from hashsoc.boards.flow.build import Firmware

    choice = board_options.fitted(choice, board, ram_bytes)
    hashes = algorithms_of(cores) if choice.software is None else choice.software
    return Firmware(choice.name, hashes, lambda soc: choice.build(soc, hashes))


def _build_target(
    name: str, flags: list[str], cores: Sequence[Core] | None, choice: options.FirmwareChoice, folder: Path | None
) -> None:
    from hashsoc.boards.flow import stock
    from hashsoc.boards.flow.build import FIRMWARE_FILE

    name = stock.find_target(name)
    try:
        target = stock.elaborate_target(name, flags, cores, core_lut4s)
    except stock.HelpShown as usage:
        click.echo(usage)
        return
    if target.toolchain == "trellis" and target.wants_bitstream:
        check_routable(target.soc.cores)
    ram, folder = target.soc.regions["main_ram"], folder or Path("build", name)
    click.echo(stock.build_target(target, core_lut4s, _program(choice, target.soc.cores, name, ram.size), folder))
    kernel = f"--kernel {shlex.quote(str(folder / FIRMWARE_FILE))} --kernel-adr {ram.origin:#x}"
    log.info("Once the board has the bitstream, run: litex_term --speed %d %s PORT", target.baud, kernel)


def _build_application(design: "Design", choice: options.FirmwareChoice, address: int, folder: Path) -> Path:
    from hashsoc.boards.flow.build import build_application

    choice.check_link_address(design.machine.memories.regions)
    program = _program(choice, design.cores, design.board.name, design.device.ram_bytes)
    return build_application(design, program, address, folder)


@click.command("build")
@click.option("--board", metavar="|".join(BOARD_NAMES), help="The dev board.")
@click.option("--litex-target", metavar="NAME", help="Or a stock target of litex-boards. Its own flags follow `--`.")
@board_options.device
@board_options.dram
@board_options.clock
@options.cores
@options.software
@options.os
@options.firmware
@options.app
@options.cflags
@options.link_address("Build only --app, in RAM or DRAM, for a boot loader to start.")
@options.elf
@options.boot_key
@options.boot_min_version
@options.baud
@click.option("--toolchain", metavar="NAME", help="For the Tang Nano: apicula, the default, or gowin for Gowin EDA.")
@click.option("--seed", type=click.IntRange(1, 2**31 - 1), metavar="N", help="Place with this seed alone.")
@click.option("--output-dir", type=click.Path(file_okay=False, path_type=Path), help="Default: build/BOARD.")
@click.option("--load", is_flag=True, help="Configure the FPGA until it loses power.")
@click.option("--flash", is_flag=True, help="Write the bitstream to the board's flash.")
@click.option("--port", metavar="DEVICE", help="Where the board answers after that. Default: found by its USB ids.")
@click.argument("target_flags", nargs=-1, metavar="[-- TARGET'S FLAGS]")
def command(
    board: str | None,
    litex_target: str | None,
    target_flags: tuple[str, ...],
    device: str | None,
    dram: bool | None,
    clock: int | None,
    cores: tuple[Core, ...] | None,
    software: tuple[Algorithm, ...] | None,
    os: str | None,
    firmware: Path | None,
    app: Path | None,
    cflags: tuple[str, ...] | None,
    link_address: int | None,
    elf: Path | None,
    boot_keys: tuple[Path, ...],
    boot_min_version: options.Version | None,
    baud: int,
    toolchain: str | None,
    seed: int | None,
    output_dir: Path | None,
    load: bool,
    flash: bool,
    port: str | None,
) -> None:
    """Build a bitstream with the firmware inside, and print its path.

    With --baud 1000000, files reach the board nearly nine times as fast.
    """
    start = time.monotonic()
    choice = options.FirmwareChoice(os, firmware, app, software, cflags, link_address, elf)
    choice = choice._replace(boot_keys=boot_keys, boot_min_version=boot_min_version).checked()
    if litex_target is not None:
        if boot_keys:
            raise click.UsageError("--boot-key needs --board")
        own = ("board", "device", "dram", "clock", "toolchain", "seed", "load", "flash", "port", "link_address")
        _refuse_given(*own, beside="--litex-target; `-- --help` lists the target's own flags")
        rate = [f"--uart-baudrate={baud}"] if _is_given("baud") else []
        _build_target(litex_target, [*rate, *target_flags], cores, choice, output_dir)
        return
    if board is None:
        raise click.UsageError("give --board, or --litex-target")
    if target_flags:
        raise click.UsageError(f"unexpected argument {target_flags[0]!r}; only --litex-target takes flags after `--`")

    # These import LiteX, which `hashsoc --help` should not wait for.
    from hashsoc.boards.flow import loader
    from hashsoc.boards.flow.build import OPEN_FLOWS, SEEDS, build_bitstream, built_clock
    from hashsoc.boards.flow.design import choose_design, with_toolchain

    design = choose_design(board, device, cores, baud, dram)
    folder = output_dir or Path("build", design.board.name)
    if link_address is not None:
        _refuse_given("toolchain", "seed", "load", "flash", "port", beside="--link-address, which makes no bitstream")
        design = board_options.clocked(design, built_clock(folder, design) if clock is None else clock)
        click.echo(_build_application(design, choice, link_address, folder))
        return
    if toolchain:
        design = with_toolchain(design, toolchain)
    if design.board.toolchain in OPEN_FLOWS:
        check_routable(design.cores)
    design = board_options.clocked(design, clock)
    if load or flash:
        loader.check_loader(design, load, device_is_stated=device is not None)
    program = _program(choice, design.cores, design.board.name, design.device.ram_bytes)
    may_slow = not (clock or seed or firmware)  # a program that is already built cannot follow the clock
    bitstream = build_bitstream(design, core_lut4s, program, folder, (seed,) if seed else SEEDS, may_slow)
    log.info("Built in %s", time_since(start))
    click.echo(bitstream)
    if flash:
        loader.flash_bitstream(design, bitstream)
    if load:
        loader.load_bitstream(design, bitstream)
    if (load or flash) and (choice.replaces_shell or firmware):
        log.info("The board was not asked whether it runs: only the shell would answer")
    elif load or flash:
        bridge = design.board.bridge
        greet(port, bridge.usb_id if bridge else None, baud, design.board.name, spell_cores(design.cores))
