"""Two ways to keep the findings in step with the log: by waiting for them, or in the background."""

from typing import Any

from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched
from proofer.project.book import Book
from proofer.project.forecast import Forecast, cached_forecast
from proofer.project.ledger import Ledger
from proofer.project.log import Log
from proofer.project.outlook import Findings
from proofer.project.training import Trainer, due_training
from proofer.project.worker import Worker


class Learner:
    """Trains when it is asked for findings, and so always gives those that are due."""

    def __init__(
        self, book: Book, log: Log, ledger: Ledger, progress: Progress, engine: Any = None
    ) -> None:
        self.findings: Findings | None = None  # the latest, which may be out of date
        self._book = book
        self._log = log
        self._ledger = ledger
        self._trainer = Trainer(book, progress, engine)

    @property
    def working(self) -> tuple[str, float] | None:
        return None

    def catch_up(self) -> None:
        if self.findings is None or self.findings.forecast.key != self._due():
            [forecast] = self._trainer.forecasts(self._log)
            self.findings = Findings(self._book, self._ledger, forecast)

    def poll(self) -> None:
        self.catch_up()

    def close(self) -> None:
        pass

    def _due(self) -> str:
        return due_training(self._book, self._log).key


class BackgroundLearner(Learner):
    """Never waits: the findings change only in `poll`, when the worker has made better ones.

    Those first catch up with the log, a step at each poll, so that no key has to wait for them.
    """

    def __init__(self, book: Book, log: Log, ledger: Ledger, worker: Worker) -> None:
        super().__init__(book, log, ledger, unwatched)
        self._worker = worker
        self._busy = False
        self._requested = ""
        self._newest: Findings | None = None  # in use, or catching up
        # Shown at once. The first poll asks the worker whether a dictionary has changed since.
        if cached := cached_forecast(self._due()):
            self._take(cached)
        else:
            self._request()

    @property
    def working(self) -> tuple[str, float] | None:
        if self._busy:
            return self._worker.working
        return None if self._newest is self.findings else ("Learning", 1)

    def catch_up(self) -> None:
        pass

    def poll(self) -> None:
        if self._newest and self._newest is not self.findings and not self._newest.step():
            self.findings = self._newest
        while not self._worker.answers.empty():
            answer = self._worker.answers.get()
            if isinstance(answer, ProoferError):
                self.close()
                raise answer
            if answer.whole:
                self._busy, self._requested = False, answer.key
            if self._is_better(answer):
                self._take(answer)
        self._request()

    def close(self) -> None:
        self._worker.close()
        self._busy = False

    def _take(self, forecast: Forecast) -> None:
        self._newest = Findings(self._book, self._ledger, forecast)
        self.findings = self.findings or self._newest

    def _is_better(self, forecast: Forecast) -> bool:
        if self._newest is None or not (held := self._newest.forecast).whole:
            return True
        is_new = (forecast.key, forecast.fingerprint) != (held.key, held.fingerprint)
        # An overdue forecast still beats an older one, unless it has learned what was undone.
        learned_live = any(event.id == forecast.learned for event in reversed(self._log.live))
        return is_new and (forecast.key == self._due() or learned_live)

    def _request(self) -> None:
        if self._busy:
            return
        key, held = self._due(), self._newest and self._newest.forecast.key
        if key != self._requested or (self._worker.started and held != key):
            self._worker.request(preview=self._newest is None)
            self._busy, self._requested = True, key
