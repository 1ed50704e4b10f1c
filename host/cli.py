"""The entry point: finds the subcommand, shows progress, and turns failures into one line and an exit status."""

import locale
import logging
import os
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import FrameType
from typing import NoReturn

import click

from hashsoc.gateware.names import SelectionError
from hashsoc.gateware.plugins import PluginError
from hashsoc.host.streams import patient_output
from hashsoc.host.terminal import inert
from hashsoc.soc.tools import BuildError

FAILURE, WRONG_USAGE = 1, 2
# Each is a module of `commands` that exports `command`.
COMMANDS = ("demo", "list", "sim", "run", "sum", "bench", "check", "build", "image", "eval", "export", "report")

log = logging.getLogger("hashsoc")


class LazyGroup(click.Group):
    """Imports a subcommand only when it is used, which keeps start-up quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"hashsoc.host.commands.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="hashsoc")
def hashsoc() -> None:
    """A RISC-V SoC with hash accelerators, on a board or in simulation. Start with `hashsoc demo`."""


class Messages(logging.Handler):
    """Looks standard error up for each message, because a progress bar replaces it while it is shown."""

    def emit(self, record: logging.LogRecord) -> None:
        print(inert(record.getMessage()), file=sys.stderr)


class Signalled(BaseException):
    """Unwinds the program, so that it stops its children, drops unfinished builds and restores the terminal."""


def _unwind(number: int, _frame: FrameType | None) -> NoReturn:
    raise Signalled(number)


def _die_of(number: int) -> NoReturn:
    """A shell stops a loop or a script only if its child died of the signal."""
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    sys.exit(128 + number)


def _fail(message: object, status: int) -> NoReturn:
    print(inert(f"error: {message}"), file=sys.stderr)
    sys.exit(status)


def main() -> NoReturn:
    sys.stderr = patient_output(sys.stderr) if sys.stderr else Path(os.devnull).open("w")  # noqa: SIM115
    if os.name == "nt":
        _fail("on Windows, hashsoc runs in WSL", FAILURE)
    if sys.stdout is None:  # the next file to be opened would take its place
        _fail("standard output is closed", FAILURE)
    sys.stdout = patient_output(sys.stdout)
    with suppress(locale.Error):  # LiteX's Verilog is not ASCII, and it writes files in the locale's encoding
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    log.addHandler(Messages())
    log.setLevel(logging.INFO)
    log.propagate = False  # LiteX gives the root logger a handler of its own
    warnings.simplefilter("ignore", SyntaxWarning)  # LiteX has some, which show where it was installed uncompiled
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _unwind)
    try:
        sys.exit(hashsoc.main(prog_name="hashsoc", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(WRONG_USAGE)
    except click.ClickException as error:
        line = " ".join(map(str.strip, error.format_message().splitlines()))
        _fail("\n".join([line, *getattr(error, "__notes__", ())]), error.exit_code)
    except SelectionError as error:
        _fail(error, WRONG_USAGE)
    except (BuildError, PluginError) as error:
        _fail(error, FAILURE)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error, FAILURE)
    except Signalled as signalled:
        _die_of(signalled.args[0])
