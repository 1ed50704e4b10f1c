"""`hashsoc.connect()`, on the simulated SoC."""

import array
import hashlib
import hmac
import io
import mmap
import os
import re
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from Crypto.Hash import KMAC256, cSHAKE128

import hashsoc

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def soc():
    with hashsoc.connect(os="baremetal") as connection:
        yield connection


def test_the_manuals_example(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("README.md").write_bytes(b"text")
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(example.replace("hashsoc.connect()", "hashsoc.connect(os='baremetal')"), names := {})
    assert capsys.readouterr().out.splitlines()[:2] == ["sim, baremetal, 50 MHz", hashlib.sha256(b"abc").hexdigest()]
    assert names["tag"] == hmac.digest(b"secret", b"text", "sha3-256")
    assert names["seeds"] == [hashlib.shake_128(each).digest(100) for each in (b"one", b"two")]
    assert names["result"].verified and 0 < names["result"].hw_cycles < names["result"].sw_cycles
    with pytest.raises(hashsoc.TargetError, match="closed"):
        names["soc"].hash("sha256", b"")


def test_a_message_is_bytes_or_the_rest_of_a_file(soc):
    (started := io.BytesIO(b"..abc")).seek(2)
    reader, writer = os.pipe()
    os.write(writer, b"abc")
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        messages = [b"abc", bytearray(b"abc"), memoryview(b"abc"), started, pipe]
        assert soc.hash_many("SHA-256", messages) == [hashlib.sha256(b"abc").digest()] * 5
    assert soc.hash_many("sha256", []) == []


def test_a_message_or_a_key_is_whatever_hashlib_takes(soc):
    with mmap.mmap(-1, 100) as mapped:
        mapped.write(b"abc")
        for each in (mapped, array.array("I", range(30)), array.array("d"), memoryview(bytes(8)).cast("B", (2, 4))):
            assert soc.hash("sha256", each, key=each) == hmac.digest(bytes(each), bytes(each), "sha256")


def test_a_generator_may_close_or_reuse_what_it_has_given(soc, tmp_path):
    contents = [b"one", bytes(3000), b""]

    def messages():
        with tarfile.open(tmp_path / "all.tgz", "w:gz") as archive:
            for content in contents:
                (path := tmp_path / "file").write_bytes(content)
                archive.add(path)
                with path.open("rb") as file:
                    yield file
        with tarfile.open(tmp_path / "all.tgz", "r|gz") as archive:
            yield from map(archive.extractfile, archive)
        buffer = bytearray()
        for buffer[:] in contents:
            yield buffer

    assert soc.hash_many("sha256", messages()) == [hashlib.sha256(each).digest() for each in contents] * 3


def test_threads_take_turns_and_a_generator_may_use_the_connection(soc):
    messages = [bytes([number]) * 1500 for number in range(6)]
    twice = [hashlib.sha256(hashlib.sha256(each).digest()).digest() for each in messages]
    assert soc.hash_many("sha256", (soc.hash("sha256", each) for each in messages)) == twice
    with ThreadPoolExecutor(4) as pool:
        measured = pool.submit(soc.bench, "sha256", [8])
        assert soc.hash_many("sha256", pool.map(lambda each: soc.hash("sha256", each), messages)) == twice
        assert measured.result()[0].verified


@pytest.mark.parametrize("engine", ["hw", "sw"])
def test_cshake_and_kmac_at_their_limits(soc, engine):
    key, custom, messages = bytes(range(256)) * 2, bytes(range(255)), [b"", bytes(1500)]
    assert soc.hash_many("shake256", messages, engine=engine, key=key, custom=custom) == [
        KMAC256.new(key=key, custom=custom, data=each, mac_len=64).digest() for each in messages
    ]
    assert soc.hash_many("shake128", messages, engine=engine, length=200, custom=b"a") == [
        cSHAKE128.new(each, b"a").read(200) for each in messages
    ]


@pytest.mark.parametrize(
    ("arguments", "keywords", "kind", "cause"),
    [
        (("sha265", b""), {}, ValueError, "did you mean sha256"),
        (("sha256", b""), {"length": 5}, ValueError, "always 32"),
        (("sha256", b""), {"engine": "gpu"}, ValueError, "hw or sw"),
        (("hamsi-256", b""), {"key": b""}, ValueError, "no HMAC"),
        (("ascon-xof128", b""), {"key": b""}, ValueError, "no KMAC"),
        (("sha256", b""), {"custom": b"a"}, ValueError, "no cSHAKE"),
        (("shake128", b""), {"key": b"", "length": 65}, ValueError, "for KMAC it is 1 to 64"),
        (("shake128", b""), {"key": bytes(513)}, ValueError, "512 bytes at most"),
        (("shake128", b""), {"custom": bytes(256)}, ValueError, "255 bytes at most"),
        (("shake128", b""), {"custom": "text"}, TypeError, "not str"),
        (("sha256", b""), {"key": 0}, TypeError, "a key is bytes, not int"),
        (("sha256", b""), {"key": ""}, TypeError, "a key is bytes, not str"),
        (("shake128", b""), {"length": 32.0}, TypeError, "float"),
        (("sha256", "text"), {}, TypeError, "not str"),
        (("sha256", io.StringIO()), {}, TypeError, "'rb'"),
        (("sha512", b""), {}, hashsoc.TargetError, "neither a core nor software for sha512"),
    ],
)
def test_a_mistake_is_an_exception_and_leaves_the_soc_usable(soc, arguments, keywords, kind, cause):
    with pytest.raises(kind, match=cause):
        soc.hash(*arguments, **keywords)
    assert soc.hash("sha256", b"") == hashlib.sha256().digest()


def test_connecting_fails_at_once(tmp_path):
    with pytest.raises(hashsoc.TargetError, match="does not exist"):
        hashsoc.connect(tmp_path / "absent")
    with pytest.raises(ValueError, match="cannot be used with"):
        hashsoc.connect("absent", cores="sha256")
    with pytest.raises(ValueError, match="not 'linux'"):
        hashsoc.connect(os="linux")


def test_importing_the_package_imports_nothing_else():
    code = "import sys, hashsoc; assert 'connect' in hashsoc.__all__; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in modules if name.startswith(("hashsoc.", "click", "serial"))] == []
