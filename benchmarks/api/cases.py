"""Each kind of call, with the output that other libraries give and the blocks that a core must compute for it."""

import hashlib
import hmac
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from Crypto.Hash import KMAC128, KMAC256, AsconHash256, AsconXOF128, cSHAKE128, cSHAKE256

from benchmarks.harness.program import At, Call
from hashsoc.gateware.names import find_algorithm

DATA = random.Random(0).randbytes(65536)
KEY, CUSTOM = DATA[-32:], b"My App"
CONTEXT_ROOM = 512


class Case(NamedTuple):
    call: Call
    blocks: int
    units: int = 1  # its figure is for one of so many bytes, steps or jobs


def digest(name: str, message: bytes, size: int = 0) -> bytes:
    size = size or find_algorithm(name).digest_bytes
    if name == "ascon-xof128":
        return AsconXOF128.new(data=message).read(size)
    if name == "ascon-hash256":
        return AsconHash256.new(data=message).digest()[:size]
    if name.startswith("shake"):
        return hashlib.new(name.replace("shake", "shake_"), message).digest(size)
    return hashlib.new(name.replace("-", "_"), message).digest()[:size]


def blocks(name: str, size: int, output_bytes: int = 0) -> int:
    algorithm = find_algorithm(name)
    further = ((output_bytes or algorithm.digest_bytes) - 1) // algorithm.block_bytes
    return algorithm.padding.padded_bytes(size, algorithm.block_bytes) // algorithm.block_bytes + further


def hmac_blocks(name: str, size: int) -> int:
    """Under a prepared key. A new one takes two more."""
    return blocks(name, size) + blocks(name, find_algorithm(name).digest_bytes)


def lookup(name: str) -> Case:
    return Case(Call("find", name), 0)


def wipe(name: str, size: int) -> Case:
    return Case(Call("wipe", name, output=bytes(size)), 0)


def message(task: str, name: str, size: int, output_bytes: int = 0) -> Case:
    call = Call(task, name, [DATA[:size]], output=digest(name, DATA[:size], output_bytes))
    return Case(call, blocks(name, size, output_bytes))


def segments(name: str, size: int) -> Case:
    call, count, _ = message("segments", name, size)
    return Case(replace(call, inputs=[DATA[:5], DATA[5 : size // 2], DATA[size // 2 : size]]), count)


def updates(name: str, part: int, count: int) -> Case:
    call, all_blocks, _ = message("updates", name, part * count)
    return Case(replace(call, numbers=[part]), all_blocks, part * count)


def copy(name: str, size: int) -> Case:
    return Case(
        Call("update_copy", name, [DATA[:size]], output=digest(name, DATA[:size]) + DATA[:size]),
        blocks(name, size),
        size,
    )


def squeezes(name: str, part: int, count: int) -> Case:
    call, all_blocks, _ = message("squeezes", name, 34, part * (count + 1))
    return Case(replace(call, numbers=[part]), all_blocks - blocks(name, 34, part), count)


def disturbance(name: str) -> Case:
    return Case(Call("disturbance", name, [DATA[:64], bytes(2048)], output=digest(name, DATA[:64])), 0)


def keyed(name: str, size: int) -> Case:
    tag = getattr(hashlib, name)(DATA[:size], key=KEY).digest()
    return Case(Call("keyed", name, [KEY, DATA[:size]], output=tag), 1 + blocks(name, size))


def chain(name: str, prefix_bytes: int, value_bytes: int, steps: int) -> Case:
    value = bytes(value_bytes)
    for step in range(steps):
        value = digest(name, bytes(prefix_bytes - 1) + bytes([step]) + value, value_bytes)
    call = Call("chain", name, [bytes(prefix_bytes)], [steps], value)
    return Case(call, steps * blocks(name, prefix_bytes + value_bytes, value_bytes), steps)


def _tag(name: str, key: bytes, data: bytes) -> bytes:
    return hmac.digest(key, data, name.replace("-", "_"))


def mac(task: str, name: str, size: int, key: bytes = KEY) -> Case:
    call = Call(task, name, [key, DATA[:size]], output=_tag(name, key, DATA[:size]))
    return Case(call, hmac_blocks(name, size) + 2 * (task == "hmac_with_new_key"))


def pbkdf2(name: str, iterations: int) -> Case:
    key = hashlib.pbkdf2_hmac(name.replace("-", "_"), KEY, DATA[:16], iterations)
    call = Call("pbkdf2", name, [KEY, DATA[:16]], [iterations], key)
    return Case(call, 2 + iterations * hmac_blocks(name, len(key)), iterations)


def hkdf(name: str, size: int) -> Case:
    salt, info, key, block, count = DATA[:32], DATA[32:48], b"", b"", 4 + hmac_blocks(name, len(KEY))
    while len(key) < size:
        step = block + info + bytes([1 + len(key) // find_algorithm(name).digest_bytes])
        block = _tag(name, _tag(name, salt, KEY), step)
        key, count = key + block, count + hmac_blocks(name, len(step))
    return Case(Call("hkdf", name, [KEY, salt, info], output=key[:size]), count)


def kmac(task: str, name: str, size: int, tag_bytes: int = 32) -> Case:
    kind = KMAC128 if name == "shake128" else KMAC256
    tag = kind.new(key=KEY, custom=CUSTOM, data=DATA[:size], mac_len=tag_bytes).digest()
    start = 2 if task in ("kmac", "kmac_in_parts") else 0
    return Case(Call(task, name, [KEY, DATA[:size], CUSTOM], output=tag), start + blocks(name, size + 3, tag_bytes))


def cshake(name: str, size: int) -> Case:
    output = (cSHAKE128 if name == "shake128" else cSHAKE256).new(data=DATA[:size], custom=CUSTOM).read(32)
    return Case(Call("cshake", name, [b"", DATA[:size], CUSTOM], output=output), 1 + blocks(name, size))


def batch(task: str, job: Case, inputs: Sequence[bytes], count: int, filled: bool = False) -> Case:
    """Of so many jobs like one call. If they are `filled`, that is not timed."""
    assert isinstance(job.call.output, bytes)
    call = Call(task, job.call.algorithm, inputs, [count, filled, *job.call.numbers], count * job.call.output)
    return Case(call, count * job.blocks, count * job.units)


def chains(name: str, prefix_bytes: int, value_bytes: int, steps: int, count: int, filled: bool = False) -> Case:
    inputs = [bytes(prefix_bytes), bytes(value_bytes)]
    return batch("batch_of_chains", chain(name, prefix_bytes, value_bytes, steps), inputs, count, filled)


def moved(case: Case, inputs: str = "main_ram", output: str = "main_ram", offset: int = 0) -> Case:
    """With its inputs and its output in these memories, and so far off alignment."""
    parts = [At(part, inputs, offset) for part in case.call.inputs if isinstance(part, bytes)]
    assert isinstance(case.call.output, bytes)
    return case._replace(call=replace(case.call, inputs=parts, output=At(case.call.output, output, offset)))


def context_in(memory: str, name: str, size: int) -> Case:
    call, count, _ = message("in_parts", name, size)
    return Case(replace(call, inputs=[*call.inputs, At(bytes(CONTEXT_ROOM), memory)]), count)
