"""Adds the simulation's cycles of each instruction up by function."""

from bisect import bisect_right
from collections import Counter
from pathlib import Path

from hashsoc.soc.image import functions_of

ELSEWHERE = "(outside the program)"


def cycles_by_function(counts: Path, program: Path) -> Counter[str]:
    functions = functions_of(program)
    starts, total = [start for start, _, _ in functions], Counter[str]()
    for line in counts.read_text().splitlines():
        address, cycles = map(int, line.split())
        _, end, name = functions[index - 1] if (index := bisect_right(starts, address)) else (0, 0, "")
        total[name if address < end else ELSEWHERE] += cycles
    return total


def table(cycles: Counter[str]) -> str:
    total = cycles.total()
    rows = (f"{count:>14,} {count / total:>7.1%}  {name}" for name, count in cycles.most_common())
    return "\n".join([f"{'cycles':>14} {'share':>7}  function", *rows, f"{total:>14,} {1:>7.1%}  total"])
