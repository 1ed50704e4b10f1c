"""The one command that measures all that is counted in cycles."""

import json
import re
from importlib import import_module

import click

from benchmarks.harness.program import Failure
from benchmarks.harness.tables import stored
from hashsoc.results import PUBLISHED
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.files import replace_file

NAMES = (
    "api",
    "batches",
    "signatures",
    "post_quantum",
    "boot",
    "mbedtls",
    "memories",
    "stock_soc",
    "zephyr",
    "serial_line",
    "speed",
)


@click.command()
@click.argument("names", type=click.Choice(NAMES), nargs=-1)
@click.option("--only", metavar="PATTERN", default="", type=re.compile, help="Measure only rows whose names hold this.")
@click.option("--check", is_flag=True, help="Write nothing, and fail if results/ has other figures.")
def main(names: tuple[str, ...], only: re.Pattern[str], check: bool) -> None:
    """Run these benchmarks, or all, and put their figures in results/."""
    stale = []
    for name in names or NAMES:
        try:
            documents = import_module(f"benchmarks.{name}").measure(only)
        except (BuildError, Failure) as error:
            raise click.ClickException(f"{name}: {error}") from None
        for file, document in documents.items():
            if not check:
                replace_file(PUBLISHED / f"{file}.json", json.dumps(document, indent=1) + "\n")
            elif document != stored(file):
                stale.append(name)
    if stale:
        raise click.ClickException(f"results/ is stale; run python -m benchmarks {' '.join(dict.fromkeys(stale))}")


if __name__ == "__main__":
    main()
