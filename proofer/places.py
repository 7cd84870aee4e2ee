"""Where proofer keeps things that belong to no project."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Compiled dictionaries. Anything here can be deleted and is then rebuilt."""
    return Path(os.environ.get("PROOFER_CACHE") or platformdirs.user_cache_dir("proofer"))


def home_folder() -> Path:
    """The user's own dictionaries, key bindings and recent projects."""
    return Path(os.environ.get("PROOFER_HOME") or platformdirs.user_data_dir("proofer"))
