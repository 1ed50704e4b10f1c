"""`hashsoc sum`: GNU `sha256sum`, with the hashing done on the SoC."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from os import fsencode
from typing import Any

import click

from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import algorithms_of, find_algorithm, plain_core
from hashsoc.host import options
from hashsoc.host.checksums.lines import Entry, format_entry, printable, tag_of
from hashsoc.host.checksums.reader import ListReader
from hashsoc.host.checksums.verify import Verifier, complain
from hashsoc.host.client.choice import ENGINES, Choice, Construction
from hashsoc.host.client.connection import Connection
from hashsoc.host.client.hasher import Job
from hashsoc.host.client.message import is_standard_input, open_input
from hashsoc.host.client.target import Target
from hashsoc.host.terminal import echo_exactly

MAX_KEY_BYTES = 64 << 20

log = logging.getLogger("hashsoc")


def _construction(hmac_key_file: str | None, kmac_key_file: str | None, custom: str) -> tuple[Construction, str | None]:
    """With its key's file."""
    if hmac_key_file is not None:
        options.refuse(
            "cannot be used with --hmac-key-file", {"kmac-key-file": kmac_key_file is not None, "custom": custom}
        )
        return Construction.HMAC, hmac_key_file
    if kmac_key_file is not None:
        return Construction.KMAC, kmac_key_file
    return Construction.CSHAKE if custom else Construction.PLAIN, None


def _read_key(name: bytes) -> bytes:
    try:
        with open_input(name) as file:
            key = file.read(MAX_KEY_BYTES + 1)
    except OSError as error:
        raise click.ClickException(f"{printable(name)}: {error.strerror}") from None
    if len(key) > MAX_KEY_BYTES:
        raise click.ClickException(f"{printable(name)}: a key has {MAX_KEY_BYTES >> 20} MiB at most")
    return key


def _print_digests(soc: Connection, choice: Choice, files: Sequence[bytes], line: Callable[[Entry], bytes]) -> bool:
    passed = True
    with closing(soc.hasher.run(Job(choice, file, printable(file)) for file in files)) as jobs:
        for job, file in zip(jobs, files, strict=True):
            if isinstance(job.error, OSError):
                complain(file, job.error)
                passed = False
            elif job.error:
                raise job.error
            else:
                echo_exactly(line(Entry(file, job.digest)))
    return passed


def _passes(verifier: Verifier, name: bytes) -> bool:
    try:
        return verifier.check(name)
    except BrokenPipeError:
        raise
    except OSError as error:
        complain(name, error)
        return False


def _report(soc: Connection, has_port: bool) -> None:
    costs, seconds = soc.hasher.costs, soc.hasher.seconds
    if not costs:
        return
    size, cycles = sum(cost.bytes for cost in costs.values()), sum(cost.cycles for cost in costs.values())
    hashes = ", ".join(f"{name} in {ENGINES[engine]}" for name, engine in costs)
    cost = f"{1000 * cycles / soc.platform.clock_hz:.3f} ms" + (f", {cycles / size:.2f} a byte" if size else "")
    line = f" at {soc.shell().stream_baud:,} baud ({size / seconds / 1000:.1f} kB/s)" if has_port else ""
    log.info(
        f"{hashes} ({soc.platform}): {size:,} bytes took {cycles:,} cycles ({cost}) to hash,"
        f" and {seconds:.2f} s to transfer{line}"
    )


