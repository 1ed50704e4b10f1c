"""`hashsoc build`, with stand-ins for the programs that take minutes or need a board."""

import json
import os
import re
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import click
import pytest

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow import fit
from hashsoc.boards.flow.build import OPEN_FLOWS
from hashsoc.boards.flow.design import choose_design, find_board
from hashsoc.boards.flow.open_flow import Routed
from hashsoc.boards.flow.output import RECORD, files_in
from hashsoc.boards.flow.project import DESCRIPTION_FILE, RAM_FILE, elaborate
from hashsoc.gateware.catalog import CORES
from hashsoc.gateware.names import SelectionError, algorithms_of, select_cores
from hashsoc.host.board_options import ZEPHYR_SHELL_BYTES
from hashsoc.host.commands.build import command
from hashsoc.host.published import core_lut4s
from hashsoc.soc.description import Description
from hashsoc.soc.firmware import build_firmware
from hashsoc.soc.image import load_image
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.yosys import Timing, fpga_tool_identity
from hashsoc.soc.zephyr import find_workspace

PROGRAM = bytes(range(1, 17))
BAR = "\rLoading: [==] 100.00%%\n"
SENT, VERIFYING = f"{BAR}Done\n", "Verifying write (May take time)\n"
DEVICES = [(name, device.name) for name in BOARD_NAMES for device in find_board(name).devices]


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Runs the command in a folder with a space in its name, where the only programs are the stand-ins."""
    (tmp_path / "my work").mkdir()
    monkeypatch.chdir(tmp_path / "my work")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    Path("program.bin").write_bytes(PROGRAM)
    return lambda line: command.main(["--firmware", "program.bin", *shlex.split(line)], standalone_mode=False)


@pytest.fixture
def install(tmp_path):
    (tmp_path / "bin").mkdir()

    def write(name, script):
        path = tmp_path / "bin" / name
        path.write_text(f"#!/bin/sh\nPATH={shlex.quote(os.defpath)}\n{script}\n")
        path.chmod(0o755)

    return write


@pytest.fixture
def open_flow(tmp_path, monkeypatch):
    """A flow that reaches `fmax_hz` with `lut4s`, and whose bitstream is the firmware."""

    def reach(fmax_hz=110e6, lut4s=20_000):
        timing = Timing(fmax_hz, ["first_net", "other_net", "last_net_LUT4_C_Z[1]"])
        for flow in OPEN_FLOWS.values():
            (tmp_path / f"{flow.NEXTPNR}.log").write_text("log")
            routed = Routed(tmp_path, timing, dict(zip(flow.LUT_FF_BRAM, (lut4s, 8000, 50), strict=True)), 1)
            monkeypatch.setattr(flow, "synthesise", lambda *_: None)
            monkeypatch.setattr(flow, "count_lut4s", lambda _: lut4s)
            monkeypatch.setattr(flow, "route", lambda *_, routed=routed: routed)
            monkeypatch.setattr(flow, "pack", lambda _routed, _device, image: image)

    reach()
    return reach


@pytest.fixture
def all_flows(open_flow, install):
    install("vivado", "echo bits > hashsoc.bit")


def loader_that(script):
    boards = " ".join(device.loader_name for name in BOARD_NAMES for device in find_board(name).devices)
    return f'[ "$1" = --list-boards ] && exec echo {boards}\n{script}'


def summary(board):
    return json.loads(Path("build", board, "summary.json").read_text())


def gowin(violations):
    cells = "".join(
        f'<td class="label">Numbers of {kind} Violated Endpoints</td>\n<td>{count}</td>'
        for kind, count in zip(("Setup", "Hold"), violations, strict=False)
    )
    return f"mkdir -p impl/pnr; cd impl/pnr; echo bits > project.fs; echo '{cells}' > project_tr_content.html"


@pytest.mark.parametrize(
    ("board", "device", "chosen"),
    [
        ("ULX3S", None, ("ulx3s", "85F")),
        ("ulx3s", "12f", ("ulx3s", "12F")),
        ("ulx3s", "LFE5U-45F-6BG381C", ("ulx3s", "45F")),
        ("colorlight_i5", None, ("colorlight-i5", "25F")),
        ("arty", "xc7a100t", ("arty", "100T")),
        ("Tang Nano 20K", None, ("tang-nano-20k", "GW2AR-18")),
    ],
)
def test_names_as_people_type_them(board, device, chosen):
    design = choose_design(board, device, None, 115200)
    assert (design.board.name, design.device.name) == chosen


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("--board icebreaker", SelectionError, "unknown board 'icebreaker'; choose from ulx3s, "),
        ("--board ulx3s --device 185F", SelectionError, "choose from 85F, 45F, 25F, 12F"),
        ("--board ulx3s --toolchain gowin", SelectionError, "no toolchain 'gowin'; choose from trellis"),
        ("--board ulx3s --os zephyr", click.UsageError, "--os cannot be used with --firmware"),
        ("--board colorlight-i5 --cores sha256,keccakx8", BuildError, "25F has room for 24288; .*keccakx8"),
        ("--board ulx3s --cores bmw512", BuildError, "bmw512 has too many long wires"),
        ("--board ulx3s --clock 48", SelectionError, "cannot run at 48 MHz; the nearest is --clock 47.5 or --clock 50"),
        ("--board tang-nano-20k --clock 50", SelectionError, "the nearest is --clock 49.5 or --clock 51$"),
        ("--board ulx3s --clock 50000000", SelectionError, "the nearest is --clock 100$"),
        ("--board ulx3s --clock 0", SelectionError, "the nearest is --clock 5$"),
        ("--board ulx3s --clock nan", click.UsageError, "'nan' is not a number of MHz"),
        ("--board ulx3s --clock 40 --baud 3000000", SelectionError, "at 40 MHz the UART reaches 2500000 baud"),
        ("--litex-target digilent_arty --clock 40", click.UsageError, "--clock cannot be used with --litex-target"),
        ("--board ulx3s --load", BuildError, "openFPGALoader is not on PATH"),
        ("--board orangecrab --load", BuildError, "use --flash"),
        ("--board orangecrab --flash", BuildError, "give --device 25F or --device 85F"),
        ("--board ulx3s --baud 2500000", SelectionError, "FT231X cannot run at 2500000 baud; .* --baud [23]000000"),
        ("--board ulx3s --baud 1700000", SelectionError, "the nearest is --baud 1500000"),
        ("--board colorlight-i5 --baud 3000000", SelectionError, "the nearest is --baud 2250000"),
    ],
)
def test_refusals_come_before_any_work(build, open_flow, line, error, words):
    with pytest.raises(error, match=words):
        build(line)
    assert not Path("build").exists()


@pytest.mark.parametrize(
    ("cores", "excess", "advice"),
    [
        ("sha256,keccak,jh", 1, "drop sha256 from --cores"),
        ("sha256,keccak,jh", 2001, "drop jh from --cores"),
        ("sha256,keccak,jh", 7001, "drop keccak,sha256 from --cores"),
        ("keccakx4", 1, "choose fewer lanes than keccakx4"),
        ("sha256,keccakx4", 2001, "choose fewer lanes than keccakx4"),
        ("keccak,jh", 7001, "drop keccak from --cores, and choose a smaller core than jh"),
    ],
)
def test_advice_on_what_to_drop(cores, excess, advice):
    sizes = {"sha256": 2000, "jh": 5000, "keccak": 7000}
    device, chosen = find_board("ulx3s").devices[0], select_cores(cores)
    check = partial(
        fit.check_fit, chosen, lambda core: sizes[core.name] * core.lanes, fpga=device.name, room=device.lut4s
    )
    check(device.lut4s)
    with pytest.raises(BuildError, match=f"; {advice}$"):
        check(device.lut4s + excess)


def test_every_core_has_a_published_size():
    assert [core.name for core in CORES if not core_lut4s(core)] == []


def test_a_netlist_that_is_too_large_is_not_routed(build, open_flow):
    open_flow(lut4s=25_000)
    with pytest.raises(BuildError, match="needs about 25000 LUT4s"):
        build("--board colorlight-i5")
    assert summary("colorlight-i5")["fmax_hz"] is None


def test_firmware_that_is_too_large_leaves_the_last_build_alone(build, open_flow):
    build("--board colorlight-i5")
    Path("program.bin").write_bytes(bytes(96 * 1024 + 1))
    with pytest.raises(BuildError, match="needs 98,305 bytes, and the RAM has 98,304"):
        build("--board colorlight-i5")
    assert Path(summary("colorlight-i5")["bitstream"]).read_bytes() == PROGRAM


def test_summary(build, open_flow, capsys):
    build("--board ulx3s")
    assert capsys.readouterr().out == "build/ulx3s/hashsoc.bit\n"
    wanted = {"board": "ulx3s", "cores": ["sha256", "keccak"], "seed": 1, "fmax_hz": 110_000_000}
    wanted |= {"clock_hz": find_board("ulx3s").clock_hz}
    wanted |= {"luts": 20_000, "ffs": 8000, "bitstream": str(Path("build/ulx3s/hashsoc.bit").absolute())}
    assert wanted.items() <= summary("ulx3s").items()


def test_missed_timing_names_the_path_and_leaves_no_bitstream(build, open_flow, install):
    build("--board ulx3s")
    open_flow(fmax_hz=49.99e6)
    install("openFPGALoader", loader_that("touch loaded"))
    with pytest.raises(BuildError, match=r"49\.99 MHz where 50 are needed, on the path from first_net to last_net "):
        build("--board ulx3s --clock 50 --load")
    assert not Path("build/ulx3s/hashsoc.bit").exists()
    assert not Path("loaded").exists()
    assert (summary("ulx3s")["fmax_hz"], summary("ulx3s")["bitstream"]) == (49_990_000, None)


@pytest.mark.parametrize(
    ("board", "toolchain", "product", "script"),
    [("arty", "vivado", "AMD Vivado", "hashsoc.tcl"), ("tang-nano-20k", "gowin", "Gowin EDA", "run.tcl")],
)
def test_without_the_vendors_tools_the_project_is_complete(build, board, toolchain, product, script):
    with pytest.raises(BuildError, match=f"install {product}"):
        build(f"--board {board} --toolchain {toolchain}")
    project = Path("build", board, "project")
    named = re.findall(r"^(?:read_verilog|read_xdc|add_file) \{?([^}\n]+)", (project / script).read_text(), re.M)
    named += re.findall(r'\$readmemh\("(.+?)"', (project / "hashsoc.v").read_text())
    assert {"VexRiscv_Full.v", "hashsoc.v", RAM_FILE} < set(named) <= {file.name for file in project.iterdir()}
    assert (project / RAM_FILE).read_text().split()[:3] == ["0807060504030201", "100f0e0d0c0b0a09", "0" * 16]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (gowin((3, 1)), "timing is not met at 4 endpoints"),
        (gowin(()), "cannot tell"),
        ("echo no licence", "made no bitstream:\nno licence"),
    ],
)
def test_a_failure_of_gowins_flow_is_noticed(build, install, script, words):
    install("gw_sh", gowin((0, 0)))
    build("--board tang-nano-20k --toolchain gowin")
    install("gw_sh", script)
    with pytest.raises(BuildError, match=words):
        build("--board tang-nano-20k --toolchain gowin")
    assert not Path("build/tang-nano-20k/hashsoc.fs").exists()


# The names, flags and messages are those of openFPGALoader's source, from 0.10 to 1.1.
@pytest.mark.parametrize(
    ("line", "arguments", "bitstream"),
    [
        ("ulx3s --load", "ulx3s --write-sram", "hashsoc.bit"),
        ("ulx3s --flash", "ulx3s --write-flash --verify", "hashsoc.bit"),
        ("colorlight-i5 --flash", "colorlight-i5 --write-flash --verify --unprotect-flash", "hashsoc.bit"),
        ("orangecrab --device 25F --flash", "orangeCrab --write-flash", "hashsoc.bit"),
        ("arty --load", "arty_a7_35t --write-sram", "hashsoc.bit"),
        ("tang-nano-20k --flash", "tangnano20k --write-flash --verify", "hashsoc.fs"),
    ],
)
def test_loader_command(build, all_flows, install, messages, line, arguments, bitstream):
    install("openFPGALoader", loader_that(f'printf "%s\\n" "$@" > arguments; printf "{SENT}{VERIFYING}{SENT}"'))
    build(f"--output-dir=-out --board {line}")
    path = Path("-out", bitstream).absolute()
    assert Path("arguments").read_text().splitlines() == ["--board", *arguments.split(), str(path)]
    assert path.exists()
    assert "  Verifying write (May take time)" in messages


@pytest.mark.parametrize(
    ("line", "output", "status"),
    [
        ("ulx3s --load", SENT, 1),
        ("arty --flash", f"{SENT}Error: block protection is set\n", 0),
        ("arty --flash", f"{SENT}{VERIFYING}{BAR}Fail\nVerification failed at 5\n", 0),
        ("arty --load", f"{SENT}ir: 1 isc_done 0 isc_ena 0 init 1 done 0\n", 0),
        ("tang-nano-20k --load", "erase SRAM Done\n", 0),
        ("tang-nano-20k --load", f"{SENT}FAIL\n", 0),
        ("orangecrab --device 25F --flash", f"{BAR}Fail\n", 0),
        ("orangecrab --device 25F --flash", f"{SENT}Error: dfuERROR state\n", 0),
    ],
)
def test_failed_programming_is_an_error(build, all_flows, install, messages, line, output, status):
    install("openFPGALoader", loader_that(f'printf "{output}"; exit {status}'))
    with pytest.raises(BuildError, match="did not program the board"):
        build(f"--board {line}")
    assert messages[-1].strip() == output.splitlines()[-1].replace("%%", "%")


def test_the_tang_nanos_faulty_bridge_firmware_is_named(build, all_flows, install):
    install("openFPGALoader", loader_that(f'printf "{SENT}FAIL\\n"'))
    with pytest.raises(BuildError, match=r"2024122312, update the firmware .*; otherwise check the cable"):
        build("--board tang-nano-20k --load")


def test_a_loader_that_lacks_the_board_is_refused_before_the_build(build, install):
    install("openFPGALoader", "echo tangnano9k ft2232")
    with pytest.raises(BuildError, match=r"install 0\.11 or later"):
        build("--board tang-nano-20k --load")
    assert not Path("build").exists()


@pytest.mark.parametrize("board", BOARD_NAMES)
@pytest.mark.parametrize("baud", [1200, 9600, 115200, 921600, 1_000_000, 1_500_000, 2_000_000])
def test_the_usual_rates_are_accepted(board, baud):
    assert choose_design(board, None, None, baud).baud == baud


def test_the_esp32s_gpio0_is_pulled_up_on_every_revision_and_never_driven():
    project = elaborate(choose_design("ulx3s", None, None, 115200))
    constraints = (project / "hashsoc.lpf").read_text()
    for ball in ("L2", "F1"):
        port = re.search(rf'LOCATE COMP "(.*)" SITE "{ball}"', constraints)[1]
        assert f'IOBUF PORT "{port}" PULLMODE=UP' in constraints
        assert re.search(rf"input +wire +\S* +{port.partition('[')[0]}\b", (project / "hashsoc.v").read_text())


def test_vivado_gets_a_ram_whose_ports_read_first():
    verilog = (elaborate(choose_design("arty", None, None, 115200)) / "hashsoc.v").read_text()
    assert len(re.findall(r"^\tram_dat\d <= ram\[", verilog, re.M)) == 2
    assert not re.search(r"assign \w+ = ram\[", verilog)


@pytest.mark.parametrize("name", ["firmware.bin", "hashsoc.bit", "summary.json", "project/hashsoc.v"])
@pytest.mark.parametrize("built_before", [False, True])
def test_a_file_that_no_build_wrote_is_not_replaced(build, open_flow, name, built_before):
    if built_before:
        build("--board ulx3s --output-dir .")
    Path("project").mkdir(exist_ok=True)
    Path(name).write_bytes(PROGRAM[::-1])
    before = files_in(Path(), "")
    with pytest.raises(BuildError, match=f"^{name} is not as a build left it"):
        build("--board ulx3s --output-dir .")
    assert files_in(Path(), "") == before


def test_a_dangling_link_is_not_replaced(build, open_flow):
    Path("firmware.bin").symlink_to("elsewhere")
    with pytest.raises(BuildError, match=r"^firmware\.bin is not"):
        build("--board ulx3s --output-dir .")


@pytest.mark.parametrize("has_record", [True, False])
def test_a_build_replaces_the_last_one_and_nothing_else(build, open_flow, has_record):
    build("--board ulx3s --output-dir .")
    if not has_record:
        Path(RECORD).unlink()
    Path("project/notes.txt").write_text("mine")
    Path("program.bin").write_bytes(b"next")
    build("--board ulx3s --output-dir .")
    assert Path("firmware.bin").read_bytes() == Path("hashsoc.bit").read_bytes() == b"next"
    assert Path("project/notes.txt").read_text() == "mine"


def test_the_tang_nano_gets_the_bare_metal_shell_and_it_fits(tmp_path, monkeypatch, open_flow):
    monkeypatch.setenv("ZEPHYR_BASE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    command.main(["--board", "tang-nano-20k"], standalone_mode=False)
    assert summary("tang-nano-20k")["firmware"] == "baremetal"
    with pytest.raises(BuildError, match="72 KiB; use --os baremetal"):
        command.main(["--board", "tang-nano-20k", "--os", "zephyr"], standalone_mode=False)


@pytest.mark.parametrize(("placers", "is_used"), [("sa, heap", False), ("sa, heap,\n  static", True)])
def test_a_native_nextpnr_is_used_only_from_0_7(build, install, placers, is_used):
    install("nextpnr-ecp5", f"echo '--placer arg placer algorithm to use; available: {placers}; default: heap' >&2")
    install("ecppack", "")
    assert [not fpga_tool_identity(tool).startswith("yowasp") for tool in ("nextpnr-ecp5", "ecppack")] == [is_used] * 2


@pytest.mark.parametrize(("version", "is_used"), [("0.9", False), ("0.63+12", False), ("0.64", True), ("1.0", True)])
def test_a_native_yosys_is_used_only_from_0_64(build, install, version, is_used):
    install("yosys", f"echo 'Yosys {version} (git sha1 7326bb7)'")
    assert fpga_tool_identity("yosys").startswith("yowasp") != is_used


def test_help_does_not_import_litex():
    check = "import sys, hashsoc.host.commands.build; sys.exit('litex' in sys.modules or 'migen' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.exhaustive
@pytest.mark.parametrize("port", ["baremetal", "zephyr"])
@pytest.mark.parametrize(("board", "device"), DEVICES)
def test_the_default_firmware_fits(board, device, port):
    if port == "zephyr" and not find_workspace():
        pytest.skip("there is no Zephyr workspace")
    design = choose_design(board, device, None, 115200)
    if port == "zephyr" and design.device.ram_bytes < ZEPHYR_SHELL_BYTES:
        pytest.skip("this board runs the shell on bare metal")
    soc = Description.load(elaborate(design) / DESCRIPTION_FILE)
    assert load_image(build_firmware(soc, port, algorithms_of(design.cores)), soc.regions["main_ram"])
