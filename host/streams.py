"""Files on which "nothing yet" is never taken for the end, and no write is cut short.

Any program that shares a pipe or a terminal with this one may have made it non-blocking.
"""

import io
import select
from typing import IO, Any, TextIO

CHUNK_BYTES = 1 << 16


def read_some(file: IO[bytes] | io.RawIOBase, most: int = CHUNK_BYTES) -> bytes:
    """Empty only at the end of the file."""
    while (data := file.read(most)) is None:
        select.select([file], [], [])
    return data


class PatientFile(io.FileIO):
    """Unbuffered. As a reader it is meant to lie under an `io.BufferedReader`."""

    def readinto(self, buffer: Any) -> int:
        data = read_some(self, len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        while rest := rest[super().write(rest) or 0 :]:
            select.select([], [self], [])
        return len(whole)


def patient_output(stream: TextIO) -> TextIO:
    """The same file. Nothing is buffered, so a failure is raised by the write that meets it, and not at the exit."""
    file = PatientFile(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(file, stream.encoding, stream.errors, write_through=True)
