"""The shell's commands."""

import hashlib
import hmac

import pytest
from Crypto.Hash import KMAC128, KMAC256, cSHAKE256

from hashsoc.gateware.catalog import DEFAULT_CORES
from hashsoc.gateware.names import algorithms_of, select_cores
from hashsoc.soc.image import load_image
from support.shell import (  # noqa: F401
    NATIVE_RAM,
    connect,
    firmware,
    native_fixture,
    shell_fixture,
    simulator,
    soc_fixture,
    system_fixture,
)

ABC = hashlib.sha256(b"abc").hexdigest()
ALGORITHMS = algorithms_of(DEFAULT_CORES)


def table(lines):
    return [line.split() for line in lines[1:]]


@pytest.mark.parametrize("engine", ["hw", "sw"])
def test_each_way_to_give_a_message(soc, engine):
    key = bytes(range(65))
    for command, expected in {
        "text sha256 abc": ABC,
        'text SHA3_256 ""': hashlib.sha3_256().hexdigest(),
        "hex sha2-256 616263": ABC,
        "hex sha224 00Ff1A": hashlib.sha224(b"\0\xff\x1a").hexdigest(),
        "text shake128 abc -l 200": hashlib.shake_128(b"abc").hexdigest(200),
        "text -l 1 shake256 abc": hashlib.shake_256(b"abc").hexdigest(1),
        f"hmac sha256 {key.hex()} abc": hmac.digest(key, b"abc", "sha256").hex(),
        'hmac sha256 "" ""': hmac.digest(b"", b"", "sha256").hex(),
        "text shake256 abc -C mail -l 200": cSHAKE256.new(b"abc", b"mail").read(200).hex(),
        'text shake128 abc -C ""': hashlib.shake_128(b"abc").hexdigest(32),
        f"kmac shake128 {key.hex()} abc": KMAC128.new(key=key, data=b"abc", mac_len=32).hexdigest(),
        f"kmac shake256 {key.hex()} a -C b -l 9": KMAC256.new(key=key, data=b"a", custom=b"b", mac_len=9).hexdigest(),
    }.items():
        assert soc.run(f"hash {command} -e {engine}") == [expected]


def test_lengths_and_option_like_texts(native):
    for command, expected in {
        "text blake2s abc -l 20": hashlib.blake2s(b"abc", digest_size=20).hexdigest(),
        "text blake2s abc": hashlib.blake2s(b"abc").hexdigest(),
        "text shake128 abc -l 64": hashlib.shake_128(b"abc").hexdigest(64),
        "text shake128 abc -l 65": hashlib.shake_128(b"abc").hexdigest(65),
        "text shake128 abc -l 0x100000": hashlib.shake_128(b"abc").hexdigest(2**20),
        "text sha256 -- -e": hashlib.sha256(b"-e").hexdigest(),
        "text sha256 -- --": hashlib.sha256(b"--").hexdigest(),
        "text sha256 -": hashlib.sha256(b"-").hexdigest(),
        "text sha256 -5": hashlib.sha256(b"-5").hexdigest(),
        "hex sha256 0x616263": ABC,
        f"mem sha256 {NATIVE_RAM + 97} 3": ABC,
    }.items():
        assert native.run("hash " + command.replace(" ", " -e sw ", 1)) == [expected]


