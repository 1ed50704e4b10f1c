"""What follows from an evaluation's rows, by the method of the GMU study."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from statistics import StatisticsError, correlation, geometric_mean

from hashsoc.evaluation.clock import ESTIMATED
from hashsoc.evaluation.results_file import Row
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


def ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above and below else None


def merit(row: Row) -> Merit:
    bits_per_cycle = ratio(8 * find_algorithm(row.algorithm).block_bytes, row.cycles_per_block)
    mhz = None if row.clock_source == ESTIMATED else row.fmax_mhz
    throughput = bits_per_cycle * mhz if bits_per_cycle and mhz else None
    times = (ratio(cycles, mhz) for cycles in (row.empty_cycles, row.short_cycles))
    return Merit(row.luts, ratio(bits_per_cycle, row.luts), throughput, ratio(throughput, row.luts), *times)


def _counted(rows: Sequence[Row]) -> list[Row]:
    """Yosys maps 7-series as it does Virtex-5, so they count once. Its Spartan-3 counts say little of a design."""
    has_virtex5 = any((row.family, row.area_source) == ("virtex5", "yosys") and row.luts for row in rows)
    left_out = {"spartan3", "xc7"} if has_virtex5 else {"spartan3"}
    return [row for row in rows if row.area_source != "yosys" or row.family not in left_out]


def _is_gowin_partial(rows: Sequence[Row]) -> bool:
    """Large cores do not fit that chip. If it counted for the others, one ranking would mix two kinds of mean."""
    routed = {(row.core, row.family) for row in rows if row.area_source == "yosys" and merit(row).throughput}
    return any(family == "ecp5" and (core, "gowin") not in routed for core, family in routed)


def _compared(rows: Sequence[Row], others: Sequence[Row]) -> Merit:
    """For each figure, the geometric mean of its ratio over the families and tools that have it for both."""
    by_place = {(other.family, other.area_source): merit(other) for other in others}
    shared = _counted([row for row in rows if (row.family, row.area_source) in by_place])
    pairs = [(merit(row), by_place[row.family, row.area_source]) for row in shared]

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
    left_out = ("gowin", "yosys") if _is_gowin_partial(rows) else None
    groups: dict[tuple[str, str], list[Row]] = {(row.core, row.algorithm): [] for row in rows}
    for row in rows:
        if (row.family, row.area_source) != left_out:
            groups[row.core, row.algorithm].append(row)

    def standing(core: str, algorithm: str) -> Standing:
        own, baseline = groups[core, algorithm], BASELINES.get(find_algorithm(algorithm).digest_bytes, "")
        narrow = (
            baseline == "sha512"
            and "512" in algorithm
            and groups.get((_form_at_256_bits(core), algorithm.replace("512", "256")))
        )
        normalised = _compared(own, groups.get((baseline, baseline), []))
        return Standing(core, algorithm, normalised, _compared(own, narrow) if narrow else None)

    return [standing(*key) for key in groups]


def rank_correlation(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Spearman's. The standard library has it only from Python 3.12."""

    def ranks(values: Sequence[float]) -> list[float]:
        return [sum(other < value for other in values) + values.count(value) / 2 for value in values]

    try:
        return correlation(ranks([x for x, _ in pairs]), ranks([y for _, y in pairs])) if len(pairs) > 2 else None
    except StatisticsError:  # one side is constant
        return None
