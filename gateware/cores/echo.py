"""ECHO-256 and ECHO-512, as in round 2 of the SHA-3 competition, without a salt.

The state is a matrix of 4 by 4 words, each an AES block. A column is a list of four words.
"""

from collections.abc import Sequence
from itertools import chain

from migen import Cat, Constant, If, Mux, Signal

from hashsoc.gateware.bits import Value, assign, registers, split
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.cores.shared.aes import aes_rounds, mix_columns
from hashsoc.gateware.datapath import Datapath

ROUNDS = {32: 8, 64: 10}  # by the digest's size

Column = Sequence[Value]


def in_columns(words: Sequence[Value]) -> list[Column]:
    return [words[start : start + 4] for start in range(0, len(words), 4)]


class Echo(Datapath):
    """`columns` columns at a time take their two AES rounds, in two cycles, and go into a shift register for each row.

    They come back for the next round through BIG.ShiftRows, which is a choice of taps, and BIG.MixColumns. A round has
    one more cycle, because its first column needs a word of the last one of the round before. In one more pass, with
    no AES, BIG.Final takes the columns in.

    So a pass is `4 / columns` turns. In each turn, slot s works on column `turn * columns + s`.
    """

    def __init__(self, algorithms: Sequence[Algorithm], columns: int = 1) -> None:
        if columns not in (1, 2, 4):
            raise ValueError(f"ECHO works on 1, 2 or 4 columns at a time, not {columns}.")
        super().__init__(algorithms)
        digest_bytes = algorithms[0].digest_bytes
        self.columns, self.turns = columns, 4 // columns
        self.state = registers(digest_bytes // 8, 128, "hash")

        # # #

        number = Signal(max=ROUNDS[digest_bytes])  # of the round
        turn = Signal(max=self.turns + 1)  # in the last, nothing is fetched
        first, final = Signal(reset=1), Signal()  # of the passes
        keyed = Signal()  # the first AES round of two
        fetching = self.wire(~keyed & (self.busy | self.block.valid))
        round_ends = self.wire(turn == self.turns)
        self.comb += self.block.ready.eq(first & ~keyed & (turn == self.turns - 1))
        self.sync += [
            keyed.eq(fetching & ~round_ends & ~final),
            If(fetching, self.busy.eq(1)),
            If(keyed | final, turn.eq(turn + 1)),
            If(
                round_ends, turn.eq(0), first.eq(0), number.eq(number + 1), final.eq(number == ROUNDS[digest_bytes] - 1)
            ),
            If(final & (turn == self.turns - 1), turn.eq(0), number.eq(0), first.eq(1), final.eq(0), self.busy.eq(0)),
        ]

        # The first AES round's key counts up, word by word, from the number of message bits so far. That number is a
        # multiple of eight, so a key's low two bits are its word's row, and only the rest needs a counter: bits / 4.
        # The second AES round's key is the salt, which is zero.
        quarter_key = Signal(66, reset_less=True)
        self.sync += If(~self.busy, quarter_key.eq(self.block.count << 1)).Elif(
            keyed, quarter_key.eq(quarter_key + columns)
        )
        quarters = [self.wire(quarter_key + slot, len(quarter_key)) for slot in range(columns)]
        keys = [Cat(Constant(row, 2), quarter) for quarter in quarters for row in range(4)]

        words = registers(4 * columns, 128, "aes_input")
        results = aes_rounds(words, self.wire)
        turn_index = turn[: max(1, (self.turns - 1).bit_length())]
        mixed = [mix_columns(column, self.wire) for column in self._shift_rows(results, fetching, turn_index)]
        fetched = [self.wire(Mux(first, *pair)) for pair in zip(self._inputs(turn_index), chain(*mixed), strict=True)]
        self.sync += assign(
            words, (Mux(keyed, result ^ key, new) for result, key, new in zip(results, keys, fetched, strict=True))
        )

        # BIG.Final: column j of the new hash value is the sum of columns j, j + n, ... of the first pass's input and of
        # the last pass's result, where the hash value has n columns. It turns as a ring, by a column for each one that
        # is fetched, so the right one is always in front. The input's first n are the hash value, and are not added.
        queue = in_columns(self.state)
        for slot, column in enumerate(in_columns(fetched)):
            first_turn_of_message = -((slot - len(queue)) // columns)  # (n - slot) / columns, rounded up
            in_message = turn >= first_turn_of_message if first_turn_of_message else 1  # linters refuse `turn >= 0`
            adds = self.wire(final | in_message)
            queue = [*queue[1:], [old ^ Mux(adds, new, 0) for old, new in zip(queue[0], column, strict=True)]]
        self.sync += If(final | (first & fetching & ~round_ends), assign(self.state, chain(*queue)))
        self.start_from(lambda _: [8 * digest_bytes] * len(self.state))

    def _inputs(self, turn: Value) -> list[Value]:
        """The words for a turn of the first round. The hash value rotates, so its next column is always in front."""
        width, held = 4 * self.columns, len(self.state)
        words = [*(self.state[index % width] for index in range(held)), *split(self.block.data, 128)]
        return [self.select(turn, words[index::width], 128, "input") for index in range(width)]

    def _shift_rows(self, results: Sequence[Value], shift: Value, turn: Value) -> list[Column]:
        """Keep the results, and give the columns for a turn of the next pass."""
        columns = self.columns
        taps = []
        for row in range(4):
            # Column c needs this row's word of column (c + row) % 4. When a round ends, column 3's is at the way in and
            # column 0's three places on. By c's turn the line has moved `c - c % columns` places further.
            ages = [3 - (column + row) % 4 + column - column % columns for column in range(4)]
            line = registers(max(ages) + 1, 128, f"row{row}_")
            self.sync += If(shift, assign(line, [*reversed(results[row::4]), *line][: len(line)]))
            taps.append([line[age] for age in ages])
        return [[self.select(turn, row[slot::columns], 128, "shifted") for row in taps] for slot in range(columns)]

    def digest(self, algorithm: Algorithm) -> Sequence[Value]:
        return self.state[: len(self.state) // 2]
