"""Talks to any design that was compiled with the simulation's `main`."""

import os
import select
import subprocess
import time
from contextlib import contextmanager

from hashsoc.soc.sim import simulator

SIM_MAIN = simulator.HERE / "main.cpp"
PROMPT = b"uart:~$ "
PATIENCE_SECONDS = 900


class Session:
    def __init__(self, process):
        self.process, self._unread = process, b""

    def send(self, data):
        self.process.stdin.write(data)

    def until(self, *endings):
        """What arrives up to the first of these endings, and that ending."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (ends := [self._unread.index(each) + len(each) for each in endings if each in self._unread]):
            ready = select.select([self.process.stdout], [], [], max(0, deadline - time.monotonic()))[0]
            more = os.read(self.process.stdout.fileno(), 1 << 16) if ready else b""
            assert more, f"no {endings} after {self._unread}"
            self._unread += more
        text, self._unread = self._unread[: min(ends)], self._unread[min(ends) :]
        return text

    def command(self, line):
        """The lines that the shell prints between its echo and its next prompt."""
        self.send(line.encode() + b"\r")
        return self.until(PROMPT).decode().splitlines()[1:-1]


@contextmanager
def uart_session(program, folder, clock_hz, baud=0):
    command = [program, str(clock_hz), str(baud), "", "0"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Session(process)
        finally:
            process.kill()
