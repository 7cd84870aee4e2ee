"""Correcting a tree of files: each folder is a book, and each part of a book is one task.

Only this process reads and writes files, and it holds few more parts than there are workers.
A part's result depends on nothing but its own text and the settings, so it is the same wherever
and whenever it is worked out, and a later run can take it over.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from proofer import formats, zips
from proofer.collection.audit.report_file import ReportFile
from proofer.collection.binding import Binder
from proofer.collection.delivery import Delivery
from proofer.collection.journal import Journal
from proofer.collection.loading import Loader
from proofer.collection.planning import Part, Planner
from proofer.collection.run import Report, Run
from proofer.collection.settings import Settings
from proofer.collection.tasks import CORRECTING, Outcome, Result
from proofer.collection.workers import Cluster, Cores, Workers
from proofer.errors import ProoferError, logged
from proofer.processes import WorkerError, core_count
from proofer.progress import Progress, unwatched
from proofer.readers import Readers

# In bytes of input: what a book costs however short, and what repays starting a process.
_BOOK_OVERHEAD, _WORTH_A_PROCESS = 2_000, 300_000


def correct(
    run: Run,
    settings: Settings,
    seconds: Sequence[Path] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = unwatched,
    report_file: Path | None = None,
    readers: Readers = Readers(),  # noqa: B008 (it is frozen)
) -> Report:
    formats.decode(b"", settings.encoding)  # an unknown name is one fault, not each file's
    for folder in seconds:
        if not zips.is_folder(folder):
            raise ProoferError(
                f"{folder}: no such folder. Give --second the other engine's folder."
            )
    if readers.images and not zips.is_folder(readers.images):
        raise ProoferError(f"{readers.images}: no such folder. Give --images the scans' folder.")
    report, settings = run.report, replace(settings, explains=bool(report_file))
    worthwhile = 1 + (run.size + _BOOK_OVERHEAD * run.book_count) // _WORTH_A_PROCESS
    loader = Loader(run, settings, seconds, readers, jobs, progress)
    with ExitStack() as stack:
        changes = None
        if report_file:
            changes = ReportFile(report_file, run.outputs.force, run.untouchable)
            stack.callback(changes.close)
        workers = Cluster(scheduler) if scheduler else Cores(min(jobs or core_count(), worthwhile))
        with closing(workers), run.started():
            journal = Journal(run, settings)
            planner = Planner(run, settings, loader, journal)
            kind = None if run.dry else settings.edition
            delivery = Delivery(run, changes, Binder(run, kind, loader, progress) if kind else None)
            _Dispatcher(run, settings, workers, journal, delivery, progress).work(planner.parts())
        for folder in sorted(loader.unused_seconds):
            report.notices.append(f"{folder} has no file named like an input, and was not used.")
        if changes:
            with run.attempt(changes.path):
                changes.write(report.worst_first(), [*sorted(report.failures), *report.notices])
    return report


class _Dispatcher:
    """Keeps the workers busy, and hands on what they send back."""

    def __init__(
        self,
        run: Run,
        settings: Settings,
        workers: Workers,
        journal: Journal,
        delivery: Delivery,
        progress: Progress,
    ) -> None:
        self.run, self.workers, self.journal = run, workers, journal
        self.delivery, self.progress = delivery, progress
        self.running: dict[Future[Outcome], Part] = {}
        self.done = self.shown = 0.0
        self.fingerprint = cache(lambda language: settings.engine(language, progress).fingerprint)

    def work(self, planned: Iterator[Part]) -> None:
        self._show(CORRECTING)
        for part in planned:
            self.delivery.expect(part)
            self.delivery.finish_all_but([part, *self.running.values()])
            result = self.journal.recall(part.entry)
            if result and self._is_current(result):
                self._deliver(part, result, None)
                continue
            self.running[self.workers.submit(part.task, partial(self._watch, part))] = part
            self._collect(until=lambda: len(self.running) <= self.workers.capacity())
        self._collect(until=lambda: not self.running)
        self.delivery.finish_all_but([])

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
        except CancelledError:
            raise ProoferError("the scheduler dropped a task. Run this again to resume.") from None
        except Exception as error:
            if isinstance(error, ImportError) and isinstance(self.workers, Cluster):
                raise ProoferError(f"a worker lacks {error.name}. Install proofer there.") from None
            cause = error if isinstance(error, WorkerError) else logged(error)
            paths = part.paths.values()
            self.run.report.failures += [f"{path}: correction failed: {cause}" for path in paths]
            return
        if not self._is_current(result):
            raise ProoferError(
                "a worker has another version of proofer, or other dictionaries. Make them alike."
            )
        self.journal.record(part.entry, result)
        self._deliver(part, result, contents)

    def _deliver(self, part: Part, result: Result, contents: dict[str, bytes] | None) -> None:
        if part.assemble is None:
            self.delivery.take(part, result, contents)
        elif whole := part.assemble(result):
            self.delivery.take(part, *whole)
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
