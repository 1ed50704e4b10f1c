"""What everyday calls cost an application."""

import hashlib
import hmac
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness.program import Call, Program
from benchmarks.harness.tables import Row, on_both_engines, tabulated
from hashsoc.gateware.names import find_algorithm
from hashsoc.host.client.target import smallest_soc

TASKS = [Path(__file__).with_name("tasks.c")]
STANDARDS = ("sha256", "sha3-256", "shake128", "sha512", "blake2s", "blake2b")
DATA = random.Random(0).randbytes(16384)
KEY = DATA[-32:]


def digest(name: str, message: bytes, size: int = 0) -> bytes:
    if name.startswith("shake"):
        return hashlib.new(name.replace("shake", "shake_"), message).digest(size or find_algorithm(name).digest_bytes)
    return hashlib.new(name.replace("-", "_"), message).digest()


def of_message(task: str, name: str, size: int, *numbers: int, output_bytes: int = 0) -> Call:
    return Call(task, name, [DATA[:size]], numbers, digest(name, DATA[:size], output_bytes))


def chain(name: str, prefix_bytes: int, value_bytes: int, steps: int) -> Call:
    value = bytes(value_bytes)
    for step in range(steps):
        value = digest(name, bytes(prefix_bytes - 1) + bytes([step]) + value, value_bytes)
    return Call("chain", name, [bytes(prefix_bytes)], [steps], value)


@tabulated
def measure() -> Iterator[Row]:
    for name in STANDARDS:
        own = Program(TASKS, cores=smallest_soc([find_algorithm(name)]))
        yield Row("short-messages", name, partial(on_both_engines, own, of_message("hash", name, 64)), "algorithm")

    program = Program(TASKS)

    def row(name: str, call: Call, units: int = 1) -> Row:
        return Row("everyday", name, partial(on_both_engines, program, call, units, is_long_in_software=units > 1))

    yield row("SHA-256 of 55 bytes, in one call", of_message("hash", "sha256", 55))
    yield row("SHA-256 of 55 bytes, by init, update and final", of_message("in_parts", "sha256", 55))
    for title, parts in (("SHA-256", (64, 256, 1024)), ("SHA3-256", (256, 1024))):
        for part in parts:
            call = of_message("updates", find_algorithm(title).name, len(DATA), part)
            yield row(f"{title} in {part:,}-byte updates (cycles per byte)", call, len(DATA))
    yield row(
        "SHAKE128 of 34 bytes, to 504 bytes of output", of_message("first_squeeze", "shake128", 34, output_bytes=504)
    )
    yield row("A further 168 bytes of SHAKE128", of_message("further_squeeze", "shake128", 34, output_bytes=336))
    yield row("One step of a SHA-256 hash chain", chain("sha256", 23, 32, 255), 255)
    yield row("One step of a SHAKE256 hash chain", chain("shake256", 48, 16, 255), 255)
    tag = hmac.digest(KEY, DATA[:32], "sha256")
    yield row("Preparing an HMAC-SHA-256 key", Call("hmac", "sha256", [KEY, DATA[:32]], [True], tag))
    yield row("HMAC-SHA-256 of 32 bytes, with a prepared key", Call("hmac", "sha256", [KEY, DATA[:32]], [False], tag))
    derived = hashlib.pbkdf2_hmac("sha256", KEY, DATA[:16], 200)
    yield row("One iteration of PBKDF2-HMAC-SHA-256", Call("pbkdf2", "sha256", [KEY, DATA[:16]], [200], derived), 200)
    call = Call("disturbance", "sha256", [DATA[:64], bytes(2048)], output=digest("sha256", DATA[:64]))
    yield row("What a 64-byte update adds to the caller's own loop over 2 KiB", call)
