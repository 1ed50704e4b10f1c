"""`hashsoc sim`: the simulated SoC's serial line, on this terminal, on pipes or on a pseudo-terminal."""

import logging
import os
import re
import subprocess
import sys
import tty
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import click
import serial

from hashsoc.gateware.catalog import DEFAULT_CORES, Algorithm, Core
from hashsoc.gateware.names import algorithms_of
from hashsoc.host import board_options, options
from hashsoc.host.client.link import PipeLink, TargetError
from hashsoc.host.client.shell import PROMPT
from hashsoc.host.program import gdb, profile
from hashsoc.host.program.ending import failure
from hashsoc.host.program.keyboard import Keyboard, Quit
from hashsoc.host.program.session import debug, end_of_silence
from hashsoc.host.program.tether import Tethered
from hashsoc.host.streams import CHUNK_BYTES, PatientFile
from hashsoc.soc.image import symbols_of
from hashsoc.soc.sim.bridge import BridgeModel
from hashsoc.soc.sim.contents import Contents, Placement, Press
from hashsoc.soc.sim.simulator import Ending, Simulator

MONITOR_SECONDS = 600  # in which the debugger's monitor must answer
ERROR_LINE = re.compile(rb"[\r\n](\x1b\[[\d;]*[A-Za-z])*error: ")  # what each failed command of the shell prints
PLACEMENT = re.compile(
    r"(?P<file>.+)@(?P<address>0x[0-9a-f]+(_[0-9a-f]+)*|[1-9][0-9]{0,19}|0)", re.IGNORECASE | re.DOTALL
)
PSEUDO_TERMINAL = re.compile(r"/dev/(pts/|ttys)\d+")

log = logging.getLogger("hashsoc")


def _relay(process: "subprocess.Popen[bytes]", keyboard: Keyboard) -> bool:
    """Until the simulation ends. Returns whether a line of its output told of an error."""
    assert process.stdin and process.stdout
    pipe, failures = process.stdin, list[OSError]()
    line = PatientFile(pipe.fileno(), "w", closefd=False)

    def forward_input() -> None:
        with pipe:
            try:
                while not keyboard.has_ended:
                    line.write(keyboard.read(CHUNK_BYTES))
            except Quit:
                process.terminate()
            except OSError as error:
                if not isinstance(error, BrokenPipeError):  # the simulation may end first
                    failures.append(error)

    Thread(target=forward_input, daemon=True).start()
    recent, saw_error = b"", False
    while data := process.stdout.read(4096):
        sys.stdout.buffer.write(data)
        recent = recent[-64:] + data
        saw_error |= bool(ERROR_LINE.search(recent))
    if failures:
        raise failures[0]
    return saw_error


def _ending(process: "subprocess.Popen[bytes]", program: Path, idle_cycles: int = 0) -> Ending:
    """Waits for the simulation to end. A failure is raised, with its place and its callers."""
    assert process.stderr
    words = process.stderr.read().decode(errors="replace").strip()
    if process.wait() not in list(Ending):
        raise TargetError(f"the simulation has ended unexpectedly{words and f': {words}'}")
    if process.returncode == Ending.FAILED:
        raise failure(words, program)
    if process.returncode == Ending.SILENT:
        stopped = f"the program was stopped after {idle_cycles:,} silent cycles"
        end_of_silence(f"{stopped}; --idle-cycles N gives it longer. It was {words}", program)
    return Ending(process.returncode)


@contextmanager
def _profiling(program: Path) -> Iterator[Path]:
    """Gives the file for the simulation to write, and shows it however the program has ended."""
    with TemporaryDirectory(prefix="hashsoc-") as folder:
        counts = Path(folder, "profile")
        try:
            yield counts
        finally:
            if counts.exists() and (cycles := profile.cycles_by_function(counts, program)):
                log.info("%s", profile.table(cycles))


def _check_free(link: Path) -> None:
    """A link to a pseudo-terminal that is gone is what a killed run leaves, and may be replaced."""
    if link.exists() or (link.is_symlink() and not PSEUDO_TERMINAL.fullmatch(str(link.readlink()))):
        raise click.ClickException(f"{link} exists; remove it, or give --pty another name")
    if not link.parent.is_dir():
        raise click.ClickException(f"{link.parent} is not a folder")


