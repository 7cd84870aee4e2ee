"""Correcting a tree of files: each folder is a book, and each part of a book is one task.

Only this process reads and writes files, and it holds few more parts than there are workers.
A part's result depends on nothing but its own text and the settings, so it is the same wherever
and whenever it is worked out, and a later run can take it over.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from proofer import formats
from proofer.collection.journal import Journal
from proofer.collection.planning import Part, Planner
from proofer.collection.run import Report, Run
from proofer.collection.tasks import CORRECTING, Outcome, Result, Settings
from proofer.collection.workers import Cluster, Cores, Workers, core_count
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched

# In bytes of input: what a book costs however short, and what repays starting a process.
_BOOK_OVERHEAD, _WORTH_A_PROCESS = 2_000, 300_000
_WRITES_AT_ONCE = 8  # each mostly waits for the disk


def correct(
    run: Run,
    settings: Settings,
    second: Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = unwatched,
) -> Report:
    formats.decode(b"", settings.encoding)  # an unknown name is one fault, not each file's
    if second and not second.is_dir():
        raise ProoferError(f"{second}: no such folder. Give --second the other engine's folder.")
    worthwhile = 1 + (run.size + _BOOK_OVERHEAD * run.book_count) // _WORTH_A_PROCESS
    workers = Cluster(scheduler) if scheduler else Cores(min(jobs or core_count(), worthwhile))
    with closing(workers), run.started():
        journal = Journal(run.unfinished, run.out, settings)
        planner = Planner(run, settings, second, journal)
        _Dispatcher(run, settings, workers, journal, progress).work_through(planner.parts())
    if second and not planner.seconds:
        run.report.notices.append(f"{second} has no file named like an input, and was not used.")
    return run.report


class _Dispatcher:
    """Keeps the workers busy, and writes what they send back."""

    def __init__(
        self, run: Run, settings: Settings, workers: Workers, journal: Journal, progress: Progress
    ) -> None:
        self.run, self.workers, self.journal, self.progress = run, workers, journal, progress
        self.running: dict[Future[Outcome], Part] = {}
        self.done = self.shown = 0.0
        self.fingerprint = cache(lambda language: settings.engine(language, progress).fingerprint)

    def work_through(self, planned: Iterator[Part]) -> None:
        self._show(CORRECTING)
        for part in planned:
            result = self.journal.recall(part.entry)
            if result and self._is_current(result):
                self._account(part, result, recalled=True)
                continue
            self.running[self.workers.submit(part.task, partial(self._watch, part))] = part
            self._collect(until=lambda: len(self.running) <= self.workers.capacity())
        self._collect(until=lambda: not self.running)

    def _is_current(self, result: Result) -> bool:
        return all(self.fingerprint(language) == used for language, used in result.engines.items())

    def _collect(self, until: Callable[[], bool]) -> None:
        while not until():
            if not self.workers.capacity():
                self._show("Waiting for a worker to join")
            wait(self.running, 1, FIRST_COMPLETED)
            # In order, so that a part's fatal error does not discard the finished one before it.
            for future in [future for future in self.running if future.done()]:
                self._receive(self.running.pop(future), future)

    def _receive(self, part: Part, future: Future[Outcome]) -> None:
        try:
            result, contents = future.result()
        except ProoferError:
            raise  # a task lists its files' faults, so this one lies in the settings
        except ImportError as error:
            raise ProoferError(f"a worker lacks {error.name}. Install proofer there.") from None
        except CancelledError:
            raise ProoferError("the scheduler dropped a task. Run this again to resume.") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            for path in part.paths.values():
                self.run.report.failures.append(f"{path}: correction failed ({cause}). Try again.")
            return
        if not self._is_current(result):
            raise ProoferError(
                "a worker has another version of proofer, or other dictionaries. Make them alike."
            )
        self.journal.record(part.entry, result)
        written = self._write(part, result, contents)
        self._account(part, result._replace(checksums=written), recalled=False)

    def _write(
        self, part: Part, result: Result, contents: dict[str, bytes]
    ) -> dict[str, dict[str, str]]:
        """The checksums of those files that could be written."""

        def write(name: str) -> None:
            for output in result.checksums[name]:
                self.run.write(part.paths[name], output, [contents[output]])

        written, writers = {}, ThreadPoolExecutor(_WRITES_AT_ONCE)
        try:
            for name, writing in [(name, writers.submit(write, name)) for name in result.checksums]:
                with self.run.attempt():
                    writing.result()
                    written[name] = result.checksums[name]
        finally:
            writers.shutdown(cancel_futures=True)
        return written

    def _account(self, part: Part, result: Result, recalled: bool) -> None:
        report = self.run.report
        report.files += len(result.checksums)
        report.edits += result.edit_count
        report.failures += result.failures
        report.notices += result.notices
        part.deliver(result, recalled)
        self.done += part.size
        self._show(CORRECTING)

    def _watch(self, part: Part, doing: str, done: float) -> None:
        """Only the part in this process is heard from, so the others are taken to keep pace."""
        if doing == CORRECTING:
            self._show(doing, done * part.size * min(len(self.running), self.workers.capacity()))
        else:
            self.progress(doing, done)

    def _show(self, doing: str, under_way: float = 0) -> None:
        self.shown = max(self.shown, min((self.done + under_way) / max(self.run.size, 1), 1))
        self.progress(doing, self.shown)
