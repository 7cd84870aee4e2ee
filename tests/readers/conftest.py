import pytest


@pytest.fixture(autouse=True)
def private_readings(tmp_path_factory, monkeypatch):
    """Each test reads afresh, while the compiled dictionaries stay shared."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("proofer.readers.cache.cache_folder", lambda: folder)
