"""`hashsoc demo`: a first look, with no board."""

import hashlib

import click

from hashsoc.evaluation.speed import Result
from hashsoc.gateware.names import find_algorithm, select_algorithms
from hashsoc.host import options
from hashsoc.host.client import benchmark
from hashsoc.host.client.benchmark import Method, cell
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.shell import PROMPT
from hashsoc.host.client.target import Target
from hashsoc.host.tables import print_table

SIZES = (64, 4096)
EVERYDAY = {
    "SHA-256 of 55 bytes by init, update and final": ("sha256", 55, Method(update=55)),
    "SHA-256 of 1 KiB in 64-byte updates": ("sha256", 1024, Method(update=64)),
    "504 bytes of SHAKE128 from a 34-byte seed": ("shake128", 504, Method(squeeze=504)),
    "One step of a 15-step SHA-256 hash chain": ("sha256", 55, Method(steps=15)),
}


def _row(task: str, result: Result) -> list[str]:
    return [task, cell(result.hw_cycles), cell(result.sw_cycles), cell(result.speedup, ".1f", "x"), "ok"]


@click.command("demo")
@options.os
def command(os: str | None) -> None:
    """Boot the simulated SoC, hash "abc", and show the speed-up."""
    algorithms, method = select_algorithms("sha256,sha3-256"), Method()
    with Target(choice=options.FirmwareChoice(os)).connect(algorithms) as shell:
        click.echo(f"The SoC has booted ({shell.platform}), with the cores {shell.platform.cores}.\n")
        for engine in ("hw", "sw"):
            line = f"hash text sha256 abc -e {engine}"
            answer = shell.run(line)
            click.echo("\n".join([PROMPT + line, *answer]))
            if answer != [hashlib.sha256(b"abc").hexdigest()]:
                raise TargetError("that is not the SHA-256 digest of abc")
        results = [result for each in algorithms for result in benchmark.measure(shell, each, SIZES, method)]
        everyday = [
            benchmark.measure(shell, find_algorithm(name), [size], how)[0] for name, size, how in EVERYDAY.values()
        ]
    click.echo(f"\n{method}")
    benchmark.print_results(results, method)
    benchmark.require_agreement(results + everyday)
    click.echo("\nEveryday use")
    print_table(["task", "hw cycles", "sw cycles", "speed-up", "digests"], map(_row, EVERYDAY, everyday))
    click.echo("\nNext: `hashsoc sim` for the shell, `hashsoc sum FILE`, or `hashsoc bench`.")
