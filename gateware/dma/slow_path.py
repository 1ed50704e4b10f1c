"""The way to every memory but the private RAM."""

from collections.abc import Sequence

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Replicate, Signal
from migen.genlib.roundrobin import SP_CE, RoundRobin

from hashsoc.gateware.bits import Logic, Value, any_of
from hashsoc.gateware.dma.ports import ACCESS_LAYOUT, FAULT_BITS, READ_LAYOUT, SlowPort, within
from hashsoc.gateware.stage import Stage

TURN_BITS = 4  # a client may make 2**4 reads in a row while another waits
MOST_IN_FLIGHT = 15  # covers the latency of a DRAM


def payload_of(module: Logic, chosen: Sequence[Value], requests: Sequence[stream.Endpoint]) -> stream.Endpoint:
    """That of the request whose bit is set."""
    merged = stream.Endpoint(requests[0].description)
    module.comb += merged.payload.eq(requests[0].payload)
    for bit, request in zip(chosen[1:], requests[1:], strict=True):
        module.comb += If(bit, merged.payload.eq(request.payload))
    return merged


class InFlight(Logic):
    """Counts the requests that have no reply yet. `any` and `has_room` are registers, so the latter leaves slack."""

    def __init__(self, asked: Value, replied: Value) -> None:
        self.any, self.has_room = Signal(), Signal()

        # # #

        count = Signal(max=MOST_IN_FLIGHT + 1)
        self.sync += [
            If(asked & ~replied, count.eq(count + 1), self.any.eq(1)),
            If(replied & ~asked, count.eq(count - 1), self.any.eq(count != 1)),
            self.has_room.eq(count < MOST_IN_FLIGHT - 1),
        ]


class SharedPort(Logic):
    """Gives a memory either `reads` or `writes`, until all have their replies. Writes go first."""

    def __init__(self, port: SlowPort, reads: stream.Endpoint, writes: stream.Endpoint) -> None:
        self.offers_read, self.offers_write = Signal(), Signal()
        self.takes_read, self.takes_write = Signal(), Signal()
        self.reading, self.writing = Signal(), Signal()

        # # #

        self.stage = stage = Stage(ACCESS_LAYOUT)
        self.in_flight = in_flight = InFlight(self.wire(self.takes_read | self.takes_write), port.replied)
        for_writes = Signal()
        is_open = self.wire(stage.sink.ready & in_flight.has_room)
        self.sync += If(~in_flight.any & ~self.takes_read & ~self.takes_write, for_writes.eq(self.offers_write))
        halves = Cat(Replicate(reads.halves[0], 4), Replicate(reads.halves[1], 4))
        self.comb += [
            self.takes_write.eq(is_open & for_writes & self.offers_write),
            self.takes_read.eq(is_open & ~for_writes & self.offers_read & ~self.offers_write),
            self.reading.eq(in_flight.any & ~for_writes),
            self.writing.eq(in_flight.any & for_writes),
            stage.sink.valid.eq(self.takes_read | self.takes_write),
            stage.sink.write.eq(for_writes),
            stage.sink.address.eq(Mux(for_writes, writes.address, reads.address)),
            stage.sink.mask.eq(Mux(for_writes, writes.mask, halves)),
            stage.sink.data.eq(writes.data),
            stage.source.connect(port.request),
        ]


class SlowPath(Logic):
    """Serves the `reads` of one client at a time, so that its bursts and a flash's stream stay whole.

    `writes` go their own way, so one memory can be written while another is read. `default` gets what lies in no other
    port's memory.

    `owed` has a bit for each reader, which is high until the cycle of its last reply. That is a pulse of `replied`,
    with `data` and `fault`. `writing` is high until the cycle of the last write's reply, and of its `write_fault`.
    """

    def __init__(self, reads: Sequence[stream.Endpoint], writes: stream.Endpoint, default: SlowPort) -> None:
        self.owed = Signal(len(reads))
        self.replied, self.data, self.fault = Signal(), Signal(64), Signal(FAULT_BITS)
        self.writing, self.write_fault = Signal(), Signal(FAULT_BITS)

        # # #

        self._writes, self._default, self._others = writes, default, list[tuple[SlowPort, int, int]]()
        self.turn = turn = RoundRobin(len(reads), SP_CE)
        self.stage = stage = Stage(READ_LAYOUT)
        owners = [self.wire(turn.grant == place) for place in range(len(reads))]
        asks = self.wire(any_of(each.valid & owner for each, owner in zip(reads, owners, strict=True)))
        others_ask = any_of(each.valid & ~owner for each, owner in zip(reads, owners, strict=True))
        count, turn_is_over, self._reading = Signal(TURN_BITS), Signal(), Signal()
        is_open = self.wire(stage.sink.ready & ~turn_is_over)
        is_lent = self.wire(stage.source.valid | self._reading)
        self.comb += [
            stage.sink.valid.eq(asks & is_open),
            stage.sink.payload.eq(payload_of(self, owners, reads).payload),
            *(each.ready.eq(is_open & owner) for each, owner in zip(reads, owners, strict=True)),
            turn.request.eq(Cat(*(each.valid for each in reads))),
            turn.ce.eq(~is_lent & (~asks | turn_is_over)),
            If(is_lent, self.owed.eq(Cat(*owners))),
        ]
        self.sync += [
            If(stage.sink.valid, count.eq(count + 1), turn_is_over.eq((count == 2**TURN_BITS - 1) & others_ask)),
            If(turn.ce, count.eq(0), turn_is_over.eq(0)),
        ]

    def add_port(self, port: SlowPort, origin: int, size: int) -> None:
        """Reach a memory through a port of its own."""
        self._others.append((port, origin, size))

    def _claims(self, request: stream.Endpoint) -> list[Value]:
        """For each port, whether the request is for it."""
        claims = [self.wire(within(request.address, origin, size), 1) for _, origin, size in self._others]
        return [request.valid & claim for claim in (any_of(claims) == 0, *claims)]

    def do_finalize(self) -> None:
        """Replies stay in order because only one port at a time has reads."""
        reads, writes = self.stage.source, self._writes
        ports = [self._default, *(port for port, _, _ in self._others)]
        shared = [SharedPort(port, reads, writes) for port in ports]
        self.submodules += shared
        for port, own, read, write in zip(ports, shared, self._claims(reads), self._claims(writes), strict=True):
            self.comb += [
                own.offers_read.eq(read & ~any_of(other.reading for other in shared if other is not own)),
                own.offers_write.eq(write),
                If(own.reading, self.replied.eq(port.replied)),
                If(own.reading | (port is self._default), self.data.eq(port.data), self.fault.eq(port.fault)),
                If(own.writing & port.replied & (port.fault != 0), self.write_fault.eq(port.fault)),
            ]
        self.comb += [
            reads.ready.eq(any_of(each.takes_read for each in shared)),
            writes.ready.eq(any_of(each.takes_write for each in shared)),
            self._reading.eq(any_of(each.reading for each in shared)),
            self.writing.eq(any_of(each.writing for each in shared)),
        ]
