"""Training in another process, so that a screen never shares its interpreter with the engine.

The worker reads the store for itself. Each line on its input asks for the training that is due;
it answers with lines of JSON, some of which announce a forecast that follows them.
"""

import gc
import json
import os
import subprocess
import sys
import threading
from contextlib import closing, suppress
from importlib import import_module
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from proofer.errors import ProoferError
from proofer.project.book import Book
from proofer.project.forecast import Forecast
from proofer.project.log import Log
from proofer.project.store import Store
from proofer.project.training import Trainer

# -P keeps the current folder, which may be anyone's, off the import path. The collector would
# only slow the imports down, so it runs between trainings.
SCRIPT = "import gc; gc.disable(); from proofer.project.worker import serve; serve()"
COMMAND = [sys.executable, "-P", "-c", SCRIPT]
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # the engine uses no more
    # Left to itself, glibc keeps over 100 MB of freed arrays from one training to the next.
    "MALLOC_MMAP_THRESHOLD_": "2000000",
    "MALLOC_TRIM_THRESHOLD_": "16000000",
}


class Worker:
    """The process starts when it is first needed, and again after `close`."""

    def __init__(self, store: Path) -> None:
        self.working = "Starting", 0.0
        self.answers: SimpleQueue[Forecast | ProoferError] = SimpleQueue()
        self._store = store
        self._running: tuple[subprocess.Popen[bytes], threading.Thread] | None = None

    @property
    def started(self) -> bool:
        return self._running is not None

    def start(self) -> subprocess.Popen[bytes]:
        """It loads the engine at once, and does not touch the store until the first request."""
        if self._running is None:
            process = subprocess.Popen(
                [*COMMAND, self._store],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env=os.environ | ENVIRONMENT,
            )
            listener = threading.Thread(target=self._listen, args=[process.stdout], daemon=True)
            listener.start()
            self._running = process, listener
        return self._running[0]

    def request(self, preview: bool) -> None:
        requests = self.start().stdin
        assert requests
        self.working = "Reading the book" if preview else "Learning", 0
        with suppress(OSError):  # the listener reports a worker that has died
            requests.write(b"preview\n" if preview else b"whole\n")

    def close(self) -> None:
        if self._running:
            process, listener = self._running
            with process:
                process.kill()
                listener.join()
            self._running, self.answers = None, SimpleQueue()

    def _listen(self, pipe: IO[bytes]) -> None:
        cause = "it stopped without a word, perhaps for lack of memory"
        answers = os.fdopen(pipe.fileno(), "rb", closefd=False)
        with answers, suppress(ValueError):  # it may die in the middle of an answer
            for line in answers:
                match json.loads(line):
                    case {"task": task, "done": done}:
                        self.working = task, done
                    case {"forecast": _}:
                        self.answers.put(Forecast.read(answers))
                    case {"error": error}:
                        cause = error
        self.answers.put(
            ProoferError(
                f"Learning in the background failed: {cause.rstrip('.')}. Your decisions are "
                "saved, and it is tried again at the next retraining or when you reopen."
            )
        )


def serve() -> None:
    """The worker's side. It ends with its input, or at its first word to a parent that is gone."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not be taken for an answer
    if hasattr(os, "nice"):
        os.nice(5)
    try:
        _answer_requests(Path(sys.argv[1]), output)
    except ProoferError as error:
        _send(output, error=str(error))
    except Exception as error:
        _send(output, error=f"{type(error).__name__}: {error}")


def _answer_requests(path: Path, output: IO[bytes]) -> None:
    import_module("proofer.engine.engine")
    if not (first := sys.stdin.readline()):
        return
    with closing(Store(path, read_only=True)) as store:
        book = Book(store)
        trainer = Trainer(book, lambda task, done: _send(output, task=task, done=done))
        for request in chain([first], sys.stdin):
            for forecast in trainer.forecasts(Log(store, book), preview=request == "preview\n"):
                _send(output, forecast.to_bytes(), forecast=forecast.key)
            del forecast  # or it would be held all through the next training
            gc.collect()


def _send(output: IO[bytes], payload: bytes = b"", **message: Any) -> None:
    output.writelines([json.dumps(message).encode(), b"\n", payload])
    output.flush()
