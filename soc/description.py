"""What firmware must know of a SoC. It is plain data, so it is read back from the cache without elaborating."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hashsoc.gateware.catalog import Core
from hashsoc.gateware.names import select_cores, spell_cores
from hashsoc.soc.tools import BuildError

if TYPE_CHECKING:
    from litex.soc.integration.soc_core import SoCCore

# VexRiscv's variants, without their suffixes such as "+debug".
WITH_CYCLE_COUNTER = ("full", "imac", "secure")
WITH_DATA_CACHE = (*WITH_CYCLE_COUNTER, "standard", "linux")
# What the firmware drives, by one register of each, and the setting of SoCCore that gives it.
SHELL_NEEDS = {"uart_rxtx": "with_uart=True"}
ZEPHYR_NEEDS = SHELL_NEEDS | {"ctrl_reset": "with_ctrl=True", "timer0_uptime_cycles": "with_timer=True"}


@dataclass(frozen=True)
class Region:
    origin: int
    size: int
    writable: bool

    @property
    def end(self) -> int:
        return self.origin + self.size

    def __contains__(self, address: int) -> bool:
        return self.origin <= address < self.end


@dataclass(frozen=True)
class Description:
    target: str  # "sim", or a board's name
    clock_hz: int
    core_names: str
    regions: dict[str, Region]  # memory only, never registers
    registers: dict[str, int]  # addresses, by LiteX's names: "uart_rxtx"
    interrupts: dict[str, int]
    cpu_variant: str = "full"
    csr_ordering: str = "big"
    link_offset: int = 0  # from the start of main_ram to a program that a loader starts, in RAM or in the DRAM
    flash_sector_bytes: int = 4096
    leds: int = 0
    buttons: int = 0

    @property
    def program_ram(self) -> Region:
        """From the program's start to the end of its memory."""
        start = self.regions["main_ram"].origin + self.link_offset
        memory = self.regions["dram" if self.is_linked_in_dram else "main_ram"]
        return Region(start, memory.end - start, memory.writable)

    @property
    def is_linked_in_dram(self) -> bool:
        return self.link_offset >= self.regions["main_ram"].size

    def linked_at(self, address: int | None) -> "Description":
        """For a program that starts at `address`. None is where the CPU starts."""
        offset = 0 if address is None else address - self.regions["main_ram"].origin
        return replace(self, link_offset=offset)

    @property
    def is_plain_simulation(self) -> bool:
        """A simulated board is described as the board itself, and runs the same firmware."""
        return self.target == "sim"

    @property
    def cores(self) -> tuple[Core, ...]:
        return select_cores(self.core_names)

    def check_runs(self, *, shell: bool = False, zephyr: bool = False) -> None:
        """Refuse to build a program that cannot work here, and name the setting that it needs."""
        needs = ZEPHYR_NEEDS if zephyr else SHELL_NEEDS
        settings = [setting for register, setting in needs.items() if register not in self.registers]
        if "main_ram" not in self.regions:
            settings.append("a main_ram, such as integrated_main_ram_size=0x20000")
        if (shell or zephyr) and self.cpu_variant not in WITH_CYCLE_COUNTER:
            settings.append(f'cpu_variant="full", because "{self.cpu_variant}" has no cycle counter')
        if zephyr and self.csr_ordering != "big":
            settings.append('csr_ordering="big"')
        if settings:
            raise BuildError(f"{'Zephyr' if zephyr else 'the firmware'} needs a SoC with {', and '.join(settings)}")

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> "Description":
        fields = json.loads(path.read_text())
        return cls(**fields | {"regions": {name: Region(**region) for name, region in fields["regions"].items()}})


def describe(soc: "SoCCore", target: str) -> Description:
    """Public. Describe a finalised SoC that has the engine."""
    from litex.soc.integration.export import get_csr_json

    if not hasattr(soc, "hash") or not soc.finalized:
        raise BuildError("call add_hash_engine(soc), and then build or finalise the SoC, before you describe it")
    if soc.cpu.name != "vexriscv":
        raise BuildError(f'the library needs cpu_type="vexriscv", whose cache it manages, not "{soc.cpu.name}"')
    if (variant := soc.cpu.variant.partition("+")[0]) not in WITH_DATA_CACHE:
        raise BuildError(f'the library needs a data cache, which "{variant}" lacks; use cpu_variant="full"')
    registers = json.loads(get_csr_json(soc.csr_regions, soc.constants, soc.mem_regions))["csr_registers"]
    return Description(
        target=target,
        clock_hz=int(soc.sys_clk_freq),
        core_names=spell_cores(soc.hash.cores),
        regions={
            # LiteX calls a flash writable, though its mapping ignores writes.
            name: Region(region.origin, region.size, "w" in region.mode and "flash" not in name)
            for name, region in soc.bus.regions.items()
            if region.cached and not region.linker
        },
        registers={name: register["addr"] for name, register in registers.items()},
        interrupts=dict(soc.irq.locs),
        cpu_variant=variant,
        csr_ordering=soc.csr.ordering,
        flash_sector_bytes=getattr(soc, "flash_sector_bytes", Description.flash_sector_bytes),
        leds=soc.constants.get("LED_COUNT", 0),
        buttons=soc.constants.get("BUTTON_COUNT", 0),
    )
