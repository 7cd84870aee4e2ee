"""Taking up what has been learned in the background."""

import threading
import time
from pathlib import Path

import pytest

from proofer import ProoferError
from tests.project.conftest import TableEngine, open_project
from tests.project.test_log import picture

pytestmark = pytest.mark.usefixtures("engine")


class SlowEngine(TableEngine):
    """Finishes an analysis only when it is let."""

    def __init__(self):
        super().__init__()
        self.let = threading.Semaphore(0)

    def analyse(self, *arguments):
        assert self.let.acquire(timeout=60)
        return super().analyse(*arguments)


def settle(project):
    """Wait for the background, as a screen's timer would."""
    while project.poll() or project.working:
        time.sleep(0.005)


def test_new_findings_catch_up_in_steps_while_decisions_go_on(tmp_path):
    (page := tmp_path / "page.txt").write_text("lie witli " * 40)
    engine = SlowEngine()
    with open_project(page, language="en", background=True, engine=engine) as project:
        assert project.next() is None and project.starting and not project.ready
        engine.let.release()
        settle(project)
        due = project.decisions_until_retraining
        for place in range(due + 10):
            project.edit(0, 10 * place, 10 * place + 3, "he")
            assert not project.poll()
        engine.let.release()
        while project.working != ("Learning", 1):
            assert not project.poll()
        steps = 0
        while not project.poll():
            project.edit(0, 10 * steps + 4, 10 * steps + 9, "with")
            steps += 1
            if steps % 2:
                project.undo()
        assert 1 < steps < 10 and not project.working
        assert [len(lessons) for lessons in engine.trainings] == [0, due]
        taken_up = picture(project)
    with open_project(page) as project:
        assert picture(project) == taken_up


def test_a_failure_is_reported_once_with_its_log_and_work_goes_on(book, tmp_path):
    class Failing(TableEngine):
        def analyse(self, *arguments):
            raise IndexError("a fault of ours")

    with open_project(book, language="en", background=True, engine=Failing()) as project:
        with pytest.raises(ProoferError, match="decisions are saved") as raised:
            settle(project)
        message = str(raised.value)
        assert "damaged" not in message
        assert "in analyse" in Path(message.rpartition(" are in ")[2]).read_text()
        assert not project.poll() and project.working is None
        project.edit(0, 0, 2, "I")
        project.export(tmp_path / "out")
    assert (tmp_path / "out" / "1.txt").read_text().startswith("I saw tlie")


def test_reading_a_property_never_trains(project, engine):
    kind = type(project)
    for name in dir(kind):
        if not callable(getattr(kind, name)):
            getattr(project, name)
    assert engine.trainings == [] and project.analysis is None
    assert project.analyse() is project.analysis is not None
