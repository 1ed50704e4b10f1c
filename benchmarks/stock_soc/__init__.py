"""Hashing from the DRAM of a stock LiteX SoC, by the shell that its BIOS has loaded."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness.tables import Cells, Row, tabulated
from hashsoc.gateware.names import algorithms_of, find_algorithm
from hashsoc.host.client import benchmark
from hashsoc.host.client.link import PipeLink
from hashsoc.host.client.shell import Shell
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.description import Description
from support.stock_soc import build_with_bios, started_by_the_bios
from support.uart_session import PATIENCE_SECONDS, PROMPT

SIZES = {"64 bytes": 64, "4 KiB, which fits the L2 cache": 4096, "16 KiB, which does not": 16384}


def cycles(name: str) -> Cells:
    design = build_with_bios()
    soc = Description.load(design / "description.json")
    firmware = build_baremetal(soc, algorithms_of(soc.cores))
    with TemporaryDirectory() as folder, started_by_the_bios(design, firmware, Path(folder)) as session:
        session.until(PROMPT)
        shell = Shell(PipeLink(session.process), PATIENCE_SECONDS, PATIENCE_SECONDS)
        shell.synchronise()
        results = benchmark.measure(shell, find_algorithm(name), list(SIZES.values()), benchmark.Method())
    benchmark.require_agreement(results)
    return {heading: each.hw_cycles for heading, each in zip(SIZES, results, strict=True)}


@tabulated
def measure() -> Iterator[Row]:
    return (Row("stock-soc", name, partial(cycles, name), "algorithm") for name in ("SHA-256", "SHA3-256"))
