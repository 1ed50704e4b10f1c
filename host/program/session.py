"""Attends a tethered program to its end, with or without GDB."""

import logging
import socket
from pathlib import Path

from hashsoc.host.program import gdb
from hashsoc.host.program.ending import failure
from hashsoc.host.program.keyboard import Keyboard, Quit
from hashsoc.host.program.monitor import Ended, Monitor
from hashsoc.host.program.tether import Tethered
from hashsoc.soc.description import Description
from hashsoc.soc.image import is_zephyr

log = logging.getLogger("hashsoc")


def end_of_silence(last_words: str, program: Path) -> None:
    """Zephyr's kernel runs on after `main`, so that silence is its only way to end. For others it is a failure."""
    error = failure(last_words, program)
    if not is_zephyr(program):
        raise error
    log.info("%s%s", error.message[0].upper(), error.message[1:])


def debug(line: Tethered, keyboard: Keyboard, server: socket.socket, program: Path, soc: Description) -> None:
    try:
        monitor = Monitor(line, program, soc)
        with gdb.accept(server, program) as connection, keyboard.raw(enter_is_newline=True):
            words = gdb.Session(connection, monitor).serve()
    except Ended as ended:  # before its first stop
        words = ended.args[0]
    except (gdb.Killed, Quit):
        return
    if words:
        raise failure(words, program)
