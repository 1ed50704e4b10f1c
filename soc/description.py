"""What firmware must know of a SoC. It is plain data, so it is read back from the cache without elaborating."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hashsoc.gateware.catalog import Core
from hashsoc.gateware.names import select_cores, spell_cores

if TYPE_CHECKING:
    from litex.soc.integration.soc_core import SoCCore


@dataclass(frozen=True)
class Region:
    origin: int
    size: int
    writable: bool


@dataclass(frozen=True)
class Description:
    target: str  # "sim", or a board's name
    clock_hz: int
    core_names: str
    regions: dict[str, Region]  # memory only, never registers
    registers: dict[str, int]  # addresses, by LiteX's names: "uart_rxtx"
    interrupts: dict[str, int]

    @property
    def cores(self) -> tuple[Core, ...]:
        return select_cores(self.core_names)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> "Description":
        fields = json.loads(path.read_text())
        return cls(**fields | {"regions": {name: Region(**region) for name, region in fields["regions"].items()}})


def describe(soc: "SoCCore", target: str) -> Description:
    """Public. Describe a finalised SoC that has the engine."""
    from litex.soc.integration.export import get_csr_json

    registers = json.loads(get_csr_json(soc.csr_regions, soc.constants, soc.mem_regions))["csr_registers"]
    return Description(
        target=target,
        clock_hz=int(soc.sys_clk_freq),
        core_names=spell_cores(soc.hash.cores),
        regions={
            name: Region(region.origin, region.size, "w" in region.mode)
            for name, region in soc.bus.regions.items()
            if region.cached and not region.linker
        },
        registers={name: register["addr"] for name, register in registers.items()},
        interrupts=dict(soc.irq.locs),
    )
