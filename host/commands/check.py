"""`hashsoc check`: tests a board, and prints a report to attach to a bug."""

import platform
import random
import time
from collections.abc import Iterator
from importlib.metadata import version
from typing import NamedTuple

import click

from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import select_cores
from hashsoc.host import options
from hashsoc.host.client import benchmark
from hashsoc.host.client.benchmark import Method
from hashsoc.host.client.connection import Connection
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.shell import CommandFailed, Shell
from hashsoc.host.client.target import Target

CLOCK_SECONDS, CLOCK_TOLERANCE = 5, 0.001
MEMORY_BYTES, LINE_BYTES = 16384, 8192
BATCH = Method(batch=16)  # enough for every lane
VERDICTS = {True: "ok", False: "FAILED", None: "not tested"}


class Finding(NamedTuple):
    passed: bool | None
    text: str


def _algorithms(shell: Shell) -> dict[str, Algorithm]:
    """One for each core, with a 256-bit digest if it has one."""
    cores = select_cores(shell.platform.cores)
    return {core.name: min(core.algorithms, key=lambda each: each.digest_bytes != 32) for core in cores}


def _engines_agree(shell: Shell, what: str, algorithm: Algorithm, size: int, method: Method) -> Finding:
    try:
        [result] = benchmark.measure(shell, algorithm, [size], method)
    except CommandFailed as failure:
        return Finding(False, f"{what}: {failure.message}")
    outcome = {True: "the engines agree", False: "the engines disagree", None: "the firmware has no software"}
    return Finding(result.verified, f"{what}: {outcome[result.verified]} on {algorithm.name}")


def _clock(soc: Connection) -> Iterator[Finding]:
    def reading() -> tuple[float, int, float]:
        return time.monotonic(), int(soc.shell().info()["cycles"]), time.monotonic()

    asked, first, answered = reading()
    time.sleep(CLOCK_SECONDS)
    asked_again, second, answered_again = reading()
    cycles, meant_hz = second - first, soc.platform.clock_hz
    # The board read its counter somewhere between each question and its answer.
    least_hz, most_hz = cycles / (answered_again - asked), cycles / (asked_again - answered)
    passed = least_hz * (1 - CLOCK_TOLERANCE) <= meant_hz <= most_hz * (1 + CLOCK_TOLERANCE)
    yield Finding(passed, f"clock: {least_hz / 1e6:.1f} to {most_hz / 1e6:.1f} MHz, for a design of {meant_hz / 1e6:g}")


def _cores(soc: Connection) -> Iterator[Finding]:
    try:
        lines = soc.shell().run("hash selftest")
    except CommandFailed as failure:
        lines = failure.lines
    for line in lines:
        if " blocks " in line:
            yield Finding("FAILED" not in line, " ".join(line.replace(" ", ": ", 1).split()))
    for name, algorithm in _algorithms(soc.shell()).items():
        yield _engines_agree(soc.shell(), f"a batch on {name}", algorithm, 100, BATCH)


def _memories(soc: Connection) -> Iterator[Finding]:
    shell = soc.shell()
    sizes, [algorithm, *_] = shell.info(), _algorithms(shell).values()
    for name in ("ram", "dram", "flash"):
        if sizes.get(name) == "0":
            yield Finding(False, f"{name}: it failed its test at boot")
        elif name in sizes:
            yield _engines_agree(shell, name, algorithm, MEMORY_BYTES, Method(source=name))


def _rates(soc: Connection) -> Iterator[Finding]:
    """From the fastest down. A transfer steps down by itself where a rate fails."""
    shell, message, digests = soc.shell(), random.randbytes(LINE_BYTES), set()
    [algorithm, *_] = _algorithms(shell).values()
    while True:
        baud = shell.stream_baud
        digests.add(soc.hash(algorithm.name, message))
        if shell.stream_baud != baud:
            yield Finding(False, f"{baud:,} baud: nothing above {shell.stream_baud:,} carries a transfer")
            continue
        yield Finding(len(digests) == 1, f"{baud:,} baud")
        if not shell.step_down():
            return


def _findings(soc: Connection) -> Iterator[Finding]:
    """A test that cannot be finished leaves the others to be run."""
    for name, test in {"clock": _clock, "cores": _cores, "memories": _memories, "serial line": _rates}.items():
        try:
            yield from test(soc)
        except TargetError as error:
            yield Finding(False, f"{name}: {error.message}")


@click.command("check")
@click.option(
    "--port", metavar="DEVICE", envvar="HASHSOC_PORT", required=True, help="A board's serial port, or `auto`."
)
@options.baud
def command(port: str, baud: int) -> None:
    """Test a board's clock, cores, memories and serial rates.

    Attach the output to a report of a bug. Nothing is written to the flash.
    """
    failures = 0
    with Connection(Target(port, baud)) as soc:
        facts = soc.shell().run("hash info")
        print(f"hashsoc {version('hashsoc')}, Python {platform.python_version()}, {platform.platform()}")
        print(f"port: {soc.shell().name} at {baud:,} baud", *facts, "", sep="\n")
        for passed, text in _findings(soc):
            print(f"{VERDICTS[passed]:11}{text}")
            failures += passed is False
    if failures:
        raise TargetError(f"{failures} of the tests failed")
