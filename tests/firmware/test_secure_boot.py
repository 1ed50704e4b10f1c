"""The boot loader on simulated boards, by the commands of its page."""

import hashlib
import shutil
from pathlib import Path

import pytest

from hashsoc.firmware import SOURCES
from hashsoc.soc.boot_loader import BOOT_LOADER_BYTES
from hashsoc.soc.memories import DRAM_ORIGIN, RAM_ORIGIN
from hashsoc.soc.zephyr import find_workspace
from support.command import hashsoc, output_of, read_until, started, the_error
from support.signers import lms_files, seeded_bytes, slh_dsa_files

HELLO, BOOTED = SOURCES / "samples" / "hello", Path(__file__).parent / "programs" / "booted"
FREE_RAM = RAM_ORIGIN + BOOT_LOADER_BYTES
BUILD = ("build", "--board", "ulx3s", "--software", "none")
SIM = ("sim", "--board", "ulx3s", "--place", "image.bin@0x20800000")
TELL_REVISION = """
#include <hashsoc/boot.h>
static int tell(void) { printk("revision %d\\n", hashsoc_boot_record()->version.revision); return 0; }
SYS_INIT(tell, APPLICATION, 0);
"""

pytestmark = [pytest.mark.xdist_group("ulx3s"), pytest.mark.usefixtures("keys")]


@pytest.fixture
def keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    slh_dsa_files("slh", "SLH-DSA-SHAKE-128f")
    lms_files("lms")


def make_image(application, address, key, *options):
    output_of(*BUILD, "--app", application, "--link-address", hex(address), "--elf", "app.elf", *options)
    output_of("image", "app.elf", "--key", key, "--version", "1.2.300+4", "--output", "image.bin")


@pytest.mark.parametrize(("address", "key"), [(FREE_RAM, "lms.prv"), (DRAM_ORIGIN + 0x10000, "slh.pem")])
def test_a_program_starts_as_after_a_reset_and_is_checked_again_at_the_next(address, key):
    make_image(BOOTED, address, key, "--cflags=-Wl,--wrap=hashsoc_prepare_memory")
    Path("bare.pub").write_bytes(Path("lms.pub").read_bytes()[4:])
    done = hashsoc(*SIM, "--boot-key", "bare.pub", "--boot-key", "slh.pub", "--boot-min-version", "1.2.300")
    covered = Path("image.bin").read_bytes()[: 32 + Path("build/ulx3s/app/app.bin").stat().st_size]
    line = f"as signed, 0 on, 1.2.300+4, {hashlib.sha256(covered).hexdigest()}"
    assert done.stdout.decode().splitlines() == [line, line]
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, b"error: main returned 3")


def test_a_refusal_ends_the_simulation_with_its_line():
    def refusal(*options):
        done = hashsoc(*SIM, *options)
        assert (done.returncode, done.stdout) == (1, b"")
        return done.stderr.decode().splitlines()[-1]

    make_image(HELLO, FREE_RAM, "lms.prv")
    assert "a key that this boot loader does not have" in refusal("--boot-key", "slh.pub")
    assert "version is lower" in refusal("--boot-key", "lms.pub", "--boot-min-version", "1.3.0")
    image = bytearray(Path("image.bin").read_bytes())
    image[1000] ^= 1
    Path("image.bin").write_bytes(image)
    assert refusal("--boot-key", "lms.pub") == "error: the image is not the one that was signed"


def test_the_largest_signature_verifies_on_the_loaders_stack():
    slh_dsa_files("large", "SLH-DSA-SHAKE-256f")
    make_image(HELLO, FREE_RAM, "large.pem")
    assert output_of(*SIM, "--boot-key", "large.pub").startswith("hello from 0x400")


@pytest.mark.exhaustive
def test_the_smallest_board_has_room_for_a_program_beside_both_kinds_of_key():
    slh_dsa_files("sha2", "SLH-DSA-SHA2-128f")
    board = ("--board", "tang_nano_20k")
    output_of("build", *board, "--app", HELLO, "--link-address", hex(FREE_RAM), "--elf", "app.elf")
    output_of("image", "app.elf", "--key", "sha2.pem", "--version", "1.0.0", "--output", "image.bin")
    keys = ("--boot-key", "lms.pub", "--boot-key", "sha2.pub")
    assert output_of("sim", *board, *keys, "--place", "image.bin@0x20400000").startswith("hello from 0x4000")


def test_too_many_keys_are_refused():
    keys = [Path(f"{number}.raw") for number in range(40)]
    for key in keys:
        key.write_bytes(seeded_bytes(32, key))
    done = hashsoc(*SIM[:3], *(f"--boot-key={key}" for key in keys))
    assert done.returncode == 1 and done.stderr.endswith(b"no room for so many keys\n")


@pytest.mark.skipif(not find_workspace(), reason="there is no Zephyr workspace")
@pytest.mark.parametrize("address", [FREE_RAM, DRAM_ORIGIN], ids=["RAM", "DRAM"])
def test_a_zephyr_program_starts(address):
    shutil.copytree(SOURCES / "zephyr" / "sample", "app")
    with Path("app/main.c").open("a") as source:
        source.write(TELL_REVISION)
    make_image("app", address, "lms.prv")
    with started(*SIM, "--boot-key", "lms.pub") as job:
        output = read_until(job.stdout.fileno(), b"Meanwhile").decode()
    assert "revision 300" in output and hashlib.sha256(b"a" * 16384).hexdigest() in output


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--link-address", "0x60000000"), "RAM"),
        (("--link-address", "0x40010004"), "multiple of 16"),
        (("--link-address", "0x40010000", "--load"), "--load"),
        (("--link-address", "high"), "number"),
        (("--boot-key", "lms.pub"), "--app cannot be used with --boot-key"),
        (("--boot-min-version", "1.0.0"), "needs --boot-key"),
    ],
)
def test_options_that_cannot_be_are_refused(options, cause):
    assert cause in the_error(hashsoc(*BUILD, "--app", HELLO, *options), 2)


def test_the_loader_needs_a_flash():
    assert "--board" in the_error(hashsoc("sim", "--boot-key", "lms.pub"), 2)
