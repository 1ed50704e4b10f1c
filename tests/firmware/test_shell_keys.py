"""A key that the shell was given is gone when its command has ended."""

import hashlib
import hmac
import random
from pathlib import Path

import pytest

from hashsoc.host.client.link import PipeLink
from hashsoc.soc.image import load_image
from support import ymodem
from support.command import wait_until
from support.line import connection_over
from support.shell import firmware, native_fixture, simulator, soc_fixture, system_fixture  # noqa: F401

KEY = random.Random(1).randbytes(48)
LONG_KEY = KEY * 3
UP = "\x1b[A"


def ram_of(soc, system):
    """From the memory of the simulation's process, where it is found by the firmware's first bytes."""
    region, process = simulator().soc.regions["main_ram"], Path(f"/proc/{soc.process.pid}")
    start = load_image(firmware(system), region)[:4096]
    with (process / "mem").open("rb") as memory:
        for span, permissions, *_ in map(str.split, (process / "maps").read_text().splitlines()):
            if permissions == "rw-p":
                low, high = (int(each, 16) for each in span.split("-"))
                memory.seek(low)
                if (place := (data := memory.read(high - low)).find(start)) >= 0:
                    return data[place : place + region.size]
    raise AssertionError("the simulation's RAM was not found")


def traces(ram, key):
    """Pieces of the key: in hex, as it is, and as HMAC pads it, with the bytes of each word in either order."""
    forms = [bytes(byte ^ pad for byte in key) for pad in (0, 0x36, 0x5C)]
    forms += [b"".join(form[place : place + 4][::-1] for place in range(0, len(key), 4)) for form in forms]
    pieces = [form[place : place + 8] for form in (*forms, key.hex().encode()) for place in range(0, len(form), 8)]
    return [piece for piece in pieces if piece in ram]


def assert_wiped(soc, system, *keys):
    """With no more input. Zephyr's shell prints its prompt first, so the host may look a moment too soon."""

    def is_wiped():
        ram = ram_of(soc, system)
        return not any(traces(ram, key) for key in keys)

    wait_until(is_wiped, seconds=10 if system == "zephyr" else 0)


@pytest.mark.parametrize("engine", ["hw", "sw"])
def test_a_typed_key(soc, system, engine):
    soc.write(f"hash hmac sha256 {KEY.hex()}")
    soc.until(KEY.hex()[-4:].encode())
    assert traces(ram_of(soc, system), KEY), "the search must be able to find one"
    assert soc.type(f" abc -e {engine}")[-1] == hmac.digest(KEY, b"abc", "sha256").hex()
    assert_wiped(soc, system, KEY)
    for keys in (f"hash hmac sha265 {KEY.hex()} abc\r", f"hash hmac sha256 {KEY.hex()}\x03"):
        soc.write(keys)
        soc.lines()
        assert_wiped(soc, system, KEY)
    soc.run(f"hash kmac shake128 {KEY.hex()} abc -e {engine}")
    assert_wiped(soc, system, KEY)
    ymodem.start(soc, f"sha256 -k {KEY.hex()}")
    ymodem.send_file(soc, b"key", KEY)
    ymodem.finish(soc)
    assert_wiped(soc, system, KEY)


@pytest.mark.parametrize("engine", ["hw", "sw"])
def test_a_key_from_the_host(soc, system, engine):
    host = connection_over(PipeLink(soc.process), timeout=300)
    for key in (KEY, LONG_KEY):
        assert host.hash("sha256", b"abc", engine=engine, key=key) == hmac.digest(key, b"abc", "sha256")
    host.hash("shake256", b"abc", engine=engine, key=KEY)
    host.shell().synchronise()
    assert_wiped(soc, system, KEY, hashlib.sha256(LONG_KEY).digest())


@pytest.mark.parametrize(
    "command",
    [
        "hash hmac sha256 {} abc",
        "hash HMAC sha256 {}",
        "hash recv sha265 -C text -k {}",
        "hash kmac shake128 {} abc",
    ],
)
def test_up_recalls_no_key(native, command):
    native.run(command.format(KEY.hex()) + " -e sw")
    assert native.type(UP) == []


def test_up_recalls_a_benchmark_of_hmac(native):
    native.run("hash bench sha256 0 --hmac")
    assert native.type(UP)[0] == "hash bench sha256 0 --hmac"
