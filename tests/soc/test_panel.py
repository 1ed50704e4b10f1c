"""A simulated board's LEDs, buttons and watchdog, and its flash in a file."""

import re
from pathlib import Path

import click
import pytest

from hashsoc.host.commands import sim
from support.command import hashsoc

PROGRAM = Path(__file__).parents[1] / "firmware" / "programs" / "panel"
MARK = 0x800000


def run(flash, *options):
    return hashsoc("sim", "--board", "ulx3s", "--app", PROGRAM, "--flash-file", flash, *options)


def test_a_button_lights_an_led_and_the_flash_outlives_a_reset_and_a_run(tmp_path):
    flash, placed = tmp_path / "flash", tmp_path / "placed"
    done = run(flash, "--press", "2@3")
    assert done.returncode == 0 and done.stdout.split() == [b"ff", b"fe"], done.stderr
    assert re.findall(r"LED (\d) (\w+)", done.stderr.decode()) == [("2", "on"), ("2", "off")]
    assert flash.read_bytes()[MARK : MARK + 7] == b"\xff\0kept\xff"

    placed.write_bytes(b"\x42")
    flash.write_bytes(flash.read_bytes()[:MARK] + b"\x10" + flash.read_bytes()[MARK + 1 :])
    assert run(flash, "--place", f"{placed}@0x20900000").stdout.split() == [b"10"]
    assert flash.read_bytes()[0x900000] == 0x42


def test_a_file_of_another_size_is_refused_and_kept(tmp_path):
    (flash := tmp_path / "flash").write_bytes(b"precious")
    assert b"has 8 bytes, but this board's flash has 16,777,216" in run(flash).stderr
    assert flash.read_bytes() == b"precious"


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--flash-file f", "needs --board"), ("--board ulx3s --press 5@0", "no button 5"), ("--press 1", "BUTTON@MS")],
)
def test_wrong_usage(options, cause):
    with pytest.raises(click.UsageError, match=cause):
        sim.command.main(options.split(), standalone_mode=False)
