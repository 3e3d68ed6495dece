"""Fixtures that isolate each test's saves and mods."""

import pytest

from game.storage.mods import ModSet, activate_mods
from game.storage.save_directory import SaveDirectory


@pytest.fixture
def directory(tmp_path, monkeypatch):
    """Yield a temporary `SaveDirectory`, which the command line also uses."""
    monkeypatch.setenv("UNDERVAULT_SAVES", str(tmp_path / "saves"))
    yield SaveDirectory(tmp_path / "saves")
    activate_mods(ModSet())
