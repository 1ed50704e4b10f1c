"""What docs/compatibility.md promises. A line of public_surface.txt goes only with a step in CHANGELOG.md."""

import inspect
import pkgutil
import re
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from hashsoc.boards import BOARD_NAMES
from hashsoc.boards.flow.build import Summary
from hashsoc.evaluation.metrics import Merit, Standing
from hashsoc.evaluation.report.page import render
from hashsoc.evaluation.results_file import Benchmark, Evaluation, Row, load
from hashsoc.evaluation.speed import Result
from hashsoc.evaluation.vendor_figures import VendorFigures
from hashsoc.firmware import SOURCES
from hashsoc.gateware.catalog import ALGORITHMS, CORES, DEFAULT_CORES
from hashsoc.gateware.core import SINK_LAYOUT
from hashsoc.gateware.engine.job import JOB_LAYOUT, Error
from hashsoc.gateware.engine.top import HashEngine
from hashsoc.host.cli import COMMANDS

HERE = Path(__file__).parent


def python_names():
    for package in ("gateware", "soc", "boards", "evaluation", "host"):
        for found in pkgutil.walk_packages([HERE.parent / package], f"hashsoc.{package}."):
            for name, value in vars(import_module(found.name)).items():
                if getattr(value, "__module__", None) == found.name and (value.__doc__ or "").startswith("Public."):
                    is_error = inspect.isclass(value) and issubclass(value, Exception)
                    parameters = () if is_error else inspect.signature(value).parameters.values()
                    spelled = (each.name + "=" * (each.default is not each.empty) for each in parameters)
                    yield f"python {found.name}.{name}({', '.join(spelled)})"


def c_names():
    for header in (
        "lib/include/hashsoc/boot.h",
        "lib/include/hashsoc/cycles.h",
        "lib/include/hashsoc/hashsoc.h",
        "lib/include/hashsoc/interrupts.h",
        "lib/include/hashsoc/memory.h",
        "lib/include/hashsoc/signatures.h",
        "zephyr/include/hashsoc/async.h",
        "zephyr/include/hashsoc/trial.h",
    ):
        for declaration in re.findall(r"^\w[^;{}]* \*?hashsoc_\w+\([^;{]*", (SOURCES / header).read_text(), re.M):
            yield f"c {' '.join(declaration.split())}"
    yield from (f"kconfig {name}" for name in re.findall(r"config (\w+)", (SOURCES / "zephyr/Kconfig").read_text()))


def commands():
    for name in COMMANDS:
        yield f"command {name}"
        for parameter in import_module(f"hashsoc.host.commands.{name}").command.params:
            yield from (f"command {name} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for name, usage in re.findall(r'\{"(\w+)", "([^:]*):', (SOURCES / "lib/shell/commands.c").read_text()):
        yield f"shell {name} {usage}"


def data():
    yield from (f"algorithm {each.id} {each.name}" for each in ALGORITHMS)
    yield from (f"core {core.name}" for core in CORES)
    yield from (f"board {name}" for name in BOARD_NAMES)
    for kind in (Benchmark, Result, Evaluation, Row, Merit, Standing, VendorFigures, Summary):
        yield from (f"key {kind.__name__}.{each.name}" for each in fields(kind))


def hardware():
    registers = HashEngine(DEFAULT_CORES).get_csrs(sort=True)
    yield from (f"register {4 * place:#04x} {each.name}" for place, each in enumerate(registers))
    yield from (f"error {each.value} {each.name}" for each in Error)
    yield f"job {' '.join(f'{name}:{width}' for name, width in JOB_LAYOUT)}"
    yield f"sink {' '.join(f'{name}:{width}' for name, width in SINK_LAYOUT)}"


def surface():
    return [*python_names(), *c_names(), *commands(), *data(), *hardware()]


def test_the_surface_is_the_pinned_one():
    assert sorted(surface()) == sorted((HERE / "public_surface.txt").read_text().splitlines())


def test_results_of_format_1_still_open():
    benchmark = load(HERE / "stored" / "bench-1.json", Benchmark)
    evaluation = load(HERE / "stored" / "eval-1.json", Evaluation)
    page = render(benchmark, evaluation, published=False)
    assert f'data-value="{benchmark.results[0].sw_cycles}"' in page
    assert f'data-value="{evaluation.results[0].luts}"' in page
