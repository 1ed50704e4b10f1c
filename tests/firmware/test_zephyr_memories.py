"""A board's memories, LEDs and watchdog under Zephyr, and a program that is linked for a boot loader's slot."""

import shutil

import pytest
from elftools.elf.elffile import ELFFile

from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.devicetree import BOOT_LOADER_BYTES
from hashsoc.soc.tools import BuildError
from hashsoc.soc.zephyr import PORT, build_zephyr
from support.zephyr import assert_ztests_pass, needs_workspace, read_until, ulx3s, with_options

pytestmark = needs_workspace
HEADER_BYTES = 0x200


def built(application):
    return build_zephyr(ulx3s().soc, algorithms_of(ulx3s().soc.cores), application)


@pytest.mark.parametrize("name", ["memories", "panel"])
def test_the_ztest_suite_passes(name):
    suite = PORT / "tests" / name
    with ulx3s().run(built(suite)) as process:
        assert_ztests_pass(suite, read_until(process, "PROJECT EXECUTION"))


@pytest.mark.exhaustive
def test_a_program_for_a_slot_starts_past_the_boot_loader_and_its_header(tmp_path):
    lists = shutil.copytree(PORT / "sample", tmp_path / "sample") / "CMakeLists.txt"
    lists.write_text("set(SNIPPET hashsoc-slot)\n" + lists.read_text())
    with built(lists.parent).open("rb") as file:
        assert ELFFile(file)["e_entry"] == ulx3s().soc.regions["main_ram"].origin + BOOT_LOADER_BYTES + HEADER_BYTES


@pytest.mark.exhaustive
def test_a_program_for_a_boot_loader_needs_the_snippet(tmp_path):
    with pytest.raises(BuildError, match="needs the snippet hashsoc-slot"):
        built(with_options(PORT / "sample", tmp_path, "CONFIG_BOOTLOADER_MCUBOOT=y"))
