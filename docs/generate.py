"""Rewrites the docs' generated tables, from the gateware and the published results: python docs/generate.py"""

import json
import re
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

from litex.soc.interconnect.csr import CSRStatus, CSRStorage

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow.board import Board
from hashsoc.boards.flow.design import find_board
from hashsoc.evaluation.report import comparison, plots, studies
from hashsoc.evaluation.report.comparison import Cell, Table, shown
from hashsoc.evaluation.results_file import Benchmark, Evaluation, load
from hashsoc.evaluation.speed import slopes
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.engine.job import ERROR_CAUSES
from hashsoc.gateware.engine.top import HashEngine
from hashsoc.gateware.standalone.registers import REGISTERS
from hashsoc.host.export.design import raw_design
from hashsoc.results import PUBLISHED
from hashsoc.soc.peripherals.flash import flash_period

DOCS = Path(__file__).parent
STANDARDS = ("sha256", "sha512", "sha3-256", "shake128", "blake2s", "blake2b")
UNITS = {"µs": 1, "ms": 1e3, "s": 1e6}
GENERATED = re.compile(r"(<!-- table: (\S+) -->\n)(?:\|.*\n)*")


def register_tables() -> Iterator[tuple[str, Table]]:
    registers = HashEngine(DEFAULT_CORES).get_csrs(sort=True)
    event = {"ev_status": "Always 0.", "ev_pending": "Bit 0: the engine has become idle. Write 1 to clear it."}
    event["ev_enable"] = "Bit 0: let that raise the interrupt."
    access = {CSRStatus: "read", CSRStorage: "read, write"}
    rows = [
        (
            f"0x{4 * place:02x}",
            f"`{each.name}`",
            "read, write" if each.name == "ev_pending" else access.get(type(each), "write"),
            event.get(each.name) or each.description or "See below.",
        )
        for place, each in enumerate(registers)
    ]
    yield "registers", Table(("offset", "register", "access", "meaning"), rows)
    for name in ("control", "status"):
        fields = next(each for each in registers if each.name == name).fields.fields
        fields = [each for each in fields if each.description]
        bits = [f"{each.offset + each.size - 1}:" * (each.size > 1) + str(each.offset) for each in fields]
        lines = [(place, f"`{each.name}`", each.description) for place, each in zip(bits, fields, strict=True)]
        yield name, Table(("bits", "field", "meaning"), lines)
    yield (
        "errors",
        Table(("code", "name", "cause"), [(str(e.value), e.name, cause) for e, cause in ERROR_CAUSES.items()]),
    )


def result_tables() -> Iterator[tuple[str, Table]]:
    rows = load(PUBLISHED / "cores.json", Evaluation).results
    warm, cold = (load(PUBLISHED / name, Benchmark).results for name in ("speed.json", "speed-cold.json"))
    yield "speeds", comparison.speeds(warm)
    yield "cores", comparison.cores(rows)
    yield "mappings", comparison.mappings(rows)
    yield "best-forms", comparison.best_forms(rows)
    yield "score", studies.score(rows)
    yield "studies", studies.beside_luts(rows)
    yield "slices", studies.beside_slices(rows)
    yield "gmu", studies.beside_gmu(rows)
    by_size = {(each.algorithm, each.bytes): each for each in warm}
    lines = [
        (each.algorithm, each.bytes, w.hw_cycles, w.sw_cycles, w.speedup, each.hw_cycles, each.sw_cycles, each.speedup)
        for each in cold
        if (w := by_size.get((each.algorithm, each.bytes)))
    ]
    headings = ("algorithm", "bytes", "hw cycles", "sw cycles", "speed-up", "cold: hw", "sw", "speed-up")
    yield "sizes", Table(headings, lines)


def stored(name: str) -> Any:
    return json.loads((PUBLISHED / f"{name}.json").read_text())


def benchmark_tables() -> Iterator[tuple[str, Table]]:
    """Of what the programs in benchmarks/ have measured. Most keep their tables ready, as a list of rows."""
    for file in sorted(PUBLISHED.glob("*.json")):
        for name, rows in stored(file.stem).get("tables", {}).items():
            headings = list(dict.fromkeys(heading for row in rows for heading in row))
            yield name, Table(headings, [list(map(row.get, headings)) for row in rows])
    sphlib = stored("sphlib")
    races = [(name, each["hashsoc_cycles"], each["sphlib_cycles"]) for name, each in sphlib["results"].items()]
    headings = ("algorithm", "our cycles", "sphlib's", "theirs / ours")
    yield "sphlib", Table(headings, [(name, ours, theirs, theirs / ours) for name, ours, theirs in races])


