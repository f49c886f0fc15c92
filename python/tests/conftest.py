"""Fixtures that every test gets."""

import pytest


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Runs each test in an empty folder of its own, so that it can write files by plain names."""
    monkeypatch.chdir(tmp_path)
