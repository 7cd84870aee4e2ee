"""Work that nobody waits for: it is started, and its results are collected when they are there."""

import os
import threading
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from queue import SimpleQueue
from typing import Any

from proofer.errors import ProoferError, logged
from proofer.processes import WorkerError, WorkerProcess

Tell = Callable[..., None]
"""Takes a stage and the share of it that is done, or one result."""

# Left to itself, glibc keeps over 100 MB of freed arrays from one training to the next.
_ENVIRONMENT = {"MALLOC_MMAP_THRESHOLD_": "2000000", "MALLOC_TRIM_THRESHOLD_": "16000000"}
_DONE = object()


class Worker:
    """Runs a task at a time in another process, so that a screen keeps its interpreter to itself.

    A `local` one uses only a thread, for tasks that cannot be pickled.
    """

    def __init__(self, local: bool = False, niceness: int = 5) -> None:
        self.working: tuple[str, float] | None = None  # until the task's end has been collected
        self.is_local, self._niceness = local, niceness
        self._process = None if local else WorkerProcess(_ENVIRONMENT)
        self._results = SimpleQueue[Any]()
        self._prepared = local

    def prepare(self, *modules: str) -> None:
        """Start the process, which yields to the screen and loads what it will need."""
        if self._process and not self._prepared:
            self._prepared = True
            task = partial(_prepare, self._niceness, modules)
            threading.Thread(target=self._run, args=[task, SimpleQueue()], daemon=True).start()

    def start(self, task: Callable[[Tell], None], stage: str) -> None:
        self.prepare()
        self.working = stage, 0
        threading.Thread(target=self._run, args=[task, self._results], daemon=True).start()

    def collect(self) -> Iterator[Any]:
        """The results so far. A failure is raised as a ProoferError that names its log."""
        while not self._results.empty():
            result = self._results.get()
            if result is _DONE or isinstance(result, Exception):
                self.working = None
            if isinstance(result, Exception):
                raise result
            if result is not _DONE:
                yield result

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _run(self, task: Callable[[Tell], None], results: SimpleQueue[Any]) -> None:
        def listen(*news: Any) -> None:
            if len(news) == 1:
                results.put(news[0])
            else:
                self.working = news

        try:
            self._process.run(task, listen) if self._process else task(listen)
            results.put(_DONE)
        except (ProoferError, WorkerError) as error:
            results.put(ProoferError(str(error)))
        except Exception as error:
            results.put(ProoferError(logged(error)))


def _prepare(niceness: int, modules: tuple[str, ...], tell: Tell) -> None:
    if hasattr(os, "nice"):
        os.nice(niceness)
    for module in modules:
        import_module(module)
