"""Running tasks in another process, which may fail or die without taking this one along."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from proofer.collector import collector_paused
from proofer.errors import ProoferError, logged

Answer = TypeVar("Answer")

# -P keeps the current folder, which may be anyone's, off the import path.
_SCRIPT = "from proofer.processes import serve; serve()"
_COMMAND = [sys.executable, "-P", "-X", "faulthandler", "-c", _SCRIPT]


class WorkerError(Exception):
    """A task failed unexpectedly. The message gives the cause, and names the log."""


class WorkerDiedError(WorkerError):
    pass


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerProcess:
    """Runs one task at a time. It starts when needed, again after a death, and ends with ours."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        # The engine uses one thread, and the import path may have been changed since start-up.
        path = os.pathsep.join(filter(None, sys.path))
        self._environment = {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": path, **(environment or {})}
        self._child: subprocess.Popen[bytes] | None = None
        self._resources = ExitStack()
        self._busy = threading.RLock()
        self._closed = False

    def start(self) -> subprocess.Popen[bytes]:
        with self._busy:
            if self._closed:
                raise WorkerDiedError("its worker was stopped")
            if self._child is None:
                self._stderr = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                child = subprocess.Popen(
                    _COMMAND,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._stderr,
                    env=os.environ | self._environment,
                    start_new_session=True,  # Ctrl+C is for this process to answer
                )
                self._child = self._resources.enter_context(child)
            return self._child

    def run(
        self, task: Callable[[Callable[..., None]], Answer], listen: Callable[..., None]
    ) -> Answer:
        """Wait for `task(tell)`, which is pickled. Each call of `tell` there calls `listen` here.

        Raises the task's ProoferError, or WorkerError for any other failure.
        """
        with self._busy:
            child = self.start()
            assert child.stdin and child.stdout
            try:
                _send(child.stdin, pickle.dumps(task))
                while (message := pickle.load(child.stdout))[0] == "tell":
                    listen(*message[1])
            except (EOFError, OSError, pickle.UnpicklingError):
                raise self._death() from None
            except BaseException:
                self._stop()  # or the next task would be given this one's answer
                raise
        if message[0] == "raise":
            raise message[1]
        answer: Answer = message[1]
        return answer

    def close(self) -> None:
        """Abandon the task, if one is running in another thread, and run no more."""
        self._closed = True
        while not self._busy.acquire(timeout=0.01):
            if child := self._child:
                child.kill()
        self._stop()
        self._busy.release()

    def _stop(self) -> None:
        if self._child:
            self._child.kill()
        self._child = None
        with suppress(OSError):  # a pipe to the dead cannot be flushed
            self._resources.close()

    def _death(self) -> WorkerDiedError:
        self._stderr.seek(0)
        last_words = self._stderr.read().decode(errors="replace")
        self._stop()
        error = WorkerDiedError("its worker was killed, perhaps for lack of memory")
        if last_words and not self._closed:
            error.add_note(last_words)
            return WorkerDiedError(logged(error).partition(": ")[2])
        return error


def serve() -> None:
    """The worker's side."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not be taken for an answer
    tasks = SimpleQueue[bytes]()
    threading.Thread(target=_receive, args=[tasks], daemon=True).start()
    while True:
        try:
            with collector_paused():  # it would only slow the imports down
                task = pickle.loads(tasks.get())
            _send(output, ("return", task(lambda *news: _send(output, ("tell", news)))))
        except ProoferError as error:
            _send(output, ("raise", ProoferError(str(error))))
        except Exception as error:
            _send(output, ("raise", WorkerError(logged(error))))


def _receive(tasks: SimpleQueue[bytes]) -> None:
    """The input ends when the parent does, however that came about."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
