"""What each call of the API costs an application, beside the blocks that it needs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from benchmarks.api import cases
from benchmarks.api.cases import DATA, KEY, Case, message, moved
from benchmarks.harness.program import Program, in_software
from benchmarks.harness.tables import Cells, Documents, Row, each_of, on_both_engines, tabulated
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of, find_algorithm, select_cores

TASKS = [Path(__file__).with_name(name) for name in ("hashes.c", "macs.c", "batches.c")]
DEFAULT = Program(TASKS)
OTHERS = Program(TASKS, cores=select_cores("sha512,blake2s,blake2b,ascon"))
ULX3S = Program(TASKS[:1], board="ulx3s")
HEADLINES = ("sha256", "sha3-256", "shake128", "sha512", "blake2s", "blake2b")
STANDARDS = (*HEADLINES, "shake256", "ascon-hash256", "ascon-xof128")  # the rest differ from one only in sizes
MOST_SHORT_BLOCKS = 8  # software takes longer for more, and is timed in one placement

# The manual's table.
CALLS = {
    "SHA-256 of 55 bytes, in one call": message("hash", "sha256", 55),
    "SHA-256 of 55 bytes, by init, update and final": message("in_parts", "sha256", 55),
    **{
        f"{title} in {part:,}-byte updates (cycles per byte)": cases.updates(find_algorithm(title).name, part, count)
        for title, parts in {
            "SHA-256": {1: 2048, 4: 2048, 64: 256, 100: 160, 256: 64, 1024: 16},
            "SHA3-256": {256: 64, 1024: 16},
        }.items()
        for part, count in parts.items()
    },
    "SHAKE128 of 34 bytes, to 504 bytes of output": message("first_squeeze", "shake128", 34, 504),
    "A further 168 bytes of SHAKE128": cases.squeezes("shake128", 168, 1),
    "A further 3 bytes of SHAKE128, on average": cases.squeezes("shake128", 3, 448),
    "Keyed BLAKE2s of 32 bytes": cases.keyed("blake2s", 32),
    "HMAC-SHA-256 of 32 bytes, with a new key": cases.mac("hmac_with_new_key", "sha256", 32),
    "HMAC-SHA3-256 of 32 bytes, with a new key": cases.mac("hmac_with_new_key", "sha3-256", 32),
    "HMAC-SHA-256 of 32 bytes, with a prepared key": cases.mac("hmac", "sha256", 32),
    "Verifying that HMAC": cases.mac("hmac_verify", "sha256", 32),
    "HKDF-SHA-256, to 32 bytes": cases.hkdf("sha256", 32),
    "One iteration of PBKDF2-HMAC-SHA-256": cases.pbkdf2("sha256", 200),
    "cSHAKE128 of 32 bytes": cases.cshake("shake128", 32),
    "KMAC128 of 32 bytes": cases.kmac("kmac", "shake128", 32),
    "KMAC128 of 32 bytes, with a prepared key": cases.kmac("kmac_with_prepared_key", "shake128", 32),
    "A job in a batch of 16 SHA-256 hashes of 55 bytes": cases.batch(
        "batch_of_hashes", message("hash", "sha256", 55), [DATA[:55]], 16
    ),
    "One step of a SHA-256 hash chain": cases.chain("sha256", 23, 32, 255),
    "One step of a SHAKE256 hash chain": cases.chain("shake256", 48, 16, 255),
    "One step in a batch of SHAKE256 chains": cases.chains("shake256", 48, 16, 15, 64, filled=True),
    "What a 64-byte update adds to the caller's own loop over 2 KiB": cases.disturbance("sha256"),
}


def cases_of(name: str) -> Iterator[tuple[str, Case]]:
    """Every call that an algorithm has, mostly at sizes that the manual's table lacks."""
    algorithm = find_algorithm(name)
    yield "find", cases.lookup(name)
    yield "hash of 13 bytes", message("hash", name, 13)
    yield "hash of 1,000 bytes, unaligned", moved(message("hash", name, 1000), offset=1)
    yield "3 segments of 90 bytes in all", cases.segments(name, 90)
    yield "init, update of 300 bytes, final", message("in_parts", name, 300)
    yield "64 updates of 7 bytes", cases.updates(name, 7, 64)
    yield "copy of 333 bytes, unaligned", moved(cases.copy(name, 333), offset=3)
    yield "chain of 7 steps", cases.chain(name, 5, 24, 7)
    yield "batch of 8 chains", cases.chains(name, 5, 24, 2, 8)
    for kind in ("hashes", "continuations"):
        yield f"batch of 8 {kind}", cases.batch(f"batch_of_{kind}", message("hash", name, 40), [DATA[:40]], 8)
    if algorithm.extendable:
        yield "xof to 300 bytes", message("xof", name, 40, 300)
        yield "100 squeezes of 5 bytes", cases.squeezes(name, 5, 100)
        yield "batch of 8 xofs", cases.batch("batch_of_xofs", message("xof", name, 40, 48), [DATA[:40]], 8)
    elif algorithm.digest_bytes <= algorithm.block_bytes:
        yield "HMAC with a new key, unaligned", moved(cases.mac("hmac_with_new_key", name, 77, KEY[:21]), offset=1)
        yield "HMAC verified, unaligned", moved(cases.mac("hmac_verify", name, 77), offset=1)
        yield "HMAC in parts", cases.mac("hmac_in_parts", name, 77)
        yield "PBKDF2 of 1 iteration", cases.pbkdf2(name, 1)
        yield "HKDF to 100 bytes", cases.hkdf(name, 100)
        yield "batch of 8 HMACs", cases.batch("batch_of_hmacs", cases.mac("hmac", name, 40), [DATA[:40], KEY], 8)
    if algorithm.keyed:
        yield "keyed, of 200 bytes", cases.keyed(name, 200)
    if name.startswith("shake"):
        yield "KMAC of 200 bytes, unaligned", moved(cases.kmac("kmac", name, 200, 21), offset=1)
        yield "KMAC in parts", cases.kmac("kmac_in_parts", name, 77)
        yield "KMAC from a copied context", cases.kmac("kmac_from_a_copy", name, 32)
        yield "cSHAKE of 200 bytes", cases.cshake(name, 200)


