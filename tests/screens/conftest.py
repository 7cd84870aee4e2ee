"""The screens are tested over fixed findings, so that a better engine changes none of them."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from textual.events import Key

from proofer import open_project
from proofer.engine.learning.teaching import ConfusionIndex, Teacher
from proofer.screens.app import ProoferApp
from proofer.screens.review.screen import ReviewScreen
from tests.project import conftest as fixed

FINDINGS = {
    "tlie": (0.99, False, {"the": 0.98}),
    "witli": (0.7, False, {"with": 0.6, "wit": 0.05}),
    "rnill": (0.68, False, {"mill": 0.55, "rill": 0.1}),
    "depa rtment": (0.5, False, {"department": 0.45}),
    "gar-\ndeu": (0.97, False, {"gar-\nden": 0.96}),
    "Quillon": (0.3, False, {}),
    "arid": (0.06, True, {"and": 0.05}),
}
PAGES = {
    "1.txt": "We saw tlie rnill witli its gar-\ndeu and pond.\n\nThere we met Quillon of the\n"
    "depa rtment, witli much to say.\n",
    "2.txt": "They lay down inthe arid field\nwitli a bas ket, far from tlie road.\n",
}


class Engine(fixed.TableEngine):
    def analyse(self, *arguments, **options):
        return replace(super().analyse(*arguments, **options), threshold=0.7)

    def suggest(self, text):
        return []

    def complete(self, prefix, limit):
        return [word for word in ("miller", "millet") if word.startswith(prefix)]


@pytest.fixture
def engine(monkeypatch):
    monkeypatch.setattr(fixed, "TABLE", FINDINGS)
    monkeypatch.setattr(Teacher, "teach", lambda teacher, lessons: teacher.base)
    monkeypatch.setattr(ConfusionIndex, "novelty", lambda index, analysis: analysis.doubt * 0)
    monkeypatch.setattr("proofer.engine.analysis.reason_for", lambda *_: "a common word")
    return Engine()


@pytest.fixture
def project_of(engine, tmp_path):
    opened = []

    def project_of(pages=PAGES, language="en"):
        folder = tmp_path / "book"
        folder.mkdir(exist_ok=True)
        for name, text in pages.items():
            (folder / name).write_bytes(text.encode())
        opened.append(open_project([folder], language=language, reread=True, engine=engine))
        return opened[-1]

    yield project_of
    for project in opened:
        project.close()


@pytest.fixture
def project(project_of):
    return project_of()


class Person:
    """Types faster than the screen can follow, and reads what is on it."""

    def __init__(self, pilot):
        self.pilot, self.app, self.review = pilot, pilot.app, pilot.app.first

    async def press(self, *keys):
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(Key(key, character))
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        while not (handled.is_set() or self.app.leaving):
            await asyncio.sleep(0.005)
        for _ in range(3):  # messages, then the layout, then what waited for the layout
            await self.pilot.pause(0.002)

    async def click(self, text):
        """On the first place where the screen shows `text`."""
        rows = self.screen.splitlines()
        y = next(y for y, row in enumerate(rows) if text in row)
        await self.pilot.click(offset=(rows[y].index(text), y))
        for _ in range(2):  # the click may take a message to reach the app
            await self.press()

    @property
    def session(self):
        return self.review.session

    async def go_to(self, word):
        await self.press("/", *word, "enter")

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def text(self):
        project = self.review.project
        return "".join(map(project.text, range(len(project.documents))))


@asynccontextmanager
async def seated(screen, size=(80, 24)):
    async with ProoferApp(screen).run_test(size=size, notifications=True) as pilot:
        await screen.laid_out.wait()
        await (person := Person(pilot)).press()
        yield person


@pytest.fixture
def at():
    """Sits down at a project, or at any screen."""

    def at(subject, size=(80, 24)):
        return seated(ReviewScreen(subject) if hasattr(subject, "documents") else subject, size)

    return at
