"""The way to memory: a private 64-bit port on one RAM, and the slow path for all else."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal
from migen.genlib.roundrobin import SP_CE, RoundRobin

from hashsoc.gateware.bits import Logic, Value, any_of
from hashsoc.gateware.dma.bus_master import BusMaster
from hashsoc.gateware.dma.ports import PrivateRam, ReadPort, WritePort, within
from hashsoc.gateware.dma.slow_path import SlowPath, payload_of


class Slot(Logic):
    """Holds a client's request, as `fast` if it is for the private RAM or else as `slow`, out of the others' way.

    `fast_ahead` tells of a fast one a cycle early. A slow one can be taken every second cycle.
    """

    def __init__(self, request: stream.Endpoint, ram: PrivateRam | None) -> None:
        self.fast, self.slow = fast, slow = stream.Endpoint(request.description), stream.Endpoint(request.description)
        self.fast_ahead = Signal()

        # # #

        is_fast = self.wire(within(request.address, ram.origin, ram.size) if ram else 0, 1)
        self.comb += [
            request.ready.eq(~slow.valid & (~fast.valid | fast.ready)),
            slow.payload.eq(fast.payload),
            self.fast_ahead.eq(fast.valid | (request.valid & is_fast & ~slow.valid)),
        ]
        self.sync += [
            If(slow.ready, slow.valid.eq(0)),
            If(
                request.ready,
                fast.payload.eq(request.payload),
                fast.valid.eq(request.valid & is_fast),
                slow.valid.eq(request.valid & ~is_fast),
            ),
        ]


class Router(Logic):
    """Serves one request a cycle from the private RAM. A read gets its reply three cycles after it was taken.

    There the `writer` goes first, then the `urgent` reader, and the `peers` take turns. A client that waits for a slow
    memory holds up no other: each word from there costs the private RAM one cycle, and no more.
    """

    def __init__(self, writer: WritePort, urgent: ReadPort, peers: Sequence[ReadPort], ram: PrivateRam | None) -> None:
        self.master = BusMaster()
        self.bus = self.master.bus
        self.idle = Signal()

        # # #

        readers = [urgent, *peers]
        self.write_slot = write = Slot(writer.request, ram)
        slots = [Slot(reader.request, ram) for reader in readers]
        self.submodules += slots
        self.slow_path = slow = SlowPath([slot.slow for slot in slots], write.slow, self.master.port)

        # A fast read must not overtake its own client's slow ones.
        first, *others = (self.wire(slot.fast.valid & ~slow.owed[place]) for place, slot in enumerate(slots))
        self.turn = turn = RoundRobin(len(peers), SP_CE)
        has_turn = [self.wire(turn.grant == number) for number in range(len(peers))]
        asks = [self.wire(wants & mine) for wants, mine in zip(others, has_turn, strict=True)]
        is_free = self.wire(~write.fast.valid & ~slow.replied)
        granted = [self.wire(first & is_free), *(self.wire(each & ~first & is_free) for each in asks)]
        self.comb += [
            turn.request.eq(Cat(*(slot.fast_ahead for slot in slots[1:])) & ~slow.owed[1:]),
            turn.ce.eq(~any_of(asks) | (~first & is_free)),
            write.fast.ready.eq(1),
            *(slot.fast.ready.eq(grant) for slot, grant in zip(slots, granted, strict=True)),
            writer.settled.eq(~write.fast.valid & ~write.slow.valid & ~slow.writing),
            writer.fault.eq(slow.write_fault),
        ]
        if ram:
            peer = payload_of(self, has_turn, [slot.fast for slot in slots[1:]])
            self.comb += [
                ram.port.adr.eq(
                    Mux(write.fast.valid, write.fast.address, Mux(first, slots[0].fast.address, peer.address))
                ),
                ram.port.dat_w.eq(write.fast.data),
                If(write.fast.valid, ram.port.we.eq(write.fast.mask)),
            ]

        replying = self._reply(readers, Cat(*granted), ram)
        waiting = any_of(slot.fast.valid | slot.slow.valid for slot in slots)
        self.sync += self.idle.eq(~waiting & (slow.owed == 0) & ~replying & writer.settled)

    def _reply(self, readers: Sequence[ReadPort], granted: Value, ram: PrivateRam | None) -> Value:
        """All readers share one register, which is zero between replies.

        A slow reply waits a cycle on its way there, to take the place that was left free for it.
        """
        slow = self.slow_path
        due, replied, from_ram = Signal(len(readers)), Signal(len(readers)), Signal()
        slow_data, slow_fault = Signal(64, reset_less=True), Signal.like(slow.fault)
        data, fault = Signal(64, reset_less=True), Signal.like(slow.fault)
        self.sync += [
            due.eq(Mux(slow.replied, slow.owed, granted)),
            from_ram.eq(granted != 0),
            slow_data.eq(Mux(slow.replied, slow.data, 0)),
            slow_fault.eq(Mux(slow.replied, slow.fault, 0)),
            replied.eq(due),
            data.eq(Mux(from_ram, ram.port.dat_r, slow_data) if ram else slow_data),
            fault.eq(slow_fault),
        ]
        for place, reader in enumerate(readers):
            self.comb += [reader.replied.eq(replied[place]), reader.data.eq(data), reader.fault.eq(fault)]
        return due != 0
