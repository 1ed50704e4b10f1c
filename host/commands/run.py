"""`hashsoc run`: builds an application for the board at a port, and runs it from that board's DRAM."""

import logging
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import click

from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import algorithms_of, select_cores
from hashsoc.host import options
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.shell import CommandFailed, Shell
from hashsoc.host.client.target import Target
from hashsoc.host.program import gdb, load
from hashsoc.host.program.ending import failure, reworded
from hashsoc.host.program.keyboard import Keyboard, Quit
from hashsoc.host.program.session import debug, end_of_silence
from hashsoc.host.program.tether import Tethered
from hashsoc.soc.description import Description
from hashsoc.soc.image import is_zephyr, load_image, told_of
from hashsoc.soc.memories import DRAM_ORIGIN

log = logging.getLogger("hashsoc")


def _board_of(shell: Shell, baud: int) -> tuple[Description, int]:
    """Its SoC, and where the RAM ends that its shell needs to come back."""
    facts, platform = shell.info(), shell.platform
    instead = "put the application into its bitstream with `hashsoc build --app DIR --load`"
    if not int(facts.get("dram", 0)):
        raise TargetError(f"{shell.name} has no DRAM to run a program from; {instead}")
    if facts["gateware"] != "matches":
        raise TargetError(f"{shell.name} has firmware for other gateware; run `hashsoc build` again")
    try:
        [answer] = shell.run("hash start")
    except CommandFailed:
        raise TargetError(f"{shell.name} takes no program, as only hashsoc's own shell does; {instead}") from None

    # These import LiteX, which `hashsoc --help` should not wait for.
    from hashsoc.boards.flow.design import choose_design, find_board
    from hashsoc.boards.flow.project import DESCRIPTION_FILE, elaborate

    device = next(each for each in find_board(platform.target).devices if each.ram_bytes == int(facts["ram"]))
    design = choose_design(platform.target, device.name, select_cores(platform.cores), baud, dram=True)
    soc = Description.load(elaborate(design) / DESCRIPTION_FILE)
    return replace(soc, clock_hz=platform.clock_hz), int(answer.split()[-1], 16)


def _attend(line: Tethered, keyboard: Keyboard, program: Path, idle_seconds: float, timeout: float) -> None:
    try:
        with keyboard.raw(enter_is_newline=not is_zephyr(program)):
            while not (report := line.relay()) and line.silent_seconds < idle_seconds:
                pass
    except Quit:
        error = failure(reworded(line.interrupt(timeout), "The program was stopped", ""), program)
        log.info("\n".join([error.message, *getattr(error, "__notes__", ())]))
        return
    if not report:
        stopped = f"the program was stopped after {idle_seconds:g} silent seconds; --idle-seconds N gives it longer"
        end_of_silence(reworded(line.interrupt(timeout), stopped, ". It was"), program)
    elif words := line.last_words():
        raise failure(words, program)


@click.command("run")
@options.app
@click.option("--port", metavar="DEVICE", help="The board's serial port, or `auto`. Default: HASHSOC_PORT.")
@options.baud
@options.os
@options.cflags
@options.software
@options.link_address("Where in the DRAM the program starts. Default: at its start.")
@options.elf
@options.gdb
@click.option(
    "--idle-seconds",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    default=30,
    show_default=True,
    help="Once piped input has ended, stop a program when it has been silent this long.",
)
def command(
    app: Path | None,
    port: str | None,
    baud: int,
    os: str | None,
    cflags: Sequence[str] | None,
    software: Sequence[Algorithm] | None,
    link_address: int | None,
    elf: Path | None,
    gdb_port: int | None,
    idle_seconds: float,
) -> None:
    """Send an application to a board that has the shell and DRAM, and run it there.

    Its input and output are this command's. When it ends, or at Ctrl-C, the shell is back.
    """
    target = Target(port, baud).or_usual_port()
    if not app or not target.port:
        raise click.UsageError("give --app and --port; without a board, use `hashsoc sim --app`")
    if not sys.stdin:
        raise click.ClickException("standard input is closed; for no input, use < /dev/null")
    address = DRAM_ORIGIN if link_address is None else link_address
    if address < DRAM_ORIGIN:
        raise click.UsageError(f"--link-address must be in the DRAM, from {DRAM_ORIGIN:#x} on: the shell has the RAM")
    choice = options.FirmwareChoice(os, None, app, software, cflags, address, elf, gdb_port).checked()
    with nullcontext() if gdb_port is None else gdb.listening(gdb_port) as server, target.connect(()) as shell:
        soc, shell_end = _board_of(shell, baud)
        program, home = choice.build(soc, algorithms_of(soc.cores)), soc.linked_at(address).program_ram
        image = told_of(load_image(program, home), program, home, home.end, shell_end)
        log.info("Sending %s bytes to %s on %s", f"{len(image):,}", soc.target, shell.name)
        load.send(shell, image, address)
        keyboard = Keyboard()
        try:
            line = Tethered(shell.link, keyboard, shell.timeout, shell.start_program(address, len(image)))
            if server:
                debug(line, keyboard, server, elf or program, soc)
            else:
                _attend(line, keyboard, program, idle_seconds, shell.timeout)
        finally:
            with suppress(TargetError):  # the next command tries again
                shell.synchronise()
