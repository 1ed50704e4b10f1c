"""What is to be hashed. A message can be read again, because a transfer may have to start again."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from hashsoc.host.streams import PatientFile, read_some

MAX_FILE_BYTES = 2**32 - 1
SPOOL_BYTES = 1 << 20  # a longer copy goes to the disk

Message = Any  # what has the buffer protocol, or a binary file


def open_input(name: bytes) -> io.BufferedReader:
    if name == b"-" and sys.stdin is None:  # its descriptor may be the port's by now
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return io.BufferedReader(PatientFile(0 if name == b"-" else name, closefd=name != b"-"))


def is_standard_input(name: bytes) -> bool:
    """Whether reading this file would use standard input up."""
    with suppress(OSError):
        status = os.stat(name)  # noqa: PTH116
        has_own_position = stat.S_ISREG(status.st_mode) and not name.startswith((b"/dev/", b"/proc/"))
        if os.path.samestat(status, os.fstat(0)) and not has_own_position:
            return True
    return name == b"-"


def _within_limit(size: int) -> int:
    if size > MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, "File too large: it must be under 4 GiB")
    return size


def _status(file: IO[bytes]) -> os.stat_result | None:
    """That of a regular file."""
    try:
        status = os.fstat(file.fileno())
    except (io.UnsupportedOperation, AttributeError):  # it lies in memory, or inside an archive
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def as_bytes(value: Any, what: str) -> memoryview:
    try:
        return memoryview(value).cast("B") if memoryview(value).nbytes else memoryview(b"")
    except TypeError:
        raise TypeError(f"{what}, not {type(value).__name__}") from None


@dataclass
class Contents:
    """A part of a copy or, with its `status`, the rest of a regular file. In /proc or /sys that has a false `size`."""

    file: IO[bytes]
    start: int
    size: int
    status: os.stat_result | None = None

    def check_unchanged(self) -> None:
        if (then := self.status) and (now := _status(self.file)):
            if now.st_size != then.st_size:
                raise OSError(errno.EIO, f"File {'grew' if now.st_size > then.st_size else 'shrank'} while it was read")
            if now.st_mtime_ns != then.st_mtime_ns:
                raise OSError(errno.EIO, "File changed while it was read")

    def chunks(self, most: int) -> Iterator[bytes]:
        end = self.file.seek(self.start) + (MAX_FILE_BYTES if self.status else self.size)
        while chunk := self.file.read(min(most, end - self.file.tell())):
            self.check_unchanged()
            yield chunk


def _in_place(file: IO[bytes]) -> Contents | None:
    status = _status(file)
    return status and Contents(file, file.tell(), _within_limit(status.st_size - file.tell()), status)


def copied(message: Message, copy: IO[bytes]) -> Contents:
    """Appends a message to `copy`, after which its owner may close it or change it."""
    start = copy.tell()
    try:
        data = as_bytes(message, "a message is bytes or a file opened with 'rb'")
    except TypeError:
        if isinstance(message, io.TextIOBase) or not hasattr(message, "read"):
            raise
    else:
        _within_limit(len(data))
        return Contents(copy, start, copy.write(data))
    original = _in_place(message)
    while chunk := read_some(message):
        _within_limit(copy.tell() - start + copy.write(chunk))
    if original:
        original.check_unchanged()
    return Contents(copy, start, copy.tell() - start)


def contents_of(name: bytes, stack: ExitStack) -> Contents:
    """A pipe or a device is copied first, to a file that `stack` removes."""
    file = stack.enter_context(open_input(name))
    return _in_place(file) or copied(file, stack.enter_context(SpooledTemporaryFile(SPOOL_BYTES)))
