"""Imports run one way."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "gateware": set(),
    "soc": {"gateware", "firmware"},
    "boards": {"gateware", "firmware", "soc"},
    "evaluation": {"gateware", "soc", "results"},
    "host": {"gateware", "firmware", "soc", "boards", "evaluation", "results"},
}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    sources = "".join(file.read_text(encoding="utf-8") for file in (ROOT / layer).rglob("*.py"))
    imported = set(re.findall(r"^\s*(?:from|import) hashsoc(?:\.| import )(\w+)", sources, re.MULTILINE))
    assert layer in imported
    assert imported - {layer} <= MAY_IMPORT[layer]


def test_the_dma_knows_nothing_of_the_engine_and_the_driver_nothing_of_the_api():
    for folder, above in (("gateware/dma", "gateware.engine"), ("firmware/lib/driver", "../api/")):
        files = [file for file in (ROOT / folder).iterdir() if file.is_file()]
        assert files and [file for file in files if above in file.read_text()] == []


def test_only_the_benchmarks_import_the_benchmarks():
    files = [file for layer in (*MAY_IMPORT, "tests") for file in (ROOT / layer).rglob("*.py")]
    assert [file for file in files if re.search(r"^\s*(from|import) benchmarks", file.read_text(), re.MULTILINE)] == []
