"""Showing an image outside the terminal."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from PIL import Image

from proofer.errors import ProoferError


def open_outside(image: Image.Image) -> None:
    with tempfile.NamedTemporaryFile(suffix=".png", dir=_folder().name, delete=False) as file:
        image.save(file, "PNG")
    if not _launch(Path(file.name)):
        raise ProoferError(f"No image viewer opened. Until you quit, the scan is in {file.name}")


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    """Private to the user, and removed on exit."""
    return tempfile.TemporaryDirectory(prefix="proofer-", ignore_cleanup_errors=True)


def _launch(path: Path) -> bool:
    try:
        if sys.platform == "win32":
            os.startfile(path)
            return True
        # The viewer must not read the keyboard or write over the screen.
        command = ["open" if sys.platform == "darwin" else "xdg-open", path]
        null = subprocess.DEVNULL
        opener = subprocess.Popen(
            command, stdin=null, stdout=null, stderr=null, start_new_session=True
        )
        return opener.wait(timeout=2) == 0
    except subprocess.TimeoutExpired:
        return True  # some openers last as long as the viewer
    except OSError:
        return False
