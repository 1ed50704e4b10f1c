"""Runs an evaluation's jobs on Dask, and gathers their figures into rows."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import click
import dask
import psutil
from dask.base import unpack_collections
from dask.delayed import delayed

from hashsoc.evaluation.check import WrongCore, find_fault, right_digests
from hashsoc.evaluation.clock import CHIPS, ROUTINGS
from hashsoc.evaluation.jobs import (
    Figures,
    Subject,
    measure_area,
    measure_clock,
    measure_cycles,
    measure_mapped_area,
    measure_toggles,
)
from hashsoc.evaluation.results_file import Evaluation, Row

CONNECT_SECONDS = 5
WORKERLESS_SECONDS = 30  # long enough for a worker to restart
POLL_SECONDS = 0.5
Compute = Callable[[Any], Any]  # from jobs in lists and dictionaries to their results, in the same shape

log = logging.getLogger("hashsoc")


class Plan(NamedTuple):
    families: Sequence[str]
    seeds: int
    timeout: float  # seconds for each run of a tool


@contextmanager
def _local_threads() -> Iterator[Compute]:
    """The work is in child processes, which an interrupted thread would leave running."""
    try:
        yield lambda jobs: dask.compute(jobs, scheduler="threads")[0]
    finally:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()


def _compute_on(client: Any, jobs: Any) -> Any:
    """Dask itself would wait for ever for workers that have left."""
    tasks, repack = unpack_collections(jobs)
    pending, results = dict(enumerate(client.compute(tasks))), {}
    while pending:
        client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        time.sleep(POLL_SECONDS)
        for place in [place for place, future in pending.items() if future.done()]:
            results[place] = pending.pop(place).result(timeout=WORKERLESS_SECONDS)
            log.info("%d of %d jobs are done", len(results), len(tasks))
    return repack([results[place] for place in range(len(tasks))])[0]


@contextmanager
def _cluster(address: str) -> Iterator[Compute]:
    from distributed import Client, KilledWorker  # it takes a second to import

    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise click.ClickException(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            raise click.ClickException(f"the scheduler at {address} has no worker; start one with `dask worker`")
        client.forward_logging("hashsoc", "INFO")
        again = "the workers' caches keep the jobs that finished"
        try:
            yield partial(_compute_on, client)
        except TimeoutError:
            raise click.ClickException(f"{address} has had no worker for {WORKERLESS_SECONDS} s; {again}") from None
        except (CancelledError, KilledWorker, OSError) as error:
            raise click.ClickException(f"the cluster at {address} failed ({error}); {again}") from None


def _jobs(subject: Subject, plan: Plan) -> dict[str, Any]:
    whole = delayed(subject, traverse=False)
    return {
        "cycles": delayed(measure_cycles)(whole),
        "area": {family: delayed(measure_area)(whole, family, plan.timeout) for family in plan.families},
        "clocks": {
            family: [delayed(measure_clock)(whole, family, 1 + seed, plan.timeout) for seed in range(plan.seeds)]
            for family in CHIPS.keys() & plan.families
        },
        "toggles": delayed(measure_toggles)(whole, plan.timeout) if "virtex5" in plan.families else {},
        "mapped": delayed(measure_mapped_area)(whole, plan.timeout) if "virtex5" in plan.families else {},
    }


def _clock_rank(clock: Figures) -> tuple[bool, float]:
    return clock.get("clock_source") in ROUTINGS, clock.get("fmax_mhz") or 0


def _rows(subject: Subject, done: dict[str, Any], tools: dict[str, str]) -> Iterator[Row]:
    for algorithm in subject.algorithms:
        for family, area in done["area"].items():
            clock: Figures = max(done["clocks"].get(family, ()), key=_clock_rank, default={})
            toggles, mapped = (done["toggles"], done["mapped"]) if family == "virtex5" else ({}, {})
            jobs = (done["cycles"], area, clock, toggles, mapped)
            for job in jobs:
                tools |= job.get("tools", {})
            figures = area | mapped | clock | done["cycles"].get(algorithm.name, {}) | toggles.get(algorithm.name, {})
            figures["error"] = next((job["error"] for job in jobs if "error" in job), None)
            figures.pop("tools", None)
            yield Row(subject.name, algorithm.name, family, **figures)


def evaluate(subjects: Sequence[Subject], plan: Plan, address: str | None = None) -> Evaluation:
    """A wrong digest stops it before any figure. After that, a job that fails marks its rows, and the others go on."""
    log.info("Checking the digests")
    arguments = [(subject, right_digests(subject)) for subject in subjects]
    checks = [delayed(find_fault)(*(delayed(each, traverse=False) for each in pair)) for pair in arguments]
    with _cluster(address) if address else _local_threads() as compute:
        for subject, fault in zip(subjects, compute(checks), strict=True):
            if fault:
                raise WrongCore(subject, fault)
        outcomes = compute([_jobs(subject, plan) for subject in subjects])
    tools: dict[str, str] = {}
    rows = [row for subject, done in zip(subjects, outcomes, strict=True) for row in _rows(subject, done, tools)]
    return Evaluation(1, tools, rows)
