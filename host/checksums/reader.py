"""Reads checksum lists as GNU, BSD, OpenSSL and Windows tools write them."""

import base64
import binascii
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import click

from hashsoc.gateware.catalog import Algorithm, name_key
from hashsoc.gateware.plugins import all_algorithms
from hashsoc.host.checksums.lines import unescaped
from hashsoc.host.client.choice import Construction

MAX_LINE = 4 << 20  # characters: twice the longest digest's
MIN_UNSTATED_BYTES = 16  # a shorter digest may be the stump of one, and too many files would match it
DIGEST = rb"(?P<digest>[0-9A-Za-z+/]++={0,2}+)"
PLAIN = re.compile(DIGEST + rb"(?:[ \t](?P<rest>.*))?", re.DOTALL)
TAGGED = re.compile(rb"(?P<tag>[^(]{1,40}+)\((?P<name>.*)\)[ \t]*+=[ \t]*+" + DIGEST + rb"[ \t]*", re.DOTALL)
HEX = re.compile(rb"[0-9A-Fa-f]+")
LONG_HEX, LONG_BASE64 = re.compile(rb"[0-9A-Fa-f]{20}"), re.compile(rb"[0-9A-Za-z+/]{40}")
WIDE_ENCODINGS = {b"\xff": "utf-16-le", b"\xfe": "utf-16-be"}  # by a byte-order mark's first byte, which no UTF-8 has
TAG = re.compile(r"(?ais)(?P<on>hmac|kmac|cshake|)[-_ ]?(?P<whole>(?P<name>.*?)(?:-(?P<bits>[0-9]{1,9}))?)")
OPTIONS = {Construction.HMAC: "--hmac-key-file", Construction.KMAC: "--kmac-key-file", Construction.CSHAKE: "--custom"}


class Check(NamedTuple):
    name: bytes
    algorithm: Algorithm
    digest: bytes


class Unusable(NamedTuple):
    """An improperly formatted line that still names a file."""

    name: bytes
    cause: str


class Spoilt:
    """An improperly formatted line that holds a digest, of no file that can be told."""


class Kind(NamedTuple):
    algorithm: Algorithm
    construction: Construction
    bits: int | None = None


@lru_cache
def _kind_of(tag: bytes) -> Kind | None:
    """A tag is a name as `-a` takes it, or such as HMAC-SHA256 or KMAC128, perhaps with a size in bits after it."""
    parts = TAG.fullmatch(tag.decode(errors="replace").strip().replace("/", "-"))
    assert parts
    known = {name_key(each.name): each for each in all_algorithms()}
    construction = Construction[parts["on"].upper() or "PLAIN"]
    implied = "shake" * (construction in (Construction.KMAC, Construction.CSHAKE))
    for name, bits in ((parts["whole"], None), (parts["name"], parts["bits"])):
        if algorithm := known.get(name_key(implied + name)):
            return Kind(algorithm, construction, int(bits) if bits else None)
    return None


def _decoded(digest: bytes) -> bytes:
    """Empty if it is neither hex nor base64."""
    try:
        return binascii.unhexlify(digest) if HEX.fullmatch(digest) else base64.b64decode(digest, validate=True)
    except binascii.Error:
        return b""


def _holds_digest(text: str) -> bool:
    """In whichever encoding, and past any unseen characters. A line of base64 alone is part of a list's signature."""
    seen = re.sub(rb"[^ -~]", b"", b" ".join(text.encode(each, "replace") for each in ("utf-8", "utf-16-le")))
    is_signature = re.fullmatch(DIGEST, text.strip().encode(errors="replace"))
    return bool(LONG_HEX.search(seen) or (LONG_BASE64.search(seen) and not is_signature))


def _lines(stream: io.BufferedReader, shown: str) -> Iterator[str]:
    """PowerShell's `>` writes UTF-16. A name may hold a CR, so a lone one ends a line only where no LF does."""
    wide = WIDE_ENCODINGS.get(stream.peek(1)[:1])
    encoding, errors = (wide, "replace") if wide else ("utf-8", "surrogateescape")
    text, rest = io.TextIOWrapper(stream, encoding, errors, newline="\n"), None
    while piece := text.readline(MAX_LINE):
        if piece.endswith("\n") and rest is None:
            yield piece[:-1].removesuffix("\r")
            continue
        *lines, rest = re.split("\r\n?|\n", (rest or "") + piece)
        if len(rest) >= MAX_LINE:
            raise click.ClickException(f"{shown}: a line is over {MAX_LINE >> 20} MiB, so this is no checksum list")
        yield from lines
    if rest:
        yield rest


