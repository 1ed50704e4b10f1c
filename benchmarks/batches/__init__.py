"""Batches and lanes, by the shell's own benchmark."""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness.tables import Cells, Row, tabulated
from hashsoc.gateware.names import find_algorithm, select_cores
from hashsoc.host.client import benchmark
from hashsoc.host.client.benchmark import Method
from hashsoc.host.client.target import Target
from hashsoc.host.options import FirmwareChoice

BATCHES = {
    "SHA-256 of 64 bytes, in a batch of 256": (None, "sha256", 64, Method(batch=256)),
    "SHA3-256 of 64 bytes, in a batch of 256": (None, "sha3-256", 64, Method(batch=256)),
    "SHA-256 of 1 KiB, in a batch of 64": (None, "sha256", 1024, Method(batch=64)),
    "The same on four lanes": ("sha256x4", "sha256", 1024, Method(batch=64)),
    "One step of 64 SHA-256 chains, on four lanes": ("sha256x4", "sha256", 55, Method(batch=64, steps=32)),
}


def run(cores: str | None, name: str, size: int, method: Method) -> Cells:
    with Target(cores=cores and select_cores(cores), choice=FirmwareChoice("baremetal")).connect([]) as shell:
        (result,) = benchmark.measure(shell, find_algorithm(name), [size], method)
    benchmark.require_agreement([result])
    options = [*[f"--cores {cores}"] * bool(cores), f"-a {name} --sizes {size}", *method.options()]
    return {
        **{"hw cycles": result.hw_cycles, "sw cycles": result.sw_cycles, "speed-up": result.speedup},
        **{"building a job": result.job_build_cycles, "speed-up with that": result.speedup_with_jobs},
        "options": f"`{' '.join(options)}`",
    }


@tabulated
def measure() -> Iterator[Row]:
    return (Row("batches", name, partial(run, *batch)) for name, batch in BATCHES.items())
