"""The aligner loses and doubles no byte, under any back-pressure."""

from migen import Mux

from hashsoc.gateware.bits import split
from hashsoc.gateware.dma.aligner import Aligner, bytes_below
from support.proof import Proof
from support.proof_parts import byte_at, kept, watch_byte


def test_aligner(tmp_path):
    """What has entered and not left waits inside, in order. Counts wrap around at 32."""
    proof = Proof()
    proof.aligner = aligner = Aligner()
    sink, source, index = aligner.sink, aligner.source, proof.fixed(5)
    proof.offer(sink)
    proof.comb += source.ready.eq(proof.free())
    proof.assume((proof.wire(sink.offset + sink.size, 5) <= 8) & ~sink.restore)
    proof.assume(sink.size == 0, when=sink.last)

    entered, enters, value = watch_byte(proof, index, sink, sink.size, sink.offset)
    left, leaves, _ = watch_byte(proof, index, source, source.size)
    piece = aligner.piece
    offered, place = proof.wire(Mux(source.valid, source.size, 0), 5), proof.wire(index - left, 5)
    waiting, beyond = proof.wire(entered - left, 5), proof.wire(place - offered, 5)
    # The bytes in `held`, and then those of the piece that is on its way there.
    held = proof.wire(Mux(piece.valid, sum(split(piece.kept, 1)), aligner.fill), 4)
    inside = proof.wire(Mux(piece.valid & piece.last, held, aligner.fill + Mux(piece.valid & piece.spills, 8, 0)), 5)
    in_piece = byte_at(proof, piece.data, beyond - piece.rotation)
    found = Mux(
        place < offered,
        byte_at(proof, source.data, place),
        Mux(beyond < held, byte_at(proof, aligner.held, beyond), in_piece),
    )
    proof.claim((waiting == offered + inside) & (aligner.fill <= 8) & (offered <= 8))
    proof.claim(found == kept(proof, value, enters), when=place < waiting)
    proof.claim(source.last | (source.size == 8), when=source.valid)

    # What the induction needs.
    proof.claim((piece.kept == bytes_below(held)) & (held <= inside) & (inside - held <= 8), when=piece.valid)
    is_sound = Mux(piece.last, (piece.size == held) & (aligner.fill == 0) & ~piece.spills, piece.size == 8)
    proof.claim(is_sound & ~piece.restore, when=piece.valid)
    proof.prove(tmp_path, goal=leaves & source.last & (index == 3), depth=5, inductive=True)
