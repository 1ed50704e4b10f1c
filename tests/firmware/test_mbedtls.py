"""Mbed TLS with the glue, on the simulated SoC. The firmware has no software SHA-2 at all."""

import hashlib
import hmac
from pathlib import Path

import pytest

from hashsoc.gateware.names import cores_for
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.tools import BuildError
from support import mbedtls_source
from support.calls import STANDARDS
from support.shell import simulator

PROGRAM = Path(__file__).parent / "programs" / "mbedtls"
MODULES = ("hmac_drbg", "md", "pkcs5", "platform_util", "sha1", "sha256", "sha512")
MESSAGE = bytes(place % 256 for place in range(300))
BAD_INPUT = -0x74


def hmac_drbg(seed):
    """The first 64 bytes of SP 800-90A's generator."""
    key, value = bytes(32), b"\1" * 32
    for separator in (b"\0", b"\1"):
        key = hmac.digest(key, value + separator + seed, "sha256")
        value = hmac.digest(key, value, "sha256")
    return (first := hmac.digest(key, value, "sha256")) + hmac.digest(key, first, "sha256")


@pytest.mark.parametrize("exhaustive", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
def test_mbedtls_runs_on_the_engine(exhaustive):
    """SHA-512 needs a larger SoC, and PKCS #5's self-test is 16,000 iterations of SHA-1 in software."""
    try:
        files, flags = mbedtls_source.mbedtls(MODULES, PROGRAM / "configuration.h")
    except mbedtls_source.NoMirror as error:
        pytest.skip(str(error))
    soc = simulator(cores_for(STANDARDS)) if exhaustive else simulator()
    firmware = build_baremetal(soc.soc, [], [PROGRAM / "main.c", *files], flags + ["-DEXHAUSTIVE"] * exhaustive)
    with soc.run(firmware) as process:
        lines = [line.decode().rstrip("\r\n").split(" ") for line in process.stdout]
    assert {name: (int(result), ran == "1", bytes.fromhex(output)) for name, result, ran, output in lines} == {
        **{f"sha{bits}-self-test": (0, True, b"") for bits in ((224, 256, 384, 512) if exhaustive else (224, 256))},
        "unstarted": (BAD_INPUT, False, b""),
        "no-such-variant": (BAD_INPUT, False, b""),
        "original": (0, True, hashlib.sha256(MESSAGE[:100]).digest()),
        "moved-clone": (0, True, hashlib.sha256(MESSAGE).digest()),
        "words-left": (0, False, b""),
        "hmac-drbg-self-test": (0, False, b""),
        "hmac-drbg": (0, True, hmac_drbg(MESSAGE[:48])),
        **({"pkcs5-self-test": (0, False, b"")} if exhaustive else {}),
        "pbkdf2": (0, True, hashlib.pbkdf2_hmac("sha256", MESSAGE[:200], MESSAGE[:16], 10, 100)),
    }


@pytest.mark.parametrize("pinned", [mbedtls_source.VERSION, "a version that Debian has dropped"])
def test_a_source_with_a_wrong_checksum_is_no_reason_to_skip(pinned, tmp_path, monkeypatch):
    (tmp_path / "source").write_text("not Mbed TLS")
    listed = mbedtls_source.VERSION, f"copy:{tmp_path / 'source'}", f"SHA256:{64 * '0'}"
    monkeypatch.setattr(mbedtls_source, "_listed", lambda: listed)
    monkeypatch.setattr(mbedtls_source, "VERSION", pinned)
    monkeypatch.setenv("HASHSOC_CACHE", str(tmp_path / "cache"))
    if not Path("/usr/lib/apt").exists():
        pytest.skip("this is no Debian")
    with pytest.raises(BuildError, match="Hash Sum mismatch") as failure:
        mbedtls_source.mbedtls(MODULES, PROGRAM / "configuration.h")
    assert not isinstance(failure.value, mbedtls_source.NoMirror)
