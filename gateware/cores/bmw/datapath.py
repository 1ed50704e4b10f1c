"""BMW-256 and BMW-512: two schedules for the steps of Blue Midnight Wish."""

from collections.abc import Callable, Sequence

from migen import If, Mux, Replicate, Signal

from hashsoc.gateware.bits import Value, assign, registers, rotl, split, xor
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.cores.bmw import steps
from hashsoc.gateware.datapath import Datapath

# The plain form's cycles after those that move M and H. Only a message's last block has CLOSE.
LAST_Q, FIRST_HALF, SECOND_HALF, CLOSE, IDLE = range(32, 37)


class Bmw(Datapath):
    """A word of Q a cycle, or with `unrolled` the whole compression function in one."""

    def __init__(self, algorithms: Sequence[Algorithm], unrolled: bool = False) -> None:
        super().__init__(algorithms)
        self.width = algorithms[0].block_bytes // 2
        self.state = registers(16, self.width, "hash")

        # # #

        message = self._words(split(self.block.data, self.width), "message")
        if unrolled:
            self._at_once(message)
        else:
            self._word_by_word(message)
        self.start_from(lambda _: steps.initial_value(self.width))

    def digest(self, algorithm: Algorithm) -> Sequence[Value]:
        return self.state[8:]

    def _words(self, values: Sequence[Value], name: str) -> list[Value]:
        return [self.wire(value, self.width, name) for value in values]

    def _register(self, value: Value, width: int, name: str) -> Value:
        register = Signal(width, name=name, reset_less=True)
        self.sync += register.eq(value)
        return register

    def _total(self, terms: Sequence[Value]) -> Value:
        """A tree of two-input adders. Without `keep`, Yosys builds a carry-save tree, with more LUTs and wires."""
        if len(terms) == 1:
            return terms[0]
        half = (len(terms) + 1) // 2
        total = self.wire(self._total(terms[:half]) + self._total(terms[half:]), self.width, "total")
        total.attr.add(("keep", "true"))
        return total

    def _at_once(self, message: Sequence[Value]) -> None:
        width, closing = self.width, self.busy
        m = self._words([Mux(closing, *pair) for pair in zip(self.state, message, strict=True)], "m")
        final = steps.final_constant(width)
        h = self._words([Mux(closing, *pair) for pair in zip(final, self.state, strict=True)], "h")
        x = self._words([m[j] ^ h[j] for j in range(16)], "x")
        q: list[Value] = []
        for j, signs in enumerate(steps.W_SIGNS):
            added, subtracted = (
                [x[(j + tap) % 16] for tap, sign in zip(steps.W_TAPS, signs, strict=True) if sign == wanted]
                for wanted in "+-"
            )
            w = self._total(added) - self._total(subtracted) if subtracted else self._total(added)
            q.append(self.wire(steps.s(j % 5, self.wire(w, width, "w")) + h[(j + 1) % 16], width, "q"))
        rotated = self._words([rotl(m[j], j + 1) for j in range(16)], "rotated")
        for j in range(16):
            term = steps.expand1_term if j < steps.EXPAND1_ROUNDS else steps.expand2_term
            element = steps.add_element(self._total, rotated[j:] + rotated[:j], steps.k(16 + j, width), h[(j + 7) % 16])
            terms = [self.wire(element, width, "element"), *map(term, range(16), q[j:])]
            q.append(self.wire(self._total(terms[:-1]) + terms[-1], width, "q"))
        xl = self.wire(xor(*q[16:24]), name="xl")
        xh = self.wire(xor(xl, *q[24:]), name="xh")
        first_half = self._words(steps.f2_first_half(m, q, xl, xh), "first_half")
        second_half = steps.f2_second_half(self._total, m, q, xl, xh, first_half)

        self.comb += self.block.ready.eq(~closing)
        self.sync += [
            closing.eq(self.block.valid & self.block.last & ~closing),
            If(self.block.valid | closing, assign(self.state, first_half + second_half)),
        ]

    def _word_by_word(self, message: Sequence[Value]) -> None:
        """M and H turn twice as rings, so that every step finds its words at the same taps. Step t gives Q[t - 1]."""
        step = Signal(max=IDLE + 1, reset=IDLE)
        last = Signal()
        self.comb += [self.busy.eq(step != IDLE), self.block.ready.eq(~self.busy | ((step == SECOND_HALF) & ~last))]
        self.sync += [
            step.eq(step + 1),
            If(step == CLOSE, step.eq(0), last.eq(0)),
            If(self.block.ready, step.eq(IDLE), If(self.block.valid, step.eq(0), last.eq(self.block.last))),
        ]

        def scheduled(value_at: Callable[[int], int], width: int) -> Value:
            """A function of the step, looked up a cycle early. The steps that step 0 may follow have no entry."""
            table = self.select(step, [*map(value_at, range(1, LAST_Q + 1)), value_at(0)], width)
            return self._register(table, width, "scheduled")

        m, h = registers(16, self.width, "m"), self.state
        q = registers(32, self.width, "q")
        xl, xh = registers(2, self.width, "fold")
        expanding = scheduled(lambda t: int(t > 16), 1)
        from_f0 = self._f0(m, h, scheduled)
        from_f1 = self._f1(self._add_element(m, h, scheduled), q, scheduled)
        next_q = self.wire(Mux(expanding, from_f1, from_f0), self.width, "next_q")
        self.sync += [
            If(step < LAST_Q, assign(m, [*m[1:], m[0]]), assign(h, [*h[1:], h[0]])),
            If(step <= LAST_Q, assign(q, [*q[1:], next_q]), xh.eq(Mux(expanding, xh ^ from_f1, 0))),
            If(step == 25, xl.eq(xh)),  # XL is XH as far as Q[23]
            If(step == FIRST_HALF, assign(h[:8], steps.f2_first_half(m, q, xl, xh))),
            If(step == SECOND_HALF, assign(h[8:], steps.f2_second_half(self._total, m, q, xl, xh, h))),
            If(step == CLOSE, assign(m, h), assign(h, steps.final_constant(self.width))),
            If(self.block.ready, assign(m, message)),
        ]

    def _f0(self, m: Sequence[Value], h: Sequence[Value], scheduled: Callable[..., Value]) -> Value:
        """Step t sums W[t], and the next step makes Q[t] of it. A term is negated as its complement plus one."""
        terms = [scheduled(lambda t: steps.W_SIGNS[t % 16].count("-"), 3)]
        for index, tap in enumerate(steps.W_TAPS):
            negated = scheduled(lambda t, index=index: int(steps.W_SIGNS[t % 16][index] == "-"), 1)
            terms.append(m[tap] ^ h[tap] ^ Replicate(negated, self.width))
        w = self._register(self._total(terms), self.width, "w")
        subscript = scheduled(lambda t: (t - 1) % 5, 3)
        return self.select(subscript, [steps.s(each, w) for each in range(5)], self.width) + h[0]

    def _add_element(self, m: Sequence[Value], h: Sequence[Value], scheduled: Callable[..., Value]) -> Value:
        """Step j - 1 makes that of Q[j]."""
        width = self.width
        # One barrel shifter serves AddElement's three words, through a delay line that starts at word t + 1.
        rotated = registers(11, width, "rotated")
        tap = len(rotated) + 1
        places, word = scheduled(lambda t: (t + tap) % 16, 4), rotl(m[tap], 1)
        for bit in range(4):
            word = self.wire(Mux(places[bit], rotl(word, 2**bit), word))
        self.sync += assign(rotated, [*rotated[1:], word])
        constant = scheduled(lambda t: steps.k(16 + (t + 1) % 16, width), width)
        return self._register(steps.add_element(self._total, rotated, constant, h[8]), width, "element")

    def _f1(self, element: Value, q: Sequence[Value], scheduled: Callable[..., Value]) -> Value:
        """Q[j] has 17 terms. Step j makes three partial sums, and step j + 1 adds Q[j - 1]'s term.

        Most terms are summed as the words of Q go by. Fetching all 16 for each step takes too many long wires.
        """
        width, first_expand2 = self.width, 16 + steps.EXPAND1_ROUNDS

        def flag(holds: Callable[[int], bool]) -> Value:
            return scheduled(lambda t: int(holds(t)), 1)

        # In step t the newest word is Q[t - 2]. Its four s-functions serve all the terms of expand1.
        mixed = self._words([steps.expand1_term(position, q[-1]) for position in range(4)], "mixed")

        def expand1_sum(j: int) -> Value:
            """In step j, of all the words of Q but the last."""
            so_far = Signal(width, name="so_far", reset_less=True)
            position = scheduled(lambda t: (t - 2 - (j - 16)) % 4, 2)
            total = self._total([so_far, self.select(position, mixed, width)])
            self.sync += so_far.eq(Mux(flag(lambda t: t - 2 < j - 16), 0, total))
            return total

        # Seven terms of expand2 enter unchanged. Their sum is that of two steps before, with one word in and one out.
        unchanged, before = registers(2, width, "unchanged")
        moved_on = self._total([before, q[-2]]) - Mux(flag(lambda t: t > 16), q[-16], 0)
        self.sync += [unchanged.eq(Mux(flag(lambda t: t < 3), 0, moved_on)), before.eq(unchanged)]

        sums = [*map(expand1_sum, range(16, first_expand2)), unchanged]
        running = self.select(scheduled(lambda t: min(max(t, 16), first_expand2) - 16, 2), sums, width)
        early = flag(lambda t: t < first_expand2)
        others = self._words([steps.expand2_term(at, q[at - 15]) for at in (*range(1, 14, 2), 14)], "term")
        parts = [self._total([element, running]), *(Mux(early, 0, self._total(others[half::2])) for half in range(2))]
        newest = self.wire(Mux(self._register(early, 1, "late"), mixed[15 % 4], steps.expand2_term(15, q[-1])), width)
        return self._total([*(self._register(part, width, "partial_sum") for part in parts), newest])
