"""Names for signals that are the same on every Python.

Migen names a signal by the stack of calls that made it, and by the variable that each call's result is stored in. It
finds those in the bytecode, which changes with every Python. Synthesis and placement follow the names, so each Python
would give another clock. Here they come from the source.
"""

import ast
import inspect
import linecache
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cache
from itertools import count, islice
from traceback import walk_stack
from types import CodeType, FrameType
from unittest.mock import patch

from migen.fhdl import tracer


def _name_of(target: ast.expr) -> str:
    match target:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return tracer.remove_underscore(name)
        case ast.Tuple(elts=parts):
            return "_".join(filter(None, map(_name_of, parts)))
    return ""


def _named_parts(node: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, str]]:
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets), *_], value=ast.Tuple(elts=values)):
            yield from zip(values, map(_name_of, targets), strict=False)
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            yield node, _name_of(target)


@cache
def _assignments(file: str) -> list[tuple[tuple[int, int], tuple[int, int], str]]:
    """Where each begins and ends, as a line and a column, and the name that it gives."""
    tree = ast.parse("".join(linecache.getlines(file)))
    return [
        ((part.lineno, part.col_offset), (part.end_lineno or 0, part.end_col_offset or 0), name)
        for node in ast.walk(tree)
        for part, name in _named_parts(node)
    ]


@cache
def _assigned_at(file: str, code: CodeType, offset: int) -> str | None:
    _, line, _, column = next(islice(code.co_positions(), offset // 2, None))
    place = (line or 0, column or 0)
    return next((name for start, end, name in _assignments(file) if start < place <= end), None) or None


def _variable(frame: FrameType) -> str | None:
    """What the frame's current statement assigns to."""
    return _assigned_at(frame.f_code.co_filename, frame.f_code, frame.f_lasti)


def names_from_source() -> AbstractContextManager:
    """Make a design within this."""
    serial = count()
    owners: dict[int, tuple[int, object]] = {}  # each is kept, so that its id is not used again

    def trace_back(name: str | None = None) -> list[tuple[str, int]]:
        """Migen's form: from the outermost call in, each name with a number that tells its bearers apart."""
        steps = []
        for frame, _ in islice(walk_stack(inspect.currentframe()), 2, None):  # from the caller of `Signal()`
            if frame.f_code.co_name.startswith("<"):  # a comprehension has a frame only before Python 3.12
                continue
            if name := name or _variable(frame):
                steps.append((tracer.remove_underscore(name), next(serial)))
            if (owner := frame.f_locals.get("self")) is not None:
                number, _ = owners.setdefault(id(owner), (next(serial), owner))
                steps.append((tracer.remove_underscore(type(owner).__name__.lower()), number))
            name = None
        return steps[::-1]

    return patch.multiple(tracer, get_var_name=_variable, trace_back=trace_back)
