"""What the firmware's benchmark measures, and what follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec

SLOPE_SIZES = (4096, 16384)
Figure = Annotated[float, msgspec.Meta(ge=0, lt=1e15)]  # NaN fails these bounds too


@dataclass(frozen=True)
class Result:
    """None stands for what an absent engine would have given."""

    algorithm: str
    bytes: Annotated[int, msgspec.Meta(ge=0, lt=2**40)]
    hw_cycles: Figure | None
    sw_cycles: Figure | None
    speedup: Figure | None
    verified: bool | None
    job_build_cycles: Figure | None
    speedup_with_jobs: Figure | None = None  # of a batch whose jobs are built for one run


class Slope(NamedTuple):
    """A long message's cycles a byte, free of the call's fixed cost."""

    algorithm: str
    hw_cycles_per_byte: float | None
    sw_cycles_per_byte: float | None


def ratio(above: float | None, below: float | None, digits: int | None = None) -> float | None:
    if not (above and below):
        return None
    return above / below if digits is None else round(above / below, digits)


def slopes(results: Sequence[Result]) -> list[Slope]:
    def slope(short: float | None, long: float | None) -> float | None:
        return ratio(long - short, SLOPE_SIZES[1] - SLOPE_SIZES[0], 4) if short and long else None

    shorts, longs = ({each.algorithm: each for each in results if each.bytes == size} for size in SLOPE_SIZES)
    return [
        Slope(name, slope(shorts[name].hw_cycles, long.hw_cycles), slope(shorts[name].sw_cycles, long.sw_cycles))
        for name, long in longs.items()
        if name in shorts
    ]
