"""A program as a debugger controls it, through the monitor in firmware/baremetal/debug."""

import signal
import struct
from collections.abc import Callable, Sequence
from pathlib import Path

from hashsoc.host.client.link import TargetError
from hashsoc.host.program.tether import Tethered
from hashsoc.soc.description import Description
from hashsoc.soc.image import symbols_of
from hashsoc.soc.tether import Report

PC, CAUSE, TRAP_VALUE, ALARMS = range(32, 36)  # the words after the registers
EBREAK = struct.pack("<I", 0x0010_0073)
JAL, JALR, BRANCH = 0x6F, 0x67, 0x63
INTERRUPT, ILLEGAL_INSTRUCTION = 1 << 31, 2
MOST_WORDS = 256  # of a request, which must fit the UART's FIFO
# GDB has numbers of its own, which are Linux's for these.
SIGINT, SIGILL, SIGTRAP, SIGABRT, SIGSEGV = signal.SIGINT, signal.SIGILL, signal.SIGTRAP, signal.SIGABRT, signal.SIGSEGV
SIGBUS = 10
SIGNAL_OF_CAUSE = {0: SIGBUS, ILLEGAL_INSTRUCTION: SIGILL, 4: SIGBUS, 6: SIGBUS}


class Ended(Exception):
    """The program has, with these last words."""


def _signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


def successors(instruction: int, pc: int, registers: Sequence[int]) -> set[int]:
    """Where the CPU may go next."""

    def bits(high: int, low: int, to: int = 0) -> int:
        return (instruction >> low & (2 << high - low) - 1) << to

    if bits(6, 0) == JAL:
        targets = {pc + _signed(bits(31, 31, 20) | bits(19, 12, 12) | bits(20, 20, 11) | bits(30, 21, 1), 21)}
    elif bits(6, 0) == JALR:
        targets = {registers[bits(19, 15)] + _signed(bits(31, 20), 12) & ~1}
    elif bits(6, 0) == BRANCH:
        targets = {pc + 4, pc + _signed(bits(31, 31, 12) | bits(7, 7, 11) | bits(30, 25, 5) | bits(11, 8, 1), 13)}
    else:
        targets = {pc + 4}
    return {target % 2**32 for target in targets}


class Monitor:
    """While the program is stopped, `registers` are its own and may be changed, and `signal` says why."""

    def __init__(self, line: Tethered, program: Path, soc: Description) -> None:
        self._line, self._soc, self._symbols = line, soc, symbols_of(program)
        self.registers: list[int] = []
        self.signal = 0
        self._await_stop(lambda: False)

    def _request(self, kind: bytes, address: int = 0, count: int = 0, data: bytes = b"") -> bytes:
        request = struct.pack("<III", kind[0], address, count) + data
        self._line.write(request)
        answer = self._line.read(4 * count * (kind == b"r"))
        total = sum(word for (word,) in struct.iter_unpack("<I", request + answer)) % 2**32
        if self._line.read(4) != total.to_bytes(4, "little"):
            raise TargetError("the line has damaged the debugger's request or its answer; check the cable")
        return answer

    def can_reach(self, address: int, size: int, writing: bool = False) -> bool:
        """An access to anything else would be a fault of the monitor's own."""
        regions = (each for each in self._soc.regions.values() if each.writable or not writing)
        in_memory = any(address in each and address + size <= each.end for each in regions)
        return in_memory or (size == 4 and address in self._soc.registers.values())

    def read(self, address: int, size: int) -> bytes:
        first, end = address & -4, address + size + 3 & -4
        starts = range(first, end, 4 * MOST_WORDS)
        words = b"".join(self._request(b"r", at, min(MOST_WORDS, (end - at) // 4)) for at in starts)
        return words[address - first :][:size]

    def write(self, address: int, data: bytes) -> None:
        first, end = address & -4, address + len(data)
        words = self.read(first, address - first) + data + (self.read(end, -end % 4) if end % 4 else b"")
        for at in range(0, len(words), 4 * MOST_WORDS):
            part = words[at : at + 4 * MOST_WORDS]
            self._request(b"w", first + at, len(part) // 4, part)

    def _instruction(self) -> bytes:
        pc = self.registers[PC]
        return self.read(pc, 4) if self.can_reach(pc, 4) else bytes(4)

    def _signal(self) -> int:
        cause = self.registers[CAUSE]
        if self.registers[ALARMS]:
            return SIGSEGV
        if cause & INTERRUPT:
            return SIGINT
        if self._instruction() == EBREAK:
            return SIGABRT if self.registers[PC] == self._symbols.get("__wrap_hashsoc_stop") else SIGTRAP
        return SIGNAL_OF_CAUSE.get(cause, SIGSEGV)

    def _await_stop(self, is_interrupted: Callable[[], bool]) -> None:
        while not (report := self._line.relay()):
            if is_interrupted():
                self._line.call()
        if report == Report.ENDED:
            raise Ended(self._line.last_words())
        self._line.call()  # it marks the end of the program's input, which would stand in the way of requests
        handed_back = b"".join(self._line.read(1) for _ in iter(lambda: self._line.read(1), b"\0"))
        self._line.unread = handed_back + self._line.unread
        self.registers = list(struct.unpack("<36I", self.read(self._symbols["hashsoc_registers"], 4 * 36)))
        self.signal = self._signal()

    def resume(self, is_interrupted: Callable[[], bool], with_signal: bool = False) -> None:
        """Runs to the next stop. With the signal of a fault, the program reports that as it does with no debugger."""
        is_fatal = with_signal and self.signal not in (SIGINT, SIGTRAP, SIGABRT)
        if self.signal in (SIGTRAP, SIGABRT) and self.registers[PC] in self._own_breakpoints():
            self.registers[PC] += len(EBREAK)
        self.write(self._symbols["hashsoc_registers"], struct.pack("<36I", *self.registers))
        self._request(b"f" if is_fatal else b"c")
        self._line.resume()
        self._await_stop(is_interrupted)

    def _own_breakpoints(self) -> tuple[int, ...]:
        return self._symbols["hashsoc_first_stop"], self._symbols.get("__wrap_hashsoc_stop", -1)

    def step(self, is_interrupted: Callable[[], bool], with_signal: bool = False) -> None:
        """The CPU cannot, so there is a breakpoint wherever the instruction may lead."""
        pc = self.registers[PC]
        targets = successors(int.from_bytes(self._instruction(), "little"), pc, self.registers)
        saved = {at: self.read(at, 4) for at in targets if self.can_reach(at, 4, writing=True)}
        for at in saved:
            self.write(at, EBREAK)
        self.resume(is_interrupted, with_signal)
        for at, instruction in saved.items():
            self.write(at, instruction)
