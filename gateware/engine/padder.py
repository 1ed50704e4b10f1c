"""One padder for every algorithm, built from the catalogue's rules."""

from collections.abc import Callable, Sequence

from litex.soc.interconnect import stream
from migen import Cat, Constant, If, Mux, Signal

from hashsoc.gateware.bits import Logic, Value, split
from hashsoc.gateware.catalog import CSHAKE, SHAKE, Algorithm
from hashsoc.gateware.dma.aligner import WORD_LAYOUT

PADDED_LAYOUT = [("data", 64), ("restore", 1), ("count", 64), ("half", 1)]
SPAN_BITS = 9  # padding ends within two blocks


def staircase(algorithm: Algorithm) -> list[tuple[int, int]]:
    """The sizes that padding gives the last stride of a message, each with the fewest bytes of message that need it."""
    sizes = [algorithm.padding.padded_bytes(used, algorithm.block_bytes) for used in range(algorithm.stride + 1)]
    return [(sizes.index(size), size) for size in sorted(set(sizes))]


class Padder(Logic):
    """Pads a message at a word a cycle, with a latency of two, and counts its bytes.

    `algorithm`, an id, `ends` and `customised` are steady from a cycle before the first word until the `last` has left.
    Words marked `restore` may come first: one with the count so far, then others that pass unchanged. Without them a
    message begins. Unless it `ends`, nothing is added, and `bad_length` stops a message that breaks off inside a block.
    `customised` gives SHAKE the padding of cSHAKE.
    """

    def __init__(self, algorithms: Sequence[Algorithm]) -> None:
        self.algorithm, self.ends, self.customised = Signal(8), Signal(reset=1), Signal()
        self.sink = sink = stream.Endpoint(WORD_LAYOUT)
        self.source = source = stream.Endpoint(PADDED_LAYOUT)
        self.bad_length = Signal()

        # # #

        def by_rule(choose: Callable[[Algorithm], Value], width: int) -> Value:
            return self.select(self.algorithm, {algorithm.id: choose(algorithm) for algorithm in algorithms}, width)

        def setting(choose: Callable[[Algorithm], Value], width: int) -> Value:
            register = Signal(width, reset_less=True)
            self.sync += register.eq(by_rule(choose, width))
            return register

        def marker_of(algorithm: Algorithm) -> Value:
            rule = algorithm.padding
            return Mux(self.customised, CSHAKE.marker, rule.marker) if rule == SHAKE else rule.marker

        last_word, marker = setting(lambda each: each.stride // 8 - 1, SPAN_BITS - 3), setting(marker_of, 8)
        stairs = {algorithm: staircase(algorithm) for algorithm in algorithms}

        def stair(step: int, column: int) -> Value:
            return setting(lambda each: stairs[each][min(step, len(stairs[each]) - 1)][column], SPAN_BITS)

        words = Signal(SPAN_BITS - 3)  # of the stride so far
        position = Cat(Constant(0, 3), words)
        used = Cat(sink.size[:3], self.wire(words + sink.size[3], len(words)))
        end = stair(0, 1)
        for step in range(1, max(map(len, stairs.values()))):
            end = Mux(used >= stair(step, 0), stair(step, 1), end)

        # First stage: cut the message off, add the marker, and go on with zeros. `left` is what remains of the padded
        # message, from the start of a word, once that is known.
        middle = stream.Endpoint([("data", 64), ("restore", 1), ("left", SPAN_BITS), ("no_message", 1)])
        self.count = count = Signal(64, reset_less=True)
        begins, padding, owes_marker = Signal(reset=1), Signal(), Signal()
        moves = self.wire(~source.valid | source.ready)
        taken = self.wire(sink.valid & sink.ready)
        ending = self.wire(sink.last & self.ends & ~sink.restore)
        block_ends, at_block_start = self.wire(words == last_word), self.wire(words == 0)
        pads_more = self.wire(padding & (middle.left > 8))
        breaks_off = self.wire(sink.last & ~self.ends & ~(block_ends & (sink.size == 8)))
        marked = (
            Mux(sink.size > place, byte, Mux(sink.size == place, marker, 0))
            for place, byte in enumerate(split(sink.data, 8))
        )
        self.comb += sink.ready.eq(moves & ~padding)
        self.sync += [
            If(
                moves & ~padding,
                middle.valid.eq(sink.valid & ~(begins & sink.restore) & ~breaks_off),
                middle.data.eq(Cat(*marked)),
                middle.restore.eq(sink.restore),
                middle.first.eq(begins),
                middle.last.eq(sink.last & ~ending),
                middle.left.eq(Mux(ending, end - position, 0)),
                middle.no_message.eq(at_block_start & (sink.size == 0)),
                owes_marker.eq(sink.size == 8),
                padding.eq(sink.valid & ending),
            ),
            If(
                taken,
                begins.eq(sink.last),
                If(breaks_off, self.bad_length.eq(1)),
                If(sink.restore, If(begins, count.eq(sink.data))).Else(
                    count.eq(Mux(begins, sink.size, count + sink.size)), words.eq(Mux(block_ends, 0, words + 1))
                ),
            ),
            If(
                moves & padding,
                middle.valid.eq(pads_more),
                middle.data.eq(Mux(owes_marker, marker, 0)),
                middle.first.eq(0),
                middle.left.eq(middle.left - 8),
                middle.no_message.eq(middle.no_message | at_block_start),
                owes_marker.eq(0),
                padding.eq(pads_more),
                words.eq(Mux(pads_more, words + 1, 0)),
                If(block_ends, words.eq(0)),
            ),
        ]

        # Second stage: lay the trailer over the zeros. By now the count is complete.
        trailers = {(each.padding, each.block_bytes): each for each in algorithms}
        trailer_words = {rule: self._trailer_word(each, count, middle.left) for rule, each in trailers.items()}
        self.sync += If(
            moves,
            source.valid.eq(middle.valid),
            source.data.eq(middle.data | by_rule(lambda each: trailer_words[each.padding, each.block_bytes], 64)),
            source.restore.eq(middle.restore),
            source.first.eq(middle.first),
            source.last.eq(middle.last | (padding & ~pads_more)),
            source.half.eq(middle.left == 4),
            source.count.eq(Mux(middle.no_message, 0, count)),
        )

    def _trailer_word(self, algorithm: Algorithm, count: Value, left: Value) -> Value:
        """The part of the trailer in the word that starts `left` bytes before the end. Zero if `left` is."""
        rule, block = algorithm.padding, algorithm.block_bytes
        trailer: list[Value] = [Constant(byte, 8) if byte else None for byte in rule.trailer()]
        if rule.length_bytes:
            blocks = (count + rule.min_bytes + block - 1) >> block.bit_length() - 1
            length = self.wire(blocks if rule.counts_blocks else Cat(Constant(0, 3), count), 8 * rule.length_bytes)
            field = split(length, 8)[:: -1 if rule.byteorder == "big" else 1]
            trailer[rule.length_offset : rule.length_offset + rule.length_bytes] = field

        from_end = dict(enumerate(reversed(trailer), start=1))
        step = min(block, 8)
        words = {}
        for distance in range(step, len(trailer) + 8, step):
            word = [from_end.get(distance - place) for place in range(8)]
            if any(byte is not None for byte in word):
                words[distance] = Cat(*(Constant(0, 8) if byte is None else byte for byte in word))
        return self.select(left, words | {0: 0}, 64, "trailer")
