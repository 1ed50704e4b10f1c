"""What goes into a Zephyr build, and how one fails. Only the last tests need a workspace."""

import re
import shutil
from dataclasses import replace

import pytest

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of, select_algorithms
from hashsoc.soc import zephyr
from hashsoc.soc.description import Region
from hashsoc.soc.devicetree import devicetree
from hashsoc.soc.image import FirmwareTooLarge, footprint
from hashsoc.soc.tools import BuildError
from hashsoc.soc.zephyr import PORT, build_zephyr, find_workspace, write_board_files
from support.shell import simulator
from support.zephyr import needs_workspace, ulx3s

SOFTWARE = algorithms_of(DEFAULT_CORES)


@pytest.fixture
def soc():
    return simulator().soc


def node(text, label):
    return dict(re.findall(r"(\S+) = (.*);", re.search(rf"\b{label}: [^}}]*", text)[0]))


def with_ram(soc, size):
    return replace(soc, regions=soc.regions | {"main_ram": replace(soc.regions["main_ram"], size=size)})


@pytest.mark.parametrize(("label", "name"), [("uart0", "uart"), ("timer0", "timer0"), ("hash0", "hash")])
def test_the_devicetree_follows_the_soc(soc, label, name):
    moved = replace(
        soc,
        registers={register: address + 0x10000 for register, address in soc.registers.items()},
        interrupts=soc.interrupts | {name: 0},
    )
    found = node(devicetree(moved), label)
    names, addresses = re.findall(r'"(\w+)"', found["reg-names"]), re.findall(r"<(\w+) ", found["reg"])
    registers = {f"{name}_{each}": int(address, 16) for each, address in zip(names, addresses, strict=True)}
    assert registers == {each: address for each, address in moved.registers.items() if each.startswith(name)}
    assert found["interrupts"] == "<0 0>"


def test_the_devicetree_has_the_ram_the_clock_and_the_cores(soc):
    regions = {"main_ram": Region(0x8000, 0x18000, True), "spiflash": Region(0x100000, 0x1000, False)}
    text = devicetree(replace(soc, regions=regions, clock_hz=48_000_000, core_names="sha256x4,jh"))
    assert node(text, "main_ram")["reg"] == "<0x8000 0x18000>"
    assert node(text, "cpu0")["clock-frequency"] == "<48000000>"
    assert node(text, "hash0")["cores"] == '"sha256x4", "jh"'
    assert "spiflash" not in text


def test_board_files_name_only_the_chosen_software_and_no_local_path(soc, tmp_path):
    write_board_files(soc, select_algorithms("sha3-256"), tmp_path / "new folder")
    sources = (tmp_path / "new folder" / "software.cmake").read_text()
    assert "${lib}/software/keccak.c" in sources
    assert "sha256" not in sources
    assert (tmp_path / "new folder" / "dts" / "hashsoc.dtsi").read_text() == devicetree(
        soc, select_algorithms("sha3-256")
    )


def test_zephyr_base_comes_before_the_checkouts_workspace(monkeypatch, tmp_path):
    monkeypatch.setenv("ZEPHYR_BASE", "")
    monkeypatch.setattr(zephyr, "OWN_WORKSPACE", tmp_path / "own")
    assert find_workspace() is None
    (tmp_path / "own").mkdir()
    assert find_workspace() == tmp_path / "own"
    monkeypatch.setenv("ZEPHYR_BASE", str(tmp_path / "theirs"))
    assert find_workspace() == tmp_path / "theirs"


def test_a_missing_workspace_or_application_is_named(soc, monkeypatch, tmp_path):
    monkeypatch.delenv("ZEPHYR_BASE", raising=False)
    monkeypatch.setattr(zephyr, "OWN_WORKSPACE", tmp_path / "own")
    with pytest.raises(BuildError, match=r"no Zephyr workspace.*--init"):
        build_zephyr(soc, SOFTWARE)
    monkeypatch.setenv("ZEPHYR_BASE", str(tmp_path))
    with pytest.raises(BuildError, match="is not Zephyr"):
        build_zephyr(soc, SOFTWARE)
    for name in ("Kconfig.zephyr", "VERSION"):
        (tmp_path / name).touch()
    with pytest.raises(BuildError, match="not a Zephyr application"):
        build_zephyr(soc, SOFTWARE, tmp_path)


def test_a_kconfig_warning_becomes_one_line():
    output = (
        "Merged configuration 'prj.conf'\n\nwarning: FOO (defined at a/Kconfig:1,\nb/Kconfig:2) was assigned the value"
        " 'y' but got\nthe value 'n'. See\nhttp://docs.zephyrproject.org/latest/kconfig.html and so on.\n\n\n"
        "warning: Deprecated symbol BAR is enabled.\n\nmain.c:1:2: warning: unused variable\n\n"
    )
    assert zephyr.kconfig_warnings(output) == [
        "FOO was assigned the value 'y' but got the value 'n'.",
        "Deprecated symbol BAR is enabled.",
    ]


@needs_workspace
def test_the_shell_leaves_4_kib_of_the_25fs_ram():
    small = with_ram(ulx3s().soc, 96 * 1024)
    small = replace(
        small,
        regions={name: region for name, region in small.regions.items() if name != "dram"},
        registers={name: address for name, address in small.registers.items() if not name.startswith("dram")},
    )
    assert footprint(build_zephyr(small, SOFTWARE), small.regions["main_ram"]) <= 92 * 1024


@needs_workspace
@pytest.mark.exhaustive
def test_firmware_that_does_not_fit_is_refused(soc):
    with pytest.raises(FirmwareTooLarge, match="64 KiB"):
        build_zephyr(with_ram(soc, 64 * 1024), SOFTWARE)


@needs_workspace
@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("name", "addition", "cause"),
    [
        ("main.c", "int broken = missing;", r"main\.c:\d+:\d+: error: 'missing' undeclared"),
        ("prj.conf", "CONFIG_NO_SUCH_THING=y", "undefined symbol NO_SUCH_THING"),
    ],
)
def test_a_mistake_in_an_application_gives_one_line(soc, tmp_path, name, addition, cause):
    application = shutil.copytree(PORT / "sample", tmp_path / "my sample")
    with (application / name).open("a") as file:
        print(addition, file=file)
    with pytest.raises(BuildError, match=rf"\A[^\n]*{cause}[^\n]*\.log\)\Z"):
        build_zephyr(soc, SOFTWARE, application)
