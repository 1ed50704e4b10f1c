"""Grøstl-256 and Grøstl-512, as in the final round of the SHA-3 competition or in its second.

A state is a list of eight rows, each with column 0 in its lowest byte.
"""

from collections.abc import Callable, Iterator, Sequence

from migen import Cat, Constant, If, Mux, Signal

from hashsoc.gateware.bits import Value, assign, registers, rotl, rotr
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.cores.shared.aes import to_columns, to_rows
from hashsoc.gateware.cores.shared.aes_sbox import sub_bytes, table
from hashsoc.gateware.cores.shared.aes_sbox_packed import packed_sub_bytes
from hashsoc.gateware.cores.shared.gf256 import Wire, double, in_every_byte
from hashsoc.gateware.datapath import Datapath
from hashsoc.gateware.lut import is_mapping, luts

# By the number of columns.
ROUNDS = {8: 10, 16: 14}
SHIFTS_P = {8: (0, 1, 2, 3, 4, 5, 6, 7), 16: (0, 1, 2, 3, 4, 5, 6, 11)}
SHIFTS_Q = {8: (1, 3, 5, 7, 0, 2, 4, 6), 16: (1, 3, 5, 11, 0, 2, 4, 6)}

State = Sequence[Value]
Sboxes = Callable[[State, Wire], State]


def add(first: State, second: State) -> list[Value]:
    return [a ^ b for a, b in zip(first, second, strict=True)]


def choose(condition: Value, if_so: State, otherwise: State = (0,) * 8) -> list[Value]:
    return [Mux(condition, *pair) for pair in zip(if_so, otherwise, strict=True)]


