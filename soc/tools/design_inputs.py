"""What decides a design's Verilog, so that the cache elaborates it again only when that changes."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from hashsoc.gateware.catalog import Core
from hashsoc.gateware.plugins import plugin_of

# The catalogue's part in a design is the entries of its cores, and the rest are only tools.
NO_EFFECT = {"gateware.catalog", "gateware.plugins", "boards.flow.fit", "soc.tools.cache", "soc.tools.programs"}
LIBRARIES = (
    *("migen", "litex", "litex-boards", "litedram", "liteeth", "litepcie", "litesdcard", "litespi"),
    *("pythondata-cpu-vexriscv", "pythondata-software-compiler-rt", "pythondata-software-picolibc"),
)


def _file(module: str) -> Path | None:
    """None for a name that is no module, such as a class that a module defines."""
    part, *below = module.split(".")
    path = Path(import_module(f"hashsoc.{part}").__path__[0], *below)
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def _imported_names(file: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _imported_modules(file: Path) -> set[str]:
    """Those of hashsoc, whose linter forbids relative imports."""
    return {name.removeprefix("hashsoc.") for name in _imported_names(file) if name.startswith("hashsoc.")}


@cache
def _needs(module: str) -> set[str]:
    """The module's own package, and what it imports."""
    file = _file(module)
    return {module.rpartition(".")[0], *(_imported_modules(file) if file else ())} - {""}


def _gateware_imported_by(files: Sequence[Path]) -> Iterator[str]:
    for file in files:
        if file.suffix == ".py":
            with suppress(SyntaxError):  # it is reported, with the plug-in's name, when the design imports the file
                yield from (module for module in _imported_modules(file) if module.startswith("gateware."))


def design_inputs(top_module: str, cores: Sequence[Core]) -> list[str | Path]:
    """The cores' entries, and the text of all that they and a module such as "soc.sim.design" import of this package.

    The libraries count by their versions, and so does Python. Nothing is imported, because LiteX is slow to load.
    """
    # Every file of a plug-in's package counts, since it may read tables too.
    plugins = filter(None, map(plugin_of, cores))
    foreign = [f for each in plugins for f in sorted(each.folder.rglob("*")) if f.is_file() and f.suffix != ".pyc"]
    own = (f"gateware.cores.{core.datapath.rpartition('.')[0]}" for core in cores if not plugin_of(core))
    modules = [top_module, *own, *_gateware_imported_by(foreign)]
    for module in modules:  # the list grows as it is read
        modules += _needs(module) - {*modules, *NO_EFFECT}
    versions = (sys.version, *map(version, LIBRARIES))
    return [*versions, repr(tuple(cores)), *filter(None, map(_file, sorted(modules))), *foreign]
