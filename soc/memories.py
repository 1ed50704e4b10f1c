"""A board's memories, as plain data."""

from dataclasses import dataclass

from hashsoc.soc.description import Region

FLASH_ORIGIN = 0x2000_0000
RAM_ORIGIN = 0x4000_0000
DRAM_ORIGIN = 0x5000_0000
CYPRESS_FL_S = 0x0120


@dataclass(frozen=True)
class FlashChip:
    jedec_id: int  # the maker, the family, and the logarithm of the size
    lines: int  # the data lines that the board wires: 2 or 4

    @property
    def size(self) -> int:
        return 1 << (self.jedec_id & 0xFF)

    @property
    def sector_bytes(self) -> int:
        """The least that it can erase anywhere."""
        return 64 << 10 if self.jedec_id >> 8 == CYPRESS_FL_S else 4 << 10


@dataclass(frozen=True)
class DramChip:
    """A single-rate SDRAM."""

    module: str  # its class in litedram.modules
    size: int
    data_bits: int
    has_masks: bool = True  # False where the board grounds the chip's byte masks


@dataclass(frozen=True)
class Memories:
    ram_bytes: int
    flash: FlashChip | None = None
    dram: DramChip | None = None

    @property
    def regions(self) -> dict[str, Region]:
        """As the SoC's description will have them."""
        regions = {"main_ram": Region(RAM_ORIGIN, self.ram_bytes, writable=True)}
        if self.flash:
            regions["spiflash"] = Region(FLASH_ORIGIN, self.flash.size, writable=False)
        if self.dram:
            regions["dram"] = Region(DRAM_ORIGIN, self.dram.size, writable=True)
        return regions


@dataclass(frozen=True)
class Machine:
    """All that a simulation needs to know of a board."""

    name: str
    clock_hz: int
    memories: Memories
    leds: int = 0
    buttons: int = 0
