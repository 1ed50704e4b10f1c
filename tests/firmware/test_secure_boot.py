"""The secure-boot sample on the simulated ULX3S, by the commands of its page."""

import subprocess
import sys
from pathlib import Path

import pytest

from hashsoc.firmware import SOURCES
from support.command import hashsoc, output_of, the_error
from support.signers import hss

SAMPLES = SOURCES / "samples"
BUILD = ("build", "--board", "ulx3s", "--software", "none", "--app", SAMPLES / "hello")
KEY = ("sha256", 32, 5, 4)

pytestmark = pytest.mark.xdist_group("ulx3s")


def boot(application, signature):
    Path("app.bin").write_bytes(application)
    Path("app.sig").write_bytes(signature)
    subprocess.check_call([sys.executable, SAMPLES / "secure_boot" / "pack.py", "app.bin", "app.sig", "image.bin"])
    loader = ("--software", "none", "--app", SAMPLES / "secure_boot")
    done = hashsoc("sim", "--board", "ulx3s", *loader, "--place", "image.bin@0x20800000")
    return done.returncode, done.stdout.decode().splitlines()[-1]


def test_only_what_the_key_has_signed_is_started(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    application = Path(output_of(*BUILD, "--link-address", "0x40010000").strip()).read_bytes()
    key, _, signature = hss(application, KEY)
    Path("boot.pub").write_bytes(key)
    status, line = boot(application, signature)
    assert status == 0 and line.startswith("hello from 0x4001") and line.endswith("ba7816bf...")

    refused = (1, "error: the image's signature does not verify")
    assert boot(application[:-1] + bytes([application[-1] ^ 1]), signature) == refused
    assert boot(application, signature[:100] + bytes([signature[100] ^ 1]) + signature[101:]) == refused
    assert boot(application, hss(application, KEY, seed=1).signature) == refused
    assert boot(bytes(2**18), signature) == (1, "error: the image is too large")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--link-address", "0x50000000"), "RAM"),
        (("--link-address", "0x40010004"), "multiple of 16"),
        (("--link-address", "0x40010000", "--load"), "--load"),
        (("--link-address", "high"), "number"),
    ],
)
def test_a_link_address_that_cannot_be_is_refused(options, cause, tmp_path):
    assert cause in the_error(hashsoc(*BUILD, "--output-dir", tmp_path, *options), 2)
