"""The router's rates, and the CPU's share of the bus. Its proofs say that what arrives is right."""

from itertools import pairwise

import pytest
from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import If, Memory, Signal, run_simulation

from hashsoc.gateware.dma.ports import Fault, PrivateRam, ReadPort, WritePort
from hashsoc.gateware.dma.router import Router

WORDS = 32
IN_RAM, ON_BUS = 0, 0x100


class Bench(LiteXModule):
    """Two peers, which each read consecutive words if given a start. A busy CPU shares the bus."""

    def __init__(self, starts, wait_states=0, cpu_busy=False, fails_at=None):
        self.clients = [ReadPort() for _ in starts]
        self.memory = Memory(64, WORDS)
        self.port = self.memory.get_port(write_capable=True, we_granularity=8)
        self.router = Router(WritePort(), ReadPort(), self.clients, PrivateRam(self.port, IN_RAM, 8 * WORDS))
        for client, start in zip(self.clients, starts, strict=True):
            request, asked = client.request, Signal(8)
            self.comb += [request.valid.eq(asked != WORDS), request.address.eq(start + asked), request.halves.eq(0b11)]
            self.sync += If(request.valid & request.ready, asked.eq(asked + 1))

        self.cpu, bus, waited = wishbone.Interface(), wishbone.Interface(), Signal(8)
        self.arbiter = wishbone.Arbiter([self.cpu, self.router.bus], bus)
        self.sync += self.cpu.cyc.eq(cpu_busy & ~self.cpu.ack)
        ends, fails = bus.stb & (waited > wait_states), bus.adr == (fails_at or -1)
        self.comb += [self.cpu.stb.eq(self.cpu.cyc), bus.ack.eq(ends & ~fails), bus.err.eq(ends & fails)]
        self.sync += If(ends, waited.eq(bus.cti == wishbone.CTI_BURST_INCREMENTING)).Elif(
            bus.stb, waited.eq(waited + 1)
        )

    def run(self, cycles):
        """For each client the cycle and the fault of each reply; and the cycles of the CPU's transfers."""
        replies, transfers = [[] for _ in self.clients], []

        def watch():
            for cycle in range(cycles):
                for client, own in zip(self.clients, replies, strict=True):
                    if (yield client.replied):
                        own.append((cycle, (yield client.fault)))
                if (yield self.cpu.ack):
                    transfers.append(cycle)
                yield

        run_simulation(self, watch())
        return [dict(each) for each in replies], transfers


def gaps(cycles):
    return [later - earlier for earlier, later in pairwise(cycles)]


def test_the_private_ram_serves_a_request_a_cycle_three_cycles_later():
    (replies,), _ = Bench([IN_RAM]).run(40)
    assert list(replies) == list(range(3, 3 + WORDS))


def test_peers_take_turns_and_waste_no_cycle():
    (first, second), _ = Bench([IN_RAM, IN_RAM]).run(70)
    assert sorted([list(first), list(second)]) == [list(range(3, 67, 2)), list(range(4, 68, 2))]


def test_a_burst_moves_a_beat_a_cycle():
    (replies,), _ = Bench([ON_BUS]).run(84)
    assert gaps(replies) == ([2] * 7 + [4]) * 3 + [2] * 7


@pytest.mark.parametrize(("wait_states", "longest"), [(0, 22), (12, 46)])
def test_the_cpu_gets_the_bus_after_a_burst_or_a_slow_word(wait_states, longest):
    (replies,), transfers = Bench([ON_BUS], wait_states, cpu_busy=True).run(120)
    assert len(replies) >= 2 and len(transfers) >= 3 and max(gaps(transfers)) <= longest


def test_a_lane_on_the_bus_lets_another_in_after_its_turn():
    (first, second), _ = Bench([ON_BUS, 2 * ON_BUS]).run(100)
    order = [cycle in first for cycle in sorted(first | second)]
    assert order[:33] == [order[0]] * 16 + [not order[0]] * 16 + [order[0]]


def test_err_in_a_burst_fails_its_own_word_alone():
    """No LiteX slave raises it."""
    (replies,), _ = Bench([ON_BUS], fails_at=2 * (ON_BUS + 3)).run(28)
    assert list(replies.values())[:8] == [Fault.NONE] * 3 + [Fault.BUS] + [Fault.NONE] * 4
