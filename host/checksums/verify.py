"""`hashsoc sum --check`, with the verdicts, warnings and exit status of GNU `sha256sum`."""

import errno
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from hashsoc.gateware.catalog import Algorithm
from hashsoc.host.checksums.lines import format_verdict, locate, printable, tag_of
from hashsoc.host.checksums.reader import Check, ListReader, Spoilt, Unusable
from hashsoc.host.client.connection import Connection
from hashsoc.host.client.hasher import Job, Unsupported
from hashsoc.host.client.message import is_standard_input, open_input
from hashsoc.host.terminal import echo_exactly

OK, MISMATCH, UNREADABLE = "OK", "FAILED", "FAILED open or read"
MISSING, MALFORMED, UNSUPPORTED = "missing", "malformed", "unsupported"
WARNINGS = {  # for one, and for several
    MALFORMED: ("line is improperly formatted", "lines are improperly formatted"),
    UNSUPPORTED: ("line has an algorithm that the SoC lacks", "lines have an algorithm that the SoC lacks"),
    UNREADABLE: ("listed file could not be read", "listed files could not be read"),
    MISMATCH: ("computed checksum did NOT match", "computed checksums did NOT match"),
}
SPOILT = "it holds a digest, but no name can be read; look for a stray character or a second encoding"

log = logging.getLogger("hashsoc")


def complain(name: bytes, error: OSError) -> None:
    log.error("error: %s: %s", printable(name), error.strerror)


@dataclass
class Verifier:
    reader: ListReader
    connect: Callable[[tuple[Algorithm, ...]], Connection]
    engine: str
    key: bytes | None
    custom: bytes
    key_is_standard_input: bool
    verbosity: str | None  # "status", "quiet" or "warn"
    strict: bool
    ignore_missing: bool

    @property
    def _tag(self) -> str:
        return tag_of(self.reader.algorithm, self.reader.construction)

    def _read(
        self, name: bytes, shown: str, tally: Counter[str], skipped: dict[bytes, str], spoilt: list[int]
    ) -> Iterator[Check]:
        input_is_used = self.key_is_standard_input or is_standard_input(name)
        with open_input(name) as stream:
            for number, entry in self.reader.entries(stream, name, shown):
                if isinstance(entry, Check) and not (input_is_used and is_standard_input(entry.name)):
                    yield entry
                    continue
                tally[MALFORMED] += 1
                if isinstance(entry, Unusable):
                    skipped.setdefault(entry.name, entry.cause)
                elif isinstance(entry, Spoilt):
                    spoilt.append(number)
                if self.verbosity == "warn":
                    log.warning("%s: %d: improperly formatted %s checksum line", shown, number, self._tag)

    def _verdict(self, check: Check, job: Job) -> str:
        if isinstance(job.error, OSError):
            if self.ignore_missing and job.error.errno == errno.ENOENT:
                return MISSING
            complain(check.name, job.error)
            return UNREADABLE
        return UNSUPPORTED if job.error else OK if job.digest == check.digest else MISMATCH

    def _judge(self, checks: Sequence[Check], tally: Counter[str], skipped: dict[bytes, str]) -> set[bytes]:
        """Returns the names that got a verdict."""
        soc, judged = self.connect(tuple(dict.fromkeys(check.algorithm for check in checks))), set()
        kinds = {(check.algorithm, len(check.digest)) for check in checks}
        choices = {kind: soc.choose(kind[0], self.engine, kind[1], self.key, self.custom) for kind in kinds}
        jobs = (
            Job(choices[each.algorithm, len(each.digest)], locate(each.name), printable(each.name)) for each in checks
        )
        with closing(soc.hasher.run(jobs)) as done:
            for job, check in zip(done, checks, strict=True):
                tally[verdict := self._verdict(check, job)] += 1
                if isinstance(job.error, Unsupported):
                    skipped[check.name] = job.error.message
                    continue
                judged.add(check.name)
                if verdict != MISSING and self.verbosity != "status" and (verdict, self.verbosity) != (OK, "quiet"):
                    echo_exactly(format_verdict(check.name, verdict))
        return judged

    def check(self, name: bytes) -> bool:
        """Whether a list passes. Unlike GNU, it fails if a file or a digest in it could not be checked."""
        shown = "standard input" if name == b"-" else printable(name)
        tally: Counter[str] = Counter()
        skipped: dict[bytes, str] = {}
        spoilt: list[int] = []
        checks = list(self._read(name, shown, tally, skipped, spoilt))
        if not checks:
            first = "".join(f"; for {printable(file)}, {cause}" for file, cause in list(skipped.items())[:1])
            log.error("error: %s: no properly formatted %s checksum lines found%s", shown, self._tag, first)
            return False
        judged = self._judge(checks, tally, skipped)
        unchecked = [file for file in skipped if file not in judged]
        if self.ignore_missing:
            unchecked = [file for file in unchecked if os.path.lexists(locate(file))]
        if self.verbosity != "status":
            for file in unchecked:
                log.error("error: %s was not checked: %s", printable(file), skipped[file])
            for number in spoilt:
                log.error("error: %s: line %d was not checked: %s", shown, number, SPOILT)
            for kind, wordings in WARNINGS.items():
                if tally[kind]:
                    log.warning("WARNING: %d %s", tally[kind], wordings[tally[kind] > 1])
            if self.ignore_missing and not tally[OK]:
                log.error("error: %s: no file was verified", shown)
        failures = (MISMATCH, UNREADABLE, *([MALFORMED, UNSUPPORTED] if self.strict else []))
        return bool(tally[OK]) and not unchecked and not spoilt and not any(tally[kind] for kind in failures)
