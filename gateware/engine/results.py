"""The queue from which the CPU reads a digest, with no cache line to evict."""

from litex.soc.interconnect import stream
from migen import Cat, If, Memory, Mux, Signal

from hashsoc.gateware.bits import Logic
from hashsoc.gateware.dma.ports import WRITE_LAYOUT
from hashsoc.gateware.engine.job import MAX_DIGEST_BYTES

WORDS = MAX_DIGEST_BYTES // 8


class ResultQueue(Logic):
    """Takes the writer's requests, whatever their address, and fills each output up to whole words with zeros.

    `head` is the next four bytes, or 0, from two cycles after a pulse of `taken`. Room is made only by a reset.
    """

    def __init__(self) -> None:
        self.sink = sink = stream.Endpoint(WRITE_LAYOUT)
        self.head, self.taken = Signal(32), Signal()
        self.is_empty, self.overflowed = Signal(), Signal()

        # # #

        memory = Memory(64, WORDS, name="results")
        write = memory.get_port(write_capable=True, async_read=True, we_granularity=8)
        read = memory.get_port(async_read=True)
        self.specials += memory, write, read
        words, halves, halves_read = Signal(max=WORDS + 1), Signal(max=2 * WORDS + 1), Signal(max=2 * WORDS + 1)
        begins_word = sink.mask[0]
        self.comb += [
            write.adr.eq(Mux(begins_word, words, words - 1)),
            write.dat_w.eq(sink.data),
            If(sink.valid, write.we.eq(Cat(*(sink.mask[: place + 1] != 0 for place in range(8))))),
            read.adr.eq(halves_read[1:]),
            self.is_empty.eq(halves_read == halves),
        ]
        self.sync += [
            If(sink.valid & begins_word, words.eq(words + 1), If(words == WORDS, self.overflowed.eq(1))),
            If(sink.valid, halves.eq(2 * (words + begins_word) - (sink.mask[4:] == 0))),
            If(self.taken & ~self.is_empty, halves_read.eq(halves_read + 1)),
            self.head.eq(Mux(self.is_empty, 0, Mux(halves_read[0], read.dat_r[32:], read.dat_r[:32]))),
        ]
