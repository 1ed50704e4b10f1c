"""What follows from an evaluation's rows, by the method of the GMU study."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from statistics import StatisticsError, correlation, geometric_mean

from hashsoc.evaluation.clock import ESTIMATED
from hashsoc.evaluation.results_file import Row
from hashsoc.evaluation.speed import ratio
from hashsoc.gateware.input_width import input_widths, name_at_width
from hashsoc.gateware.names import find_algorithm
from hashsoc.gateware.plugins import all_cores

BASELINES = {32: "sha256", 64: "sha512"}  # by digest size; each names both a core and its algorithm


@dataclass(frozen=True)
class Merit:
    """Of one row, or as a ratio to another. A figure that needs a clock is None without a routed one."""

    area: float | None  # LUTs
    bits_per_cycle_per_lut: float | None
    throughput: float | None  # Mbit/s, for long messages
    throughput_per_area: float | None
    empty_time: float | None  # microseconds
    short_time: float | None


@dataclass(frozen=True)
class Standing:
    core: str
    algorithm: str
    normalised: Merit  # to SHA-256 or SHA-512
    to_256: Merit | None  # of a 512-bit variant, to the same form at 256 bits


def merit(row: Row) -> Merit:
    bits_per_cycle = ratio(8 * find_algorithm(row.algorithm).block_bytes, row.cycles_per_block)
    mhz = None if row.clock_source == ESTIMATED else row.fmax_mhz
    throughput = bits_per_cycle * mhz if bits_per_cycle and mhz else None
    times = (ratio(cycles, mhz) for cycles in (row.empty_cycles, row.short_cycles))
    return Merit(row.luts, ratio(bits_per_cycle, row.luts), throughput, ratio(throughput, row.luts), *times)


def _left_out(rows: Sequence[Row]) -> set[str]:
    """The families whose figures from Yosys count in no mean. Its Spartan-3 counts say little of a design.

    Large cores do not fit the Gowin chip. If it counted for the others, one ranking would mix two kinds of mean.
    """
    routed = {(row.core, row.family) for row in rows if row.area_source == "yosys" and merit(row).throughput}
    return {"spartan3", *("gowin" for core, family in routed if family == "ecp5" and (core, "gowin") not in routed)}


def _compared(rows: Sequence[Row], others: Sequence[Row], left_out: set[str]) -> Merit:
    """For each figure, the geometric mean of its ratio over the families and tools that have it for both."""
    ours, theirs = ({(row.family, row.area_source): merit(row) for row in each} for each in (rows, others))
    if ("virtex5", "yosys") in ours.keys() & theirs and ours["virtex5", "yosys"].area:
        left_out = left_out | {"xc7"}  # Yosys maps the two alike, so they count once
    counted = theirs.keys() - {(family, "yosys") for family in left_out}
    pairs = [(own, theirs[place]) for place, own in ours.items() if place in counted]

    def mean(name: str) -> float | None:
        ratios = [each for own, other in pairs if (each := ratio(getattr(own, name), getattr(other, name)))]
        return geometric_mean(ratios) if ratios else None

    return Merit(*(mean(each.name) for each in fields(Merit)))


def _form_at_256_bits(name: str) -> str:
    """By its design, not its name: a family's plain form may differ between the two sizes."""
    designs: dict[str, tuple] = {core.name: (core.datapath, core.options) for core in all_cores()}
    designs |= {
        name_at_width(core, bits): (*designs[core.name], "wide")
        for core in all_cores()
        if (bits := input_widths(core)[-1]) > 64
    }
    family = name.partition("-")[0].replace("512", "256")
    alike = (other for other in designs if other.partition("-")[0] == family and designs[other] == designs.get(name))
    return next(alike, name)


def standings(rows: Sequence[Row]) -> list[Standing]:
    left_out = _left_out(rows)
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        groups.setdefault((row.core, row.algorithm), []).append(row)

    def standing(core: str, algorithm: str) -> Standing:
        own, baseline = groups[core, algorithm], BASELINES.get(find_algorithm(algorithm).digest_bytes, "")
        narrow = (
            baseline == "sha512"
            and "512" in algorithm
            and groups.get((_form_at_256_bits(core), algorithm.replace("512", "256")))
        )
        normalised = _compared(own, groups.get((baseline, baseline), []), left_out)
        return Standing(core, algorithm, normalised, _compared(own, narrow, left_out) if narrow else None)

    return [standing(*key) for key in groups]


def rank_correlation(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Spearman's. The standard library has it only from Python 3.12."""

    def ranks(values: Sequence[float]) -> list[float]:
        return [sum(other < value for other in values) + values.count(value) / 2 for value in values]

    try:
        return correlation(ranks([x for x, _ in pairs]), ranks([y for _, y in pairs])) if len(pairs) > 2 else None
    except StatisticsError:  # one side is constant
        return None
