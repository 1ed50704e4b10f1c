"""The one interface that every hash core has."""

from litex.soc.interconnect import stream
from migen import FSM, If, NextState, NextValue, Signal

from hashsoc.gateware.bits import Logic
from hashsoc.gateware.blocks import beat_converter
from hashsoc.gateware.catalog import Core
from hashsoc.gateware.input_width import check_input_width
from hashsoc.gateware.plugins import build_datapath

SIDEBAND = [
    ("count", 64),
    ("half", 1),
    ("variant", 4),
    ("parameter", 16),
    ("final", 1),
    ("digest", 1),
    ("save", 1),
]
SINK_LAYOUT = [("data", 64), ("restore", 1), *SIDEBAND]


class HashCore(Logic):
    """Public. A core of the catalogue as a LiteX stream component: padded messages in, digests out.

    Both streams carry 64-bit words, first byte lowest, and either side may stall at any time. The next message may
    enter while the digest of this one is computed or read. A form that is faster than that may have a wider `sink`:
    `input_bits` is one of `input_widths(core)`.

    sink
        first, last  The first word of a message, and the last word before output is due.
        count        Bytes of message up to the end of this word, or 0 in a block that has none.
        half         Only four bytes of the last word count (for 4-byte blocks).
        variant      Index into `core.algorithms`. Steady through a message, like `parameter`.
        parameter    BLAKE2's digest length (low byte) and key length (high byte).
    source           The digest; `last` marks its last word.
    more             Low to make this word the last. Extendable output ends in no other way.

    With the state port, a message can be put aside after any block. These fields of `sink` then count:
        restore      The word is one of a saved state. All of them come before the message goes on, without `first`.
                     With `last`, it is one more word, whose data is ignored: squeeze the next blocks of output.
        final        With `last`: the message ends here.
        digest       With `last`: give the digest.
        save         With `last`: give the state, after any digest. `source.last` marks the end of each.
    """

    def __init__(self, core: Core, with_state_port: bool = False, input_bits: int = 64) -> None:
        check_input_width(core, input_bits, with_state_port)
        self.sink = sink = stream.Endpoint([("data", input_bits), *SINK_LAYOUT[1:]])
        self.source = source = stream.Endpoint([("data", 64)])
        self.more = Signal(reset=1)

        # # #

        self.datapath = datapath = build_datapath(core)
        self.converter = beat_converter(SIDEBAND, datapath.beat_bytes, input_bits // 8)
        beats = self.converter.source
        restoring, final, wants_digest = (sink.restore, beats.final, beats.digest) if with_state_port else (0, 1, 1)
        self.comb += [
            sink.connect(self.converter.sink, omit={"valid", "ready", "restore"}),
            If(restoring == 0, sink.connect(self.converter.sink, keep={"valid", "ready"})),
            beats.connect(datapath.block, keep={"data", "count", "first"}),
            datapath.block.last.eq(beats.last & final),
        ]

        def period(extendable: bool, block_bytes: int, digest_bytes: int) -> int:
            return -(-(block_bytes if extendable else digest_bytes) // 8)

        periods = [period(each.extendable, each.block_bytes, each.digest_bytes) for each in core.algorithms]
        state_words = core.state_bytes // 8 if with_state_port else 0
        longest = max(2, *periods)  # a signal has at least one bit
        index = Signal(max=max(longest, state_words))
        at_end = self.wire(index == self.select(datapath.variant, [words - 1 for words in periods], len(index)))
        extendable = datapath.per_variant(lambda algorithm: int(algorithm.extendable), 1)
        taken = self.wire(source.valid & source.ready)
        digest_index, digest_taken = index[: (longest - 1).bit_length()], Signal()
        save, shift = Signal(), Signal()
        if with_state_port:
            digest_word, state_word = datapath.add_both_ports(digest_index, digest_taken, shift, sink.data, save)
        else:
            digest_word = datapath.add_digest_port(digest_index, digest_taken)
        configure = [NextValue(datapath.variant, beats.variant), NextValue(datapath.parameter, beats.parameter)]
        begin, done = NextState("START"), NextState("IDLE")
        after_digest = [done]
        if with_state_port:  # in the engine, a cycle between two short messages counts
            begin = If(beats.first, begin).Else(NextState("ABSORB"))
            after_digest += [If(save, NextState("SAVE")).Elif(beats.valid, configure, NextState("START"))]

        self.fsm = fsm = FSM()
        fsm.act("IDLE", configure, If(beats.valid & ~datapath.busy, begin))
        start = [datapath.start.eq(beats.first), NextState("ABSORB")]
        fsm.act("START", If(~datapath.busy, start) if with_state_port else start)
        fsm.act(
            "ABSORB",
            beats.connect(datapath.block, keep={"valid", "ready"}),
            NextValue(save, beats.save),
            If(
                beats.valid & beats.ready & beats.last,
                NextState("DIGEST"),
                If(wants_digest == 0, NextState("SAVE")) if with_state_port else [],
            ),
        )
        fsm.act(
            "DIGEST",
            source.valid.eq(~datapath.busy),
            source.last.eq(~self.more | (at_end & ~extendable)),
            digest_taken.eq(taken),
            If(
                taken,
                NextValue(index, index + 1),
                If(at_end | source.last, NextValue(index, 0)),
                datapath.squeeze.eq(at_end & ~source.last),
                If(source.last, after_digest),
            ),
        )
        self.comb += source.data.eq(digest_word)

        if with_state_port:
            restore = [sink.ready.eq(1), shift.eq(sink.valid)]
            if any(each.extendable for each in core.algorithms):
                squeeze = [NextValue(datapath.variant, sink.variant), NextValue(save, sink.save), NextState("SQUEEZE")]
                restore += [If(sink.valid & sink.last, shift.eq(0), *squeeze)]
                fsm.act("SQUEEZE", datapath.squeeze.eq(1), NextState("DIGEST"))
            fsm.act("IDLE", If(sink.restore & ~beats.valid & ~datapath.busy, *restore))
            fsm.act(
                "SAVE",
                source.valid.eq(~datapath.busy),
                source.data.eq(state_word),
                source.last.eq(index == state_words - 1),
                shift.eq(taken),
                If(taken, NextValue(index, index + 1), If(source.last, NextValue(index, 0), done)),
            )
