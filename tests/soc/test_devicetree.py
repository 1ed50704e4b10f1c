"""The generated devicetree, as Zephyr's own parser reads it. This needs no workspace."""

import subprocess
from dataclasses import replace
from itertools import pairwise

import pytest
import yaml
from devicetree import edtlib

from hashsoc.boards.flow.design import find_board
from hashsoc.soc.description import Region
from hashsoc.soc.memories import DRAM_ORIGIN, FLASH_ORIGIN
from hashsoc.soc.zephyr import PORT, write_board_files
from support.shell import simulator
from support.zephyr import ulx3s

# What Zephyr's bindings and drivers ask of the nodes that the module has no binding for.
COMMON = {"compatible": "string-array", "reg": "array", "reg-names": "string-array", "interrupts": "array"}
INCLUDED = {"base.yaml": COMMON, "cpu.yaml": COMMON | {"device_type": "string", "clock-frequency": "int"}}
REGISTERS = {
    "litex,soc-controller": "reset",
    "litex,uart": "rxtx txfull rxempty ev_status ev_pending ev_enable txempty rxfull",
    "litex,timer0": "load reload en update_value value ev_status ev_pending ev_enable uptime_latch uptime_cycles",
    "litex,vexriscv-intc0": "irq_mask irq_pending",
}
KIB, MIB = 1 << 10, 1 << 20


def parsed(soc, folder, *overlays):
    write_board_files(soc, [], folder)
    stand_ins = {
        name: {"properties": {key: {"type": kind} for key, kind in keys.items()}} for name, keys in INCLUDED.items()
    }
    stand_ins["gpio-controller.yaml"] = {
        "properties": {
            "gpio-controller": {"type": "boolean"},
            "ngpios": {"type": "int"},
            "#gpio-cells": {"type": "int"},
        }
    }
    stand_ins["intc.yaml"] = {
        "description": "The interrupt controller",
        "compatible": "litex,vexriscv-intc0",
        "include": "base.yaml",
        "properties": {"riscv,max-priority": {"type": "int"}},
        "interrupt-cells": ["irq", "priority"],
    }
    for name, binding in stand_ins.items():
        (folder / name).write_text(yaml.dump(binding))
    preprocess = ["gcc", "-E", "-P", "-undef", "-nostdinc", "-x", "assembler-with-cpp", f"-I{folder / 'dts'}"]
    whole = "".join(f'#include "{file}"\n' for file in (PORT / "boards" / "hashsoc" / "hashsoc.dts", *overlays))
    subprocess.run([*preprocess, "-", "-o", folder / "zephyr.dts"], input=whole.encode(), check=True)
    return edtlib.EDT(str(folder / "zephyr.dts"), [str(folder), str(PORT / "dts" / "bindings")])


def board(ram=256 * KIB, flash=16 * MIB, dram=32 * MIB):
    soc = simulator().soc
    regions = {"main_ram": replace(soc.regions["main_ram"], size=ram), "spiflash": Region(FLASH_ORIGIN, flash, False)}
    regions |= {"dram": Region(DRAM_ORIGIN, dram, True)} if dram else {}
    return replace(soc, regions=regions, registers=soc.registers | {"flash_control": 0xF000_8000})


def span(node):
    return range(node.regs[0].addr, node.regs[0].addr + node.regs[0].size)


@pytest.fixture
def tree(tmp_path):
    return parsed(simulator().soc, tmp_path)


def test_each_of_the_modules_nodes_obeys_its_binding(tree):
    ours = [node for node in tree.nodes if node.parent and any(each.startswith("hashsoc,") for each in node.compats)]
    assert [node.matching_compat for node in ours] == ["hashsoc,vexriscv", "hashsoc,supervisor", "hashsoc,engine"]
    assert tree.label2node["hash0"].interrupts[0].data["irq"] == simulator().soc.interrupts["hash"]


@pytest.mark.parametrize("compatible", REGISTERS)
def test_zephyrs_drivers_find_their_registers(tree, compatible):
    [node] = tree.compat2okay[compatible]
    assert {register.name for register in node.regs} >= set(REGISTERS[compatible].split())


def test_the_chosen_nodes_exist(tree):
    assert tree.chosen_node("zephyr,sram").regs[0].addr == simulator().soc.regions["main_ram"].origin
    assert tree.chosen_node("zephyr,shell-uart") is tree.chosen_node("zephyr,console") is tree.label2node["uart0"]


def test_kconfig_is_told_which_hashes_have_a_core(tmp_path):
    tree = parsed(replace(simulator().soc, core_names="sha512,keccak"), tmp_path)
    assert [tree.label2node["hash0"].props[name].val for name in ("has-sha256", "has-sha512")] == [False, True]


def test_a_board_has_its_flash_and_its_dram(tmp_path):
    tree = parsed(board(), tmp_path)
    assert tree.chosen_node("zephyr,flash-controller").matching_compat == "hashsoc,flash"
    assert span(tree.chosen_node("zephyr,flash")) == range(FLASH_ORIGIN, FLASH_ORIGIN + 16 * MIB)
    assert span(tree.label2node["dram"]) == range(DRAM_ORIGIN, DRAM_ORIGIN + 32 * MIB)


def test_a_board_has_the_aliases_that_zephyrs_samples_use(tmp_path):
    tree = parsed(ulx3s().soc, tmp_path)
    assert tree.get_node("watchdog0").matching_compat == "hashsoc,watchdog"
    assert [tree.get_node(alias).parent.compats for alias in ("led7", "sw4")] == [["gpio-leds"], ["gpio-keys"]]
    assert tree.chosen_node("zephyr,uart-mcumgr") is tree.label2node["uart0"]


@pytest.mark.parametrize("flash", [2 * MIB, 8 * MIB, 16 * MIB])
def test_the_partitions_are_whole_sectors_and_do_not_overlap(tmp_path, flash):
    nodes = parsed(board(flash=flash), tmp_path).label2node
    parts = [span(nodes[f"{name}_partition"]) for name in ("boot", "slot0", "slot1", "storage")]
    assert parts[0].start == 0 and parts[-1].stop <= flash and len(parts[1]) == len(parts[2]) >= 256 * KIB
    assert all(first.stop == second.start and second.start % 4096 == 0 for first, second in pairwise(parts))


@pytest.mark.parametrize(("name", "sector"), [("arty", 64 * KIB), ("ulx3s", 4 * KIB)])
def test_a_sector_is_the_boards_chips(tmp_path, name, sector):
    soc = replace(board(), flash_sector_bytes=find_board(name).flash.sector_bytes)
    assert parsed(soc, tmp_path).label2node["flash0"]._node.props["erase-block-size"].to_num() == sector


@pytest.mark.parametrize(
    ("ram", "dram", "memory"), [(256, 32, "main_ram"), (128, 0, "main_ram"), (96, 0, "main_ram"), (96, 8, "dram")]
)
def test_the_snippets_keep_a_boot_loader_and_its_application_apart(tmp_path, ram, dram, memory):
    soc = board(ram * KIB, dram=dram * MIB)
    boot, slot = (parsed(soc, tmp_path, PORT / f"snippets/hashsoc-{name}/{name}.overlay") for name in ("boot", "slot"))
    loader, application = span(boot.chosen_node("zephyr,sram")), span(slot.chosen_node("zephyr,sram"))
    handover = span(slot.chosen_node("zephyr,bootloader-info").parent.parent)
    assert loader.start == soc.regions["main_ram"].origin
    assert loader.stop <= handover.start < handover.stop <= application.start
    assert application.stop == span(slot.label2node[memory]).stop
