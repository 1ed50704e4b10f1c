"""`hashsoc check`, on boards with one fault each, and on a simulated one."""

import re
import time

import pytest
from click.testing import CliRunner

from hashsoc.host.commands import check
from support.command import hashsoc, simulated_board, the_error
from support.mock_board import CLOCK_HZ, MockBoard, plugged_in


class Sound(MockBoard):
    real_hz, dram, software = CLOCK_HZ, 1 << 25, "ok"

    def info(self):
        super().info()
        self.say(
            "ram: 65536", "flash: 16777216", f"dram: {self.dram}", f"cycles: {time.monotonic() * self.real_hz:.0f}"
        )

    def selftest(self):
        self.say(f"sha256        hw ok  sw {self.software}  blocks ok", "selftest: ...")


class Slow(Sound):
    real_hz = 25_000_000


class WithoutDram(Sound):
    dram = 0


class Wrong(Sound):
    software = "FAILED"


class Misreading(Sound):
    def bench(self, *arguments):
        return self.say("1 2 0 MISMATCH", "error: ...") if "flash" in arguments else super().bench(*arguments)


class SlowBridge(Sound):
    def stream(self, baud):
        return self.say("error: no request came") if baud == "3000000" else super().stream(baud)


def lines_of(verdict, report):
    return re.findall(rf"^{verdict} +([^:\n]*)", report, re.MULTILINE)


@pytest.mark.parametrize(
    ("board", "failed"),
    [
        (Sound, None),
        (Slow, "clock"),
        (WithoutDram, "dram"),
        (Wrong, "sha256"),
        (Misreading, "flash"),
        (SlowBridge, "3,000,000 baud"),
    ],
)
def test_a_fault_fails_its_own_test_alone(board, failed, monkeypatch):
    monkeypatch.setattr(check, "CLOCK_SECONDS", 0.5)
    with plugged_in(board()) as port:
        done = CliRunner().invoke(check.command, ["--port", port])
    rates = [f"{baud:,} baud" for baud in (3_000_000, 2_000_000, 1_000_000, 460_800, 115_200)]
    tests = ["clock", "sha256", "a batch on sha256", "ram", "dram", "flash", *rates]
    assert lines_of("ok", done.stdout) == [test for test in tests if test != failed]
    assert (lines_of("FAILED", done.stdout), done.exit_code) == (([failed], 1) if failed else ([], 0))


def test_it_needs_a_board():
    assert "--port" in the_error(hashsoc("check"), 2)


@pytest.mark.exhaustive
def test_a_simulated_board_passes_all_but_the_clock(tmp_path):
    with simulated_board(link := tmp_path / "port", "--board", "ulx3s", "--real-baud", "--baud", "1000000"):
        report = hashsoc("check", "--port", link, "--baud", "1000000", env={"HASHSOC_TIMEOUT": "120"}).stdout.decode()
    assert lines_of("FAILED", report) == ["clock"] and "target: ulx3s" in report
    assert {"sha256", "ram", "dram", "flash", "3,000,000 baud", "1,000,000 baud"} < set(lines_of("ok", report))
