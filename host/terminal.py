"""Keeps file names and labels from commanding the terminal."""

import os
import re
import sys

import click

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but tab and newline


def inert(text: str) -> str:
    return CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def echo_exactly(line: bytes) -> None:
    """A file or a pipe gets these very bytes."""
    click.echo(os.fsencode(inert(os.fsdecode(line))) if sys.stdout.isatty() else line, nl=False)
