"""`hashsoc bench`: hardware against software, in the CPU's cycles."""

import csv
import json
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import click

from hashsoc.evaluation.speed import Result, slopes
from hashsoc.gateware.catalog import DEFAULT_CORES, Algorithm, Core
from hashsoc.gateware.names import algorithms_of, plain_core, select_algorithms
from hashsoc.gateware.plugins import all_algorithms
from hashsoc.host import board_options, options
from hashsoc.host.client import benchmark
from hashsoc.host.client.benchmark import Method
from hashsoc.host.client.shell import Platform
from hashsoc.host.client.target import Target, smallest_soc
from hashsoc.soc.memories import Machine
from hashsoc.soc.tools.files import replace_file

FORMAT_VERSION = 1

log = logging.getLogger("hashsoc")


def _count(name: str, most: int, meaning: str) -> Callable[[Any], Any]:
    return click.option(name, type=click.IntRange(1, most), metavar="N", help=meaning)


def _sizes(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...]:
    if text is None:
        return ()
    numbers = (click.INT(each, option, context) for each in text.split(","))
    return tuple(dict.fromkeys(click.IntRange(0, benchmark.MAX_SIZE)(n, option, context) for n in numbers))


def _plot_file(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise click.BadParameter("the name must end in .svg, .png or .pdf")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"the folder {path.parent} does not exist")
    return path


def _check_source(source: str, sizes: Sequence[int], offset: int, machine: Machine) -> None:
    """The firmware would refuse the same, but only after the build."""
    if source == "ram":
        return
    if not (chip := getattr(machine.memories, source)):
        remedy = "--dram" if machine.memories.flash else "--board, such as --board ulx3s"
        raise click.UsageError(f"--source {source} needs {remedy}")
    if max(sizes) + offset > chip.size:
        raise click.UsageError(f"{max(sizes):,} bytes do not fit {machine.name}'s {source} of {chip.size:,}")


def _choose(names: str | None, available: Sequence[Algorithm], method: Method) -> list[Algorithm]:
    """`all` is all that are available. The default is one for each core, with a 256-bit digest if it has one."""
    if names is not None and select_algorithms(names) is not all_algorithms():
        named = list(select_algorithms(names))
        for each in named:
            if lacking := method.lacked_by(each):
                raise click.UsageError(f"{each.name} has no {lacking}")
        return named
    usable = [each for each in available if not method.lacked_by(each)]
    if not usable:
        raise click.UsageError("none of this SoC's algorithms can be measured this way")
    if names is not None:
        return usable
    one_each: dict[Core, Algorithm] = {}
    for algorithm in sorted(usable, key=lambda each: each.digest_bytes != 32):
        one_each.setdefault(plain_core(algorithm), algorithm)
    return [each for each in usable if each in one_each.values()]


def plan_socs(target: Target, names: str | None, method: Method) -> list[list[Algorithm]]:
    """The algorithms for each simulation. Idle cores slow one down, so it goes core by core unless it is given."""
    fixed = target.cores or target.choice.firmware or target.board.board
    _, cores = target.board.machine(target.cores, DEFAULT_CORES)
    available = algorithms_of(cores) if fixed or names is None else all_algorithms()
    groups: dict[object, list[Algorithm]] = {}
    for algorithm in _choose(names, available, method):
        groups.setdefault(fixed or smallest_soc([algorithm]), []).append(algorithm)
    return list(groups.values())


def run_benchmark(
    target: Target, names: str | None, sizes: Sequence[int], method: Method
) -> Iterator[tuple[Platform, list[Result]]]:
    """Each algorithm's results, as they are measured."""
    socs = plan_socs(target, names, method)  # this refuses a wrong name before a port is opened
    if target.port is not None:
        socs = [[]]
    for number, algorithms in enumerate(socs, 1):
        with target.connect(algorithms) as shell:
            if target.port is not None:
                on_board = shell.algorithm_names()
                algorithms = _choose(names, [each for each in all_algorithms() if each.name in on_board], method)
            for algorithm in algorithms:
                step = f", SoC {number} of {len(socs)}" * (len(socs) > 1)
                log.info("Measuring %s (%s)%s", algorithm.name, shell.platform, step)
                yield shell.platform, benchmark.measure(shell, algorithm, sizes, method)


