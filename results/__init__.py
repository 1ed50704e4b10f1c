"""The published figures, and those of the studies that they are compared with. docs/results.md gives their method."""

from pathlib import Path

PUBLISHED = Path(__file__).parent
