from io import BytesIO
from pathlib import Path

import pytest

from proofer import formats
from proofer.editions import Manuscript, write_edition


@pytest.fixture
def pages():
    """Documents from the texts of their pages."""

    def read(*texts):
        paths = (Path(f"{n}.txt") for n in range(len(texts)))
        return [
            formats.read(path, text.encode(), may_be_blank=True)
            for path, text in zip(paths, texts, strict=True)
        ]

    return read


@pytest.fixture
def edition():
    """An edition's bytes, and its notices."""

    def make(kind, documents, edits=None, language="und", **options):
        edits = edits or [[] for _ in documents]
        file = BytesIO()
        notices = write_edition(
            kind, Manuscript(documents, edits, "Isle", language, **options), file
        )
        return file.getvalue(), notices

    return make