def cases_on_the_board(name: str) -> Iterator[tuple[str, Case]]:
    for memory in ("dram", "spiflash"):
        yield f"hash of 55 bytes in {memory}", moved(message("hash", name, 55), memory)
        yield f"16 updates of 100 bytes in {memory}", moved(cases.updates(name, 100, 16), memory)
    yield "init, update of 300 bytes, final, with the context in dram", cases.context_in("dram", name, 300)


def program_for(name: str) -> Program:
    return DEFAULT if find_algorithm(name) in algorithms_of(DEFAULT_CORES) else OTHERS


def all_cases() -> Iterator[tuple[str, Program, Case]]:
    yield from ((title, program_for(case.call.algorithm), case) for title, case in CALLS.items())
    yield "wipe of a context", DEFAULT, cases.wipe("sha256", 448)
    for name in STANDARDS:
        yield from ((f"{name}: {title}", program_for(name), case) for title, case in cases_of(name))
    for name in HEADLINES[:2]:
        yield from ((f"{name}: {title}", ULX3S, case) for title, case in cases_on_the_board(name))


@cache
def under_zephyr(is_default: bool) -> Program:
    return replace(DEFAULT if is_default else OTHERS, os="zephyr")


@cache
def cycles_a_block(name: str, engine: str) -> float:
    size = 16 * find_algorithm(name).block_bytes
    one, two = (replace(message("hash", name, each).call, engine=engine) for each in (size, 2 * size))
    return (program_for(name).long(two, runs=2) - program_for(name).long(one, runs=2)) / 16


def in_the_manual(program: Program, case: Case) -> Cells:
    call, blocks, units = case
    cells = on_both_engines(program, call, units, is_long_in_software=blocks > MOST_SHORT_BLOCKS)
    zephyr = under_zephyr(program is DEFAULT).short(call).median
    return {
        **{heading: cells.pop(heading) for heading in ("hw cycles", "at worst")},
        "under Zephyr": each_of(zephyr, units),
        "the core alone": each_of(blocks * cycles_a_block(call.algorithm, "hw"), units),
        **cells,
    }


def gaps(program: Program, case: Case) -> Cells:
    """Whole tasks, in one placement. `gap` is what the hardware's call takes beyond the core's own cycles."""
    call, blocks, _ = case
    hw, sw = program.long(call, runs=2), program.long(in_software(call), runs=2 if blocks <= MOST_SHORT_BLOCKS else 1)
    core, sw_blocks = (round(blocks * cycles_a_block(call.algorithm, engine)) for engine in ("hw", "sw"))
    cells: Cells = {"gap": hw - core, "hw cycles": hw, "core": core, "sw cycles": sw, "sw blocks": sw_blocks}
    return cells | ({} if program.board else {"Zephyr": under_zephyr(program is DEFAULT).long(call, runs=3)})


def copy_rate(name: str) -> Cells:
    call, _, size = moved(cases.copy(name, len(DATA)), "spiflash", "dram")
    return {"cycles per byte": f"{ULX3S.long(call) / size:.3f}"}


@tabulated
def rows() -> Iterator[Row]:
    for name in HEADLINES:
        short = partial(on_both_engines, program_for(name), message("hash", name, 64).call)
        yield Row("short-messages", name, short, "algorithm")
    for title, program, case in all_cases():
        table, cells = ("calls", in_the_manual) if title in CALLS else ("gaps", gaps)
        yield Row(table, title, partial(cells, program, case))
    for title in ("SHA-256", "SHAKE128"):
        yield Row("copies", f"{title}, flash to DRAM", partial(copy_rate, find_algorithm(title).name))


def measure(chosen: re.Pattern[str]) -> Documents:
    documents = rows(chosen)
    documents["api"]["tables"]["gaps"].sort(key=lambda row: -row["gap"])
    return documents
