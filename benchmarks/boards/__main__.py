"""The clock and area of each board's default design, by seed: python -m benchmarks.boards [BOARD]... [--seed N]..."""

import hashlib
import json
import logging
from itertools import product
from pathlib import Path
from threading import Lock
from typing import Any

import click

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow.build import OPEN_FLOWS, SEEDS
from hashsoc.boards.flow.design import choose_design, find_board
from hashsoc.boards.flow.open_flow import source_names
from hashsoc.boards.flow.project import elaborate
from hashsoc.gateware.names import spell_cores
from hashsoc.host.options import DEFAULT_BAUD
from hashsoc.results import PUBLISHED
from hashsoc.soc.tools.files import replace_file
from hashsoc.soc.tools.programs import in_parallel

BOARDS = [name for name in BOARD_NAMES if find_board(name).toolchain in OPEN_FLOWS]
Run = dict[str, Any]


def _row(runs: list[Run]) -> dict[str, Any]:
    """Of one board, with the first seed's area: on Gowin, the count of LUTs varies a little with the placement."""
    first = runs[0]
    row = {"board": f"`{first['board']}`", "device": first["device"], "cores": f"`{first['cores']}`"}
    row |= {"LUTs": first["luts"], "flip-flops": first["ffs"], "block RAMs": first["brams"]}
    return row | {"clock, MHz": first["clock_mhz"]} | {f"seed {run['seed']} reaches": run["fmax_mhz"] for run in runs}


def merge(run: Run, file: Path) -> None:
    """It replaces the board's run with that seed, and all that routed another netlist."""
    before = json.loads(file.read_text())["runs"] if file.exists() else []
    alike = [each for each in before if each["board"] != run["board"] or each["netlist"] == run["netlist"]]
    by_job = {(each["board"], each["seed"]): each for each in (*alike, run)}
    runs = sorted(by_job.values(), key=lambda each: (BOARDS.index(each["board"]), each["seed"]))
    rows = [_row(own) for board in BOARDS if (own := [each for each in runs if each["board"] == board])]
    replace_file(file, json.dumps({"format_version": 1, "tables": {"boards": rows}, "runs": runs}, indent=1) + "\n")


@click.command()
@click.argument("boards", metavar="[BOARD]...", type=click.Choice(BOARDS), nargs=-1)
@click.option("--seed", "seeds", type=click.IntRange(1), metavar="N", multiple=True, default=SEEDS)
@click.option("--jobs", type=click.IntRange(1), metavar="N", default=2, help="Tools that run at once. Default: 2.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=PUBLISHED / "boards.json")
def main(boards: tuple[str, ...], seeds: tuple[int, ...], jobs: int, output: Path) -> None:
    """Route each board with seeds 1 to 3, as `hashsoc build` would, and merge the figures into results/boards.json."""
    designs = {name: choose_design(name, None, None, DEFAULT_BAUD) for name in boards or BOARDS}
    flows = {name: OPEN_FLOWS[design.board.toolchain] for name, design in designs.items()}
    projects = {name: elaborate(design) for name, design in designs.items()}
    made = in_parallel(lambda name: flows[name].synthesise(projects[name], designs[name]), designs, jobs)
    netlists, writing = dict(zip(designs, made, strict=True)), Lock()

    def measure(job: tuple[int, str]) -> None:
        seed, name = job
        design, flow = designs[name], flows[name]
        routed = flow.route(netlists[name], projects[name], design, seed)
        run: Run = {"board": name, "device": design.device.name, "cores": spell_cores(design.cores), "seed": seed}
        run |= {"clock_mhz": design.board.clock_hz / 1e6, "fmax_mhz": round(routed.timing.fmax_hz / 1e6, 1)}
        run |= zip(("luts", "ffs", "brams"), (routed.used[cell] for cell in flow.LUT_FF_BRAM), strict=True)
        path = source_names(routed.timing.path)
        run |= {"from": path[0], "to": path[-1]}
        with writing:
            click.echo(f"{run}; see {routed.folder}")
            merge(run | {"netlist": hashlib.sha256(netlists[name].read_bytes()).hexdigest()[:16]}, output)

    in_parallel(measure, product(seeds, designs), jobs)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s", force=True)
    main()
