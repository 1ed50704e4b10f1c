"""The writing DMA writes each byte of its pieces once, in order, and no other."""

from migen import Cat, Constant, Mux

from hashsoc.gateware.bits import any_of, split
from hashsoc.gateware.dma.writer import Writer
from support.proof import Proof
from support.proof_parts import byte_addresses


def test_writer(tmp_path):
    """Pieces have any offset and size, and each of their bytes holds its own index in the output."""
    proof = Proof()
    proof.writer = writer = Writer()
    order, piece, request, output = writer.orders, writer.sink, writer.memory.request, proof.fixed(3) | 0x40
    size = proof.total(Mux(proof.passes(piece), piece.size, 0), 6)
    proof.comb += [
        order.valid.eq(~proof.total(proof.passes(order), 1)),
        order.address.eq(output),
        *(field.eq(proof.free(len(field))) for field in (piece.valid, piece.last, piece.offset, piece.size)),
        piece.data.eq(Cat(*(proof.wire(size + Constant(place) - piece.offset, 8) for place in range(8)))),
        request.ready.eq(proof.free()),
        writer.memory.settled.eq(proof.free()),
    ]
    proof.assume(proof.wire(piece.offset + piece.size, 5) <= 8)

    target, hits = proof.fixed(6), []
    for wanted, address, byte in zip(
        split(request.mask, 1), byte_addresses(request.address), split(request.data, 8), strict=True
    ):
        proof.claim(Mux(wanted, (address == output + byte) & (byte < size), byte == 0), when=request.valid)
        hits.append(wanted & (byte == target))
    times_written = proof.total(proof.passes(request) & any_of(hits), 2)
    proof.claim((times_written == (target < size)) & writer.memory.settled, when=order.ready)
    proof.prove(tmp_path, goal=order.ready & (size > 8) & (output[:3] != 0), depth=7)