def as_document(platforms: Sequence[Platform], results: Sequence[Result], method: Method) -> dict[str, object]:
    cores = ",".join(dict.fromkeys(platform.cores for platform in platforms))
    return {
        "format_version": FORMAT_VERSION,
        "platform": platforms[0]._replace(cores=cores)._asdict(),
        "method": method._asdict(),
        "results": [asdict(result) for result in results],
        "long_messages": [slope._asdict() for slope in slopes(results)],
    }


def _print_csv(platform: Platform, results: Sequence[Result]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*(field.name for field in fields(Result)), "target", "os", "clock_hz"])
    # A spreadsheet would take such a label for a formula.
    labels = ["'" * label.startswith(tuple("=+-@")) + label for label in (platform.target, platform.os)]
    for result in results:
        cells = (json.dumps(cell) if isinstance(cell, bool) else cell for cell in asdict(result).values())
        writer.writerow([*cells, *labels, platform.clock_hz])


@click.command("bench")
@click.option("-a", "--algorithm", "names", metavar="A,B|all", help="Default: one for each of the SoC's cores.")
@click.option(
    "--sizes",
    metavar="N,M",
    callback=_sizes,
    help=f"Bytes, up to what the memory holds. Default: {','.join(map(str, benchmark.DEFAULT_SIZES))}.",
)
@click.option("--cold", is_flag=True, help="Empty the CPU's caches before each call.")
@click.option("--hmac", is_flag=True, help="Measure HMAC with a prepared key.")
@click.option("--kmac", is_flag=True, help="Measure KMAC with a prepared key.")
@click.option("--cshake", is_flag=True, help="Measure cSHAKE with a prepared customisation.")
@_count("--batch", benchmark.MAX_BATCH, "Hash N messages in one call.")
@_count("--update", benchmark.MAX_SIZE, "Hash in updates of N bytes.")
@_count("--squeeze", benchmark.MAX_SQUEEZE, "Take each size as output, N bytes a call.")
@_count("--steps", benchmark.MAX_STEPS, "Iterate N times. Each size is a prefix and a value together.")
@_count("--value", benchmark.MAX_VALUE, "With --steps: the value has at most N bytes. Default: a digest.")
@click.option(
    "--offset",
    type=click.IntRange(0, benchmark.MAX_OFFSET),
    default=0,
    metavar="K",
    help="Start each message K bytes past an aligned address.",
)
@click.option(
    "--source",
    type=click.Choice(["ram", "dram", "flash"], case_sensitive=False),
    default="ram",
    help="The memory that holds the messages. The last two need a board: --board or --port.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_plot_file,
    help="Also draw the speed-up, in an .svg, .png or .pdf file.",
)
@options.port
@options.baud
@options.cores
@board_options.simulated_board
@options.software
@options.os
@options.firmware
def command(
    names: str | None, sizes: Sequence[int], as_json: bool, as_csv: bool, plot: Path | None, **given: Any
) -> None:
    """Measure cycles per message, in hardware and in software."""
    options.refuse_together("json", as_json or None, csv=as_csv or None)
    method = Method(*map(given.pop, Method._fields)).checked()
    if method.steps and 0 in sizes:
        raise click.UsageError("with --steps, a size includes the value, so it cannot be 0")
    sizes = sizes or [size for size in benchmark.DEFAULT_SIZES if size or not method.steps]
    target = Target.of(**given).or_usual_port()
    if target.port is None:
        _check_source(method.source, sizes, method.offset, target.board.machine(target.cores, DEFAULT_CORES)[0])
    platforms: list[Platform] = []
    results: list[Result] = []
    try:
        for platform, measured in run_benchmark(target, names, sizes, method):
            platforms.append(platform)
            results += measured
    finally:  # a long run that fails, or is interrupted, keeps what it has measured
        if results and as_json:
            print(json.dumps(as_document(platforms, results, method), indent=2))
        elif results and as_csv:
            _print_csv(platforms[0], results)
        elif results:
            print(f"{method} ({platforms[0]})")
            benchmark.print_results(results, method)
    benchmark.require_agreement(results)
    if plot:
        from hashsoc.evaluation.report import plots  # Matplotlib takes a second to import

        replace_file(plot, plots.speedup(results, plot.suffix[1:].lower()))
