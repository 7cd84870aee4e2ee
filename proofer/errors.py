"""The one exception that users are meant to see, and what becomes of all others."""

import os
from contextlib import suppress


class ProoferError(Exception):
    """Something the user can put right. The message is one line: the cause, then the remedy."""


def logged(error: BaseException) -> str:
    """Save an unexpected failure's traceback. Returns its cause, and last the log's path."""
    import platform
    import tempfile
    import time
    import traceback
    from importlib.metadata import version

    from proofer.places import cache_folder

    cause = f"{type(error).__name__}: {str(error)[:200]}".rstrip(".: ")
    heading = f"proofer {version('ocr-proofer')}, Python {platform.python_version()}\n"
    details = "".join([heading, *traceback.format_exception(error)])
    with suppress(OSError):
        (folder := cache_folder() / "logs").mkdir(parents=True, exist_ok=True)
        descriptor, path = tempfile.mkstemp(".log", time.strftime("%Y-%m-%d-%H%M%S-"), folder)
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="backslashreplace") as log:
            log.write(details)
        return f"{cause}. The details are in {path}"
    return f"{cause}. No log could be written in {folder}"
