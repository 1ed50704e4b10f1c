"""Pseudo-terminals that stand for a board: quicker than the simulation, and able to misbehave."""

import hashlib
import os
import struct
import tty
import zlib
from contextlib import contextmanager, suppress
from itertools import takewhile
from threading import Thread

from hashsoc.host.client import frames
from hashsoc.host.client.stream import ready_frame

CLOCK_HZ = 48_000_000
HASHES = {"sha256": "sha256", "sha3-256": "sha3_256", "blake2b": "blake2b", "shake128": "shake_128"}


class Unplugged(Exception):
    pass


class MockBoard:
    """A shell with a few hashes from hashlib. Subclasses override what should go wrong."""

    prompt, printed = "uart:~$ ", None

    def read(self, size=1):
        data = b""
        while len(data) < size:
            data += os.read(self.line, size - len(data))
        return data

    def write(self, data):
        os.write(self.line, data)

    def say(self, *lines):
        (self.write if self.printed is None else self.printed.extend)("".join(f"{line}\r\n" for line in lines).encode())

    def echo(self, command):
        self.say(command)

    def serve(self):
        typed = b""
        while True:
            if (key := self.read()) not in b"\r\x03":
                typed += key * (b" " <= key < b"~")
                continue
            self.echo(typed.decode(errors="replace"))
            match typed.decode(errors="replace").split() if key == b"\r" else []:
                case ["hash", name, *arguments]:
                    getattr(self, name)(*arguments)
                case [_, *_]:
                    self.say("error: unknown command")
            self.write(self.prompt.encode())
            typed = b""

    def framed(self, word, *command):
        first, self.printed = zlib.crc32("".join(f"{each}\0" for each in (word, *command)).encode()), bytearray()
        if command:
            getattr(self, command[0])(*command[1:])
        text, self.printed = bytes(self.printed), None
        for place, piece in enumerate([b"", text, b""] if text else [b"", b""]):
            self.write(frames.encode(struct.pack("<I", (first + place) % 2**32) + piece))

    def info(self):
        self.say("target: mock", "os: baremetal", f"clock_hz: {CLOCK_HZ}", "max_baud: 3000000", "cores: sha256")

    def list(self):
        self.say("algorithm core block digest engines", "sha256 sha256 64 32 hw,sw", "jh-256 - 64 32 sw")

    def bench(self, algorithm, size, *_):
        hw, verdict = (200 + int(size), "ok") if algorithm == "sha256" else (0, "-")
        self.say(f"{hw} {4000 + 60 * int(size)} 0 {verdict}")

    def requests(self):
        decoder = frames.Decoder()
        while True:
            yield from decoder.feed(os.read(self.line, 1 << 16))

    def reply(self, content):
        self.write(frames.encode(content))

    def stream(self, baud):
        """It expects a sound line, and knows no keys."""
        self.write(ready_frame(int(baud), CLOCK_HZ))
        message = bytearray()
        for request in takewhile(lambda request: request[:1] != b"Q", self.requests()):
            kind, number, payload, output = request[:1], request[1:2], request[2:], b""
            if kind == b"C":
                size, name = struct.unpack("<I2x16s", payload[:22])
                name = HASHES.get(name.rstrip(b"\0").decode())
            else:
                message += payload
            if kind == b"E" and name:
                whole = hashlib.new(name, message, **{"digest_size": size} if name == "blake2b" else {})
                output = whole.digest(size) if name == "shake_128" else whole.digest()
            if kind == b"E":
                message.clear()
            self.reply((b"d" if name else b"n") + number + struct.pack("<I", 1000) + output)
        self.reply(b"g")


@contextmanager
def plugged_in(board):
    """The port's name."""
    board.line, port = os.openpty()
    tty.setraw(port)

    def serve():
        with suppress(OSError, Unplugged):  # reading fails once the port is closed
            board.serve()
        os.close(board.line)

    thread = Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield os.ttyname(port)
    finally:
        os.close(port)
        thread.join(10)
