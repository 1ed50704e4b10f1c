"""Serves GDB's remote protocol, as far as its manual says that every stub must. GDB does the rest with that."""

import logging
import re
import select
import socket
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from hashsoc.host.program.monitor import PC, SIGTRAP, Ended, Monitor

LOOPBACK = "127.0.0.1"
PACKET = re.compile(rb"\$([^#]*)#..", re.DOTALL)
CTRL_C = b"\x03"
STATUS = re.compile(r"(?:main returned|the program exited with status) (-?\d+)")
FAULT = "E0e"

log = logging.getLogger("hashsoc")


@contextmanager
def listening(port: int) -> Iterator[socket.socket]:
    try:
        server = socket.create_server((LOOPBACK, port))
    except OSError:
        raise click.ClickException(f"cannot listen on port {port}; give --gdb another") from None
    with server:
        yield server


def accept(server: socket.socket, program: Path) -> socket.socket:
    log.info("Waiting for: gdb-multiarch %s -ex 'target remote %s:%d'", program, *server.getsockname())
    connection, _ = server.accept()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


class Killed(Exception):
    """GDB has ended the program, or has gone without detaching from it."""


class Session:
    def __init__(self, connection: socket.socket, monitor: Monitor) -> None:
        self._connection, self._monitor, self._received = connection, monitor, b""

    def _receive(self) -> None:
        with suppress(ConnectionError):
            if data := self._connection.recv(4096):
                self._received += data
                return
        raise Killed

    def _packet(self) -> str:
        while not (packet := PACKET.search(self._received)):
            self._receive()
        self._received = self._received[packet.end() :]
        self._write(b"+")
        return packet[1].decode("latin-1")

    def _write(self, data: bytes) -> None:
        with suppress(ConnectionError):  # the next read tells
            self._connection.sendall(data)

    def _send(self, text: str) -> None:
        self._write(f"${text}#{sum(text.encode()) % 256:02x}".encode())

    def _is_interrupted(self) -> bool:
        if select.select([self._connection], [], [], 0)[0]:
            self._receive()
        pressed, self._received = CTRL_C in self._received, self._received.replace(CTRL_C, b"")
        return pressed

    def _answer(self, kind: str, rest: str) -> str:
        """An empty one says that the request is not known."""
        monitor = self._monitor
        if kind in "cCsS":
            go = monitor.resume if kind in "cC" else monitor.step
            go(self._is_interrupted, with_signal=kind.isupper())
        if kind in "?cCsS":
            return f"S{monitor.signal:02x}"
        if kind == "g":
            return struct.pack("<33I", *monitor.registers[: PC + 1]).hex()
        if kind == "G":
            monitor.registers[1 : PC + 1] = struct.unpack_from("<32I", bytes.fromhex(rest), 4)
            return "OK"
        if kind in "mM":
            place, _, data = rest.partition(":")
            address, size = (int(number, 16) for number in place.split(","))
            if not monitor.can_reach(address, size, writing=kind == "M"):
                return FAULT
            if kind == "m":
                return monitor.read(address, size).hex()
            monitor.write(address, bytes.fromhex(data))
            return "OK"
        return "PacketSize=800" if kind + rest.partition(":")[0] == "qSupported" else ""

    def _serve_until_detached(self) -> None:
        while (kind := (packet := self._packet())[:1]) != "D":
            if kind == "k":
                raise Killed
            try:
                self._send(self._answer(kind or " ", packet[1:]))
            except (ValueError, struct.error):
                self._send(FAULT)
        self._send("OK")

    def serve(self) -> str:
        """The program's last words. If GDB detaches, it runs on to its end."""
        try:
            self._serve_until_detached()
            self._monitor.resume(lambda: False, with_signal=True)
            while self._monitor.signal != SIGTRAP:
                self._monitor.resume(lambda: False, with_signal=True)
            return f"a breakpoint at {self._monitor.registers[PC]:#010x}"
        except Ended as ended:
            words: str = ended.args[0]
            status = int(found[1]) % 256 or 1 if (found := STATUS.match(words)) else 0
            self._send(f"W{status:02x}" if status or not words else f"X{self._monitor.signal:02x}")
            return words
