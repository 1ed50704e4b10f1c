"""Mbed TLS's calls, with the engine beneath them and with our software."""

import hashlib
import hmac
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from benchmarks.harness.program import Call, Program
from benchmarks.harness.tables import Cells, Row, speed_up, tabulated
from support.mbedtls_source import PSA, mbedtls

HERE = Path(__file__).parent
MODULES = (*PSA, "md", "pkcs5", "sha256")
PSA_ALGORITHMS = {"sha256": 0x02000009, "sha3_256": 0x02000011}
DATA = random.Random(0).randbytes(16384)
KEY, SALT, INFO = DATA[-32:], DATA[:16], DATA[16:32]


@cache
def program(engine: str) -> Program:
    files, flags = mbedtls(MODULES, HERE / "configuration.h")
    flags.append(f"-DHASHSOC_MBEDTLS_ENGINE=HASHSOC_{engine}")
    return Program([HERE / "tasks.c", *files], flags, software=engine == "SW")


def hashed(task: str, size: int, name: str = "sha256") -> Call:
    return Call(task, "", [DATA[:size]], [PSA_ALGORITHMS[name]], hashlib.new(name, DATA[:size]).digest())


def authenticated(task: str, size: int) -> Call:
    return Call(task, inputs=[KEY, DATA[:size]], output=hmac.digest(KEY, DATA[:size], "sha256"))


def compare(call: Call) -> Cells:
    hw = program("HW").short(call)
    return {"hw cycles": None, "at worst": hw.worst} | speed_up(hw.median, program("SW").long(call, runs=2))


def pbkdf2(iterations: int) -> Call:
    return Call("pbkdf2", "", [KEY, SALT], [iterations], hashlib.pbkdf2_hmac("sha256", KEY, SALT, iterations))


def against_our_call(call: Call, is_long: bool = False) -> Cells:
    calls = (replace(call, task=f"{way}_{call.task}") for way in ("psa", "own"))
    psa, own = (program("HW").long(each) if is_long else program("HW").short(each).median for each in calls)
    return {"through PSA": psa, "our call": f"`hashsoc_{call.task}`", "its cycles": own, "gain": round(psa / own, 2)}


@tabulated
def measure() -> Iterator[Row]:
    calls = {
        "`psa_hash_compute`, SHA-256 of 64 bytes": hashed("psa_hash", 64),
        "`psa_hash_compute`, SHA-256 of 4 KiB": hashed("psa_hash", 4096),
        "`psa_hash_compute`, SHA3-256 of 4 KiB": hashed("psa_hash", 4096, "sha3_256"),
        "`psa_mac_compute`, HMAC-SHA-256 of 32 bytes": authenticated("psa_mac", 32),
        "The same HMAC by setup, update and finish": authenticated("psa_mac_in_parts", 32),
        "`mbedtls_md`, SHA-256 of 16 KiB in 1 KiB updates": hashed("md_in_parts", 16384),
        "`mbedtls_md_hmac`, SHA-256 of 1 KiB": authenticated("md_hmac", 1024),
        "`mbedtls_pkcs5`, PBKDF2-HMAC-SHA-256 with 10 iterations": pbkdf2(10),
    }
    yield from (Row("mbedtls", name, partial(compare, call)) for name, call in calls.items())

    derived = hmac.digest(hmac.digest(SALT, KEY, "sha256"), INFO + b"\1", "sha256")
    hkdf = Call("hkdf", inputs=[KEY, SALT, INFO], output=derived)
    yield Row("psa-loops", "HKDF-SHA-256 of 32 bytes", partial(against_our_call, hkdf))
    yield Row("psa-loops", "PBKDF2-HMAC-SHA-256, 1,000 iterations", partial(against_our_call, pbkdf2(1000), True))