@dataclass
class ListReader:
    """A line without a tag is for `algorithm`. A tag may name another, unless that one `is_stated` by the user."""

    algorithm: Algorithm
    is_stated: bool = False
    length: int | None = None
    construction: Construction = Construction.PLAIN
    # BSD's `-r` lines have no ` ` or `*` before the name. The first line decides, or a name that starts with one of
    # those could be read in two ways.
    _has_mode_column: bool | None = None

    def entries(
        self, stream: io.BufferedReader, name: bytes, shown: str
    ) -> Iterator[tuple[int, Check | Unusable | Spoilt | None]]:
        """Each line's number, and what it says; None if nothing. Comments and blank lines are skipped."""
        for number, text in enumerate(_lines(stream, shown), 1):
            line = text.lstrip("\ufeff").encode("utf-8", "surrogateescape")  # joined lists may each have a mark
            if (line := line.lstrip(b" \t")) and not line.startswith(b"#"):
                entry = None if b"\0" in line else self._parse(line, name)
                yield number, entry or (Spoilt() if _holds_digest(text) else None)

    def _parse(self, line: bytes, list_name: bytes) -> Check | Unusable | None:
        body = line.removeprefix(b"\\")
        entry: Check | Unusable | None
        tagged, plain = TAGGED.fullmatch(body), PLAIN.fullmatch(body)
        if tagged and (_kind_of(tagged["tag"]) or not (plain and HEX.fullmatch(plain["digest"]))):
            entry = self._judge(tagged["name"], _kind_of(tagged["tag"]), tagged["digest"])
        elif plain and not (plain["rest"] or b"").strip() and (beside := self._beside(list_name, plain["digest"])):
            return beside
        elif plain and plain["rest"]:
            entry = self._plain(plain["digest"], plain["rest"])
        else:
            return None
        if entry and body != line:
            return None if (name := unescaped(entry.name)) is None else entry._replace(name=name)
        return entry

    def _beside(self, list_name: bytes, digest: bytes) -> Check | Unusable | None:
        """A digest alone in `a.bin.sha256` is that of `a.bin`."""
        name, suffix = os.path.splitext(list_name)  # noqa: PTH122
        kind = _kind_of(suffix[1:].lower().removesuffix(b"sum"))
        return self._judge(name, kind._replace(construction=self.construction), digest) if kind else None

    def _plain(self, digest: bytes, rest: bytes) -> Check | Unusable | None:
        has_mode = len(rest) > 1 and rest[0] in b" *"
        entry = self._judge(rest[has_mode:], Kind(self.algorithm, self.construction), digest)
        if isinstance(entry, Unusable):
            return entry if len(digest) >= 2 * MIN_UNSTATED_BYTES else None  # or any prose would name files
        if self._has_mode_column is None:
            self._has_mode_column = has_mode
        if self._has_mode_column and not has_mode:
            return Unusable(entry.name, "its line has one space before the name, and earlier lines have two")
        return entry if self._has_mode_column else entry._replace(name=rest)

    def _judge(self, name: bytes, kind: Kind | None, text: bytes) -> Check | Unusable:
        if kind is None:
            return Unusable(name, "its algorithm is none that `hashsoc list` shows")
        algorithm, construction, digest = kind.algorithm, kind.construction, _decoded(text)
        if lacking := construction.lacked_by(algorithm):
            return Unusable(name, f"{algorithm.name} has no {lacking}")
        if self.is_stated and algorithm != self.algorithm:
            return Unusable(name, f"its line is for {algorithm.name}, and -a asks for {self.algorithm.name}")
        if construction != self.construction:
            cause = f"needs {OPTIONS[construction]}" if construction else f"is no {self.construction}"
            return Unusable(name, f"its line {cause}")
        size, stated = len(digest), {bits for bits in (kind.bits, self.length and 8 * self.length) if bits is not None}
        is_usual = size >= MIN_UNSTATED_BYTES if algorithm.extendable else size == algorithm.digest_bytes
        if size not in construction.digest_sizes(algorithm) or stated - {8 * size}:
            return Unusable(name, f"its digest is not one of {algorithm.name}, or not of the stated size")
        if not (stated or is_usual):
            return Unusable(name, f"its digest is short; if that is meant, give -a {algorithm.name} --length {size}")
        return Check(name, algorithm, digest)
