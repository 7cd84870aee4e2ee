"""Proofread OCR text with an engine that learns from every decision."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofer.document import Document, Edit
    from proofer.engine.automata.lexicon import Lexicon
    from proofer.errors import ProoferError
    from proofer.project import open_project

__all__ = ["Document", "Edit", "Lexicon", "ProoferError", "open_project"]

# Imported on first use, so that `proofer --help` does not wait for Numba.
_HOMES = {
    "Document": "proofer.document",
    "Edit": "proofer.document",
    "Lexicon": "proofer.engine.automata.lexicon",
    "ProoferError": "proofer.errors",
    "open_project": "proofer.project",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'proofer' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
