"""The reading DMA gives each byte of its spans once, and reads no other."""

from litex.soc.interconnect import stream
from migen import Cat, Constant, Mux

from hashsoc.gateware.bits import any_of, split
from hashsoc.gateware.dma import reader
from support.proof import Proof
from support.proof_parts import byte_addresses


def test_reader(tmp_path, monkeypatch):
    """Each byte of memory holds its own address. The queue is shortened, so that it fills within the bound."""
    monkeypatch.setattr(reader, "DEPTH", 2)
    proof = Proof()
    proof.reader = dma = reader.Reader([("second", 1)])
    first, second = (proof.fixed(3) | 0x20, proof.fixed(4)), (Constant(0x45), Constant(3))
    turn, request = proof.total(proof.passes(dma.spans), 2), dma.memory.request
    proof.asked = asked = stream.SyncFIFO([("address", 5)], 2)
    proof.comb += [
        dma.spans.valid.eq(turn < 2),
        dma.spans.address.eq(Mux(turn, second[0], first[0])),
        dma.spans.size.eq(Mux(turn, second[1], first[1])),
        dma.spans.second.eq(turn),
        dma.source.ready.eq(proof.free()),
        request.ready.eq(proof.free() & asked.sink.ready),
        asked.sink.valid.eq(proof.passes(request)),
        asked.sink.address.eq(request.address),
        asked.source.ready.eq(proof.free()),
        dma.memory.replied.eq(proof.passes(asked.source)),
        dma.memory.data.eq(Cat(*byte_addresses(asked.source.address))),
    ]

    addresses = byte_addresses(request.address)
    inside = [
        any_of((at >= start) & (at < proof.wire(start + size, 32)) for start, size in (first, second))
        for at in addresses
    ]
    proof.claim(request.halves == Cat(any_of(inside[:4]), any_of(inside[4:])), when=request.valid)
    proof.claim(request.halves != 0, when=request.valid)
    piece = dma.source
    count = proof.total(Mux(proof.passes(piece), piece.size, 0), 5)
    start = proof.wire(Mux(piece.second, second[0] + count - first[1], first[0] + count), 8)
    proof.claim(piece.offset == start[:3], when=piece.valid & (piece.size != 0))
    for found, address in zip(split(piece.data, 8), byte_addresses(start[3:]), strict=True):
        proof.claim(found == address, when=piece.valid & (piece.size != 0))
    total = proof.wire(first[1] + Mux(piece.second, second[1], 0), 5)
    proof.claim(piece.last == (proof.wire(count + piece.size, 5) == total), when=piece.valid)
    proof.prove(tmp_path, goal=piece.valid & piece.second & (first[1] > 8), depth=13)
