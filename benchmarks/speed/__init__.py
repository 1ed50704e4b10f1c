"""What `hashsoc bench --os baremetal --json` gives: with `-a all`, and with `--cold`."""

import re

from benchmarks.harness.tables import Documents, stored
from hashsoc.evaluation.speed import Result, slopes
from hashsoc.gateware.catalog import ALGORITHMS
from hashsoc.host.client.benchmark import DEFAULT_SIZES, Method, require_agreement
from hashsoc.host.client.target import Target
from hashsoc.host.commands.bench import as_document, run_benchmark
from hashsoc.host.options import FirmwareChoice

FILES = {"speed": ([each.name for each in ALGORITHMS], Method()), "speed-cold": (["sha256", "sha3-256"], Method(True))}


def measure(chosen: re.Pattern[str]) -> Documents:
    documents = {}
    for file, (names, method) in FILES.items():
        if not (wanted := ",".join(filter(chosen.search, names))):
            continue
        results = {(each["algorithm"], each["bytes"]): Result(**each) for each in stored(file).get("results", [])}
        for platform, fresh in run_benchmark(Target(choice=FirmwareChoice("baremetal")), wanted, DEFAULT_SIZES, method):
            require_agreement(fresh)
            print(*slopes(fresh), flush=True)
            results |= {(each.algorithm, each.bytes): each for each in fresh}
            documents[file] = as_document([platform._replace(cores="the fewest")], list(results.values()), method)
    return documents
