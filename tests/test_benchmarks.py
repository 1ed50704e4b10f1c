"""The benchmarks, by their command."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from hashsoc.soc.tools.gcc import riscv_tool
from hashsoc.soc.tools.programs import run

ROOT = Path(__file__).parents[1]
MEASURED_WITH_GCC = "12.2.0"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("change", "error"),
    [("output=bytes(32)", "the output is wrong"), ("algorithm='no such hash'", "a call gave -22")],
)
def test_a_call_that_goes_wrong_gives_no_figure(change, error):
    call = f"dataclasses.replace(message('hash', 'sha256', 3).call, {change})"
    done = python("-c", f"import dataclasses; from benchmarks.api import *; Program(TASKS[:1]).short({call})")
    assert done.stderr.endswith(f"{error}\n")


def test_the_apis_benchmark_times_every_call():
    tasks = python("-c", "from benchmarks.api import *; print(*(case.call.task for *_, case in all_cases()))").stdout
    sources = "".join(file.read_text() for file in (ROOT / "benchmarks" / "api").glob("*.c"))
    bodies = dict(re.findall(r"^TASK\((\w+)\)\n(.*?)^}", sources, re.MULTILINE | re.DOTALL))
    timed = "".join(re.search(r"(TIME|WARM|BATCH)\(.*", bodies[task], re.DOTALL)[0] for task in tasks.split())
    timed += re.search(r"TIME\(hashsoc_batch.*", sources)[0]
    header = (ROOT / "firmware" / "lib" / "include" / "hashsoc" / "hashsoc.h").read_text()
    calls = re.findall(r"^\w[\w *]*?(hashsoc_\w+\()", header, re.MULTILINE)
    assert len(calls) > 30 and [call for call in calls if call not in timed] == []


@pytest.mark.parametrize(
    ("benchmark", "rows"), [("api", "^sha(3-)?256$"), ("batches", "SHA3-256"), ("signatures", "LMS")]
)
def test_the_published_figures_are_current(benchmark, rows):
    """Cycles are exact, so any change of the engine or the library shows. They are those of one compiler."""
    if run(riscv_tool("gcc"), "-dumpversion").strip() != MEASURED_WITH_GCC:
        pytest.skip(f"results/ was measured with GCC {MEASURED_WITH_GCC}")
    done = python("-m", "benchmarks", benchmark, "--check", "--only", rows)
    assert done.returncode == 0, done.stderr
    assert "hw cycles" in done.stdout
