"""`hashsoc sim --place`: what it refuses, which it does before it builds anything."""

import click
import pytest

from hashsoc.gateware.names import SelectionError
from hashsoc.host.commands import sim
from hashsoc.soc.memories import RAM_ORIGIN
from hashsoc.soc.sim.contents import PLAIN, Contents, Placement
from hashsoc.soc.tools import BuildError


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("--place a@0x20800000", BuildError, "at 0x20800000: RAM is at 0x40000000-0x400fffff; --board adds"),
        ("--board ulx3s --place a@0x30000000", BuildError, "flash is at 0x20000000-0x20ffffff, DRAM is at 0x5"),
        ("--board ulx3s --no-dram --place a@0x50000000", BuildError, "cannot place a at 0x50000000"),
        ("--board ulx3s --device 25F --place a@0x50000000", BuildError, "cannot place a at 0x50000000"),
        ("--board ulx3s --place a@0x20FF_FFF0", BuildError, "passes the end of the flash by 84 bytes"),
        (
            "--board ulx3s --place a@0x50000063 --place a@0x50000000",
            BuildError,
            r"0x50000063\) overlaps a \(0x50000063",
        ),
        ("--place a@0x400fe000", BuildError, "overlaps the stack|the stack .* overlaps"),
        ("--place empty@0x40080000", BuildError, "empty is empty"),
        ("--place /dev/zero@0x40080000", BuildError, "larger than any memory"),
        ("--place a", click.BadParameter, "is not FILE@ADDRESS"),
        ("--place a@020800000", click.BadParameter, "is not FILE@ADDRESS"),
        ("--place b@0x40080000", click.BadParameter, "does not exist"),
        ("--no-quad", click.UsageError, "need --board"),
        ("--board arty --dram", SelectionError, "arty has no single-rate SDRAM"),
    ],
)
def test_refusals(tmp_path, monkeypatch, line, error, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sim, "Simulator", None)
    (tmp_path / "a").write_bytes(bytes(100))
    (tmp_path / "empty").touch()
    with pytest.raises(error, match=words):
        sim.command.main(line.split(), standalone_mode=False)


def test_a_file_may_follow_the_firmware_but_not_overlap_it():
    contents = Contents([Placement("a", RAM_ORIGIN + 100, b"x")])
    contents.check(PLAIN.memories, [Placement("the firmware", RAM_ORIGIN, bytes(100))])
    with pytest.raises(BuildError, match=r"the firmware \(0x40000000-0x40000064\) overlaps a"):
        contents.check(PLAIN.memories, [Placement("the firmware", RAM_ORIGIN, bytes(101))])
