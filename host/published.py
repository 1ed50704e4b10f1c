"""What `hashsoc eval` has measured of each core on ECP5, by which a build is planned. A plug-in has no figures."""

from collections.abc import Sequence
from functools import cache

from hashsoc.evaluation.clock import ROUTED
from hashsoc.evaluation.results_file import Evaluation, Row, load
from hashsoc.gateware.catalog import Core
from hashsoc.results import PUBLISHED
from hashsoc.soc.tools import BuildError


@cache
def _rows() -> dict[str, Row]:
    return {row.core: row for row in load(PUBLISHED / "cores.json", Evaluation).results if row.family == "ecp5"}


def _rows_of(cores: Sequence[Core]) -> list[Row]:
    return [_rows()[core.name] for core in cores if core.name in _rows()]


def core_lut4s(core: Core) -> int:
    """A core with no published size is left to the check of the netlist."""
    return sum(row.luts or 0 for row in _rows_of([core])) * core.lanes


def core_clocks_mhz(cores: Sequence[Core]) -> dict[str, float]:
    return {row.core: row.fmax_mhz for row in _rows_of(cores) if row.fmax_mhz}


def check_routable(cores: Sequence[Core]) -> None:
    """nextpnr would work for hours, or for ever, on a core that `eval` could route only by other means."""
    for row in _rows_of(cores):
        if row.clock_source not in (ROUTED, None):
            remedy = "drop it from --cores, or choose a vendor's toolchain"
            raise BuildError(f"{row.core} has too many long wires for nextpnr to route it in a SoC; {remedy}")
