"""The choice of a clock, and what a build does about a miss, with stand-ins for Yosys and nextpnr on PATH."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow import trellis
from hashsoc.boards.flow.clock import MHZ, with_clock
from hashsoc.boards.flow.design import choose_design, find_board
from hashsoc.boards.flow.project import DESCRIPTION_FILE, elaborate
from hashsoc.gateware.names import select_cores
from hashsoc.host.board_options import BoardChoice
from hashsoc.host.commands.build import command
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.description import Description
from hashsoc.soc.tools import BuildError

YOSYS = """
if "-V" in sys.argv:
    sys.exit(print("Yosys 0.71"))
Path("netlist.json").write_text(re.search(r'FREQUENCY_PIN_CLKOP = "(.*?)"', Path("hashsoc.v").read_text())[1])
Path("cells.json").write_text(json.dumps({"design": {"num_cells_by_type": {"LUT4": 100}}}))
"""
# REACH has the MHz of each seed. At 0 it never ends.
NEXTPNR = """
if "--help" in sys.argv:
    sys.exit(print("available: static"))
seed, goal = int(sys.argv[-1].removeprefix("--seed=")), float(Path("netlist.json").read_text())
Path(os.environ["RUNS"], f"{goal:g}-{seed}").write_text(str(os.getpid()))
if not (reached := json.loads(os.environ["REACH"])[seed - 1]):
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in YoWASP
    time.sleep(600)
