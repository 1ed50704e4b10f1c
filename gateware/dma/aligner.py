"""Packs pieces of words, as they lie in memory, into whole words."""

from litex.soc.interconnect import stream
from migen import Cat, If, Mux, Signal

from hashsoc.gateware.bits import Logic, Value, rotl, split
from hashsoc.gateware.dma.ports import PIECE_LAYOUT

WORD_LAYOUT = [("data", 64), ("size", 4), ("restore", 1)]


def rotate_bytes(module: Logic, word: Value, places: Value) -> Value:
    """Rotate left by a number of bytes that is known only at run time."""
    for bit in range(3):
        word = module.wire(Mux(places[bit], rotl(word, 8 << bit), word), name="rotated")
    return word


def bytes_below(size: Value) -> Value:
    """A mask of the first `size` bytes of a word."""
    return Cat(*(size > place for place in range(8)))


class Aligner(Logic):
    """A piece a cycle in, and a word out two cycles after the first byte beyond it has come.

    An empty piece marked `last` ends the message. Every word is full but the `last`, which has 1 to 8 bytes, or none if
    the message is empty. Holding a full word back is what lets it be marked. Bytes beyond `size` are undefined. Words
    marked `restore` pass unchanged, and come before any other.
    """

    def __init__(self) -> None:
        self.sink = sink = stream.Endpoint([*PIECE_LAYOUT, ("restore", 1)])
        self.source = source = stream.Endpoint(WORD_LAYOUT)

        # # #

        # First stage: count, to know where the piece goes.
        self.fill = fill = Signal(4)
        self.piece = piece = stream.Endpoint([*WORD_LAYOUT, ("rotation", 3), ("kept", 8), ("spills", 1)])
        total = self.wire(fill + sink.size, 5)
        spills = self.wire(total > 8)
        self.comb += [piece.ready.eq(~source.valid | source.ready), sink.ready.eq(~piece.valid | piece.ready)]
        self.sync += If(
            sink.ready,
            [getattr(piece, name).eq(getattr(sink, name)) for name in ("valid", "last", "data", "restore")],
            piece.size.eq(Mux(sink.last, fill, 8)),
            piece.rotation.eq(fill - sink.offset),
            piece.kept.eq(bytes_below(fill)),
            piece.spills.eq(spills),
            If(sink.valid & ~sink.restore, fill.eq(Mux(sink.last, 0, Mux(spills, total - 8, total)))),
        )

        # Second stage: move its bytes there.
        self.held = held = Signal(64, reset_less=True)
        rotated = rotate_bytes(self, piece.data, piece.rotation)
        choices = zip(split(piece.kept, 1), split(held, 8), split(rotated, 8), strict=True)
        merged = self.wire(Cat(*(Mux(*choice) for choice in choices)), name="merged")
        self.sync += If(
            piece.ready,
            source.valid.eq(piece.valid & (piece.spills | piece.last | piece.restore)),
            source.data.eq(merged),
            [getattr(source, name).eq(getattr(piece, name)) for name in ("last", "size", "restore")],
            If(piece.valid, held.eq(Mux(piece.spills, rotated, merged))),
        )
