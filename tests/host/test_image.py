"""`hashsoc image`, and the keys of `--boot-key`."""

import hashlib
import os
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import pytest
from Crypto.IO import PEM
from Crypto.PublicKey import ECC
from Crypto.Signature import slhdsa
from pyhsslms import pyhsslms as lms

from hashsoc.host.boot import signing
from hashsoc.host.boot.keys import SIGNATURE_BYTES, HssKey, SlhDsaKey, read_public_key
from hashsoc.host.boot.loader import build_loader
from hashsoc.soc.description import Description, Region
from hashsoc.soc.memories import RAM_ORIGIN
from hashsoc.soc.tools.gcc import riscv_tool
from hashsoc.soc.tools.programs import run
from support.command import hashsoc, output_of, the_error
from support.signers import lms_files, slh_dsa_files, slh_dsa_key

SET = "SLH-DSA-SHA2-128f"
CODE = bytes.fromhex("13000000 6f000000")
COVERED = struct.pack("<IIHHIIBBHII", 0x96F3B83D, 0x4002_0000 - 32, 32, 0, len(CODE), 0x20, 1, 2, 3, 0, 0) + CODE
DIGEST = hashlib.sha256(COVERED).digest()
IMAGE = ("image", "app.elf", "--version", "1.2.3")
HSS_ALGORITHM = bytes.fromhex("300d 060b 2a864886f70d0109100311")


def link(address):
    Path("app.s").write_text(".global _start\n_start: nop\n j .\n")
    run(
        riscv_tool("gcc"),
        "-march=rv32im",
        "-mabi=ilp32",
        "-nostdlib",
        f"-Wl,-n,-Ttext={address:#x}",
        "app.s",
        "-oapp.elf",
    )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    link(0x4002_0000)
    slh_dsa_files("slh", SET)
    lms_files("lms")


def written(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def signature_in(image):
    content = Path(image).read_bytes()
    assert content.startswith(COVERED)
    return content[len(COVERED) + 80 :]


def der_of_hss(key):
    return bytes([0x30, len(key) + 18]) + HSS_ALGORITHM + bytes([0x03, len(key) + 1, 0]) + key


@pytest.mark.parametrize("encoding", ["PEM", "DER", "encrypted"])
def test_imgtool_reads_an_image_that_slh_dsa_has_signed(encoding):
    key = slh_dsa_key(SET)
    encrypted = {"format": "PEM", "passphrase": "pass word", "protection": "PBKDF2WithHMAC-SHA256AndAES128-CBC"}
    options = (
        encrypted | {"prot_params": {"iteration_count": 2048}} if encoding == "encrypted" else {"format": encoding}
    )
    output_of(*IMAGE, "--key", written("key", key.export_key(**options)), "--output", "image.bin", input=b"pass word\n")
    slhdsa.new(key).verify(DIGEST, signature_in("image.bin"))
    assert hashlib.sha256(key.public_key().export_key()).digest() in Path("image.bin").read_bytes()
    for command, said in (("verify", DIGEST.hex()), ("dumpinfo", "1.2.3+0")):
        assert said in subprocess.check_output([sys.executable, "-m", "imgtool.main", command, "image.bin"], text=True)


def test_signers_of_one_lms_key_never_share_a_leaf():
    Path("link.prv").symlink_to("lms.prv")
    Path("lms.prv").chmod(0o600)
    with ThreadPoolExecutor(3) as pool:
        keys = {"0.bin": "lms.prv", "1.bin": "link.prv", "2.bin": "lms.prv"}
        list(pool.map(lambda image: output_of(*IMAGE, "--key", keys[image], "--output", image), keys))
    signatures = [signature_in(image) for image in keys]
    assert all(lms.HssLmsPublicKey("lms").verify(DIGEST, signature) for signature in signatures)
    assert sorted(signature[7] for signature in signatures) == [0, 1, 2]
    assert lms.HssLmsPrivateKey("lms").hss_prv.remaining() == 29 and Path("lms.prv").stat().st_mode & 0o777 == 0o600


def test_no_signature_is_given_if_the_new_state_cannot_be_saved():
    before = Path("lms.prv").read_bytes()
    done = hashsoc(*IMAGE, "--key", "lms.prv", "--output", "/dev/stdout", wrapper=("prlimit", "--fsize=0"))
    assert "lms.prv" in the_error(done) and Path("lms.prv").read_bytes() == before


def test_an_lms_key_that_could_sign_twice_is_refused():
    def refusal(file):
        with pytest.raises(click.ClickException) as caught:
            signing.sign(Path(file), DIGEST)
        return caught.value.message

    key = Path("lms.prv").read_bytes()
    assert "damaged" in refusal(written("cut.prv", key[:-1]))
    assert "all its signatures" in refusal(written("spent.prv", key[:-1] + bytes([32])))
    os.link("lms.prv", "twin.prv")
    assert "hard link" in refusal("lms.prv")


def test_a_key_elsewhere_signs_the_bytes_that_it_is_given():
    lms_files("deep", levels=2)
    output_of(*IMAGE, "--to-sign", "digest.bin")
    assert Path("digest.bin").read_bytes() == DIGEST
    shallow, deep = (lms.HssLmsPrivateKey(name).sign(DIGEST) for name in ("lms", "deep"))
    by_slh_dsa = slhdsa.new(slh_dsa_key(SET)).sign(DIGEST)
    for key, given, kept in (
        (written("slh.raw", slh_dsa_key(SET).pk), by_slh_dsa, by_slh_dsa),
        (written("deep.raw", Path("deep.pub").read_bytes()[4:]), deep, deep),
        ("lms.pub", shallow[4:], shallow),
    ):
        output_of(*IMAGE, "--key", key, "--signature", written("digest.sig", given), "--output", "image.bin")
        assert signature_in("image.bin") == kept
    assert read_public_key(Path("deep.pub"))[0].signature_bytes == len(deep)
    assert SIGNATURE_BYTES["128f"] == len(by_slh_dsa)
    other_version = ("image", "app.elf", "--version", "1.2.4", "--key", "lms.pub", "--signature", "digest.sig")
    assert "is not that of lms.pub" in the_error(hashsoc(*other_version, "--output", "other.bin"))
    assert not Path("other.bin").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("empty --key lms.prv --version 1.0.0 --output image.bin", 1, "no ELF file"),
        ("app.elf --key slh.pub --version 1.0.0 --output image.bin", 1, "is a public key"),
        ("app.elf --key app.s --version 1.0.0 --output image.bin", 1, "is no private key"),
        ("app.elf --key lms.prv --version 1.256.0 --output image.bin", 2, "255.255.65535"),
        ("app.elf --key lms.prv --version 1.0.0 --output lms.prv", 2, "would be overwritten"),
        ("app.elf --key lms.prv --version 1.0.0 --output missing/image.bin", 1, "not a folder"),
        ("app.elf --key lms.prv --version 1.0.0", 2, "--output"),
    ],
)
def test_bad_input_is_named_and_spends_no_signature(arguments, status, cause):
    before, _ = Path("lms.prv").read_bytes(), written("empty", b"")
    assert cause in the_error(hashsoc("image", *arguments.split()), status)
    assert Path("lms.prv").read_bytes() == before and not Path("image.bin").exists()


