"""The engine in a stock LiteX SoC, where it has only the bus."""

import hashlib
from pathlib import Path

import pytest
import pythondata_cpu_vexriscv
from litespi.modules import S25FL128L
from litespi.opcodes import SpiNorFlashOpCodes
from litex.soc.cores.cpu.vexriscv.core import CPU_VARIANTS
from litex.soc.integration.soc_core import SoCCore
from litex_boards.platforms.digilent_arty import Platform

from hashsoc.gateware.names import algorithms_of
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.description import WITH_CYCLE_COUNTER, WITH_DATA_CACHE, Description, describe
from hashsoc.soc.generate import generated_files
from hashsoc.soc.image import load_image
from hashsoc.soc.system import add_hash_engine
from hashsoc.soc.tools import BuildError
from hashsoc.soc.zephyr import write_board_files
from support.soak import soak_program
from support.stock_soc import build_with_bios, started_by_the_bios, stock_soc
from support.uart_session import PROMPT


@pytest.mark.parametrize("bus", ["wishbone", "axi-lite"])
def test_one_call_gives_registers_an_interrupt_and_a_master(bus):
    soc = stock_soc(bus_standard=bus)
    add_hash_engine(soc, cores="SHA-256")
    soc.finalize()
    description = describe(soc, "mine")

    assert "hash" in soc.bus.masters
    assert set(description.interrupts) == {"uart", "timer0", "hash"}
    assert {name: region.writable for name, region in description.regions.items()} == {
        "rom": False,
        "sram": True,
        "main_ram": True,
    }
    header = generated_files(description, ())["hashsoc/soc.h"]
    assert f"HASHSOC_CSR_HASH_IDENTITY (*(volatile uint32_t *){soc.csr_regions['hash'].origin:#x}u)" in header


def small_soc(**options):
    usual = {"cpu_variant": "full", "integrated_rom_size": 0x8000, "integrated_main_ram_size": 0x20000}
    return SoCCore(Platform(), 50e6, **usual | options)


def finalised(soc):
    add_hash_engine(soc, cores="sha256")
    soc.finalize()
    return describe(soc, "mine")


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"csr_data_width": 8}, "csr_data_width=32"),
        ({"bus_data_width": 64, "bus_bursting": True}, "bus_bursting=False"),
        ({"cpu_type": None, "cpu_variant": None}, 'cpu_type="vexriscv"'),
        ({"cpu_variant": "lite+debug"}, 'data cache.*cpu_variant="full"'),
        ({"cpu_variant": "standard"}, 'cpu_variant="full".*no cycle counter'),
        ({"csr_ordering": "little"}, 'csr_ordering="big"'),
        ({"with_uart": False, "with_ctrl": False, "with_timer": False}, "with_uart=True.*with_ctrl=True.*with_timer"),
        ({"integrated_main_ram_size": 0}, "integrated_main_ram_size"),
    ],
)
def test_a_setting_that_cannot_work_is_named(options, setting, tmp_path):
    with pytest.raises(BuildError, match=setting):
        write_board_files(finalised(small_soc(**options)), (), tmp_path)


def test_the_variants_are_as_their_verilog_says():
    for variant, name in CPU_VARIANTS.items():
        verilog = Path(pythondata_cpu_vexriscv.data_location, f"{name}.v").read_text()
        assert ("module DataCache" in verilog) == (variant.partition("+")[0] in WITH_DATA_CACHE)
        assert ("12'hb00" in verilog) == (variant.partition("+")[0] in WITH_CYCLE_COUNTER)  # mcycle


def test_only_the_shell_needs_a_cycle_counter():
    description = finalised(small_soc(cpu_variant="standard"))
    with pytest.raises(BuildError, match='cpu_variant="full"'):
        build_baremetal(description, ())
    description.check_runs()


def test_a_stock_soc_has_zephyrs_clock_and_a_flash_that_is_not_writable(tmp_path):
    soc = small_soc()
    soc.add_spi_flash(module=S25FL128L(SpiNorFlashOpCodes.READ_1_1_4))
    description = finalised(soc)
    assert not description.regions["spiflash"].writable
    write_board_files(soc, (), tmp_path)
    assert '"uptime_latch", "uptime_cycles"' in (tmp_path / "dts" / "hashsoc.dtsi").read_text()


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    design = build_with_bios()
    soc = Description.load(design / "description.json")
    firmware = build_baremetal(soc, algorithms_of(soc.cores))
    with started_by_the_bios(design, firmware, tmp_path_factory.mktemp("stock")) as session:
        session.until(PROMPT)
        yield session, soc, load_image(firmware, soc.regions["main_ram"]), design


@pytest.mark.exhaustive
@pytest.mark.xdist_group("stock-soc")
def test_soak_with_only_the_bus(tmp_path):
    design = build_with_bios()
    firmware, expected = soak_program(Description.load(design / "description.json"), 1000, tmp_path)
    with started_by_the_bios(design, firmware, tmp_path) as session:
        session.until(b"100 ")  # past the BIOS's last words
        assert [b"100 " + session.until(b"\n"), *(session.until(b"\n") for _ in expected[1:])] == expected


@pytest.mark.exhaustive
@pytest.mark.xdist_group("stock-soc")
class TestAfterSerialBoot:
    def test_self_test_passes(self, booted):
        assert booted[0].command("hash selftest")[-1].endswith(" passed, 0 failed")

    @pytest.mark.parametrize("algorithm", ["sha256", "sha3-256"])
    def test_hashes_dram_at_an_odd_address(self, booted, algorithm):
        session, soc, image, _ = booted
        code = image[3:20_003]  # more than the L2 cache holds
        answer = session.command(f"hash mem {algorithm} {soc.regions['main_ram'].origin + 3:#x} {len(code)}")
        assert answer == [hashlib.new(algorithm.replace("-", "_"), code).hexdigest()]

    def test_hashes_the_bios_in_rom(self, booted):
        session, _, _, design = booted
        words = (design / "stock_rom.init").read_text().split()
        bios = b"".join(int(word, 16).to_bytes(4, "little") for word in words)
        assert session.command(f"hash mem sha256 0 {len(bios)}") == [hashlib.sha256(bios).hexdigest()]

    @pytest.mark.parametrize("algorithm", ["sha256", "sha3-256"])
    def test_benchmark_verifies(self, booted, algorithm):
        lines = booted[0].command(f"hash bench {algorithm} 64 4096 16384")
        assert [line.split()[-1] for line in lines[1:]] == ["ok"] * 3