report = {
    "fmax": {"sys": {"achieved": reached, "constraint": goal}},
    "critical_paths": [{"from": "sys", "to": "sys", "path": [{"net": "start"}, {"net": "end"}]}],
    "utilization": {cell: {"used": 100 * seed} for cell in ("TRELLIS_COMB", "TRELLIS_FF", "DP16KD")},
}
Path("report.json").write_text(json.dumps(report))
"""
BOARD = "colorlight-i5"
USUAL = find_board(BOARD).clock_hz / MHZ
BUILD = ["--board", BOARD, "--os", "baremetal", "--app", "app"]


@pytest.fixture
def reach(tmp_path, monkeypatch):
    """Sets what the seeds reach, and gives a function for the runs of nextpnr so far, as "MHZ-SEED"."""
    monkeypatch.chdir(tmp_path)
    for folder in ("bin", "runs", "app"):
        Path(folder).mkdir()
    for name, text in (("yosys", YOSYS), ("nextpnr-ecp5", NEXTPNR)):
        head = f"#!{sys.executable} -IS\nimport json, os, re, signal, sys, time\nfrom pathlib import Path"
        Path("bin", name).write_text(head + text)
        Path("bin", name).chmod(0o755)
    Path("app/main.c").write_text(
        "#include <hashsoc/cycles.h>\nvolatile unsigned hz = HASHSOC_CLOCK_HZ;\nint main(void) { return hz; }\n"
    )
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("RUNS", str(tmp_path / "runs"))
    monkeypatch.setattr(trellis, "pack", lambda routed, _device, _image: b"seed %d" % routed.seed)

    def set_reach(*mhz):
        monkeypatch.setenv("REACH", json.dumps(mhz))
        return lambda: sorted(file.name for file in Path("runs").iterdir())

    return set_reach


def build(*options):
    command.main([*BUILD, *options], standalone_mode=False)
    return json.loads(Path("build", BOARD, "summary.json").read_text())


def has_clock(file, mhz):
    return round(mhz * MHZ).to_bytes(4, "little") in Path("build", BOARD, file).read_bytes()


def test_a_first_seed_that_meets_the_clock_is_the_only_one(reach):
    runs = reach(50, 70, 70)
    assert build("--clock", "50")["seed"] == 1
    assert runs() == ["50-1"]


@pytest.mark.parametrize(("processors", "seeds"), [(1, (1, 2)), (2, (1, 2, 3))])
def test_a_miss_is_mended_by_the_same_seed_on_any_machine(reach, messages, monkeypatch, processors, seeds):
    monkeypatch.setattr(os, "cpu_count", lambda: processors)
    runs = reach(49, 51, 55)
    assert build("--clock", "50")["seed"] == 2
    assert runs() == [f"50-{seed}" for seed in seeds]
    assert Path("build", BOARD, "hashsoc.bit").read_bytes() == b"seed 2"
    assert any(line.startswith("Seed 1 reaches 49.00 MHz where 50 are needed; trying seed 2") for line in messages)


def test_where_no_seed_helps_the_clock_is_lowered_and_all_follows_it(reach, messages):
    runs = reach(USUAL - 3, USUAL - 1, USUAL - 2)
    summary = build()
    lower = summary["clock_hz"] / MHZ
    assert USUAL - 10 <= lower <= (USUAL - 1) / 1.05
    assert set(runs()) == {f"{lower:g}-1", *(f"{USUAL:g}-{seed}" for seed in (1, 2, 3))}
    assert any(line.endswith(f"starting again, as with --clock {lower:g}") for line in messages)
    assert has_clock("firmware.bin", lower) and not has_clock("firmware.bin", USUAL)
    texts = "".join(file.read_text() for file in Path("build", BOARD, "zephyr").rglob("*") if file.is_file())
    assert re.findall(r"clock-frequency = <(\d+)>", texts) == [str(summary["clock_hz"])]
    tuning_word = (115200 << 32) // summary["clock_hz"]
    assert f"32'h{tuning_word:x};" in Path("build", BOARD, "project/hashsoc.v").read_text()
    build("--link-address", "0x40010000")
    assert has_clock("app/app.bin", lower)


@pytest.mark.parametrize("processors", [1, 2])
def test_a_seed_whose_routing_never_ends_is_given_up(reach, messages, monkeypatch, processors):
    monkeypatch.setattr(os, "cpu_count", lambda: processors)
    monkeypatch.setattr("hashsoc.boards.flow.build.PATIENCE_MINUTES", 0.05)
    reach(0, 49, 51)
    assert build("--clock", "50")["seed"] == 3
    assert "Seed 1 is not routed after 0.05 minutes, and is given up" in messages
    assert not psutil.pid_exists(int(Path("runs", "50-1").read_text()))


def test_where_no_routing_ends_the_build_does(reach, monkeypatch):
    monkeypatch.setattr("hashsoc.boards.flow.build.PATIENCE_MINUTES", 0.001)
    reach(0, 0, 0)
    with pytest.raises(BuildError, match=r"no seed is routed in 0\.001 minutes"):
        build()


def test_a_wide_miss_wastes_no_time_on_seeds(reach):
    runs = reach(21.5, 22, 22)
    assert build()["clock_hz"] == 20 * MHZ
    assert set(runs()) == {f"{USUAL:g}-1", "20-1"}


@pytest.mark.parametrize(
    ("options", "seeds"), [(("--clock", f"{USUAL:g}"), (1, 2, 3)), (("--seed", "2"), (2,))], ids=["clock", "seed"]
)
def test_the_users_choice_is_kept(reach, options, seeds):
    runs = reach(USUAL - 3, USUAL - 1, USUAL - 2)
    with pytest.raises(BuildError, match=f"timing is not met: {USUAL - 1:.2f} MHz where {USUAL:g} are needed"):
        build(*options)
    assert runs() == [f"{USUAL:g}-{seed}" for seed in seeds]


def test_the_clock_is_not_lowered_under_a_program_that_is_already_built(reach):
    reach(21.5)
    Path("program.bin").write_bytes(b"code")
    with pytest.raises(BuildError, match="timing is not met"):
        command.main(["--board", BOARD, "--firmware", "program.bin"], standalone_mode=False)


def test_a_program_for_another_clock_is_refused(reach):
    reach(70)
    soc = Description.load(elaborate(with_clock(choose_design(BOARD, None, None, 115200), 20 * MHZ)) / DESCRIPTION_FILE)
    options = ["--board", BOARD, "--firmware", str(build_baremetal(soc, (), [Path("app/main.c")]))]
    with pytest.raises(BuildError, match=r"built for a clock of 20 MHz, .* give --clock 20$"):
        command.main(options, standalone_mode=False)
    command.main([*options, "--clock", "20"], standalone_mode=False)


def test_the_clock_is_not_lowered_below_what_the_serial_line_needs(reach):
    reach(21.5)
    with pytest.raises(BuildError, match="timing is not met"):
        build("--baud", "2000000")


def test_ctrl_c_stops_the_seeds_that_run_side_by_side(reach):
    runs = reach(49, 0, 0)
    main = "import os; os.cpu_count = lambda: 2; from hashsoc.host.cli import main; main()"
    with subprocess.Popen([sys.executable, "-c", main, "build", *BUILD, "--clock", "50"]) as job:
        while len(runs()) < 3 or not all(Path("runs", name).read_text() for name in runs()):
            assert job.poll() is None
            time.sleep(0.05)
        job.send_signal(signal.SIGINT)
        assert job.wait(60) == -signal.SIGINT
    assert not any(psutil.pid_exists(int(Path("runs", name).read_text())) for name in runs())


@pytest.mark.parametrize("board", BOARD_NAMES)
def test_a_boards_own_clock_suits_its_pll_and_its_fastest_line(board):
    design = choose_design(board, None, None, 115200)
    assert with_clock(design, design.board.clock_hz).board.clock_hz >= 16 * 3_000_000


@pytest.mark.parametrize(("cores", "mhz"), [("sha256,skein-study", 35), ("fugue256-studyx2,skein", 28)])
def test_a_slow_core_lowers_the_default_clock(messages, cores, mhz):
    machine, _ = BoardChoice("ulx3s").machine(select_cores(cores), ())
    assert machine.clock_hz == mhz * MHZ
    assert re.fullmatch(rf"The clock is {mhz} MHz, since \w+-study reaches only [\d.]+ alone", *messages)
    assert BoardChoice("ulx3s", clock=70 * MHZ).machine(select_cores(cores), ())[0].clock_hz == 70 * MHZ


@pytest.mark.parametrize("cores", [None, "sha256x2", "ascon,keccak"])
def test_fast_cores_keep_the_boards_clock(cores):
    machine, _ = BoardChoice("orangecrab").machine(cores and select_cores(cores), ())
    assert machine.clock_hz == find_board("orangecrab").clock_hz
