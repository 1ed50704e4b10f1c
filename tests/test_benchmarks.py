"""The benchmarks, by their command."""

import subprocess
import sys
from pathlib import Path

import pytest


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=Path(__file__).parents[1], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("change", "error"),
    [("output=bytes(32)", "the output is wrong"), ("algorithm='no such hash'", "a call gave -22")],
)
def test_a_call_that_goes_wrong_gives_no_figure(change, error):
    call = f"dataclasses.replace(of_message('hash', 'sha256', 3), {change})"
    done = python("-c", f"import dataclasses; from benchmarks.everyday import *; Program(TASKS).short({call})")
    assert done.stderr.endswith(f"{error}\n")
