"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_LINES = 10

log = logging.getLogger("hashsoc")


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done."""
    if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
        from rich.console import Console  # only a terminal pays for this import
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(escape(doing), total=total)
            yield lambda amount: bar.advance(task, amount)
        return

    done, told = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, told
        done += amount
        if time.monotonic() - told >= SECONDS_BETWEEN_LINES:
            told = time.monotonic()
            log.info("%s: %d%%", doing, 100 * done // total)

    yield advance
