from pathlib import Path

import pytest

from proofer.document import Document, apply_edits
from proofer.engine.engine import Engine


@pytest.fixture(scope="session")
def engine():
    engines = {}
    return lambda language="en": (
        engines.get(language) or engines.setdefault(language, Engine(language))
    )


@pytest.fixture(scope="session")
def analyse(engine):
    def analyse(*texts, language="en", **options):
        documents = [Document(Path(f"{n}.txt"), text) for n, text in enumerate(texts)]
        return engine(language).analyse(documents, **options)

    return analyse


@pytest.fixture(scope="session")
def correct(analyse):
    return lambda text, **options: apply_edits(text, analyse(text, **options).edits(0))
