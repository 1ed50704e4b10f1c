"""`hashsoc eval`: the area, clock and cycles of cores."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from hashsoc.evaluation import results_file
from hashsoc.evaluation.area import FAMILIES
from hashsoc.evaluation.check import WrongCore
from hashsoc.evaluation.jobs import Subject, subjects_of
from hashsoc.evaluation.metrics import merit, standings
from hashsoc.evaluation.results_file import Evaluation, Row
from hashsoc.evaluation.vendor_figures import VendorFigures, load_vendor_figures
from hashsoc.gateware.catalog import DEFAULT_CORES, Core
from hashsoc.gateware.names import find_core
from hashsoc.gateware.plugins import all_cores
from hashsoc.host.options import EXISTING_FILE
from hashsoc.host.tables import print_table
from hashsoc.soc.tools.files import replace_file


def _cores(_context: click.Context, _option: click.Parameter, names: str | None) -> Sequence[Core] | None:
    """Unlike a SoC, an evaluation may hold several forms of a family, and `all` is every form."""
    if names is None:
        return None
    cores = all_cores() if names.lower() == "all" else tuple(dict.fromkeys(map(find_core, names.split(","))))
    if wide := [core.name for core in cores if core.lanes > 1]:
        raise click.BadParameter(f"lanes belong to the engine, not to a core; evaluate {wide[0]}")
    return cores


def _families(context: click.Context, option: click.Parameter, names: str) -> Sequence[str]:
    choice = click.Choice(list(FAMILIES), case_sensitive=False)
    given = FAMILIES if names.lower() == "all" else names.split(",")
    return tuple(dict.fromkeys(choice.convert(name.strip(), option, context) for name in given))


def _subjects(cores: Sequence[Core], verilog: Path | None, families: Sequence[str]) -> list[Subject]:
    if verilog is None:
        return [subject for core in cores for subject in subjects_of(core, with_mapping="virtex5" in families)]
    # With its suffix, the name cannot be taken for that of a core of the catalogue.
    return [Subject(f"{verilog.stem}.v", cores[0], verilog.read_text(encoding="utf-8-sig", errors="replace"))]


def _refusal(wrong: WrongCore, trace: Path | None) -> click.ClickException:
    if trace is None:
        return click.ClickException(f"{wrong}; add `--trace core.fst` for the waveform")
    replace_file(trace, wrong.waveform())
    return click.ClickException(f"{wrong}; that message is the last in {trace}")


def _vendor_rows(figures: Sequence[VendorFigures], measured: Sequence[Row]) -> Iterator[Row]:
    """A vendor tool's area and clock, with the cycles measured here."""
    cycles = ("cycles_per_block", "fixed_cycles", "empty_cycles", "short_cycles")
    for given in figures:
        for own in {row.algorithm: row for row in measured if row.core == given.core}.values():
            row = Row(own.core, own.algorithm, given.family, given.tool, given.luts, ffs=given.ffs, error=own.error)
            yield replace(row, fmax_mhz=given.fmax_mhz, clock_source=given.tool, **{n: getattr(own, n) for n in cycles})


def _print_rows(rows: Sequence[Row]) -> None:
    def cells(row: Row) -> list[str]:
        derived = merit(row)
        per_klut = derived.bits_per_cycle_per_lut and 1000 * derived.bits_per_cycle_per_lut
        numbers = (row.luts, row.ffs, row.cycles_per_block, per_klut, row.fmax_mhz, derived.throughput)
        styles = (",", ",", "", ".2f", ".1f", ",.0f")
        shown = (
            "-" if number is None else format(number, style) for number, style in zip(numbers, styles, strict=True)
        )
        return [row.core, row.algorithm, row.family, "FAILED" if row.error else row.clock_source or "", *shown]

    numbers = ("LUTs", "FFs", "cycles\na block", "bits/cycle\n/1000 LUTs", "MHz", "Mbit/s")
    print_table(("core", "algorithm", "family", "clock", *numbers), map(cells, rows), text_columns=4)


def _add_to_file(path: Path, evaluation: Evaluation) -> None:
    merged = results_file.load(path, Evaluation).merged(evaluation) if path.exists() else evaluation
    replace_file(path, results_file.dumps(merged))


@click.command("eval")
@click.option("--cores", metavar="A,B|all", callback=_cores, help="`all` is every form. Default: sha256,keccak.")
@click.option("--family", "families", metavar="F,G", default="all", callback=_families, help=", ".join(FAMILIES) + ".")
@click.option(
    "--seeds",
    type=click.IntRange(0, 100),
    default=1,
    metavar="N",
    help="Take the best of N runs of place-and-route on ecp5 and gowin; 0 for no clock. Default: 1.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 10_000, min_open=True),
    default=60,
    metavar="MINUTES",
    help="For each run of a tool. Default: 60.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster. Default: on this machine.")
@click.option("--verilog", type=EXISTING_FILE, help="Your own `hash_core`, in place of the one core in --cores.")
@click.option(
    "--trace", type=click.Path(dir_okay=False, path_type=Path), help="An FST file for a wrong core's waveform."
)
@click.option("--import", "vendor_file", type=EXISTING_FILE, help="A CSV file of a vendor tool's areas and clocks.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Add the rows to this results file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    cores: Sequence[Core] | None,
    families: Sequence[str],
    seeds: int,
    timeout: float,
    scheduler: str | None,
    verilog: Path | None,
    trace: Path | None,
    vendor_file: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Measure the area, clock and cycles of cores.

    A core whose digests are wrong is refused. Jobs are cached, so a run that was interrupted goes on where it stopped.
    """
    from hashsoc.evaluation.sweep import Plan, evaluate  # `hashsoc --help` need not wait for Dask

    if verilog and (len(cores or ()) != 1 or vendor_file):
        raise click.UsageError("--verilog needs --cores with the one core that it stands in for, and no --import")
    # Whatever can be refused is, before hours of work.
    vendor = load_vendor_figures(vendor_file) if vendor_file else []
    if output and output.exists():
        results_file.load(output, Evaluation)
    if output and not output.parent.is_dir():
        raise click.UsageError(f"the folder {output.parent} does not exist")

    chosen = dict.fromkeys([*(cores or (() if vendor else DEFAULT_CORES)), *(find_core(each.core) for each in vendor)])
    try:
        measured = evaluate(_subjects(list(chosen), verilog, families), Plan(families, seeds, 60 * timeout), scheduler)
    except WrongCore as wrong:
        raise _refusal(wrong, trace) from None
    evaluation = replace(measured, results=[*measured.results, *_vendor_rows(vendor, measured.results)])
    if as_json:
        rows = [asdict(row) | {"derived": asdict(merit(row))} for row in evaluation.results]
        summary = [asdict(standing) for standing in standings(evaluation.results)]
        click.echo(results_file.dumps(evaluation, results=rows, standings=summary), nl=False)
    else:
        _print_rows(evaluation.results)
    if output:
        _add_to_file(output, evaluation)
    if failed := [row for row in evaluation.results if row.error]:
        raise click.ClickException(f"{len(failed)} of {len(evaluation.results)} rows failed, first {failed[0].core}")
