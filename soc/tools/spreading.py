"""Room for wires on an ECP5.

The placer packs a design as tightly in an empty chip as in a full one, and has no setting for that. One with many long
wires, as Keccak has, may then take hours to route, or never do so. Rows of idle LUTs leave it their wires.
"""

from itertools import product
from typing import Any

COLUMNS, ROWS = range(2, 125), 94  # of an 85F
FULLEST = 0.5  # the share of the chip above which a design cannot spare them


def idle_luts() -> dict[str, Any]:
    """Cells of a JSON netlist that fill every third row of an 85F. Those rows have no block RAM or DSP."""
    sites = product(COLUMNS, range(3, ROWS, 3), "ABCD", range(2))
    names = (f"X{column}/Y{row}/SLICE{slice_name}.K{lut}" for column, row, slice_name, lut in sites)
    return {name: {"type": "TRELLIS_COMB", "attributes": {"BEL": name}} for name in names}
