"""The speed-up as a picture, for `bench --plot` and the manual."""

import io
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from hashsoc.evaluation.speed import Result

# Names are never read as formulas, and the same figures give the same file.
STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "hashsoc", "font.size": 9}
# Many algorithms have nearly the same figures, so a line must show through another, and in any colour vision. These are
# Okabe and Ito's colours. The three lengths share no factor, so no two lines look the same.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9")
DASHES = ("solid", "dashed", "dotted", "dashdot")
MARKERS = "oxs+^"
LEGEND_ROWS = 20


def _logarithmic(axes: Axes) -> None:
    axes.set(xscale="log", yscale="log")
    for axis, (low, high) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
        axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        axis.set_minor_formatter(NullFormatter())


@matplotlib.rc_context(STYLE)
def speedup(results: Iterable[Result], kind: str = "svg") -> bytes:
    """A line for each algorithm. The empty message has no place on a logarithmic axis."""
    figure, content = Figure(figsize=(9, 4.8), layout="constrained"), io.BytesIO()
    axes = figure.subplots()
    axes.set(xlabel="message, bytes", ylabel="speed-up: software cycles / hardware cycles", axisbelow=True)
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    shown = [each for each in results if each.bytes > 0 and each.speedup]
    ends = {}
    for number, (name, group) in enumerate(groupby(shown, lambda each: each.algorithm)):
        sizes, values = zip(*sorted((each.bytes, each.speedup or 0) for each in group), strict=True)
        colour, dashes, marker = (each[number % len(each)] for each in (COLOURS, DASHES, MARKERS))
        (line,) = axes.plot(sizes, values, color=colour, linestyle=dashes, marker=marker, fillstyle="none", label=name)
        ends[line] = values[-1]
    if shown:
        _logarithmic(axes)
        as_they_end = sorted(ends, key=lambda line: -ends[line])
        columns = -(-len(axes.lines) // LEGEND_ROWS)
        figure.legend(handles=as_they_end, loc="outside right upper", frameon=False, ncols=columns, handlelength=4)
    figure.savefig(content, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()
