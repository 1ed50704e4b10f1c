"""`hashsoc report`: results as one self-contained page."""

from pathlib import Path

import click

from hashsoc.evaluation import results_file
from hashsoc.evaluation.report.page import render
from hashsoc.evaluation.results_file import Benchmark, Evaluation
from hashsoc.host.options import EXISTING_FILE
from hashsoc.results import PUBLISHED
from hashsoc.soc.tools.files import replace_file


@click.command("report")
@click.option("--bench", "bench_file", type=EXISTING_FILE, help="What `hashsoc bench --json` printed.")
@click.option("--eval", "eval_file", type=EXISTING_FILE, help="What `hashsoc eval` wrote with --json or --output.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), default="report.html", show_default=True
)
def command(bench_file: Path | None, eval_file: Path | None, output: str) -> None:
    """Write results as one HTML page, with plots and the studies' figures.

    With no file, it shows the figures that are published with this release.
    """
    if published := not (bench_file or eval_file):
        bench_file, eval_file = PUBLISHED / "speed.json", PUBLISHED / "cores.json"
    if any(file and file.resolve() == Path(output).resolve() for file in (bench_file, eval_file)):
        raise click.UsageError(f"--output would overwrite the results in {output}")
    benchmark = results_file.load(bench_file, Benchmark) if bench_file else None
    evaluation = results_file.load(eval_file, Evaluation) if eval_file else None
    page = render(benchmark, evaluation, published)
    if output == "-":
        click.echo(page.encode(errors="replace"), nl=False)
    else:
        replace_file(Path(output), page)
        click.echo(f"Wrote {output}", err=True)
