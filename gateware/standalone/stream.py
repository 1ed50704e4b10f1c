"""Messages in and digests out, by AXI4-Stream."""

from dataclasses import replace

from litex.soc.interconnect.axi import AXIStreamInterface
from migen import Cat, If, Mux, Replicate, Signal

from hashsoc.gateware.bits import Logic, split
from hashsoc.gateware.catalog import Algorithm, Core
from hashsoc.gateware.core import HashCore
from hashsoc.gateware.engine.padder import Padder
from hashsoc.gateware.standalone.intake import AnyBeats, PackedBeats


class HashStream(Logic):
    """A packet on `sink` is a message with no padding, and a packet on `source` is its digest of `length` bytes.

    Words have 64 bits, first byte lowest. The message is the kept bytes; with `packed`, see `PackedBeats`. No path runs
    from an input to an output without a register. With a `length` of None, extendable output goes on until a reset.
    """

    def __init__(self, algorithm: Algorithm, core: Core, length: int | None, packed: bool = False) -> None:
        # Where the padding may be nothing, a full block may be the last, and must be marked so when it enters.
        self.intake = PackedBeats(may_end_empty=algorithm.padding.min_bytes > 0) if packed else AnyBeats()
        self.sink = self.intake.sink
        self.source = source = AXIStreamInterface(64)

        # # #

        self.padder = Padder([algorithm])
        self.core = HashCore(replace(core, algorithms=(algorithm,)))
        digest = self.core.source
        self.comb += [
            self.padder.algorithm.eq(algorithm.id),
            self.intake.source.connect(self.padder.sink),
            self.padder.source.connect(self.core.sink),
            self.core.sink.parameter.eq(length if algorithm.keyed else 0),
            digest.connect(source, keep={"valid", "ready", "last"}),
        ]

        if length and (algorithm.extendable or length < algorithm.digest_bytes):
            words_given = Signal(max=length // 8 + 2)
            self.comb += self.core.more.eq(words_given != (length - 1) // 8)
            self.sync += If(digest.valid & digest.ready, words_given.eq(Mux(digest.last, 0, words_given + 1)))
        # Between digests the core shows its state. So does the rest of a short digest's last word.
        last_keep = 0xFF >> -(length or 0) % 8
        bytes_out = split(digest.data, 8)
        self.comb += [
            If(digest.valid, source.keep.eq(Mux(digest.last, last_keep, 0xFF))),
            source.data.eq(Cat(byte & Replicate(source.keep[place], 8) for place, byte in enumerate(bytes_out))),
        ]
