"""The router with all its ports: the private RAM, the Wishbone master and a DRAM's port."""

from types import SimpleNamespace

import pytest
from litex.soc.interconnect import stream
from litex.soc.interconnect.wishbone import CTI_BURST_INCREMENTING
from migen import Cat, Constant, If, Mux, Signal

from hashsoc.gateware.bits import any_of
from hashsoc.gateware.dma.ports import PrivateRam, ReadPort, SlowPort, WritePort
from hashsoc.gateware.dma.router import Router
from support.proof import Proof

WORDS = 16  # in each memory: two bursts
RAM, DRAM, BUS = 1, 2, 3  # a word's address, divided by WORDS
ADDRESS_BITS = 6
DEPTH = 12


def contents(address):
    """Each half of each word holds its own address on the bus."""
    return Cat(*(Cat(Constant(half, 1), address[:ADDRESS_BITS], Constant(0, 31 - ADDRESS_BITS)) for half in (0, 1)))


class Surroundings(Proof):
    """A writer and three readers, which ask for anything. The slow memories take any time, and the bus may fail."""

    def __init__(self):
        super().__init__()
        self.writer, self.readers = WritePort(), [ReadPort() for _ in range(3)]
        self.ram = ram = SimpleNamespace(adr=Signal(4), we=Signal(8), dat_w=Signal(64), dat_r=Signal(64))
        private = PrivateRam(ram, 8 * WORDS * RAM, 8 * WORDS)
        self.router = Router(self.writer, self.readers[0], self.readers[1:], private)
        self.sync += ram.dat_r.eq(contents(Cat(ram.adr, Constant(RAM, 2))))

        self.bus = bus = self.router.bus
        self.comb += [
            bus.ack.eq(bus.stb & self.free()),
            bus.err.eq(bus.stb & ~bus.ack & self.free()),
            bus.dat_r.eq(bus.adr),
        ]

        self.dram = dram = SlowPort()
        self.router.slow_path.add_port(dram, 8 * WORDS * DRAM, 8 * WORDS)
        self.queue = queue = stream.SyncFIFO([("address", ADDRESS_BITS)], 2)
        self.comb += [
            dram.request.ready.eq(self.free() & queue.sink.ready),
            queue.sink.valid.eq(self.passes(dram.request)),
            queue.sink.address.eq(dram.request.address),
            queue.source.ready.eq(self.free()),
            dram.replied.eq(self.passes(queue.source)),
            dram.data.eq(contents(queue.source.address)),
        ]

        for port in (self.writer, *self.readers):
            self.comb += [port.request.valid.eq(self.free()), port.request.address.eq(self.free(ADDRESS_BITS))]
            halves = self.free(2)
            self.assume(halves != 0)
            if port is self.writer:  # a byte of each half
                data = Cat(Constant(0, 24), self.free(16))
                self.comb += [port.request.mask.eq(Cat(Constant(0, 3), halves)), port.request.data.eq(data)]
            else:
                self.comb += port.request.halves.eq(halves)

    def touched(self, half):
        """Whether a half of a word is read or written in a slow memory now, or written in the RAM."""
        word, upper, request = half[1:], half[0], self.dram.request
        in_ram = (Cat(self.ram.adr, Constant(RAM, 2)) == word) & Mux(upper, self.ram.we[4], self.ram.we[3])
        in_dram = self.passes(request) & (request.address == word) & Mux(upper, request.mask[4], request.mask[3])
        return self.wire(in_ram, 1), self.wire(in_dram, 1), self.wire(self.bus.stb & (self.bus.adr == half), 1)

    def asks_for(self, request, half):
        halves = request.mask[3:5] if request is self.writer.request else request.halves
        wanted = Mux(half[0], halves[1], halves[0])
        return self.wire(self.passes(request) & (request.address == half[1:]) & wanted, 1)

    def ever(self, event):
        seen = Signal()
        self.sync += If(event, seen.eq(1))
        return seen


