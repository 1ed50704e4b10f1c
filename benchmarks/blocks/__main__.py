"""The rate, area and clock of exported stream blocks: python -m benchmarks.blocks [ALGORITHM]..."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from hashsoc.evaluation.area import measure_area
from hashsoc.evaluation.clock import ROUTED, measure_clock
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import find_algorithm, plain_core
from hashsoc.host.export import files
from hashsoc.host.export.design import Block
from hashsoc.results import PUBLISHED
from hashsoc.soc.generate import c_name
from hashsoc.soc.tools.cells import FLIP_FLOPS
from hashsoc.soc.tools.files import replace_file
from hashsoc.soc.tools.programs import run

RESULTS = PUBLISHED / "blocks.json"
STANDARDS = ("sha256", "sha512", "sha3-256", "shake128", "blake2s", "blake2b")
MESSAGE_BYTES = 65536


def measure(algorithm: Algorithm, route: bool, folder: Path) -> dict[str, float | None]:
    block = Block(c_name(algorithm), algorithm, plain_core(algorithm), "axis", algorithm.digest_bytes)
    verilog, bench = folder / "block.v", folder / "bench.v"
    verilog.write_text(files.block_verilog(block))
    bench.write_text(files.testbench(block, [MESSAGE_BYTES]))
    run("iverilog", f"-P{block.name}_tb.WITH_STALLS=0", "-o", folder / "bench", verilog, bench)
    (cycles,) = map(int, re.findall(r"(\d+) cycles", run("vvp", folder / "bench")))
    area = measure_area(verilog, block.name, "ecp5")
    clock = measure_clock(verilog, block.name) if route else None
    return {
        "cycles": cycles,
        "core_cycles": round(MESSAGE_BYTES / algorithm.block_bytes * block.core.cycles_per_block),
        "luts": area.luts,
        "ffs": area.count(FLIP_FLOPS),
        "fmax_mhz": round(clock.fmax_hz / 1e6, 1) if clock and clock.source == ROUTED else None,
    }


@click.command()
@click.argument("names", metavar="[ALGORITHM]...", nargs=-1)
@click.option("--route/--no-route", default=True, help="Place and route, which takes minutes for each block.")
def main(names: tuple[str, ...], route: bool) -> None:
    """Measure the blocks, and put their rows in results/blocks.json."""
    for algorithm in map(find_algorithm, names or STANDARDS):
        with TemporaryDirectory() as folder:
            row = measure(algorithm, route, Path(folder))
        click.echo(f"{algorithm.name}: {row}")
        rows = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        replace_file(RESULTS, json.dumps(rows | {algorithm.name: row}, indent=1) + "\n")


if __name__ == "__main__":
    main()
