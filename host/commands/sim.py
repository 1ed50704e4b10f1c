"""`hashsoc sim`: the simulated SoC's serial line, on this terminal, on pipes or on a pseudo-terminal."""

import logging
import os
import re
import subprocess
import sys
import termios
import tty
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Thread

import click
import serial

from hashsoc.gateware.catalog import DEFAULT_CORES, Algorithm, Core
from hashsoc.gateware.names import algorithms_of
from hashsoc.host import board_options, options
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.shell import PROMPT
from hashsoc.host.streams import PatientFile, read_some
from hashsoc.soc.image import is_zephyr, source_of
from hashsoc.soc.sim.bridge import BridgeModel
from hashsoc.soc.sim.contents import Contents, Placement
from hashsoc.soc.sim.simulator import Ending, Simulator

STDIN = 0
QUIT_KEYS = b"\x03\x04\x1d"  # Ctrl-C, Ctrl-D and Ctrl-]
ERROR_LINE = re.compile(rb"[\r\n](\x1b\[[\d;]*[A-Za-z])*error: ")  # what each failed command of the shell prints
PLACEMENT = re.compile(
    r"(?P<file>.+)@(?P<address>0x[0-9a-f]+(_[0-9a-f]+)*|[1-9][0-9]{0,19}|0)", re.IGNORECASE | re.DOTALL
)
PSEUDO_TERMINAL = re.compile(r"/dev/(pts/|ttys)\d+")

log = logging.getLogger("hashsoc")


@contextmanager
def _raw_terminal(enter_is_newline: bool) -> Iterator[None]:
    saved = termios.tcgetattr(STDIN)
    try:
        tty.setraw(STDIN, termios.TCSANOW)  # keeps what was typed during the build
        if enter_is_newline:
            input_flags, *rest = termios.tcgetattr(STDIN)
            termios.tcsetattr(STDIN, termios.TCSANOW, [input_flags | termios.ICRNL, *rest])
        yield
    finally:
        with suppress(termios.error):  # the terminal may have been closed
            termios.tcsetattr(STDIN, termios.TCSANOW, saved)
            print(file=sys.stderr)


def _relay(process: "subprocess.Popen[bytes]", quit_keys: bytes) -> bool:
    """Until the simulation ends. Returns whether a line of its output told of an error."""
    assert process.stdin and process.stdout
    keyboard, screen = process.stdin, process.stdout
    source, line = PatientFile(STDIN, closefd=False), PatientFile(keyboard.fileno(), "w", closefd=False)
    failures: list[OSError] = []

    def forward_input() -> None:
        last = b"\n"
        with keyboard:
            try:
                while data := read_some(source):
                    if any(key in data for key in quit_keys):
                        return process.terminate()
                    line.write(data)
                    last = data[-1:]
                line.write(b"\n" * (last not in b"\r\n"))
            except OSError as error:
                if not isinstance(error, BrokenPipeError):  # the simulation may end first
                    failures.append(OSError(error.errno, error.strerror, "standard input"))

    Thread(target=forward_input, daemon=True).start()
    recent, saw_error = b"", False
    while data := screen.read(4096):
        sys.stdout.buffer.write(data)
        recent = recent[-64:] + data
        saw_error |= bool(ERROR_LINE.search(recent))
    if failures:
        raise failures[0]
    return saw_error


def _ending(process: "subprocess.Popen[bytes]", program: Path) -> Ending:
    """Waits for the simulation to end. A failure is raised, with the source of any address that it names."""

    def with_source(place: re.Match[str]) -> str:
        source = source_of(program, int(place[1], 16))
        return f"{place[0]}, in {source}" if source else place[0]

    assert process.stderr
    words = process.stderr.read().decode(errors="replace").strip()
    if process.wait() == Ending.FAILED:
        raise TargetError(re.sub(r"\b(?:at|near) (0x[0-9a-f]{8})\b", with_source, words))
    if process.returncode not in list(Ending):
        raise TargetError(f"the simulation has ended unexpectedly{words and f': {words}'}")
    return Ending(process.returncode)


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
    idle_cycles: int,
    trace: Path | None,
) -> None:
    """Run the SoC in simulation, and use its shell.

    The shell is on this terminal, or reads piped commands and ends after the last. Type `help` there.
    """
    choice = options.FirmwareChoice(os, firmware, app, software, cflags).checked()
    if not real_baud and (bridge_max_baud or bridge_latency is not None):
        raise click.UsageError("the model of a bridge needs --real-baud")
    if link:
        _check_free(link)
    elif not sys.stdin:
        raise click.ClickException("standard input is closed; for no input, use < /dev/null")
    if trace:
        _check_trace(trace)
    machine, cores = board.machine(cores, DEFAULT_CORES)
    contents = Contents(placements, board.quad_mode)
    contents.check(machine.memories)
    choice = board_options.fitted(choice, machine.name, machine.memories.ram_bytes)
    simulator = Simulator(cores, trace, machine)
    program = choice.build(simulator.soc, algorithms_of(cores))
    bridge = BridgeModel(baud, bridge_max_baud or options.MAX_BAUD, bridge_latency or 0)
    rate, prompt = bridge if real_baud else None, "" if app else PROMPT
    running = f"Simulating {simulator.soc.core_names} with {choice.name}"
    run = partial(simulator.run, program, rate, prompt, errors=subprocess.PIPE, contents=contents)

    if link:
        with _pseudo_terminal(link, baud) as line, run(line=line) as process:
            log.info("%s on %s; Ctrl-C quits", running, link)
            _ending(process, program)
    elif sys.stdin.isatty():
        log.info("%s; Ctrl-C quits", running)
        with run() as process, _raw_terminal(enter_is_newline=bool(app) and choice.name == "baremetal"):
            _relay(process, QUIT_KEYS)
            _ending(process, program)
    else:
        with run(linger=idle_cycles) as process:
            log.info(running)
            saw_error = _relay(process, quit_keys=b"")
            ending = _ending(process, program)
        if ending == Ending.SILENT:
            stopped = f"stopped after {idle_cycles:,} silent cycles; --idle-cycles N gives it longer"
            if not is_zephyr(program):  # whose kernel runs on after `main`, so that silence is its only way to end
                raise TargetError(f"the program was {stopped}")
            log.info("The program was %s", stopped)
        elif saw_error and not app:
            raise TargetError("a command has failed")
