"""Imports run one way."""

import re
from pathlib import Path

import pytest

LAYERS = ["gateware", "soc", "boards", "host"]


@pytest.mark.parametrize("layer", LAYERS)
def test_no_layer_imports_one_above_it(layer):
    sources = "".join(file.read_text(encoding="utf-8") for file in (Path(__file__).parents[1] / layer).rglob("*.py"))
    imported = set(re.findall(r"^\s*(?:from|import) hashsoc(?:\.| import )(\w+)", sources, re.MULTILINE))
    assert layer in imported
    assert not imported & set(LAYERS[LAYERS.index(layer) + 1 :])
