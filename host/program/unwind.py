"""Finds a crash's callers, by the call frame information that GCC leaves in the ELF file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from elftools.dwarf.callframe import FDE, RegisterRule
from elftools.elf.elffile import ELFFile

RA, SP, FP = 1, 2, 8  # the registers' numbers
CALL_BYTES = 4


def _functions(program: Path) -> list[FDE]:
    with program.open("rb") as file:
        dwarf = ELFFile(file).get_dwarf_info(relocate_dwarf_sections=False)
        entries = dwarf.CFI_entries() if dwarf.has_CFI() else []
    return [each for each in entries if isinstance(each, FDE) and each["initial_location"]]  # 0 is for discarded code


def _rules(functions: list[FDE], address: int) -> dict[Any, Any] | None:
    for function in functions:
        if 0 <= address - function["initial_location"] < function["address_range"]:
            return next(row for row in reversed(function.get_decoded().table) if row["pc"] <= address)
    return None


def places(program: Path, pc: int, registers: dict[int, int], stack: Mapping[int, int]) -> Iterator[int]:
    """`pc`, and then each call that led to it, for as long as the words of `stack` tell."""
    functions = _functions(program)
    while True:
        yield pc
        # With no rules, as in assembly or at NULL, the function is taken to have no frame.
        if rules := _rules(functions, pc):
            if rules["cfa"].reg not in registers:
                return
            top = registers[rules["cfa"].reg] + rules["cfa"].offset
            for number in (RA, FP):
                if (rule := rules.get(number)) and rule.type == RegisterRule.OFFSET and top + rule.arg in stack:
                    registers[number] = stack[top + rule.arg]
            registers[SP] = top
        if not (back := registers.pop(RA, None)):
            return
        pc = back - CALL_BYTES
