"""What an edition is made from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from proofer.document import Document, Edit
from proofer.editions.furniture import Furniture


class Manuscript(NamedTuple):
    documents: Sequence[Document]  # in reading order
    edits: Sequence[Sequence[Edit]]  # for each document
    title: str
    language: str = "und"  # as the engine names it, such as `de` or `bg+en`
    images: Path | None = None  # where the scans are, if not near the files
    furniture: Sequence[Furniture] | None = None  # None for all that `find_furniture` finds
