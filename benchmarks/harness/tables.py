"""Rows of figures, and the files in results/ that keep them. docs/generate.py copies each table into the manual."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from benchmarks.harness.program import Call, Program, in_software
from hashsoc.evaluation.report.comparison import Cell, shown
from hashsoc.results import PUBLISHED

Cells = dict[str, Cell]  # by heading
Documents = dict[str, Any]  # by the name of the file in results/, without its suffix
Benchmark = Callable[[re.Pattern[str]], Documents]


class Row(NamedTuple):
    table: str
    name: str
    measure: Callable[[], Cells]
    heading: str = "task"  # of the names


def stored(name: str) -> Any:
    file = PUBLISHED / f"{name}.json"
    return json.loads(file.read_text()) if file.exists() else {}


def tabulated(rows: Callable[[], Iterable[Row]]) -> Benchmark:
    """Makes a benchmark of its rows. Those whose names are not chosen keep their stored figures."""
    name = rows.__module__.rpartition(".")[2].replace("_", "-")

    def measure(chosen: re.Pattern[str]) -> Documents:
        before, tables = stored(name).get("tables", {}), {}
        for row in rows():
            lines = [each for each in before.get(row.table, []) if each.get(row.heading) == row.name]
            if chosen.search(row.name):
                cells = row.measure()
                print(f"{row.name}: ", ", ".join(f"{key} {shown(cell)}" for key, cell in cells.items()), flush=True)
                lines = [{row.heading: row.name} | cells]
            tables.setdefault(row.table, []).extend(lines)
        return {name: {"format_version": 1, "tables": tables}}

    return measure


def each_of(cycles: float, units: int) -> float:
    return round(cycles / units, 3) if units > 1 else round(cycles)


def speed_up(hw: float, sw: float, units: int = 1) -> Cells:
    return {"hw cycles": each_of(hw, units), "sw cycles": each_of(sw, units), "speed-up": round(sw / hw, 2)}


def on_both_engines(program: Program, call: Call, units: int = 1, is_long_in_software: bool = False) -> Cells:
    """The medians of a short task, for each of its `units`, and the hardware's worst placement."""
    hw = program.short(call)
    sw = program.long(in_software(call)) if is_long_in_software else program.short(in_software(call)).median
    return {"hw cycles": None, "at worst": each_of(hw.worst, units)} | speed_up(hw.median, sw, units)
