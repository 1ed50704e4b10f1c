"""The SoC as Zephyr's devicetree describes it."""

from collections.abc import Sequence
from textwrap import indent

from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.description import Description, Region
from hashsoc.soc.generate import NOTICE

WORD_BYTES = 4
WIDE_REGISTERS = {"timer0_uptime_cycles": 2 * WORD_BYTES}
BITSTREAM_BYTES = 4 << 20  # more than the largest, the XC7A100T's
BOOT_LOADER_BYTES = 80 << 10  # at the start of RAM
HANDOVER_BYTES = 1 << 10  # the last of those, for what it tells the application
LEAST_APPLICATION_BYTES = 48 << 10  # where RAM has less for it, DRAM serves better

# VexRiscv's interrupt mask and pending flags are CSRs of the CPU, and these are their numbers.
TEMPLATE = """\
/ {{
	#address-cells = <1>;
	#size-cells = <1>;
	compatible = "hashsoc,soc";
	model = "hashsoc on {soc.target}";
{board}
	cpus {{
		#address-cells = <1>;
		#size-cells = <0>;

		cpu0: cpu@0 {{
			compatible = "hashsoc,vexriscv", "riscv";
			device_type = "cpu";
			reg = <0>;
			riscv,isa = "rv32im_zicsr_zifencei";
			riscv,isa-base = "rv32i";
			riscv,isa-extensions = "i", "m", "zicsr", "zifencei";
			clock-frequency = <{soc.clock_hz}>;
		}};
	}};

	soc {{
		#address-cells = <1>;
		#size-cells = <1>;
		compatible = "simple-bus";
		interrupt-parent = <&intc0>;
		ranges;

		intc0: interrupt-controller@bc0 {{
			compatible = "litex,vexriscv-intc0";
			#address-cells = <0>;
			#interrupt-cells = <2>;
			interrupt-controller;
			reg = <0xbc0 4>, <0xfc0 4>;
			reg-names = "irq_mask", "irq_pending";
			riscv,max-priority = <0>;
		}};
{nodes}	}};
}};
"""
CHOSEN_FLASH = """
	chosen {
		zephyr,flash = &flash0;
		zephyr,flash-controller = &flash_controller;
	};
"""
HAS_CHILDREN = {"#address-cells": "<1>", "#size-cells": "<1>"}
BUS = HAS_CHILDREN | {"ranges": ""}  # its children have the CPU's addresses
SRAM = {"compatible": '"mmio-sram"'}
GPIO = {"gpio-controller": "", "#gpio-cells": "<2>"}
FIRST_BUTTON_CODE = 0x100  # INPUT_BTN_0
DRAM_SECTION = {"compatible": '"zephyr,memory-region", "mmio-sram"', "zephyr,memory-region": '"DRAM"'}


def _node(name: str, properties: dict[str, str], children: str = "") -> str:
    """A property whose value is empty is a flag."""
    lines = "".join(f"{key} = {value};\n" if value else f"{key};\n" for key, value in properties.items())
    body = indent(lines + children, "\t")
    return f"\n{name} {{\n{body}}};\n"


def _strings(*names: str) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _region(label: str, kind: str, region: Region, properties: dict[str, str], children: str = "") -> str:
    place = {"reg": f"<{region.origin:#x} {region.size:#x}>"}
    return _node(f"{label}: {kind}@{region.origin:x}", properties | place, children)


def _peripheral(
    soc: Description, name: str, label: str, compatible: str, extra: dict[str, str] | None = None, children: str = ""
) -> str:
    """Nothing, if the SoC lacks it."""
    registers = {full: at for full, at in soc.registers.items() if full.startswith(f"{name}_")}
    if not registers:
        return ""
    properties = {
        "compatible": _strings(compatible),
        "reg": ", ".join(f"<{at:#x} {WIDE_REGISTERS.get(full, WORD_BYTES)}>" for full, at in registers.items()),
        "reg-names": _strings(*(full.removeprefix(f"{name}_") for full in registers)),
        **({"interrupts": f"<{soc.interrupts[name]} 0>"} if name in soc.interrupts else {}),
    }
    return _node(f"{label}@{next(iter(registers.values())):x}", properties | (extra or {}), children)


def _engine(soc: Description, software: Sequence[Algorithm]) -> str:
    flags = {f"has-{each.name}": "" for each in algorithms_of(soc.cores) if each.name in ("sha256", "sha512")}
    cores = {"cores": _strings(*soc.core_names.split(","))}
    files = {"software": _strings(" ".join(sorted({each.software for each in software})))}
    return _peripheral(soc, "hash", "hash0: crypto", "hashsoc,engine", cores | files | flags)


def _ports(soc: Description) -> str:
    ports = (("leds", "gpio_out", soc.leds), ("buttons", "gpio_in", soc.buttons))
    return "".join(
        _peripheral(soc, name, f"{label}: gpio", "hashsoc,gpio", GPIO | {"ngpios": f"<{pins}>"})
        for name, label, pins in ports
        if pins
    )


