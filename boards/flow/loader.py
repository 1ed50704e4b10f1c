"""Sends a bitstream to a board with openFPGALoader."""

import re
import subprocess
from pathlib import Path

from hashsoc.boards.flow.design import Design
from hashsoc.boards.flow.stages import log, stage
from hashsoc.soc.tools import BuildError
from hashsoc.soc.tools.programs import require, run

LOADER = "openFPGALoader"
# Its status is 0 after some failures: of the Arty's flash, the Tang Nano's load, and any transfer to a boot loader.
# So its output must show a progress bar that ended well, and none of these. The last is a Xilinx FPGA's DONE flag.
FAILED = re.compile(r"\bFAIL\b|^Fail$|dfuERROR|fail to change state| init \d done 0$", re.MULTILINE)
SENT = re.compile(r"%\n+Done$", re.MULTILINE)
VERIFIED = re.compile(rf"^Verifying write.*{SENT.pattern}", re.MULTILINE | re.DOTALL)


def check_loader(design: Design, load: bool, device_is_stated: bool) -> None:
    """Refuse now what would fail after the build."""
    board = design.board
    if board.boot_loader and load:
        raise BuildError(f"{board.name} is programmed through a boot loader that only writes flash; use --flash")
    if board.boot_loader and not device_is_stated:
        sizes = " or ".join(f"--device {device.name}" for device in board.devices)
        raise BuildError(f"{board.name}'s boot loader would accept a bitstream for the wrong FPGA; give {sizes}")
    if design.device.loader_name not in run(LOADER, "--list-boards").split():
        raise BuildError(f"this {LOADER} does not know the board {design.device.loader_name}; install 0.11 or later")


def _send(design: Design, bitstream: Path, proof: re.Pattern[str], *flags: str) -> None:
    command: list[str | Path] = [require(LOADER), "--board", design.device.loader_name, *flags, bitstream.absolute()]
    output = ""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as loader:
        for line in loader.stdout or ():
            output += line
            if line.strip():
                log.info("  %s", line.rstrip())
    if loader.returncode or FAILED.search(output) or not proof.search(output):
        usual = design.board.boot_loader or "check the cable, and that this user may open the USB device"
        remedy = "; otherwise ".join(filter(None, (design.board.loader_trouble, usual)))
        raise BuildError(f"{LOADER} did not program the board; {remedy}")


def load_bitstream(design: Design, bitstream: Path) -> None:
    """Configure the FPGA until it loses power."""
    with stage("Loading the FPGA"):
        _send(design, bitstream, SENT, "--write-sram")


def flash_bitstream(design: Design, bitstream: Path) -> None:
    if design.board.boot_loader:
        with stage("Writing the flash, through a boot loader that cannot verify it"):
            _send(design, bitstream, SENT, "--write-flash")
    else:
        with stage("Writing and verifying the flash"):
            _send(design, bitstream, VERIFIED, "--write-flash", "--verify", *design.board.flash_flags)
