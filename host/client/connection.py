"""A SoC for a script to use, and for the commands."""

import io
import operator
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path
from tempfile import SpooledTemporaryFile
from threading import RLock
from typing import Any, Self

import click

from hashsoc.evaluation.speed import Result
from hashsoc.gateware.catalog import Algorithm
from hashsoc.gateware.names import SelectionError, find_algorithm, select_cores
from hashsoc.host.client import benchmark
from hashsoc.host.client.benchmark import Method
from hashsoc.host.client.choice import Choice, Construction
from hashsoc.host.client.hasher import Hasher, Job
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.message import SPOOL_BYTES, Contents, Message, as_bytes, copied
from hashsoc.host.client.shell import Platform, Shell
from hashsoc.host.client.target import Target
from hashsoc.host.options import DEFAULT_BAUD
from hashsoc.soc.firmware import OPERATING_SYSTEMS


class Connection:
    """What `connect` gives. It reaches the SoC at its first use. A simulation is chosen to have `algorithms`."""

    def __init__(self, target: Target, algorithms: Sequence[Algorithm] = (), in_hardware: bool = True) -> None:
        self._connecting, self._stack = target.connect(algorithms, in_hardware), ExitStack()
        self._shell: Shell | None = None
        self._is_closed, self._turn = False, RLock()
        self.hasher = Hasher(self.shell)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the port, or end the simulation."""
        with self._turn:
            self._is_closed = True
            self._stack.close()

    def shell(self) -> Shell:
        if self._is_closed:
            raise TargetError("the connection is closed")
        try:
            self._shell = self._shell or self._stack.enter_context(self._connecting)
        except OSError as error:  # callers would take it for a fault of one file
            raise TargetError(f"cannot start the SoC: {error}") from None
        return self._shell

    @property
    def platform(self) -> Platform:
        with self._turn:
            return self.shell().platform

    def _digests(self, hasher: Hasher, choice: Choice, messages: Iterable[Contents]) -> list[bytes]:
        digests = []
        with self._turn, closing(hasher.run(Job(choice, each, choice.algorithm.name) for each in messages)) as jobs:
            for job in jobs:
                if job.error:
                    raise job.error
                digests.append(job.digest)
        return digests

    def choose(self, algorithm: Algorithm, engine: str, length: int | None, key: bytes | None, custom: bytes) -> Choice:
        """As in RFC 2104, an HMAC's key longer than a block stands for its digest."""
        length = algorithm.digest_bytes if length is None else operator.index(length)
        key = None if key is None else bytes(as_bytes(key, "a key is bytes"))
        choice = Choice(algorithm, engine, length, key, bytes(as_bytes(custom, "a customisation is bytes")))
        if choice.construction is Construction.HMAC and key and len(key) > algorithm.block_bytes:
            plain = Choice(algorithm, engine, length)
            [key] = self._digests(Hasher(self.shell), plain, [Contents(io.BytesIO(key), 0, len(key))])
            return Choice(algorithm, engine, length, key)
        return choice

    def hash_many(
        self,
        algorithm: str,
        messages: Iterable[Message],
        *,
        engine: str = "hw",
        length: int | None = None,
        key: bytes | None = None,
        custom: bytes = b"",
    ) -> list[bytes]:
        """The digest of each message. They follow each other on the line with no pause."""
        choice = self.choose(find_algorithm(algorithm), engine, length, key, custom)
        # All are read before the turn is taken, so what gives them may use the connection too, from any thread.
        with SpooledTemporaryFile(SPOOL_BYTES) as copy:
            return self._digests(self.hasher, choice, [copied(each, copy) for each in messages])

    def hash(
        self,
        algorithm: str,
        message: Message,
        *,
        engine: str = "hw",
        length: int | None = None,
        key: bytes | None = None,
        custom: bytes = b"",
    ) -> bytes:
        """The digest of bytes, or of the rest of a binary file. With a `key`, the HMAC, or for SHAKE the KMAC."""
        return self.hash_many(algorithm, [message], engine=engine, length=length, key=key, custom=custom)[0]

    def bench(self, algorithm: str, sizes: Sequence[int] = benchmark.DEFAULT_SIZES, **method: Any) -> list[Result]:
        """Cycles for each size, on both engines. The keywords are the options of `hashsoc bench`."""
        with self._turn:
            results = benchmark.measure(self.shell(), find_algorithm(algorithm), sizes, Method(**method).checked())
        benchmark.require_agreement(results)
        return results


def connect(
    port: str | PathLike[str] | None = None,
    *,
    baud: int = DEFAULT_BAUD,
    cores: str | None = None,
    os: str | None = None,
    firmware: str | PathLike[str] | None = None,
) -> Connection:
    """Public. The board at `port`, which may be "auto", or a simulation. The keywords are the commands' options."""
    chosen, file = None if cores is None else select_cores(cores), None if firmware is None else Path(firmware)
    if os not in (None, *OPERATING_SYSTEMS):
        raise SelectionError(f"the os is {' or '.join(OPERATING_SYSTEMS)}, not {os!r}")
    try:
        target = Target.of(None if port is None else str(port), baud, chosen, os=os, firmware=file)
    except click.UsageError as error:
        raise SelectionError(error.message) from None
    connection = Connection(target)
    connection.shell()
    return connection
