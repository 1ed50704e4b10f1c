import pytest

from hashsoc.boards.flow.stages import log


@pytest.fixture
def messages(monkeypatch):
    said = []
    monkeypatch.setattr(log, "info", lambda text, *values: said.append(text % values))
    return said
