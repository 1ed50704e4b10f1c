"""The job: the engine's unit of work. It has the same fields in the registers and in memory.

This module is the source of the firmware's constants too, so it does not import Migen.
"""

import zlib
from collections.abc import Iterable
from enum import IntEnum

from hashsoc.gateware.catalog import Core

FORMAT_VERSION = 3
JOB_BYTES = 32  # a batch is an array of jobs
MAX_DIGEST_BYTES = 64  # what the result queue holds, and what a lane can feed back

# A context is an open hash in memory. It starts with a byte count.
CONTEXT_STATE = 8  # the offset of a core's state,
CONTEXT_WAITING = 208  # of the bytes that do not yet fill a block,
CONTEXT_HEADER = 400  # and of a control word, followed by a byte with their number
CONTEXT_BYTES = 408
FRESH_BIT = 8  # of that control word: there is no state yet


class Operation(IntEnum):
    HASH = 0
    CONTINUE = 1
    SQUEEZE = 2
    ITERATE = 3
    HMAC = 4
    ABSORB = 5
    COPY = 6


# Name, width and meaning, from bit 0 up. Nothing reads a field with no meaning.
CONTROL_FIELDS = [
    ("algorithm", 8, "The catalogue's id."),
    ("unused0", 2, ""),
    ("gather", 1, "`source` is a list of `length` segments, each an address and a length."),
    ("unused1", 2, ""),
    ("operation", 3, "See below."),
    ("parameter", 16, "BLAKE2's digest length (low byte) and key length (high byte). For SHAKE, 1 pads as cSHAKE."),
]

# The words after `control`.
JOB_WORDS = [
    ("output_bytes", "How much of the digest, or of extendable output, to give. ITERATE's value is as long."),
    ("source", "The message's address, or that of its segment list (a multiple of 8)."),
    ("length", "The number of bytes, or of segments."),
    ("output", "Where the output goes: any address, or 0 for the result queue."),
    ("state", "The address of a context (a multiple of 8)."),
    ("operand", "ITERATE: the first value's address. HMAC: the outer context's (a multiple of 8)."),
    ("steps", "How often ITERATE or HMAC repeats."),
]

CONTROL_LAYOUT = [(name, width) for name, width, _ in CONTROL_FIELDS]
JOB_LAYOUT = CONTROL_LAYOUT + [(name, 32) for name, _ in JOB_WORDS]


class Error(IntEnum):
    """Why the engine stopped. After any of them it is idle, and the next job needs no other recovery."""

    NONE = 0
    ALGORITHM = 1
    JOB = 2
    LENGTH = 3
    BUS = 4
    TIMEOUT = 5
    OVERFLOW = 6
    ABORTED = 7
    OVERRUN = 8
    CONTEXT = 9
    TORN = 10


ERROR_CAUSES = {
    Error.ALGORITHM: "No core has the algorithm.",
    Error.JOB: "The job breaks one of [the rules](#what-the-engine-refuses).",
    Error.LENGTH: "ABSORB or COPY stops inside a block.",
    Error.BUS: "The bus raised `err`.",
    Error.TIMEOUT: "The bus did not reply.",
    Error.OVERFLOW: "The result queue is full.",
    Error.ABORTED: "`abort` was written.",
    Error.OVERRUN: "A job was started while the engine was busy. Both are dropped.",
    Error.CONTEXT: "A context's header does not match the job.",
    Error.TORN: "The bus failed while a context was being written, so that context is lost.",
}
ERROR_BITS = 4

STATUS_FIELDS = [
    ("busy", 1, "A job or a batch is running."),
    ("error", ERROR_BITS, "Why the last one stopped; 0 if it succeeded."),
    ("committed", 1, "The job has read all its input, and will now write its context."),
]


def identity(cores: Iterable[Core]) -> int:
    """A checksum of all that firmware assumes of an engine: the job format, the algorithms and their states' sizes."""
    facts = sorted((algorithm.id, core.state_bytes) for core in cores for algorithm in core.algorithms)
    return zlib.crc32(repr((FORMAT_VERSION, facts)).encode())
