"""What can be exported, with its ports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from migen import ClockDomain, Module, Signal

from hashsoc.evaluation.core_design import build_core, core_ports
from hashsoc.gateware.bits import Value
from hashsoc.gateware.catalog import Algorithm, Core
from hashsoc.gateware.standalone.intake import PackedBeats
from hashsoc.gateware.standalone.registers import HashAXILite, HashWishbone
from hashsoc.gateware.standalone.stream import HashStream
from hashsoc.soc.tools.verilog import convert_module


class Port(NamedTuple):
    name: str
    direction: str  # "in" or "out"
    signal: Value
    meaning: str


class Design(NamedTuple):
    verilog: str  # the module, as LiteX writes it
    ports: list[Port]


@dataclass(frozen=True)
class Block:
    """A whole block for one algorithm."""

    name: str
    algorithm: Algorithm
    core: Core
    interface: str
    length: int  # of the digest, in bytes
    packed: bool = False  # for a stream: the smaller input, which takes only packed beats


def _stream_ports(block: Any) -> Iterator[Port]:
    sink, source = block.sink, block.source
    yield Port("s_axis_tdata", "in", sink.data, "The message, with no padding.")
    packed = isinstance(block.intake, PackedBeats)
    kept = "All bytes, or with tlast the low 0 to 8." if packed else "The bytes that count: any, or none."
    yield Port("s_axis_tkeep", "in", sink.keep, kept)
    yield Port("s_axis_tlast", "in", sink.last, "The message's last beat.")
    yield Port("s_axis_tvalid", "in", sink.valid, "A beat is offered.")
    yield Port("s_axis_tready", "out", sink.ready, "It is taken.")
    if packed:
        yield Port("s_axis_error", "out", block.intake.error, "A beat had another tkeep. Input is dropped until rst.")
    yield Port("m_axis_tdata", "out", source.data, "The digest. It is 0 where it is not kept, or not valid.")
    yield Port("m_axis_tkeep", "out", source.keep, "The low bytes that count: all, but in the last beat.")
    yield Port("m_axis_tlast", "out", source.last, "The digest's last beat.")
    yield Port("m_axis_tvalid", "out", source.valid, "A beat is offered.")
    yield Port("m_axis_tready", "in", source.ready, "It is taken.")


def _axi_lite_ports(block: Any) -> Iterator[Port]:
    meanings = {
        "addr": "The register's offset in bytes.",
        "strb": "The bytes that are written.",
        "resp": "Always OKAY.",
    }
    for channel, fields in {"aw": "addr", "w": "data strb", "b": "resp", "ar": "addr", "r": "data resp"}.items():
        along, against = ("out", "in") if channel in ("b", "r") else ("in", "out")
        for field in (*fields.split(), "valid", "ready"):
            signal = getattr(getattr(block.bus, channel), field)
            yield Port(
                f"s_axil_{channel}{field}", against if field == "ready" else along, signal, meanings.get(field, "")
            )


def _wishbone_ports(block: Any) -> Iterator[Port]:
    bus = block.bus
    yield Port("wb_adr_i", "in", bus.adr, "The register's offset in words: bits 4 to 2 of a byte address.")
    yield Port("wb_dat_i", "in", bus.dat_w, "")
    yield Port("wb_sel_i", "in", bus.sel, "The bytes that are written.")
    yield from (Port(f"wb_{name}_i", "in", getattr(bus, name), "") for name in ("we", "cyc", "stb"))
    yield Port("wb_dat_o", "out", bus.dat_r, "")
    yield Port("wb_ack_o", "out", bus.ack, "Classic cycles, of two clocks or more.")


BLOCKS = {
    "axis": (HashStream, _stream_ports),
    "axi-lite": (HashAXILite, _axi_lite_ports),
    "wishbone": (HashWishbone, _wishbone_ports),
}

RAW_MEANINGS = {
    "more": "Low makes this digest word the last. Tie it high, but to end extendable output.",
    "sink_valid": "A word is offered.",
    "sink_ready": "It is taken.",
    "sink_first": "The message's first word.",
    "sink_last": "The last word of its padding.",
    "sink_data": "The padded message.",
    "sink_count": "Bytes of message up to the end of this word; 0 in a block that has none.",
    "sink_half": "With sink_last: only the low 4 bytes count. Only blocks of 4 bytes need it.",
    "sink_variant": "The algorithm, by its number in the core. Steady through a message.",
    "sink_parameter": "BLAKE2's digest length (low byte) and key length (high byte). Steady too.",
    "sink_restore": "The word is one of a saved state. The message then goes on, without sink_first.",
    "sink_final": "With sink_last: the message ends here. Else it is put aside after this block.",
    "sink_digest": "With sink_last: give the digest.",
    "sink_save": "With sink_last: give the state, after any digest.",
    "source_valid": "A word is offered.",
    "source_ready": "It is taken.",
    "source_last": "The output's last word.",
    "source_data": "The output, in whole words. Ignore bytes past the digest's size.",
}
RAW_OUTPUTS = ("sink_ready", "source_valid", "source_last", "source_data")


def _design(inner: Module, ports: list[Port], name: str) -> Design:
    """Each output is a wire of its own, so that none is undefined before the reset."""
    top = Module()
    top.submodules += inner
    top.clock_domains.cd_sys = domain = ClockDomain("sys")
    ports = [
        Port("clk", "in", domain.clk, "All happens on its rising edge."),
        Port("rst", "in", domain.rst, "Synchronous, and active high. Give it a cycle at the start."),
        *ports,
    ]
    signals = {port.name: port.signal if port.direction == "in" else Signal(len(port.signal)) for port in ports}
    top.comb += [signals[port.name].eq(port.signal) for port in ports if port.direction == "out"]
    return Design(convert_module(top, signals, name).main_source, ports)


def block_design(block: Block) -> Design:
    kind, ports_of = BLOCKS[block.interface]
    module = kind(block.algorithm, block.core, block.length, **{"packed": True} if block.packed else {})
    return _design(module, list(ports_of(module)), block.name)


def raw_design(core: Core, name: str, with_state_port: bool, input_bits: int = 64, xilinx_luts: bool = False) -> Design:
    module = build_core(core, with_state_port, input_bits, xilinx_luts)
    ports = [
        Port(port, "out" if port in RAW_OUTPUTS else "in", signal, RAW_MEANINGS[port])
        for port, signal in core_ports(module, with_state_port).items()
    ]
    return _design(module, ports, name)
