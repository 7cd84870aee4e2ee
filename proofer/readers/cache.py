"""Finished readings, kept on disk so that work resumes and is never done twice."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from proofer.files import write_atomically
from proofer.places import cache_folder

_VERSION = 9  # raise it when a change makes the readers read differently


def cached(key: object, work: Callable[[], Any]) -> Any:
    """The result of `work`, as JSON gives it back. `key` holds all that the result depends on."""
    name = hashlib.sha256(json.dumps([_VERSION, key]).encode()).hexdigest()
    path = cache_folder() / "readings" / name[:2] / f"{name[2:]}.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    result = json.dumps(work(), default=list)
    with suppress(OSError):  # a cache that cannot be written costs only time
        write_atomically(path, result.encode())
    return json.loads(result)
