"""Having the scans read again, and a language model asked, for a project."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from time import monotonic

from proofer.document import Document
from proofer.errors import ProoferError
from proofer.progress import Progress
from proofer.project.analysis.worker import Tell, Worker
from proofer.project.storage.readings import Readings
from proofer.project.storage.sources import Sources
from proofer.project.storage.store import Store
from proofer.readers import Readers, Result, read_again

SECONDS_A_POLL = 0.004  # of writing, so that no key waits for a burst of cached pages
NICENESS = 10  # it takes every core, and must give way to the screen and to retraining


class Rereading:
    """One pass of `readers` over the book. Each result is stored as it comes.

    The readers come from the caller alone, never from the store, which may be a stranger's.
    """

    def __init__(self, readings: Readings, readers: Readers, notices: list[str]) -> None:
        self.readings = readings
        self._readers = readers
        self._notices = notices
        self._is_due = readers.scans or readers.llm is not None
        self._worker: Worker | None = None
        self._news: deque[Result | str | None] = deque()

    @property
    def working(self) -> tuple[str, float] | None:
        if self._worker and self._worker.working:
            return self._worker.working
        return ("Looking for scans", 0) if self._is_due or self._news else None

    def run(self, documents: Sequence[Document], language: str, progress: Progress) -> None:
        def listen(news: Result | str | None, *done: float) -> None:
            progress(str(news), *done) if done else self._take(news)

        if self._is_due:
            _read(documents, language, self._readers, listen)
            self._is_due = False

    def poll(self, store: Path, language: str, local: bool) -> None:
        """Start in the background if that is due, and store a little of what has come."""
        if self._is_due:
            self._is_due, self._worker = False, Worker(local, NICENESS)
            self._worker.start(
                partial(_read_store, store, language, self._readers), "Looking for scans"
            )
        if self._worker:
            try:
                self._news.extend(self._worker.collect())
            except ProoferError as error:
                self._notices.append(f"Reading again stopped, and goes on when you reopen: {error}")
            if not self._worker.working:
                self.close()
        until = monotonic() + SECONDS_A_POLL
        while self._news and monotonic() < until:
            try:
                self._take(self._news.popleft())
            except ProoferError:  # the disk is full, and the rest would fail one by one
                self.close()
                self._news.clear()
                raise

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker, self._is_due = None, False

    def _take(self, news: Result | str | None) -> None:
        if isinstance(news, Result):
            self.readings.take_up(news)
        elif news:
            self._notices.append(news)
        elif self._readers.scans:
            self.readings.finish_scans()


def _read(documents: Sequence[Document], language: str, readers: Readers, tell: Tell) -> None:
    """Tells progress, notices and results, and None at the end."""
    for result in read_again(documents, language, readers, progress=tell, notify=tell):
        tell(result)
    tell(None)


def _read_store(path: Path, language: str, readers: Readers, tell: Tell) -> None:
    with closing(Store(path, read_only=True)) as store:
        documents = Sources(store).imported
    _read(documents, language, readers, tell)