def headline() -> Table:
    """The README's figures, for the cores of the ULX3S's default design, at its clock."""
    mhz = find_board("ulx3s").clock_hz / 1e6

    def row(file: str, table: str, name: str) -> Any:
        return next(each for each in stored(file)["tables"][table] if name in each.values())

    def rate(title: str, hw: Any, sw: Any) -> tuple[Cell, ...]:
        return title, *(f"{shown(mhz / each)} MB/s" for each in (hw, sw)), sw / hw, f"{shown(hw)} per byte"

    def time(title: str, hw: int, sw: int) -> tuple[Cell, ...]:
        units = [(each, next(unit for unit in UNITS if each / mhz < 1000 * UNITS[unit])) for each in (hw, sw)]
        return title, *(f"{shown(each / mhz / UNITS[unit])} {unit}" for each, unit in units), sw / hw, shown(hw)

    both = itemgetter("hw cycles", "sw cycles")
    long = {each.algorithm: each[1:] for each in slopes(load(PUBLISHED / "speed.json", Benchmark).results)}
    call, signing = partial(row, "api", "calls"), partial(row, "signatures", "signatures")
    boots = (row("boot", "boot", f"SLH-DSA-SHAKE-128s{how}")["cycles"] for how in ("", ", all in software"))
    lines = [
        rate("SHA-256 of a long message", *long["sha256"]),
        rate("SHA3-256 of a long message", *long["sha3-256"]),
        rate("SHAKE128 of a long message", *long["shake128"]),
        rate("SHA-256 in 64-byte updates", *both(call("SHA-256 in 64-byte updates (cycles per byte)"))),
        time("SHA-256 of 64 bytes", *both(row("api", "short-messages", "sha256"))),
        time("SHA3-256 of 64 bytes", *both(row("api", "short-messages", "sha3-256"))),
        time("HMAC-SHA-256 of 32 bytes, with a new key", *both(call("HMAC-SHA-256 of 32 bytes, with a new key"))),
        time("Verifying an SLH-DSA-SHAKE-128s signature", *both(signing("verify SLH-DSA-SHAKE-128s"))),
        time("Signing with SLH-DSA-SHAKE-128f", *both(signing("sign with SLH-DSA-SHAKE-128f"))),
        time("Secure boot of a 1 MiB program from flash", *boots),
    ]
    return Table((f"at {mhz:g} MHz", "with the engine", "in software", "speed-up", "cycles, with the engine"), lines)


def pin_periods() -> Table:
    def line(board: Board) -> tuple[Cell, ...]:
        ns = 1e9 / board.clock_hz
        return f"`{board.name}`", board.clock_hz / 1e6, flash_period(board.clock_hz) * ns, board.dram and ns

    lines = [line(find_board(name)) for name in BOARD_NAMES]
    return Table(("board", "MHz", "the flash's period", "the SDRAM's period"), lines)


def export_tables() -> Iterator[tuple[str, Table]]:
    registers = [(f"0x{each:02x}", f"`{each.name}`", *about) for each, about in REGISTERS.items()]
    yield "block-registers", Table(("offset", "register", "access", "meaning"), registers)
    plain, whole = (raw_design(DEFAULT_CORES[0], "hash_core", state_port).ports[2:] for state_port in (False, True))
    ports = [*plain, *(each for each in whole if each.name not in (port.name for port in plain))]
    lines = [(f"`{each.name}`", each.direction, len(each.signal), each.meaning) for each in ports]
    yield "raw-ports", Table(("port", "way", "bits", "meaning"), lines)
    measured = stored("blocks")
    lines = []
    for name in filter(measured.get, STANDARDS):
        cycles, own, luts, ffs, mhz = (
            measured[name][key] for key in ("cycles", "core_cycles", "luts", "ffs", "fmax_mhz")
        )
        lines.append((name, cycles, own, f"{100 * cycles / own - 100:.2f} %", luts, ffs, mhz or "not routed"))
    yield "blocks", Table(("algorithm", "cycles", "the core's", "more by", "LUTs", "flip-flops", "MHz"), lines)


def markdown(table: Table) -> str:
    rule = [
        "--:" if any(isinstance(cell, int | float) for cell in column) else "---"
        for column in zip(*table.rows, strict=True)
    ]
    lines = [table.headings, rule, *(map(shown, row) for row in table.rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    tables = dict([*register_tables(), *result_tables(), *benchmark_tables(), *export_tables()])
    tables |= {"headline": headline(), "pin-periods": pin_periods()}
    return {
        page: GENERATED.sub(lambda found: found[1] + markdown(tables[found[2]]), page.read_text(encoding="utf-8"))
        for page in (DOCS.parent / "README.md", *DOCS.glob("*.md"))
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
    results = [each for each in load(PUBLISHED / "speed.json", Benchmark).results if each.algorithm in STANDARDS]
    (DOCS / "speed-up.svg").write_bytes(plots.speedup(results))
