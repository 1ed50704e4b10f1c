"""Turns a program's last words, as <hashsoc/stop.h> sends them, into a message with functions and lines."""

import re
from itertools import dropwhile, groupby, islice
from pathlib import Path

from hashsoc.host.client.link import TargetError
from hashsoc.host.program.unwind import FP, RA, SP, places
from hashsoc.soc.image import sources_of

PLACE = re.compile(r"\b(?:at|near) (0x[0-9a-f]{8})\b")
TRAIL = re.compile(r"(?:[0-9a-f]{16}){2,}")
MAX_FRAMES, MAX_LINES = 256, 16
# What reports a failure, and what calls `main` or a handler, say nothing of the program.
REPORTERS = {"hashsoc_stop", "kill", "raise", "abort", "__assert_func", "__assert_no_args"}
STARTERS = {"hashsoc_run_program", "dispatch_interrupts", "bg_thread_main", "z_thread_entry"}


def _function(source: str) -> str:
    return source.partition(" (")[0]


def _callers(program: Path, trail: str, named: int | None) -> list[str]:
    """Those of the place that the message has `named`, if any."""
    pc, ra, sp, fp, *pairs = (int(trail[at : at + 8], 16) for at in range(0, len(trail), 8))
    stack = dict(zip(pairs[::2], pairs[1::2], strict=True))
    addresses = list(islice(places(program, pc, {RA: ra, SP: sp, FP: fp}, stack), MAX_FRAMES))
    is_named = named in addresses
    frames = sources_of(program, addresses[addresses.index(named) :] if named in addresses else addresses)
    sources = [source for frame in frames for source in frame][is_named and bool(frames[0]) :]
    lines = []
    for source, repeats in groupby(dropwhile(lambda source: _function(source) in REPORTERS, sources)):
        if _function(source) in STARTERS:
            break
        lines.append(f"  called from {source}" + ", again and again" * (len(list(repeats)) > 1))
    return lines[:MAX_LINES]


def failure(last_words: str, program: Path) -> TargetError:
    """The callers are the error's notes."""
    message, _, trail = last_words.partition("\n")
    named = int(place[1], 16) if (place := PLACE.search(message)) else None
    if place and (sources := sources_of(program, [int(place[1], 16)])[0]):
        message = f"{message[: place.end()]}, in {sources[0]}{message[place.end() :]}"
    error = TargetError(message)
    if TRAIL.fullmatch(trail) and sources_of(program, [int(trail[8:16], 16), int(trail[:8], 16)]) != [[], []]:
        for line in _callers(program, trail, named):
            error.add_note(line)
    return error


def reworded(last_words: str, message: str, before_place: str) -> str:
    """For a program that the host has interrupted, and that knows where, but not why."""
    said, _, trail = last_words.partition("\n")
    return f"{message}{before_place} near {place[1]}\n{trail}" if (place := PLACE.search(said)) else message