def _check_trace(file: Path) -> None:
    if file.suffix.lower() != ".fst":
        raise click.UsageError("--trace writes the format FST, so the file's name must end in .fst")
    if not os.access(file if file.exists() else file.parent, os.W_OK):
        raise click.ClickException(f"cannot write {file}")


def _placements(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> list[Placement]:
    placements = []
    for text in texts:
        if not (parts := PLACEMENT.fullmatch(text)):
            raise click.BadParameter(f"{text!r} is not FILE@ADDRESS, such as image.bin@0x20800000")
        click.Path(exists=True, dir_okay=False)(parts["file"], option, context)
        placements.append(Placement.of_file(Path(parts["file"]), int(parts["address"], 0)))
    return placements


def _press(text: str) -> Press:
    if not (parts := re.fullmatch(r"([0-9]{1,2})@([0-9]{1,9})", text)):
        raise click.BadParameter(f"{text!r} is not BUTTON@MS, such as 0@50")
    return Press(*map(int, parts.groups()))


@contextmanager
def _showing_leds() -> Iterator[Path]:
    """Gives a named pipe, whose lines are shown as they come."""

    def show() -> None:
        with pipe.open() as changes:
            for change in changes:
                log.info("%s%s", change.rstrip(), "\r" * sys.stderr.isatty())  # the terminal may be raw

    with TemporaryDirectory(prefix="hashsoc-") as folder:
        os.mkfifo(pipe := Path(folder, "leds"))
        (shower := Thread(target=show, daemon=True)).start()
        try:
            with pipe.open("w"):  # so that the pipe ends even if the simulation never opens it
                yield pipe
        finally:
            shower.join()


@contextmanager
def _pseudo_terminal(link: Path, baud: int) -> Iterator[int]:
    """The SoC's end. The user's end stays open here too, or the first program to close it would hang the line up."""
    with ExitStack() as stack:
        _check_free(link)
        link.unlink(missing_ok=True)
        ours, theirs = os.openpty()
        stack.callback(os.close, ours)
        stack.callback(os.close, theirs)
        serial.Serial(os.ttyname(theirs), baud).close()  # for a program that sets no rate
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        link.symlink_to(os.ttyname(theirs))
        stack.callback(link.unlink, missing_ok=True)
        yield ours


@click.command("sim")
@options.cores
@board_options.simulated_board
@click.option(
    "--place",
    "placements",
    metavar="FILE@ADDRESS",
    multiple=True,
    callback=_placements,
    help="Put a file in RAM, DRAM or flash before the boot. It may be repeated.",
)
@click.option(
    "--flash-file",
    metavar="FILE",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Keep the board's flash in this file, from one run to the next. A missing one starts erased.",
)
@click.option(
    "--press",
    "presses",
    metavar="BUTTON@MS",
    type=_press,
    multiple=True,
    help="Press a button of the board for 20 ms, at this time of the SoC's. It may be repeated.",
)
@click.option(
    "--pty",
    "link",
    metavar="LINK",
    type=click.Path(path_type=Path),
    help="Act as a board's serial port: make a pseudo-terminal, and link it here.",
)
@click.option("--real-baud", is_flag=True, help="Send each bit through the real UART at --baud, so overruns are real.")
@options.baud
@click.option(
    "--bridge-max-baud",
    type=click.IntRange(options.MIN_BAUD, options.MAX_BAUD),
    metavar="RATE",
    help="With --real-baud: the highest rate of the USB bridge.",
)
@click.option(
    "--bridge-latency",
    type=click.IntRange(0, 64),
    metavar="MS",
    help="With --real-baud: how long the bridge may hold output back, in the SoC's time. FTDI's take 16.",
)
@options.os
@options.firmware
@options.app
@options.cflags
@options.software
@options.link_address("Link --app here, in RAM or DRAM, and start it as a boot loader would.")
@options.elf
@options.boot_key
@options.boot_min_version
@options.gdb
@click.option("--profile", "profiles", is_flag=True, help="End with the cycles of each function, on standard error.")
@click.option(
    "--idle-cycles",
    type=click.IntRange(1, 2**63),
    metavar="N",
    default=10_000_000,
    show_default=True,
    help="Once piped input has ended, stop a program with no prompt when it has been silent this long.",
)
@click.option(
    "--trace",
    metavar="FILE.fst",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the waveform of every signal, for GTKWave or Surfer.",
)
def command(
    cores: Sequence[Core] | None,
    board: board_options.BoardChoice,
    placements: Sequence[Placement],
    flash_file: Path | None,
    presses: Sequence[Press],
    link: Path | None,
    real_baud: bool,
    baud: int,
    bridge_max_baud: int | None,
    bridge_latency: int | None,
    os: str | None,
    firmware: Path | None,
    app: Path | None,
    cflags: Sequence[str] | None,
    software: Sequence[Algorithm] | None,
    link_address: int | None,
    elf: Path | None,
    boot_keys: Sequence[Path],
    boot_min_version: options.Version | None,
    gdb_port: int | None,
    profiles: bool,
    idle_cycles: int,
    trace: Path | None,
) -> None:
    """Run the SoC in simulation, and use its shell.

    The shell is on this terminal, or reads piped commands and ends after the last. Type `help` there.
    """
    choice = options.FirmwareChoice(os, firmware, app, software, cflags, link_address, elf, gdb_port)
    choice = choice._replace(boot_keys=boot_keys, boot_min_version=boot_min_version).checked()
    if boot_keys and not board.board:
        raise click.UsageError("--boot-key needs --board, for its flash")
    if gdb_port is not None and link:
        raise click.UsageError("--gdb cannot be used with --pty; give it to `hashsoc run` on that port")
    if not real_baud and (bridge_max_baud or bridge_latency is not None):
        raise click.UsageError("the model of a bridge needs --real-baud")
    if profiles and firmware and not symbols_of(firmware):
        raise click.UsageError("--profile needs an ELF file that has its symbols")
    if link:
        _check_free(link)
    elif not sys.stdin:
        raise click.ClickException("standard input is closed; for no input, use < /dev/null")
    if trace:
        _check_trace(trace)
    machine, cores = board.machine(cores, DEFAULT_CORES)
    if flash_file and not machine.memories.flash:
        raise click.UsageError("--flash-file needs --board")
    if missing := [press.button for press in presses if press.button >= machine.buttons]:
        raise click.UsageError(f"there is no button {missing[0]}: {machine.name} has {machine.buttons}, counted from 0")
    contents = Contents(placements, board.quad_mode, flash_file, presses)
    contents.check(machine.memories)
    choice.check_link_address(machine.memories.regions)
    choice = board_options.fitted(choice, machine.name, machine.memories.ram_bytes)
    simulator = Simulator(cores, trace, machine)
    program = choice.build(simulator.soc, algorithms_of(cores))
    bridge = BridgeModel(baud, bridge_max_baud or options.MAX_BAUD, bridge_latency or 0)
    rate, prompt = bridge if real_baud else None, "" if choice.replaces_shell else PROMPT
    running = f"Simulating {simulator.soc.core_names} with {choice.name}"
    with ExitStack() as stack:
        server = None if gdb_port is None else stack.enter_context(gdb.listening(gdb_port))
        counts = stack.enter_context(_profiling(program)) if profiles else None
        line = stack.enter_context(_pseudo_terminal(link, baud)) if link else subprocess.PIPE
        contents = replace(contents, led_file=stack.enter_context(_showing_leds()))
        is_piped = not (link or server or sys.stdin.isatty())
        run = simulator.run(program, rate, prompt, idle_cycles * is_piped, line, subprocess.PIPE, contents, counts)
        process = stack.enter_context(run)
        log.info("%s%s%s", running, f" on {link}" if link else "", "" if is_piped else "; Ctrl-C quits")
        if link:
            _ending(process, program)
            return
        keyboard = Keyboard()
        if server:
            debug(
                Tethered(PipeLink(process), keyboard, MONITOR_SECONDS), keyboard, server, elf or program, simulator.soc
            )
            return
        with keyboard.raw(enter_is_newline=bool(boot_keys or (app and choice.name == "baremetal"))):
            saw_error = _relay(process, keyboard)
        if (
            _ending(process, program, idle_cycles) != Ending.SILENT
            and saw_error
            and is_piped
            and not choice.replaces_shell
        ):
            raise TargetError("a command has failed")
