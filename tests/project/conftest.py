"""Most tests run on a table in place of the engine, so that they know what it will say."""

import re

import numpy as np
import pytest

import proofer
from proofer.engine.analysis import Analysis
from proofer.engine.findings import SCORES

# text: (doubt, is a real word, {candidate: probability})
TABLE = {
    "tlie": (0.9999, False, {"the": 0.9998}),
    "witli": (0.7, False, {"with": 0.6, "wit": 0.05}),
    "mucli": (0.9, False, {"much": 0.85}),
    "liouse": (0.7, False, {"house": 0.5, "louse": 0.15}),
    "depa rtment": (0.95, False, {"department": 0.6}),
    "gar-\ndeu": (0.99, False, {"gar-\nden": 0.97}),
    "Quillon": (0.3, False, {}),
    "lie": (0.4, True, {"he": 0.38}),
    "Bome": (0.5, True, {"Rome": 0.45}),
    "arid": (0.06, True, {"and": 0.05}),
}
PAGES = {
    "1.txt": "We saw tlie liouse witli its gar-\ndeu and pond.\nThere lie met Quillon of the\n"
    "depa rtment, witli mucli to say.\n",
    "2.txt": "They lie down in tlie arid field\nwitli Quillon, far from the liouse.\n",
}


class TableEngine:
    """Finds what is in `TABLE`. Retraining makes it sure of every answer that it was given."""

    fingerprint = "table"

    def __init__(self):
        self.trainings = []

    def analyse(self, documents, second=(), lessons=(), words=(), readings=()):
        self.readings = readings
        self.trainings.append(list(lessons))
        table = TABLE | {
            lesson.text: (0.99, TABLE[lesson.text][1], {lesson.answer: 0.99})
            for lesson in lessons
            if lesson.text in TABLE and lesson.answer != lesson.text
        }
        texts = list(table)
        pattern = re.compile(rf"\b(?:{'|'.join(texts)})\b")
        found = [(at, m) for at, page in enumerate(documents) for m in pattern.finditer(page.text)]
        rows = [table[match[0]] for _, match in found]
        first = np.cumsum([0, *(len(candidates) for *_, candidates in rows)])
        return Analysis(
            document=np.array([at for at, _ in found], int),
            start=np.array([match.start() for _, match in found], int),
            end=np.array([match.end() for _, match in found], int),
            group=np.array([texts.index(match[0]) for _, match in found], int),
            real_word=np.array([real for _, real, _ in rows], bool),
            guarded=np.zeros(len(rows), bool),
            texts=texts,
            first_candidate=first,
            replacements=[text for *_, candidates in rows for text in candidates],
            origin=np.zeros(first[-1], int),
            scores=np.full((first[-1], len(SCORES)), 0.5, np.float16),
            chance=np.array([p for *_, each in rows for p in each.values()], np.float32),
            keep=np.array([1 - doubt for doubt, *_ in rows], np.float32),
            best=np.where(np.diff(first) > 0, first[:-1], -1),
            threshold=0.5,
        )

    def knows(self, words):
        return np.array([word not in TABLE for word in words], bool)


def open_project(*arguments, **options):
    return proofer.open_project(*arguments, **{"engine": TableEngine(), **options})


@pytest.fixture
def engine(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("PROOFER_CACHE", str(tmp_path_factory.mktemp("cache")))
    return TableEngine()


@pytest.fixture
def book(tmp_path):
    folder = tmp_path / "book"
    folder.mkdir()
    for name, text in PAGES.items():
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture
def project(engine, book):
    with open_project([book], language="en", engine=engine) as project:
        yield project


@pytest.fixture
def project_of(engine, tmp_path):
    """Opens a project on one text."""
    opened = []

    def project_of(text):
        page = tmp_path / f"text-{len(opened)}.txt"
        page.write_bytes(text.encode())
        opened.append(open_project([page], language="en", engine=engine))
        return opened[-1]

    yield project_of
    for project in opened:
        project.close()


@pytest.fixture
def item_for():
    def item_for(project, text, document=0, after=0):
        start = project.documents[document].text.index(text, after)
        return project.item(project.sources.span(document, start, start + len(text)))

    return item_for
