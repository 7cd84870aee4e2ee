"""A proofreading job without a screen. Start reading at `project.py`."""

from proofer.project.items import Hit, Item, Mark, Outcome, Span, State, overlap
from proofer.project.opening import default_store, open_project
from proofer.project.project import Project
from proofer.project.storage.merging import merge
from proofer.project.storage.store import is_store

__all__ = [
    "Hit",
    "Item",
    "Mark",
    "Outcome",
    "Project",
    "Span",
    "State",
    "default_store",
    "is_store",
    "merge",
    "open_project",
    "overlap",
]