def test_a_program_in_the_loaders_place_is_not_signed():
    link(RAM_ORIGIN)
    assert "--link-address 0x40009000" in the_error(hashsoc(*IMAGE, "--key", "slh.pem", "--output", "image.bin"))


def test_a_public_key_may_be_pem_der_or_raw():
    hss, slh = Path("lms.pub").read_bytes(), slh_dsa_key(SET).public_key()
    wrapped = bytes([0x04, len(hss)]) + hss
    der_forms = [der_of_hss(form) for form in (hss, hss[4:], wrapped)]
    for form in (hss, hss[4:], *der_forms, PEM.encode(der_forms[0], "PUBLIC KEY")):
        assert HssKey(1, hss[4:]) in read_public_key(written("key", form))
    assert HssKey(1, hss[4:]).der == der_forms[0]
    pem = slh.export_key(format="PEM")
    for form in (slh.pk, slh.export_key(), pem, f"Our key\r\n{pem.replace(chr(10), chr(13) + chr(10))}in hex: 00"):
        assert SlhDsaKey(SET, slh.pk) in read_public_key(written("key", form))


def test_a_key_that_cannot_work_is_refused_with_the_reason():
    def refusal(content, cores="sha256"):
        soc = Description("tiny", 1, cores, {"main_ram": Region(RAM_ORIGIN, 72 * 1024, True)}, {}, {})
        with pytest.raises(click.ClickException) as caught:
            build_loader(soc, [written("key", content)], (0, 0, 0, 0))
        return caught.value.message

    def public(name):
        return slh_dsa_key(name).public_key().export_key()

    hss = Path("lms.pub").read_bytes()
    for secret in (Path("slh.pem").read_bytes(), slh_dsa_key(SET).sk, Path("lms.prv").read_bytes()):
        assert "is a private key" in refusal(secret)
    curve = ECC.construct(curve="ed25519", seed=bytes(32)).public_key().export_key(format="PEM")
    for other in (curve, hss[:-1], hss[:48], b"\0\0\0\x09" + hss[4:], slh_dsa_key(SET).pk.hex(), public(SET)[:-1]):
        assert "is no public key of SLH-DSA or LMS" in refusal(other)
    assert "is empty" in refusal(b"")
    assert refusal(public("SLH-DSA-SHAKE-128f")).endswith("give --cores sha256,keccak")
    assert refusal(public("SLH-DSA-SHA2-192f")).endswith("give --cores sha256,sha512")
    assert refusal(public("SLH-DSA-SHAKE-128f"), "keccak").endswith("give --cores keccak,sha256")
    assert "signatures of 49,856 bytes" in refusal(public("SLH-DSA-SHAKE-256f"), "sha256,keccak")
