"""Where tasks run: on this machine's cores, or on a Dask cluster."""

import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from queue import LifoQueue
from typing import Protocol

from proofer.collection.tasks import Outcome
from proofer.errors import ProoferError
from proofer.processes import WorkerDiedError, WorkerProcess
from proofer.progress import Progress, unwatched

Task = Callable[..., Outcome]
"""Can be pickled, and may be given a `progress`."""


class Workers(Protocol):
    def capacity(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Task, progress: Progress) -> Future[Outcome]: ...

    def close(self) -> None:
        """Abandon whatever is still running."""


class Cores:
    """This process and `count - 1` others."""

    def __init__(self, count: int) -> None:
        self._processes = [WorkerProcess() for _ in range(count - 1)]
        for process in self._processes:
            process.start()
        self._threads = ThreadPoolExecutor(count)
        self._idle = LifoQueue[WorkerProcess | None]()
        for worker in (*self._processes, None):
            self._idle.put(worker)
        self._closed = False

    def capacity(self) -> int:
        return len(self._processes) + 1

    def submit(self, task: Task, progress: Progress) -> Future[Outcome]:
        def watch(doing: str, done: float) -> None:
            if self._closed:
                raise CancelledError
            progress(doing, done)

        def run() -> Outcome:
            worker = self._idle.get()
            try:
                if worker is None:
                    return task(watch)
                with suppress(WorkerDiedError):  # once more, in case it was killed from outside
                    return worker.run(task, unwatched)
                if self._closed:
                    raise CancelledError
                return worker.run(task, unwatched)
            finally:
                self._idle.put(worker)

        return self._threads.submit(run)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.close()


class Cluster:
    """A Dask scheduler, which gives a lost worker's tasks to another."""

    def __init__(self, address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise ProoferError(
                "--scheduler needs Dask. Install it with `pip install 'ocr-proofer[dask]'`."
            ) from None
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError):
            raise ProoferError(
                f"no Dask scheduler answers at {address}. Start one, and give tcp://HOST:PORT."
            ) from None
        self._executor = self._client.get_executor(pure=False)

    def capacity(self) -> int:
        try:
            if self._client.status == "running":
                return int(sum(self._client.nthreads().values()))
        except OSError:
            pass
        raise ProoferError(f"lost the scheduler at {self._address}. Run this again to resume.")

    def submit(self, task: Task, progress: Progress) -> Future[Outcome]:
        with warnings.catch_warnings():
            # Dask would rather have large arguments scattered, but those die with their worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            future: Future[Outcome] = self._executor.submit(task)
        return future

    def close(self) -> None:
        self._client.close()
