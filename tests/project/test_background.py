"""Taking up what the worker has learned, with this process standing in for it."""

from queue import SimpleQueue

import pytest

from proofer import open_project
from proofer.progress import unwatched
from proofer.project import opening, outlook, training
from tests.project.test_log import picture


class Worker:
    started = True
    working = "Learning", 0

    def __init__(self):
        self.answers = SimpleQueue()

    def start(self, preview=False):
        pass

    request = close = start

    def finish(self, project):
        for forecast in training.Trainer(project.book, unwatched).forecasts(project.log):
            self.answers.put(forecast)


@pytest.fixture
def worker(engine, monkeypatch):
    worker = Worker()
    monkeypatch.setattr(opening, "Worker", lambda store: worker)
    return worker


def test_new_findings_catch_up_in_steps_while_decisions_go_on(worker, tmp_path, monkeypatch):
    monkeypatch.setattr(outlook, "CHANGES_A_STEP", 4)
    monkeypatch.setattr(outlook, "LESSONS_A_STEP", 2)
    (page := tmp_path / "page.txt").write_text("lie witli " * 40)
    with open_project(page, language="en", background=True) as project:
        worker.finish(project)
        assert project.poll()
        for place in range(training.SHORTEST_STRIDE + 5):
            project.edit(0, 10 * place, 10 * place + 3, "he")
        project.poll()
        worker.finish(project)
        steps = 0
        while not project.poll():
            assert project.working
            project.edit(0, 10 * steps + 4, 10 * steps + 9, "with")
            steps += 1
            if steps % 3:
                project.undo()
        assert 5 < steps < 30 and not project.working
        taken_up = picture(project)
    with open_project(page) as project:
        assert picture(project) == taken_up