def _panel(soc: Description) -> str:
    """The LEDs, the buttons and the watchdog by the names that Zephyr's samples use."""
    leds = {f"led{n}": {"gpios": f"<&gpio_out {n} 0>"} for n in range(soc.leds)}
    buttons = {
        f"sw{n}": {"gpios": f"<&gpio_in {n} 0>", "zephyr,code": f"<{FIRST_BUTTON_CODE + n:#x}>"}
        for n in range(soc.buttons)
    }
    names = [*leds, *buttons, *["watchdog0"] * ("watchdog0_control" in soc.registers)]
    nodes = _node("aliases", {name: f"&{name}" for name in names}) * bool(names)
    for group, compatible, members in (("leds", "gpio-leds", leds), ("buttons", "gpio-keys", buttons)):
        children = "".join(_node(f"{name}: {name}", properties) for name, properties in members.items())
        nodes += _node(group, {"compatible": _strings(compatible)}, children) * bool(members)
    return nodes


def _flash(soc: Description) -> str:
    """The boot loader is the firmware in the bitstream, so the bitstream's place is the boot partition."""
    chip = soc.regions["spiflash"]
    boot = min(chip.size // 2, BITSTREAM_BYTES)
    layout = (
        ("boot", "bitstream", Region(0, boot, writable=False)),
        ("slot0", "image-0", Region(boot, boot // 4, writable=True)),
        ("slot1", "image-1", Region(boot + boot // 4, boot // 4, writable=True)),
        ("storage", "storage", Region(boot + boot // 2, boot // 2, writable=True)),
    )
    partitions = ""
    for name, label, part in layout:
        flags = {} if part.writable else {"read-only": ""}
        partitions += _region(f"{name}_partition", "partition", part, {"label": _strings(label)} | flags)
    table = _node("partitions", {"compatible": _strings("fixed-partitions")} | HAS_CHILDREN, partitions)
    geometry = {"erase-block-size": f"<{soc.flash_sector_bytes}>", "write-block-size": "<1>"}
    mapped = _region("flash0", "flash", chip, {"compatible": _strings("soc-nv-flash")} | geometry, table)
    return _peripheral(soc, "flash", "flash_controller: flash-controller", "hashsoc,flash", BUS, mapped)


def _boot_shares(soc: Description) -> dict[str, Region]:
    """A boot loader stays in RAM beside its application, because a reset does not load it again."""
    ram = soc.regions["main_ram"]
    if "dram" in soc.regions and ram.size < BOOT_LOADER_BYTES + LEAST_APPLICATION_BYTES:
        kept, application = ram.size, soc.regions["dram"]
    elif ram.size > BOOT_LOADER_BYTES:
        kept = BOOT_LOADER_BYTES
        application = Region(ram.origin + kept, ram.size - kept, writable=True)
    else:
        return {}
    return {
        "boot_loader_ram": Region(ram.origin, kept - HANDOVER_BYTES, writable=True),
        "handover_ram": Region(ram.origin + kept - HANDOVER_BYTES, HANDOVER_BYTES, writable=True),
        "application_ram": application,
    }


def _memories(soc: Description, shares: dict[str, Region]) -> str:
    """A share is a child of the memory that it is a part of."""
    nodes = ""
    for name, memory in soc.regions.items():
        parts = "".join(
            _region(label, "memory", part, SRAM)
            for label, part in shares.items()
            if 0 <= part.origin - memory.origin < memory.size
        )
        properties = SRAM | (DRAM_SECTION if name == "dram" else {}) | (BUS if parts else {})
        nodes += _region(name, "memory", memory, properties, parts) * memory.writable
    return nodes


def devicetree(soc: Description, software: Sequence[Algorithm] = ()) -> str:
    """The text of `hashsoc.dtsi`."""
    soc.check_runs(zephyr=True)
    has_flash = "flash_control" in soc.registers  # a stock SoC's flash has another controller
    nodes = [
        _memories(soc, _boot_shares(soc) if has_flash else {}),
        _peripheral(soc, "ctrl", "ctrl0: controller", "litex,soc-controller"),
        # Zephyr's driver wants a speed, but only the gateware can set one.
        _peripheral(soc, "uart", "uart0: serial", "litex,uart", {"current-speed": "<0>"}),
        _peripheral(soc, "timer0", "timer0: timer", "litex,timer0"),
        _peripheral(soc, "supervisor", "supervisor: supervisor", "hashsoc,supervisor"),
        _peripheral(soc, "watchdog0", "watchdog0: watchdog", "hashsoc,watchdog"),
        _ports(soc),
        _engine(soc, software),
        _flash(soc) if has_flash else "",
    ]
    board = CHOSEN_FLASH * has_flash + indent(_panel(soc), "\t")
    return NOTICE + TEMPLATE.format(soc=soc, board=board, nodes=indent("".join(nodes), "\t\t"))
