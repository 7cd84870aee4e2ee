"""Where tasks run: on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue
from typing import Protocol

from proofer.collection.tasks import Outcome
from proofer.errors import ProoferError
from proofer.progress import Progress

Task = Callable[..., Outcome]
"""Can be pickled, and may be given a `progress`."""


class Workers(Protocol):
    def capacity(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Task, progress: Progress) -> Future[Outcome]: ...

    def close(self) -> None:
        """Abandon whatever is still running."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cores:
    """This process and `count - 1` others."""

    def __init__(self, count: int) -> None:
        self._processes = [_Process() for _ in range(count - 1)]
        self._threads = ThreadPoolExecutor(count)
        self._idle = LifoQueue[_Process | None]()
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
                    return task(progress=watch)
                with suppress(ChildProcessError):  # once more, in case it was killed from outside
                    return worker.run(task)
                if self._closed:
                    raise CancelledError
                return worker.run(task)
            finally:
                self._idle.put(worker)

        return self._threads.submit(run)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.stop()


class _Process:
    """One worker. Unlike a pool's, its death takes no other task along, and it ends with ours."""

    def __init__(self) -> None:
        self._child: BaseProcess | None = self._start()

    def _start(self) -> BaseProcess:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        child = context.Process(target=_serve, args=(far_end,), daemon=True)
        child.start()
        far_end.close()
        return child

    def run(self, task: Task) -> Outcome:
        self._child = self._child or self._start()
        try:
            self._pipe.send(task)
            answer: Outcome | Exception = self._pipe.recv()
        except (EOFError, OSError):
            self._child = None
            raise ChildProcessError("its worker was killed, perhaps for lack of memory") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        if child := self._child:
            child.kill()
            child.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            try:
                answer = task()
            except Exception as error:
                answer = error
            pipe.send(answer)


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
