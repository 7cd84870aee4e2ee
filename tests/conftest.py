from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The reference corpus and format samples, which live beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return SHARED


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's settings, dictionaries and recent projects."""
    monkeypatch.setenv("PROOFER_HOME", str(tmp_path_factory.mktemp("home")))
