"""Rewrites the docs' generated tables, from the gateware and the published results: python docs/generate.py"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from litex.soc.interconnect.csr import CSRStatus, CSRStorage

from hashsoc.evaluation.report import comparison, plots, studies
from hashsoc.evaluation.report.comparison import Table
from hashsoc.evaluation.results_file import Benchmark, Evaluation, load
from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.engine.job import ERROR_CAUSES
from hashsoc.gateware.engine.top import HashEngine
from hashsoc.gateware.standalone.registers import REGISTERS
from hashsoc.host.export.design import raw_design
from hashsoc.results import PUBLISHED

DOCS = Path(__file__).parent
STANDARDS = ("sha256", "sha512", "sha3-256", "shake128", "blake2s", "blake2b")
# The README's rows, of these tables.
HEADLINES = {
    "calls": "init, update|64-byte updates|further 168|SHA-256 hash chain|PBKDF2",
    "signatures": "128s|LMS|(key for|sign with) SLH-DSA-SHAKE",
}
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
    headings, lines, _ = comparison.speeds(warm)
    long, short = {line[0]: line[4:7] for line in lines}, stored("api")["tables"]["short-messages"]
    lines = [(*each.values(), *long[each["algorithm"]]) for each in short]
    yield "headline", Table((headings[0], headings[1], "at worst", *headings[2:7]), lines)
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
            lines = [list(map(row.get, headings)) for row in rows]
            yield name, Table(headings, lines)
            if name in HEADLINES:
                yield (
                    f"{name}-headline",
                    Table(headings, [line for line in lines if re.search(HEADLINES[name], line[0])]),
                )
    sphlib = stored("sphlib")
    races = [(name, each["hashsoc_cycles"], each["sphlib_cycles"]) for name, each in sphlib["results"].items()]
    headings = ("algorithm", "our cycles", "sphlib's", "theirs / ours")
    yield "sphlib", Table(headings, [(name, ours, theirs, theirs / ours) for name, ours, theirs in races])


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
    lines = [table.headings, rule, *(map(comparison.shown, row) for row in table.rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    tables = dict([*register_tables(), *result_tables(), *benchmark_tables(), *export_tables()])
    return {
        page: GENERATED.sub(lambda found: found[1] + markdown(tables[found[2]]), page.read_text(encoding="utf-8"))
        for page in (DOCS.parent / "README.md", *DOCS.glob("*.md"))
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
    results = [each for each in load(PUBLISHED / "speed.json", Benchmark).results if each.algorithm in STANDARDS]
    (DOCS / "speed-up.svg").write_bytes(plots.speedup(results))
