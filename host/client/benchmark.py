"""Runs the firmware's benchmark, and shows its results."""

from collections.abc import Sequence
from typing import NamedTuple

from hashsoc.evaluation.speed import SLOPE_SIZES, Result, ratio, slopes
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import SelectionError
from hashsoc.host.client.choice import Construction
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.shell import CommandFailed, Shell
from hashsoc.host.progress import progress
from hashsoc.host.tables import print_table

DEFAULT_SIZES = (0, 8, 64, 100, 576, 1536, 4096, 16384)
MAX_SIZE, MAX_BATCH, MAX_OFFSET, MAX_SQUEEZE, MAX_STEPS, MAX_VALUE = 2**31 - 1, 256, 7, 8192, 10_000, 64
USUAL_BYTES = 2**18  # the slowest software hashes this much within the usual patience


class Method(NamedTuple):
    cold: bool = False
    hmac: bool = False
    batch: int | None = None
    offset: int = 0
    update: int | None = None
    squeeze: int | None = None
    steps: int | None = None
    value: int | None = None
    source: str = "ram"
    kmac: bool = False
    cshake: bool = False

    @property
    def construction(self) -> Construction:
        chosen = {Construction.HMAC: self.hmac, Construction.KMAC: self.kmac, Construction.CSHAKE: self.cshake}
        return next((each for each, is_chosen in chosen.items() if is_chosen), Construction.PLAIN)

    def checked(self) -> "Method":
        exclusive = ("hmac", "kmac", "cshake", "update", "squeeze", "batch" if self.batch else "steps")
        if len(given := [name for name in exclusive if getattr(self, name)]) > 1:
            raise SelectionError(f"--{given[1]} cannot be used with --{given[0]}")
        if self.value and not self.steps:
            raise SelectionError("--value needs --steps")
        return self

    def lacked_by(self, algorithm: Algorithm) -> str | None:
        """What an algorithm lacks to be measured this way."""
        if self.squeeze and not algorithm.extendable:
            return "extendable output to squeeze"
        return self.construction.lacked_by(algorithm)

    def options(self) -> list[str]:
        stated = ((name, value) for name, value in self._asdict().items() if value != self._field_defaults[name])
        return [f"--{name}" if value is True else f"--{name} {value}" for name, value in stated]

    def __str__(self) -> str:
        what = str(self.construction) or ("output" if self.squeeze else "step" if self.steps else "message")
        what += f" in updates of {self.update} bytes" if self.update else ""
        what += f" in squeezes of {self.squeeze} bytes" if self.squeeze else ""
        what += f" of {self.steps}" if self.steps else ""
        what += f" in a batch of {self.batch}" if self.batch else ""
        what += f" from {self.source}" if self.source != "ram" else ""
        return f"Cycles per {what}, {'cold' if self.cold else 'warm'} caches, offset {self.offset}"


def _share(cycles: int, parts: int) -> int | None:
    """A count of 0 stands for an absent engine."""
    return (cycles + parts // 2) // parts if cycles else None


def _measure_one(shell: Shell, algorithm: Algorithm, size: int, method: Method) -> Result:
    jobs = method.batch or 1
    messages = jobs * (method.steps or 1)
    command = " ".join(["hash bench", algorithm.name, str(size), *method.options(), "--raw"])
    try:
        [row] = shell.run(command, shell.patience * (1 + (size + algorithm.block_bytes) * messages / USUAL_BYTES))
    except CommandFailed as failure:
        if not (row := failure.lines[0]).endswith(" MISMATCH"):  # a mismatch is a result
            raise
    *counts, verdict = row.split()
    whole_hw, whole_sw, building = map(int, counts)
    hw, sw, verified = (
        _share(whole_hw, messages),
        _share(whole_sw, messages),
        {"ok": True, "MISMATCH": False}.get(verdict),
    )
    with_jobs = ratio(whole_sw, whole_hw + building, 2) if whole_hw and method.batch else None
    return Result(algorithm.name, size, hw, sw, ratio(sw, hw, 2), verified, _share(building, jobs), with_jobs)


def measure(shell: Shell, algorithm: Algorithm, sizes: Sequence[int], method: Method) -> list[Result]:
    results = []
    with progress(algorithm.name, sum(sizes) + len(sizes) * algorithm.block_bytes) as advance:
        for size in sizes:
            results.append(_measure_one(shell, algorithm, size, method))
            advance(size + algorithm.block_bytes)
    return results


def cell(value: float | None, style: str = ",", unit: str = "") -> str:
    return "-" if value is None else f"{value:{style}}{unit}"


def print_results(results: Sequence[Result], method: Method) -> None:
    headings = ["algorithm", "bytes", "hw cycles", "sw cycles", "hw c/B", "sw c/B", "speed-up", "digests"]
    rows = [
        [
            *(each.algorithm, cell(each.bytes), cell(each.hw_cycles), cell(each.sw_cycles)),
            cell(ratio(each.hw_cycles, each.bytes, 3), ".3f"),
            cell(ratio(each.sw_cycles, each.bytes, 1), ".1f"),
            cell(each.speedup, ".1f", "x"),
            {True: "ok", False: "MISMATCH", None: "-"}[each.verified],
            *([cell(each.job_build_cycles), cell(each.speedup_with_jobs, ".1f", "x")] if method.batch else []),
        ]
        for each in results
    ]
    print_table([*headings, "job build", "speed-up with it"] if method.batch else headings, rows)
    if long_messages := slopes(results):
        print(f"\nLong messages: the slope from {SLOPE_SIZES[0]:,} to {SLOPE_SIZES[1]:,} bytes")
        print_table(
            ["algorithm", "hw c/B", "sw c/B", "speed-up"],
            (
                [name, cell(hw, ".3f"), cell(sw, ".1f"), cell(ratio(sw, hw, 1), ".1f", "x")]
                for name, hw, sw in long_messages
            ),
        )


def require_agreement(results: Sequence[Result]) -> None:
    for each in results:
        if each.verified is False:
            raise TargetError(f"hardware and software disagree on {each.algorithm} of {each.bytes} bytes")
