"""A finished book from its corrected pages: a searchable PDF, running text or an e-book."""

from importlib import import_module
from typing import BinaryIO

from proofer.editions.furniture import Furniture, find_furniture
from proofer.editions.manuscript import Manuscript
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched

__all__ = ["SUFFIXES", "Furniture", "Manuscript", "find_furniture", "write_edition"]

SUFFIXES = {"pdf": ".pdf", "prose": ".txt", "epub": ".epub"}


def write_edition(
    kind: str, manuscript: Manuscript, file: BinaryIO, progress: Progress = unwatched
) -> list[str]:
    """Write the book as one of `SUFFIXES`. Returns what the user should be told about it."""
    if kind not in SUFFIXES:
        raise ProoferError(f"There is no edition called {kind}. Choose from {', '.join(SUFFIXES)}.")
    notices: list[str] = import_module(f"{__name__}.{kind}").write(manuscript, file, progress)
    return notices
