"""From reset to the `main` of a signed image of 1 MiB, which the ULX3S's boot loader copies from flash to DRAM."""

import re
import subprocess
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness.program import Failure, Program
from benchmarks.harness.tables import Cells, Row, tabulated
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import select_algorithms
from hashsoc.host.boot.image import UnsignedImage
from hashsoc.host.boot.keys import HssKey, PublicKey, SlhDsaKey
from hashsoc.host.boot.loader import boot_key
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.boot_loader import build_boot_loader
from hashsoc.soc.image import load_image
from hashsoc.soc.memories import DRAM_ORIGIN
from hashsoc.soc.sim.contents import Contents, Placement
from support.signers import hss, seeded_bytes, slh_dsa

BOARD = Program([], board="ulx3s")
SET, PROGRAM_BYTES, VERSION = "SLH-DSA-SHAKE-128s", 1 << 20, (1, 0, 0, 0)

Signer = Callable[[bytes], tuple[PublicKey, bytes]]


def by_slh_dsa(digest: bytes) -> tuple[PublicKey, bytes]:
    key, _, signature = slh_dsa(SET, digest)
    return SlhDsaKey(SET, key), signature


def by_lms(digest: bytes) -> tuple[PublicKey, bytes]:
    key, _, signature = hss(digest, ("sha256", 32, 10, 4))
    return HssKey(1, key[4:]), signature


def cycles_to_main(loader: Path, image: bytes) -> int:
    flash = BOARD.simulator.soc.regions["spiflash"]
    contents = Contents([Placement("the image", flash.origin + flash.size // 2, image)])
    with BOARD.simulator.run(loader, errors=subprocess.STDOUT, contents=contents) as process:
        assert process.stdout
        said = process.stdout.readline().decode().strip()
    if not (found := re.fullmatch(r"figure: (\d+)", said)):
        raise Failure(f"the image did not start: {said}")
    return int(found[1])


def boot(sign: Signer, software: Sequence[Algorithm] = ()) -> Cells:
    soc = BOARD.simulator.soc.linked_at(DRAM_ORIGIN)
    program = load_image(build_baremetal(soc, (), [Path(__file__).with_name("program.c")]), soc.program_ram)
    unsigned = UnsignedImage(program + seeded_bytes(PROGRAM_BYTES - len(program), 0), DRAM_ORIGIN, VERSION)
    key, signature = sign(unsigned.digest)
    loader = build_boot_loader(BOARD.simulator.soc, [boot_key(key)], VERSION, software)
    cycles = cycles_to_main(loader, unsigned.signed(key, signature))
    return {"cycles": cycles, f"ms at {soc.clock_hz / 1e6:g} MHz": round(1000 * cycles / soc.clock_hz)}


@tabulated
def measure() -> Iterator[Row]:
    rows = {
        SET: partial(boot, by_slh_dsa),
        "LMS, SHA-256, height 10, Winternitz 4": partial(boot, by_lms),
        f"{SET}, all in software": partial(boot, by_slh_dsa, select_algorithms("sha256,shake256")),
    }
    yield from (Row("boot", name, cells, "verified by") for name, cells in rows.items())
