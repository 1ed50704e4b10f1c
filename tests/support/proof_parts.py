"""Observers of streams that several proofs use."""

from migen import Cat, Constant, If, Mux, Signal

from hashsoc.gateware.bits import split


def byte_at(proof, word, place):
    return proof.select(proof.wire(place, 3), split(word, 8), 8)


def watch_byte(proof, index, endpoint, size, offset=0):
    """The count of a stream's bytes so far, whether byte `index` passes now, and its value."""
    passes = proof.passes(endpoint)
    count = proof.total(Mux(passes, size, 0), len(index))
    place = proof.wire(index - count, len(index))
    return count, passes & (place < size), byte_at(proof, endpoint.data, offset + place)


def kept(proof, byte, when):
    register = Signal(8)
    proof.sync += If(when, register.eq(byte))
    return register


def byte_addresses(word_address):
    return [Cat(Constant(place, 3), word_address) for place in range(8)]
