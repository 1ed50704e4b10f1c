"""What decides a design's Verilog, so that the cache elaborates it again only when that changes."""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from hashsoc.gateware.catalog import Core

PACKAGES = {"boards", "gateware", "gateware.cores", "soc"}
# The catalogue's part in a design is the entries of its cores, and the rest are only tools.
NO_EFFECT = {"gateware.catalog", "boards.fit", "soc.cache", "soc.tools"}


def _file(module: str) -> Path:
    package, _, name = module.rpartition(".")
    return Path(import_module(f"hashsoc.{package}").__path__[0], f"{name}.py")


def design_inputs(top_module: str, cores: Sequence[Core]) -> list[str | Path]:
    """The cores' entries, and the text of all that they and a module such as "soc.sim_soc" import of this package.

    Nothing is imported, because LiteX takes a second to load. It is pinned, but the names it gives vary with Python.
    """
    modules = [top_module, *(f"gateware.cores.{core.datapath.split('.')[0]}" for core in cores)]
    for module in modules:  # the list grows as it is read
        for source, names in re.findall(r"from hashsoc\.([\w.]+) import (\([^)]*|.*)", _file(module).read_text()):
            found = [f"{source}.{name}" for name in re.findall(r"\w+", names)] if source in PACKAGES else [source]
            modules += [each for each in found if each not in {*modules, *NO_EFFECT} and _file(each).exists()]
    return [sys.version, repr(tuple(cores)), *map(_file, sorted(modules))]
