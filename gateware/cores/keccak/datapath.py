"""The Keccak-f[1600] sponge at any rate: SHA-3, SHAKE and the original Keccak (FIPS 202).

A state is a list of 25 words, which the standard calls lanes, with word (x, y) at index x + 5y.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from migen import If, Mux, Signal

from hashsoc.gateware.bits import Value, assign, registers, rotl, split, xor
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.datapath import Datapath
from hashsoc.gateware.lut import is_mapping, luts

ROUNDS = 24
COORDINATES = [(x, y) for y in range(5) for x in range(5)]


def round_constants() -> list[int]:
    """Algorithms 5 and 6 of the standard: an LFSR gives seven bits a round."""
    constants, lfsr = [0] * ROUNDS, 1
    for index in range(ROUNDS):
        for j in range(7):
            constants[index] |= (lfsr & 1) << (2**j - 1)
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
    return constants


def rho_offsets() -> list[int]:
    offsets, x, y = [0] * 25, 1, 0
    for t in range(24):
        offsets[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def parities(a: Sequence[Value]) -> list[Value]:
    return [xor(*a[x::5]) for x in range(5)]


def theta(a: Sequence[Value], c: Sequence[Value], wire: Callable[[Value], Value]) -> list[Value]:
    """`c` is the parities of `a`."""
    c = [wire(parity) for parity in c]
    d = [wire(c[x - 1] ^ rotl(c[(x + 1) % 5], 1)) for x in range(5)]
    return [wire(a[x + 5 * y] ^ d[x]) for x, y in COORDINATES]


def rho(a: Sequence[Value]) -> list[Value]:
    return [rotl(word, offset) for word, offset in zip(a, rho_offsets(), strict=True)]


def pi(a: Sequence[Value]) -> list[Value]:
    return [a[(x + 3 * y) % 5 + 5 * x] for x, y in COORDINATES]


def chi(a: Sequence[Value]) -> list[Value]:
    return [a[x + 5 * y] ^ (~a[(x + 1) % 5 + 5 * y] & a[(x + 2) % 5 + 5 * y]) for x, y in COORDINATES]


def iota(a: Sequence[Value], constant: Value) -> list[Value]:
    return [a[0] ^ constant, *a[1:]]


class Keccak(Datapath):
    """`unroll` rounds a cycle. A block is added on the way into the first round, so absorbing takes no cycle."""

    digests_nest = True

    def __init__(self, algorithms: Sequence[Algorithm], unroll: int = 1) -> None:
        if unroll >= ROUNDS or ROUNDS % unroll:
            raise ValueError(f"Keccak's {ROUNDS} rounds cannot be split into several cycles of {unroll}.")
        super().__init__(algorithms)
        self.state = registers(25, 64, "word")

        # # #

        steps = ROUNDS // unroll
        step, running = Signal(max=steps), Signal()
        self._rewinding = Signal()

        def absorb(old: Sequence[Value], new: Sequence[Value]) -> list[Value]:
            return [word if added is None else word ^ Mux(running, 0, added) for word, added in zip_longest(old, new)]

        # With the block's parities summed apart, adding a bit of it shares theta's LUT, and needs none of its own.
        block = split(self.block.data, 64)
        a, c = absorb(self.state, block), absorb(parities(self.state), parities(block))
        if is_mapping():  # where two bits share a LUT, it is cheaper to add them first
            a = luts(*a)
            c = parities(a)
        for offset in range(unroll):
            constant = self.select(step, round_constants()[offset::unroll], 64, "round_constant")
            a = luts(*iota(chi(pi(rho(luts(*theta(a, luts(*c), self.wire))))), *luts(constant)))
            if offset < unroll - 1:
                a = [self.wire(word) for word in a]
                c = parities(a)

        self.comb += [self.block.ready.eq(~running), self.busy.eq(running | self._rewinding)]
        self.sync += [
            If(self.squeeze, running.eq(1)),
            If(
                running | self.block.valid,
                assign(self.state, a),
                running.eq(1),
                step.eq(step + 1),
                If(step == steps - 1, running.eq(0), step.eq(0)),
            ),
            If(self.start, assign(self.state, [0] * 25)),
        ]

    def digest(self, algorithm: Algorithm) -> Sequence[Value]:
        size = algorithm.block_bytes if algorithm.extendable else algorithm.digest_bytes
        return self.state[: -(-size // 8)]

    def add_both_ports(
        self, index: Value, taken: Value, shift: Value, incoming: Value, saves: Value
    ) -> tuple[Value, Value]:
        """The state port's shift serves the digest too, which spares a multiplexer over all of the rate.

        The words of the digest turn as a ring, so a whole block of output leaves the state as it was. After part of
        one, the ring is turned on to its start if the state is to be saved.
        """
        longest = max(len(self.digest(each)) for each in self.algorithms)
        ends = [(len(self.digest(each)) if each.extendable else longest) - 1 for each in self.algorithms]
        end, turned, is_turned = Signal(5), Signal(5), Signal()
        self.sync += end.eq(self.select(self.variant, ends, 5))
        turns = self.wire(taken | self._rewinding)
        self.comb += self._rewinding.eq(saves & (index == 0) & is_turned)
        self.sync += If(turns, turned.eq(Mux(turned == end, 0, turned + 1)), is_turned.eq(turned != end)).Elif(
            index == 0, turned.eq(0), is_turned.eq(0)
        )
        for place, (word, following) in enumerate(zip(self.state, [*self.state[1:], incoming], strict=True)):
            closes_ring = self.wire(turns & (end == place)) if place in ends else 0
            moves = shift | (turns & (place <= min(ends) or end >= place))
            self.sync += If(moves, word.eq(Mux(closes_ring, self.state[0], following)))
        return self.state[0], self.state[0]