def test_wrong_commands_name_their_cause(shell):
    for command, cause in {
        "hsah": "unknown command 'hsah'",
        "hash txt": "unknown command 'hash txt'",
        "hash text md5 abc": "no algorithm 'md5'",
        "hash text sha256 two words": "quote it",
        f"hash hex sha256 abc {shell.engine}": "odd number",
        "hash hex sha256 6g": "character 2 of HEX",
        "hash mem sha256 0x40000000 -1": "LEN must be a number from 0 to 4294967295, not '-1'",
        "hash mem sha256 0x40000000 4294967296": "LEN must be a number",
        "hash bench sha256 99999999999999999999999": "SIZE must be a number from 0 to",
    }.items():
        assert cause in shell.refusal(command)
    assert shell.run(f"hash text sha256 abc {shell.engine}") == [ABC]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "needs a command"),
        ("text sha256", "usage: hash text ALG TEXT"),
        ("text sha256 abc", "no core for sha256; use '-e sw'"),
        ("text sha256 abc -e", "-e needs a value"),
        ("text sha256 abc -e fast", "hw or sw, not 'fast'"),
        ("text sha256 -x", "unknown option '-x'"),
        ('text "\\x1b[2J\\x0a" abc', r"no algorithm '\x1b[2J\x0a'"),
        ("text sha256 abc -e sw -l 16", "sha256 has a fixed length"),
        ("text blake2s abc -e sw -l 33", "from 1 to 32"),
        ("text shake128 abc -e sw -l 0", "from 1 to 1048576"),
        ("text shake128 abc -e sw -l 1048577", "from 1 to 1048576"),
        ("mem sha256 0x 1", "ADDR must be"),
        ("mem sha256 12ab 1", "ADDR must be"),
        ("hmac shake128 00 abc -e sw", "not defined over shake128"),
        ("kmac sha256 00 abc -e sw", "KMAC is not defined over sha256"),
        ("kmac shake128 00 abc -e sw -l 65", "from 1 to 64"),
        ("hmac sha256 00 abc -e sw -C mail", "cSHAKE is not defined over sha256"),
        ("bench sha256 --kmac", "KMAC is not defined over sha256"),
        ("bench --kmac --cshake", "choose one of"),
        ("hmac sha256 key abc -e sw", "character 1 of KEYHEX"),
        ("hmac blake2s 00 abc -e sw -l 16", "HMAC has a fixed length"),
        ("recv", "usage: hash recv"),
        ("recv sha256 -e sw -k 0", "KEYHEX has an odd number"),
        ("bench sha256 1048576", "SIZE must be a number from 0 to"),
        ("bench 0 --steps 2", "SIZE must be a number from 1 to"),
        ("bench --update 0", "--update must be"),
        ("bench --squeeze 8193", "from 1 to 8192"),
        ("bench --value 16", "needs --steps"),
        ("bench sha256 --squeeze 8", "not defined over sha256"),
        ("bench -1", "SIZE must be"),
        ("bench --batch 0", "--batch must be a number from 1 to"),
        ("bench --batch 257", "--batch must be a number from 1 to"),
        ("bench --offset 8", "from 0 to 7"),
        ("bench --hmac --batch 2", "choose one of"),
        ("bench shake128 --hmac", "not defined over shake128"),
        ("list all", "usage: hash list"),
        ("bench" + " 1" * 19, "at most 20 words"),
    ],
)
def test_wrong_arguments(native, command, cause):
    assert cause in native.refusal(f"hash {command}")


def test_memory_and_bad_addresses(soc, system):
    ram = simulator().soc.regions["main_ram"]
    code, end = load_image(firmware(system), ram), ram.origin + ram.size
    for engine in ("hw", "sw"):
        for address, size in [(0, 4), (0xF000_0000, 4), (ram.origin - 1, 2), (end - 1, 2), (end - 1, 2**32 - 1)]:
            assert "not memory" in soc.refusal(f"hash mem sha256 {address:#x} {size} -e {engine}")
        assert soc.run(f"hash mem sha256 {ram.origin + 3:#x} 99 -e {engine}") == [
            hashlib.sha256(code[3:102]).hexdigest()
        ]
    assert soc.run(f"hash mem sha256 {end - 1} 1") == [hashlib.sha256(b"\0").hexdigest()]


def test_the_soc_describes_itself(soc, system):
    described = simulator().soc
    [banner] = [line for line in soc.banner if "hashsoc" in line or "error" in line]
    assert system in banner and described.core_names in banner
    facts = dict(line.split(": ") for line in soc.run("hash info"))
    expected = {"target": "sim", "os": system, "clock_hz": "50000000", "cores": "sha256,keccak", "ram": "1048576"}
    assert facts.items() >= expected.items()
    assert "0x40000000-0x400fffff" in facts["memory"]
    assert table(soc.run("hash list")) == [
        [each.name, core.name, str(each.block_bytes), str(each.digest_bytes), "hw,sw"]
        for core in DEFAULT_CORES
        for each in core.algorithms
    ]
    commands = [line.split()[1] for line in soc.run("help") if line.startswith("hash ")]
    assert " ".join(commands) == "text hex mem hmac kmac recv stream framed bench list info selftest"