@click.command("sum")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("-a", "--algorithm", "name", metavar="ALG", help="The hash. Default: sha256, or with -c what a tag says.")
@click.option("-e", "--engine", type=click.Choice(["hw", "sw"]), default="hw", show_default=True, help="What hashes.")
@click.option("-l", "--length", type=int, metavar="BYTES", help="The digest's size, for SHAKE and BLAKE2.")
@click.option("--hmac-key-file", metavar="F", help="Compute HMACs. The key is every byte of this file.")
@click.option("--kmac-key-file", metavar="F", help="The same for KMAC, with -a shake128 or shake256.")
@click.option("--custom", metavar="TEXT", default="", help="The customisation that makes SHAKE cSHAKE, or KMAC's.")
@click.option("-b", "--binary", "mode", flag_value="binary", help="Mark each name with `*`.")
@click.option("-t", "--text", "mode", flag_value="text", help="Mark each name with a space (the default).")
@click.option("--tag", "tagged", is_flag=True, help="Write BSD-style lines.")
@click.option("-z", "--zero", is_flag=True, help="End each line with NUL, and escape no names.")
@click.option("-c", "--check", is_flag=True, help="Read checksums from the FILEs, and check them.")
@click.option("--ignore-missing", is_flag=True, help="With -c: pass over files that do not exist.")
@click.option("--quiet", "verbosity", flag_value="quiet", help="With -c: print no line for a file that is OK.")
@click.option("--status", "verbosity", flag_value="status", help="With -c: answer only by the exit status.")
@click.option("-w", "--warn", "verbosity", flag_value="warn", help="With -c: name each improperly formatted line.")
@click.option("--strict", is_flag=True, help="With -c: fail on an improperly formatted line.")
@options.port
@options.baud
@options.cores
@options.os
@options.firmware
def command(
    files: Sequence[str],
    name: str | None,
    engine: str,
    length: int | None,
    hmac_key_file: str | None,
    kmac_key_file: str | None,
    custom: str,
    mode: str | None,
    tagged: bool,
    zero: bool,
    check: bool,
    ignore_missing: bool,
    verbosity: str | None,
    strict: bool,
    **where: Any,
) -> None:
    """Hash files on the SoC, with the options and output of sha256sum.

    With no FILE, or where FILE is `-`, read standard input.
    """
    algorithm, names = find_algorithm("sha256" if name is None else name), list(map(fsencode, files or ["-"]))
    target = Target.of(**where).or_usual_port()
    construction, key_file = _construction(hmac_key_file, kmac_key_file, custom)
    size, customisation = algorithm.digest_bytes if length is None else length, fsencode(custom)
    if name or not check or length is not None:  # refuses a wrong choice before anything is read
        construction.require(algorithm)
        Choice(algorithm, engine, size, None if key_file is None else b"", customisation)
    if check:
        options.refuse("has no meaning with --check", {"tag": tagged, "zero": zero, str(mode): mode})
    else:
        options.refuse("needs --check", {"ignore-missing": ignore_missing, "strict": strict, str(verbosity): verbosity})
    given = list(click.get_current_context().params)  # in the order of the command line
    options.refuse(
        "cannot follow --tag", {"text": tagged and mode == "text" and given.index("mode") > given.index("tagged")}
    )
    key_is_input = key_file is not None and is_standard_input(fsencode(key_file))
    if key_is_input and any(map(is_standard_input, names)):
        raise click.UsageError("the key file and a FILE cannot both be standard input")
    if target.cores and engine == "hw" and (name or not check) and algorithm not in algorithms_of(target.cores):
        raise click.UsageError(f"--cores lacks {plain_core(algorithm).name}; add it, or use --engine sw")
    if verbosity == "status":
        log.setLevel(logging.ERROR)

    key = None if key_file is None else _read_key(fsencode(key_file))
    socs: dict[object, Connection] = {}
    with ExitStack() as stack:

        def connect(algorithms: tuple[Algorithm, ...]) -> Connection:
            """One board, or a simulation for each set of algorithms."""
            if (which := target.port or frozenset(algorithms)) not in socs:
                socs[which] = stack.enter_context(Connection(target, algorithms, engine == "hw"))
            return socs[which]

        if check:
            reader = ListReader(algorithm, name is not None, length, construction)
            verifier = Verifier(
                reader, connect, engine, key, customisation, key_is_input, verbosity, strict, ignore_missing
            )
            passed = [_passes(verifier, each) for each in names]
        else:
            tag = tag_of(algorithm, construction) + f"-{8 * size}" * (size != algorithm.digest_bytes)
            line = partial(format_entry, tag=tag if tagged else None, binary=mode == "binary", zero=zero)
            soc = connect((algorithm,))
            passed = [_print_digests(soc, soc.choose(algorithm, engine, size, key, customisation), names, line)]
        for soc in socs.values() if verbosity != "quiet" else ():
            _report(soc, target.port is not None)
    raise SystemExit(not all(passed))
