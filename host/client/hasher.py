"""Hashes a series of files on a SoC, at the fastest rate that works, and keeps count of the cost."""

import struct
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain

from hashsoc.host.client.choice import ENGINES, Choice
from hashsoc.host.client.link import TargetError
from hashsoc.host.client.message import Contents, contents_of
from hashsoc.host.client.shell import Garbled, Shell
from hashsoc.host.client.stream import OUTPUT_BYTES, PAYLOAD_BYTES, BadLine, Broken, Kind, Reply, Request, Status
from hashsoc.host.progress import progress

TRIES = 3
QUICK_BYTES = 16 * 1024  # a smaller file shows no progress


class Unsupported(TargetError):
    """The SoC lacks an algorithm on an engine."""


@dataclass(eq=False)
class Job:
    """`source` is a file's name or a copy. An `error` concerns this job alone, and voids its `digest`."""

    choice: Choice
    source: bytes | Contents
    label: str
    digest: bytes = b""
    error: OSError | Unsupported | None = None


@dataclass
class Cost:
    bytes: int = 0
    cycles: int = 0


@dataclass
class _OpenJob:
    job: Job
    stack: ExitStack = field(default_factory=ExitStack)
    contents: Contents | None = None

    def __post_init__(self) -> None:
        source = self.job.source
        try:
            self.contents = contents_of(source, self.stack) if isinstance(source, bytes) else source
        except OSError as error:
            self.job.error = error

    def _chunks(self) -> Iterator[bytes]:
        try:
            for chunk in self.contents.chunks(PAYLOAD_BYTES) if self.contents else ():
                if self.job.error:
                    return
                yield chunk
        except OSError as error:
            self.job.error = error

    def requests(self) -> Iterator[Request]:
        """A job that fails has some too, and so keeps its turn."""
        choice, chunks = self.job.choice, self._chunks()
        chunk = next(chunks, b"")
        for following in chunks:
            yield Request(Kind.DATA, chunk, choice.engine == "sw")
            chunk = following
        more = 0 if self.job.error else (choice.length - 1) // OUTPUT_BYTES
        yield Request(Kind.END, chunk, True, not more)
        for left in reversed(range(more)):
            yield Request(Kind.MORE, b"", True, not left)

    def finish(self, output: bytes) -> Job:
        with self.stack:
            try:
                if self.contents:
                    self.contents.check_unchanged()
            except OSError as error:
                self.job.error = error
        self.job.digest = output
        return self.job


def _choosing(choice: Choice) -> Request:
    fields = choice.length, choice.engine == "sw", choice.key is not None, choice.algorithm.name.encode()
    header = struct.pack("<I??16sB", *fields, len(choice.custom))
    return Request(Kind.CHOOSE, header + choice.custom + (choice.key or b""), True)


def _refusal(reply: Reply, choice: Choice) -> Unsupported | None:
    name = choice.algorithm.name
    match reply.status:
        case Status.NO_ALGORITHM:
            return Unsupported(f"this SoC has neither a core nor software for {name}")
        case Status.NO_ENGINE if choice.engine == "hw":
            return Unsupported(f"this SoC has no core for {name}; use the engine sw")
        case Status.NO_ENGINE:
            return Unsupported(f"this firmware has no software for {name}; use the engine hw")
        case Status.OTHER_GATEWARE:
            raise TargetError("this firmware was built for other gateware; build both again")
        case Status.FAILED:
            raise TargetError(f"{name} has failed in {ENGINES[choice.engine]}; `hash selftest` may show why")
    return None


class Hasher:
    """It calls `connect` when the first file has been opened, so that a wrong name costs no build."""

    def __init__(self, connect: Callable[[], Shell]) -> None:
        self._connect = connect
        self.costs: dict[tuple[str, str], Cost] = {}  # by algorithm and engine
        self.seconds = 0.0

    def _stream(self, shell: Shell, waiting: deque[_OpenJob], new: Iterator[_OpenJob]) -> Generator[Job, None, None]:
        """Jobs wait until they are done, so that the next stream can take them up if this one breaks."""

        def requests() -> Iterator[Request]:
            chosen = None
            for each in chain(list(waiting), new):
                if each.job.choice != chosen:
                    yield _choosing(chosen := each.job.choice)
                yield from each.requests()

        cost, output = Cost(), bytearray()
        advance: Callable[[int], None] | None = None
        with closing(shell.open_stream()) as stream, ExitStack() as bar:
            for request, reply in stream.exchange(requests()):
                job, contents = waiting[0].job, waiting[0].contents
                job.error = job.error or _refusal(reply, job.choice)
                if request.kind == Kind.CHOOSE:
                    continue
                cost.bytes += len(request.payload)
                cost.cycles += reply.cycles
                output += reply.output
                if contents and contents.size > QUICK_BYTES:
                    advance = advance or bar.enter_context(progress(job.label, contents.size))
                    advance(len(request.payload))
                if request.is_last:
                    bar.close()
                    waiting.popleft().finish(bytes(output))
                    if not job.error:
                        total = self.costs.setdefault((job.choice.algorithm.name, job.choice.engine), Cost())
                        total.bytes, total.cycles = total.bytes + cost.bytes, total.cycles + cost.cycles
                    cost, output, advance = Cost(), bytearray(), None
                    yield job

    def _transfer(self, shell: Shell, waiting: deque[_OpenJob], new: Iterator[_OpenJob]) -> Iterator[Job]:
        failures = 0
        while True:
            try:
                with closing(self._stream(shell, waiting, new)) as jobs:
                    for job in jobs:
                        failures = 0
                        yield job
                return
            except (Broken, Garbled) as error:
                failures += 1
                if (isinstance(error, BadLine) or failures > 1) and shell.step_down():
                    failures = 0
                elif failures == TRIES:
                    broken = TargetError(f"the transfer to {shell.name} keeps failing; check the cable and the power")
                    raise (error if isinstance(error, Garbled) else broken) from None

    def run(self, jobs: Iterable[Job]) -> Generator[Job, None, None]:
        """The jobs as they are done, in order. Later ones are taken, and sent, meanwhile."""
        waiting: deque[_OpenJob] = deque()

        def opened(job: Job) -> _OpenJob:
            waiting.append(_OpenJob(job))
            return waiting[-1]

        new = map(opened, jobs)
        try:
            for first in new:
                if first.job.error:
                    yield waiting.pop().finish(b"")
                    continue
                shell, started = self._connect(), time.monotonic()
                yield from self._transfer(shell, waiting, new)
                self.seconds += time.monotonic() - started
        finally:
            for each in waiting:
                each.stack.close()