def round_constant(number: Value, row: Value) -> Value:
    return Cat(*(Cat(number, Constant(column, 4)) for column in range(len(row) // 8)))


def add_constant_p(a: State, number: Value, round_two: bool) -> list[Value]:
    return [a[0] ^ (number if round_two else round_constant(number, a[0])), *a[1:]]


def add_constant_q(a: State, number: Value, round_two: bool) -> list[Value]:
    if round_two:
        return [*a[:7], a[7] ^ number ^ 0xFF]
    return [~row for row in (*a[:7], a[7] ^ round_constant(number, a[7]))]


def shift_bytes(a: State, shifts: Sequence[int]) -> list[Value]:
    return [rotr(row, 8 * places) for row, places in zip(a, shifts, strict=True)]


def horner_in_luts(fours: Value, twos: Value, ones: Value, wire: Wire) -> Value:
    """4 fours + 2 twos + ones. The top bits, which a doubling sends to four places, share a LUT of their own."""
    top, rest = (in_every_byte(bits, len(ones)) for bits in (0x80, 0x7F))
    first, second = luts(fours & top, (rotl(wire(fours), 1) ^ twos) & top)
    halfway = double(fours & rest | first, wire) ^ twos
    return luts(double(halfway & rest | second, wire) ^ ones)[0]


def mix_bytes(rows: State, wire: Wire) -> list[Value]:
    """Times circ(2, 2, 3, 4, 5, 3, 5, 7), by the bits of those factors. Bits 0 and 1 make one pattern, shifted."""
    a = [wire(row) for row in rows]
    pairs = [wire(a[i] ^ a[i - 7]) for i in range(8)]
    ones = [wire(pairs[i - 4] ^ pairs[i - 2] ^ a[i - 6]) for i in range(8)]
    for i in range(8):
        ones[i], pairs[i - 4] = luts(ones[i], pairs[i - 4])  # of the same five rows
    fours = [pairs[i - 5] ^ pairs[i - 2] for i in range(8)]
    if is_mapping():
        return [horner_in_luts(fours[i], ones[i - 5], ones[i], wire) for i in range(8)]
    return [wire(double(double(fours[i], wire) ^ ones[i - 5], wire) ^ ones[i]) for i in range(8)]


class Groestl(Datapath):
    """A round of P and of Q in each cycle if `parallel`, else in turn through one round of two pipeline stages.

    A block enters in the cycle in which the one before leaves. The output transformation, P(h) + h, runs as one more
    block: of zeros, and with Q's result dropped.
    """

    def __init__(self, algorithms: Sequence[Algorithm], parallel: bool = False, round_two: bool = False) -> None:
        super().__init__(algorithms)
        self.columns = columns = algorithms[0].block_bytes // 8
        self.round_two = round_two
        self.shifts_p, self.shifts_q = SHIFTS_P[columns], (SHIFTS_P if round_two else SHIFTS_Q)[columns]
        self.state = registers(8, 8 * columns, "hash")

        # # #

        steps = ROUNDS[columns] * (1 if parallel else 2)
        step = Signal(5)
        closing = Signal()  # the next block to enter is the output transformation
        ending = Signal()  # the step after the last
        keeps_q = Signal()
        begins = self.wire((step == 0) & (self.block.valid | closing))
        enters = begins if parallel else self.wire(step == 1)  # P's input is taken
        self.comb += self.block.ready.eq(enters & ~closing)
        self.sync += [
            If(begins | (step != 0), step.eq(Mux(step == steps - 1, 0, step + 1))),
            If(enters, closing.eq(self.block.last & ~closing), keeps_q.eq(~closing)),
            ending.eq(step == steps - 1),
        ]

        message = self._wires(choose(~closing, to_rows(self.block.data, 8)))
        if parallel and not is_mapping():
            self._side_by_side(step, message, ending, ending & keeps_q)
        else:
            ending_p = Signal()
            self.sync += ending_p.eq(ending)
            if parallel:
                self._staggered(step, closing, ending_p, ending & keeps_q)
            else:
                self._in_turn(step, message, ending_p, ending & keeps_q)
            ending = ending | ending_p
        self.comb += self.busy.eq((step != 0) | ending | closing)

        size = (8 * algorithms[0].digest_bytes).to_bytes(8)
        self.start_from(lambda _: [byte << 8 * (columns - 1) for byte in size])

    def _wires(self, rows: State) -> list[Value]:
        return [self.wire(row, 8 * self.columns) for row in rows]

    def _rounds(self, p: State, q: State, number_p: Value, number_q: Value, sboxes: Sboxes) -> Iterator[State]:
        """Of P and of Q."""
        for rows, shifts in (
            (add_constant_p(p, number_p, self.round_two), self.shifts_p),
            (add_constant_q(q, number_q, self.round_two), self.shifts_q),
        ):
            yield mix_bytes(shift_bytes(sboxes(luts(*rows), self.wire), shifts), self.wire)

    def _side_by_side(self, step: Value, message: State, p_done: Value, q_done: Value) -> None:
        p, q = (registers(8, 8 * self.columns, name) for name in "pq")
        number = Signal(4)
        next_p, next_q = self._rounds(p, q, number, number, sub_bytes)
        hash_value = self._wires(add(self.state, add(choose(p_done, next_p), choose(q_done, next_q))))
        loading = self.wire(step == 0)
        self.sync += [
            number.eq(step),
            assign(self.state, hash_value),
            assign(p, choose(loading, add(hash_value, message), next_p)),
            assign(q, choose(loading, message, next_q)),
        ]

    def _staggered(self, step: Value, closing: Value, p_done: Value, q_done: Value) -> None:
        """Side by side in the fewest six-input LUTs, for one more cycle a message.

        P runs a cycle behind Q. So it finds the message in Q's register, and the hash value takes one result at a time:
        a bit of that and a bit of P's input then share a LUT. Between blocks, P rests where its round gives zero.
        """
        p, q = (registers(8, 8 * self.columns, name) for name in "pq")
        number_p, number_q, p_runs = Signal(4), Signal(4), Signal()
        next_p, next_q = self._rounds(p, q, number_p, number_q, packed_sub_bytes)
        hash_value = add(self.state, choose(p_runs, next_q, next_p))
        for row, register, new, result, message in zip(self.state, p, hash_value, next_p, q, strict=True):
            for_hash, for_p = luts(new, Mux(p_runs, result, new ^ message))
            self.sync += [If(p_done | q_done, row.eq(for_hash)), register.eq(for_p)]
        loading = self.wire(step == 0)
        resting = add_constant_p([in_every_byte(table().index(0), len(p[0]))] * 8, Constant(0, 4), self.round_two)
        self.sync += [
            number_q.eq(step),
            number_p.eq(number_q),
            p_runs.eq(~loading),
            assign(q, luts(*choose(loading, to_rows(self.block.data, 8), next_q))),
            If(loading & closing, assign(q, [0] * 8)),
            If(loading & ~p_runs, assign(p, resting)),
        ]

    def _in_turn(self, step: Value, message: State, p_done: Value, q_done: Value) -> None:
        """Q goes first, because it does not need the hash value, which P of the block before is still to change."""
        entering, substituted = (registers(8, 8 * self.columns, name) for name in ("entering", "substituted"))
        number = Signal(4)
        q_enters, q_leaves = Signal(), Signal()
        with_constant = choose(
            q_enters, add_constant_q(entering, number, self.round_two), add_constant_p(entering, number, self.round_two)
        )
        shifted = (shift_bytes(substituted, shifts) for shifts in (self.shifts_q, self.shifts_p))
        mixed = mix_bytes(luts(*choose(q_leaves, *shifted)), self.wire)
        hash_value = self._wires(luts(*add(self.state, choose(self.wire(p_done | q_done), mixed))))
        loaded = add(message, choose(step[0], hash_value))
        self.sync += [
            number.eq(step[1:]),
            q_enters.eq(~step[0]),
            q_leaves.eq(step[0]),
            assign(self.state, hash_value),
            assign(entering, luts(*choose(self.wire(step[1:] == 0), loaded, mixed))),
            assign(substituted, sub_bytes(self._wires(luts(*with_constant)), self.wire)),
        ]

    def digest(self, algorithm: Algorithm) -> Sequence[Value]:
        return to_columns(self.state)[self.columns // 2 :]