@pytest.mark.parametrize("number", [pytest.param(0, marks=pytest.mark.synthesis), 2])
def test_each_read_gets_its_own_reply_in_order(tmp_path, number):
    proof = Surroundings()
    reader, half, which = proof.readers[number], proof.fixed(1 + ADDRESS_BITS), proof.fixed(4)
    asked, replies = proof.total(proof.passes(reader.request), 4), proof.total(reader.replied, 4)
    proof.claim(replies != asked, when=reader.replied)
    proof.claim(replies + reader.replied == proof.previous(asked), when=proof.router.idle)
    was_read = proof.ever(proof.asks_for(reader.request, half) & (asked == which))
    arrives = proof.wire(was_read & reader.replied & (replies == which) & (reader.fault == 0), 1)
    proof.claim(Mux(half[0], reader.data[32:], reader.data[:32]) == half, when=arrives)
    proof.claim(proof.ever(proof.bus.err), when=reader.replied & (reader.fault != 0))
    proof.prove(tmp_path, goal=arrives & (which == 1) & (half[5:] == BUS), depth=DEPTH)


def test_a_write_is_in_its_memory_once_the_writer_has_settled(tmp_path):
    proof = Surroundings()
    writer, half, byte = proof.writer, proof.fixed(1 + ADDRESS_BITS), proof.fixed(8)
    request, bus, dram = writer.request, proof.bus, proof.dram.request

    def carries(data):
        return Mux(half[0], data[32:40], data[24:32]) == byte

    in_ram, in_dram, on_bus = proof.touched(half)
    on_bus &= bus.ack & bus.we & (bus.sel == Mux(half[0], 0b0001, 0b1000)) & carries(Cat(bus.dat_w, bus.dat_w))
    stored = (in_ram & carries(proof.ram.dat_w)) | (in_dram & dram.write & carries(dram.data)) | on_bus
    asked = proof.ever(proof.asks_for(request, half) & carries(request.data))
    done = proof.wire(asked & writer.settled & ~proof.ever(writer.fault != 0), 1)
    proof.claim(proof.ever(asked & stored), when=done)
    proof.prove(tmp_path, goal=done & (half[5:] == DRAM) & proof.ever(bus.ack & bus.we), depth=DEPTH)


def test_only_what_was_asked_for_is_touched_and_through_its_own_port(tmp_path):
    proof = Surroundings()
    half = proof.fixed(1 + ADDRESS_BITS)
    in_ram, in_dram, on_bus = proof.touched(half)
    writes, *reads = (proof.asks_for(port.request, half) for port in (proof.writer, *proof.readers))
    written = in_ram | (in_dram & proof.dram.request.write) | (on_bus & proof.bus.we)
    proof.claim(proof.ever(any_of(reads)), when=(in_dram | on_bus) & ~written)
    proof.claim(proof.ever(writes), when=written)
    proof.claim(half[5:] == DRAM, when=in_dram)
    proof.claim((half[5:] != RAM) & (half[5:] != DRAM), when=on_bus)
    proof.prove(tmp_path, goal=on_bus & proof.ever(proof.dram.replied), depth=DEPTH)


def test_the_master_keeps_wishbones_rules(tmp_path):
    proof = Surroundings()
    bus = proof.bus
    cycle = Cat(bus.cyc, bus.stb, bus.adr, bus.we, bus.sel, bus.cti, Mux(bus.we, bus.dat_w, 0))
    proof.claim(cycle == proof.previous(cycle), when=proof.previous(bus.stb & ~bus.ack & ~bus.err))
    proof.claim(bus.cyc, when=bus.stb)
    goes_on = proof.previous(bus.ack & (bus.cti == CTI_BURST_INCREMENTING))
    proof.claim(bus.stb & ~bus.we & (bus.adr == proof.previous(bus.adr) + 1) & (bus.adr[:4] != 0), when=goes_on)
    proof.claim(~bus.cyc, when=proof.previous(bus.ack & ~bus.we) & ~goes_on)
    proof.prove(tmp_path, goal=proof.total(goes_on) == 5, depth=DEPTH)


def test_a_client_that_waits_for_slow_memory_does_not_hold_up_the_private_ram(tmp_path):
    """One peer uses the RAM alone. It loses at most a cycle to each slow reply."""
    proof = Surroundings()
    *others, lane = (port.request for port in (proof.writer, *proof.readers))
    proof.assume(lane.valid & (lane.address[4:] == RAM))
    for request in others:
        proof.assume(request.address[4:] != RAM)
    slow_replies = proof.total(proof.router.slow_path.replied)
    proof.claim(proof.total(lane.ready == 0) <= slow_replies)
    proof.prove(tmp_path, goal=slow_replies == 2, depth=DEPTH)
