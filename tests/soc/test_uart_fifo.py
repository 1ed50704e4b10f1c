"""The UART's receive FIFO."""

import random

from migen import run_simulation

from hashsoc.soc.peripherals.uart import ErasingFifo

DEPTH = 8


def test_bytes_come_out_in_order_and_leave_nothing_behind():
    fifo, chance = ErasingFifo(DEPTH), random.Random(1)
    sent, received, levels, left = [], [], set(), []

    def drive():
        for pushing, pulling in [(0.9, 0.1), (0.3, 0.9), (0.5, 0.5), (0, 1)]:
            for _ in range(100):
                yield fifo.sink.valid.eq(chance.random() < pushing)
                yield fifo.sink.data.eq(chance.randrange(1, 256))
                yield fifo.source.ready.eq(chance.random() < pulling)
                yield
                levels.add((yield fifo.level))
                for end, bytes_seen in ((fifo.sink, sent), (fifo.source, received)):
                    if (yield end.valid) and (yield end.ready):
                        bytes_seen.append((yield end.data))
        for place in range(DEPTH):
            left.append((yield fifo.storage[place]))

    run_simulation(fifo, drive())
    assert received == sent and len(sent) > 5 * DEPTH
    assert (levels, left) == (set(range(DEPTH + 1)), [0] * DEPTH)
