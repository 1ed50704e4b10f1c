"""Our software hashes beside sphlib's, on the simulated CPU: python -m benchmarks.sphlib FOLDER [FAMILY...]

FOLDER holds sphlib's sources, as `sha3/` does in the source archive of PyPI's x16r-hash. Without FAMILY, such as
`keccak`, it races them all. Each family's figures replace those in results/sphlib.json.
"""

import json
import re
import sys
from collections.abc import Sequence
from itertools import groupby, product
from pathlib import Path
from tempfile import TemporaryDirectory

from hashsoc.gateware.catalog import ALGORITHMS, DEFAULT_CORES, Algorithm
from hashsoc.soc.baremetal import build_baremetal
from hashsoc.soc.sim.simulator import Simulator
from hashsoc.soc.tools.files import replace_file

RESULTS = Path(__file__).parents[2] / "results" / "sphlib.json"
MESSAGE_BYTES = 2048
BUILDS = [f"{level} -DSPH_SMALL_FOOTPRINT={small}" for level, small in product(("-O2", "-Os"), (0, 1))]
FLAGS = ("-w", "-DSPH_LITTLE_ENDIAN=1", "-fno-strict-aliasing")  # its BMW breaks the aliasing rules
FILES = {"sha256": "sph_sha2.c", "sha512": "sha2big.c"}
COMPARED = [each for each in ALGORITHMS if re.fullmatch(r"(sha|(?!sha3|sha512)\w+-)(256|512)", each.name)]
MAIN = """
#include "{header}"
#include <hashsoc/cycles.h>
#include <hashsoc/hashsoc.h>
#include <stdio.h>
#include <string.h>

static uint32_t message[{size} / 4], ours[16], theirs[16];

#define RACE(name, peer) do {{ \\
    static peer##_context context; \\
    const struct hashsoc_algorithm *const algorithm = hashsoc_find(name); \\
    const uint32_t start = hashsoc_cycles(); \\
    hashsoc_hash(algorithm, HASHSOC_SW, message, sizeof(message), ours); \\
    const uint32_t middle = hashsoc_cycles(); \\
    peer##_init(&context); \\
    peer(&context, message, sizeof(message)); \\
    peer##_close(&context, theirs); \\
    const uint32_t end = hashsoc_cycles(); \\
    printf("%lu %lu %d\\n", middle - start, end - middle, !memcmp(ours, theirs, algorithm->digest_bytes)); \\
}} while (0);

int main(void)
{{
    for (uint32_t i = 0; i < sizeof(message) / 4; i++)
        message[i] = i * i * 0x9e3779b1u;
    {races}
}}
"""


def family_of(algorithm: Algorithm) -> str:
    return algorithm.name.partition("-")[0].removesuffix("3")


def race(simulator: Simulator, algorithms: Sequence[Algorithm], sources: Path, build: str) -> list[tuple[int, int]]:
    """For each of a family's algorithms, our cycles and those of one build of sphlib."""
    family = family_of(algorithms[0])
    header = sources / ("sph_sha2.h" if family in FILES else f"sph_{family}.h")
    races = (f'RACE("{each.name}", sph_{each.name.replace("3-", "").replace("-", "")})' for each in algorithms)
    with TemporaryDirectory() as folder:
        main = Path(folder, "race.c")
        main.write_text(MAIN.format(header=header, size=MESSAGE_BYTES, races=" ".join(races)))
        files = [sources / FILES.get(family, f"{family}.c"), main]
        firmware = build_baremetal(simulator.soc, algorithms, files, [*FLAGS, *build.split()])
    with simulator.run(firmware) as process:
        assert process.stdout
        lines = [tuple(map(int, process.stdout.readline().split())) for _ in algorithms]
    if not all(agree for *_, agree in lines):
        sys.exit(f"the two digests of {family} differ")
    return [(ours, theirs) for ours, theirs, _ in lines]


if __name__ == "__main__":
    sources, wanted, simulator = Path(sys.argv[1]).resolve(), sys.argv[2:], Simulator(DEFAULT_CORES)
    results = json.loads(RESULTS.read_text())["results"] if RESULTS.exists() else {}
    for family, group in groupby(COMPARED, family_of):
        if family in (wanted or [family]):
            algorithms = list(group)
            builds = [race(simulator, algorithms, sources, build) for build in BUILDS]
            for algorithm, *figures in zip(algorithms, *builds, strict=True):
                ours, theirs = min(figures, key=lambda cycles: cycles[1])
                results[algorithm.name] = {"hashsoc_cycles": ours, "sphlib_cycles": theirs}
                print(algorithm.name, ours, theirs, flush=True)
            document = {"format_version": 1, "bytes": MESSAGE_BYTES, "results": results}
            replace_file(RESULTS, json.dumps(document, indent=1) + "\n")
