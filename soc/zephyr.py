"""Builds the Zephyr firmware in the user's workspace."""

from collections.abc import Sequence
from pathlib import Path

from hashsoc.gateware.catalog import Algorithm
from hashsoc.soc.description import Description


def find_workspace() -> Path | None:
    return None


def build_zephyr(soc: Description, software: Sequence[Algorithm], application: Path | None = None) -> Path:
    raise NotImplementedError
