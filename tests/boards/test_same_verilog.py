"""A board's project depends on the design and the libraries, and not on the version of Python."""

import os
import re
import shutil
import subprocess
import sysconfig

import pytest
from migen import Module, Signal

from hashsoc.boards.flow.design import choose_design
from hashsoc.boards.flow.output import files_in
from hashsoc.boards.flow.project import elaborate
from hashsoc.soc.tools import design_inputs
from hashsoc.soc.tools.signal_names import names_from_source
from hashsoc.soc.tools.verilog import convert_module

# All that elaborates is pure Python, so another interpreter can borrow this one's packages.
ELABORATE = f"""
import site
site.addsitedir({sysconfig.get_path("purelib")!r})
from hashsoc.boards.flow.design import choose_design
from hashsoc.boards.flow.project import elaborate
elaborate(choose_design("ulx3s", None, None, 115200))
"""
OTHER_PYTHONS = sorted({"3.11", "3.12", "3.13"} - {sysconfig.get_python_version()})


@pytest.mark.parametrize("version", OTHER_PYTHONS)
def test_another_python_writes_the_same_project(version, tmp_path):
    python, environment = f"python{version}", os.environ | {"PYENV_VERSION": version, "HASHSOC_CACHE": str(tmp_path)}
    if not shutil.which(python) or subprocess.run([python, "-V"], env=environment, capture_output=True).returncode:
        pytest.skip(f"there is no {python}")
    subprocess.run([python, "-I", "-c", ELABORATE], env=environment, check=True)
    theirs = files_in(next(tmp_path.glob("project/*/hashsoc.v")).parent, "")
    ours = files_in(elaborate(choose_design("ulx3s", None, None, 115200)), "")
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


class Awkward(Module):
    """Each of these compiles to other bytecode on another Python."""

    def __init__(self):
        left, right = Signal(), Signal()
        taps = [Signal() for _ in range(2)]
        self.chosen = Signal() if taps else None
        self.both = alias = Signal()
        head, tail = (Signal() for _ in range(2))
        self.comb += [each.eq(1) for each in (left, right, *taps, self.chosen, alias, head, tail)]


def test_signals_are_named_as_in_the_source():
    with names_from_source():
        module, ports = Awkward(), {"unused": Signal()}
    verilog = convert_module(module, ports, "awkward").main_source
    wanted = {"left", "right", "taps0", "taps1", "chosen", "both", "head_tail0", "head_tail1"}
    assert set(re.findall(r"assign (\w+) =", verilog)) == wanted


@pytest.mark.parametrize("library", ["litex", "migen", "litedram", "litex-boards", "pythondata-cpu-vexriscv"])
def test_a_new_version_of_a_library_is_a_new_design(library, monkeypatch):
    before, installed = design_inputs.design_inputs("boards.flow.project", ()), design_inputs.version
    monkeypatch.setattr(design_inputs, "version", lambda name: "0" if name == library else installed(name))
    assert design_inputs.design_inputs("boards.flow.project", ()) != before