def test_selftest(soc):
    *lines, last = soc.run("hash selftest")
    assert [line.split() for line in lines] == [
        [each.name, "hw", "ok", "sw", "ok", "blocks", "ok"] for each in ALGORITHMS
    ]
    assert last == f"selftest: {len(ALGORITHMS)} passed, 0 failed"


def test_bench_compares_the_engines(soc):
    for options in ("", "--offset 3", "--cold", "--hmac", "--batch 3 --offset 1", "--update 33"):
        empty, row = table(soc.run(f"hash bench sha256 0 100 {options}"))
        assert empty[:2] + empty[4:6] + empty[7:8] == ["sha256", "0", "-", "-", "ok"]
        hw, sw, hw_per_byte, sw_per_byte, speedup = map(float, row[2:7])
        assert [hw_per_byte, sw_per_byte, speedup] == pytest.approx([hw / 100, sw / 100, sw / hw], rel=0.01)
        assert row[7] == "ok" and len(row) == 8 + 2 * ("--batch" in options)


@pytest.mark.parametrize(
    "arguments",
    [
        "shake128 400 --squeeze 150",
        "sha256 55 --steps 3",
        "shake256 64 --steps 2 --value 16 --batch 2",
        "shake128 200 --kmac",
        "shake256 8 --cshake",
    ],
)
def test_bench_compares_each_method(soc, arguments):
    (row,) = table(soc.run(f"hash bench {arguments}"))
    assert row[7] == "ok"


def test_bench_stays_inside_its_memory_and_counts_past_32_bits(native):
    rows = table(native.run("hash bench"))
    assert [row[1] for row in rows[:8]] == ["0", "8", "64", "100", "576", "1536", "4096", "16384"]
    assert len(rows) == 5 * 8 and all(row[2] == row[4] == row[6] == row[7] == "-" for row in rows)
    assert "shake128" not in {row[0] for row in table(native.run("hash bench all 1 --hmac"))}
    for batch, size in [(1, 16384), (3, 16383), (127, 129), (128, 128)]:
        assert len(table(native.run(f"hash bench sha512 0 {size} --batch {batch} --offset 7"))) == 2
    most = int(native.run("hash bench 0xffffffff")[0].split()[-3].rstrip(","))
    for options in ("--offset 7", "--update 999", "--batch 2 --offset 7", "--steps 2", "--squeeze 8191", "--squeeze 1"):
        assert most > 16384 and len(table(native.run(f"hash bench shake128 1 {most} {options}"))) == 2
    # The harness's clock gives 3e9 between the inner readings, and one more wrap between the outer ones.
    assert int(rows[0][3]) == 3_000_000_000 + 2**32


def test_a_wrong_engine_is_found_out(system, tmp_path):
    image = load_image(firmware(system), simulator().soc.regions["main_ram"])
    last_round_constant = (0xC67178F2).to_bytes(4, "little")
    assert last_round_constant in image
    (tmp_path / "spoilt.bin").write_bytes(image.replace(last_round_constant, bytes(4)))
    with connect(system, image=tmp_path / "spoilt.bin") as soc:
        for options in ("", "--hmac", "--batch 2"):
            _, row, error = soc.run(f"hash bench sha256 8 {options}")
            assert row.split()[7] == "MISMATCH" and error.startswith("error: the engines disagree")
        lines = soc.run("hash selftest")
    assert lines[1].split() == ["sha256", "hw", "ok", "sw", "FAILED", "blocks", "FAILED"]
    assert lines[-1] == f"selftest: {len(ALGORITHMS) - 2} passed, 2 failed"


def test_firmware_for_other_gateware_gives_no_hardware_digest(system):
    with connect(system, cores=select_cores("sha256")) as soc:
        [complaint] = [line for line in soc.banner if line.startswith("error: ")]
        assert "other gateware" in complaint and "sha256,keccak" in complaint
        for command in ("text sha256 abc", "hmac sha256 00 abc", "recv sha256", "bench sha256 8"):
            assert "other gateware" in soc.refusal(f"hash {command}")
        assert "gateware: differs" in soc.run("hash info")
        assert soc.run("hash text sha256 abc -e sw") == [ABC]
