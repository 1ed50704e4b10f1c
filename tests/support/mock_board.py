"""Pseudo-terminals that stand for a board: quicker than the simulation, and able to misbehave."""

import binascii
import hashlib
import os
import tty
from contextlib import contextmanager, suppress
from threading import Thread

ACK, NAK, CAN, EOT, STX = b"\x06", b"\x15", b"\x18", b"\x04", b"\x02"


class Unplugged(Exception):
    pass


class MockBoard:
    """A shell with SHA-256 from hashlib. Subclasses override what should go wrong."""

    prompt = "uart:~$ "

    def read(self, size=1):
        data = b""
        while len(data) < size:
            data += os.read(self.line, size - len(data))
        return data

    def write(self, data):
        os.write(self.line, data)

    def say(self, *lines):
        self.write("".join(f"{line}\r\n" for line in lines).encode())

    def echo(self, command):
        self.say(command)

    def serve(self):
        typed = b""
        while True:
            if (key := self.read()) not in b"\r\x03":
                typed += key * (key >= b" ")
                continue
            self.echo(typed.decode(errors="replace"))
            match typed.decode(errors="replace").split() if key == b"\r" else []:
                case ["hash", name, *arguments]:
                    getattr(self, name)(*arguments)
                case [_, *_]:
                    self.say("error: unknown command")
            self.write(self.prompt.encode())
            typed = b""

    def info(self):
        self.say("target: mock", "os: baremetal", "clock_hz: 48000000", "cores: sha256", "ram: 65536")

    def list(self):
        self.say("algorithm core block digest engines", "sha256 sha256 64 32 hw,sw", "jh-256 - 64 32 sw")

    def bench(self, algorithm, size, *_):
        hw, verdict = (200 + int(size), "ok") if algorithm == "sha256" else ("-", "-")
        self.say("algorithm bytes ...", f"{algorithm} {size} {hw} {4000 + 60 * int(size)} - - - {verdict}")

    def judge(self, number):
        """The answer to a sound block."""
        return ACK

    def block(self):
        while (start := self.read()) != EOT:
            number, complement = self.read(2)
            data = self.read((1024 if start == STX else 128) + 2)
            assert number + complement == 255 and binascii.crc_hqx(data, 0) == 0
            self.write(answer := self.judge(number))
            if ACK in answer:
                return data[:-2]
        self.write(ACK)
        return b""

    def recv(self, *_):
        self.write(b"C")
        name, size, *_ = self.block().split(b"\0")
        self.write(b"C")
        data = b"".join(iter(self.block, b""))[: int(size)]
        self.write(b"C")
        assert not any(self.block())
        self.say("", f"{hashlib.sha256(data).hexdigest()}  {name.decode()}", "cycles: 1000")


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
