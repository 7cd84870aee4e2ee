import os
import threading
from contextlib import closing
from pathlib import Path

import pytest

from proofer.errors import ProoferError
from proofer.processes import WorkerDiedError, WorkerError, WorkerProcess


def count(tell):
    print("a library's chatter")
    for number in range(3):
        tell("counting", number)
    return os.getpid()


def refuse(tell):
    raise ProoferError("no such language")


def divide(tell):
    return 1 / 0


def crash(tell):
    os.abort()


def hang(tell):
    tell()
    threading.Event().wait()


@pytest.fixture
def worker(tmp_path, monkeypatch):
    monkeypatch.setenv("PROOFER_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with closing(WorkerProcess()) as worker:
        yield worker


def test_a_worker_reports_answers_and_outlives_a_refusal(worker):
    heard = []
    process = worker.run(count, lambda *news: heard.append(news))
    assert heard == [("counting", number) for number in range(3)]
    with pytest.raises(ProoferError, match="no such language"):
        worker.run(refuse, print)
    assert worker.run(count, print) == process != os.getpid()


@pytest.mark.parametrize("task", [divide, crash])
def test_a_failure_leaves_its_traceback_in_the_log_that_it_names(worker, task):
    with pytest.raises(WorkerError) as failure:
        worker.run(task, print)
    assert f"in {task.__name__}" in Path(str(failure.value).partition(" are in ")[2]).read_text()
    assert worker.run(count, print)


def test_closing_ends_a_task(worker):
    with pytest.raises(WorkerDiedError):
        worker.run(hang, threading.Thread(target=worker.close).start)
