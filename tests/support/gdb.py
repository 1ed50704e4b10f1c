"""Drives Debian's GDB against `hashsoc sim --gdb` or `hashsoc run --gdb`."""

import re
import signal
import subprocess
from pathlib import Path

from support.command import PATIENCE_SECONDS, read_until, started

DEBUGGED = Path(__file__).parents[1] / "firmware" / "programs" / "debugged"


def debug(command, folder, text, *orders, interrupt_at=None, env=None):
    """What GDB said, and the command's status, output and messages. Ctrl-C is pressed in GDB at some output."""
    elf = folder / "app.elf"
    options = ("--app", DEBUGGED, "--cflags", "-O0", "--elf", elf, "--gdb", "0")
    with started(*command, *options, stdin=subprocess.PIPE, env=env) as job:
        job.stdin.write(text)
        connect = re.search(r"'(target remote 127.0.0.1:\d+)'", read_until(job.stderr.fileno(), b"'\n").decode())[1]
        arguments = [word for order in ("set remotetimeout 120", connect, *orders) for word in ("-ex", order)]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["gdb-multiarch", "-nx", "-batch", elf, *arguments], text=True, **streams) as gdb:
            output = read_until(job.stdout.fileno(), interrupt_at) if interrupt_at else b""
            if interrupt_at:
                gdb.send_signal(signal.SIGINT)
            said, _ = gdb.communicate(timeout=PATIENCE_SECONDS)
        rest, messages = job.communicate(timeout=PATIENCE_SECONDS)
    return said, job.returncode, output + rest, messages.decode()
