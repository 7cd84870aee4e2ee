"""What the app remembers between sittings: a few choices, and the recent projects."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from proofer.files import write_atomically
from proofer.places import home_folder

RECENT_LIMIT = 9


def _file() -> Path:
    return home_folder() / "preferences.json"


def _read() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_file().read_bytes()))
    return {}


def recall(name: str) -> Any:
    return _read().get(name)


def remember(name: str, value: Any) -> None:
    # A read-only home folder is no reason to stop proofreading.
    with suppress(OSError):
        write_atomically(_file(), json.dumps({**_read(), name: value}, indent=2).encode())


def recent_projects() -> list[Path]:
    """The stores that were opened last and still exist, newest first."""
    stores = map(Path, recall("recent") or ())
    return [store for store in stores if os.path.isfile(store)]  # noqa: PTH113 (Path.is_file can raise)


def remember_project(store: Path) -> None:
    stores = dict.fromkeys([store.resolve(), *recent_projects()])
    remember("recent", [str(path) for path in stores][:RECENT_LIMIT])
