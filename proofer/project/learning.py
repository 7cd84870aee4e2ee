"""Two ways to keep the forecast in step with the log: by waiting for it, or in the background."""

from proofer.errors import ProoferError
from proofer.progress import Progress
from proofer.project.book import Book
from proofer.project.forecast import Forecast, cached_forecast
from proofer.project.log import Log
from proofer.project.training import Trainer, due_training
from proofer.project.worker import Worker


class Learner:
    """Trains when it is asked for a forecast, and so always gives the one that is due."""

    def __init__(self, book: Book, log: Log, progress: Progress) -> None:
        self.forecast: Forecast | None = None  # the latest, which may be out of date
        self._book = book
        self._log = log
        self._trainer = Trainer(book, progress)

    @property
    def working(self) -> tuple[str, float] | None:
        return None

    def catch_up(self) -> None:
        if self.forecast is None or self.forecast.key != due_training(self._book, self._log).key:
            [self.forecast] = self._trainer.forecasts(self._log)

    def poll(self) -> None:
        self.catch_up()

    def close(self) -> None:
        pass


class BackgroundLearner(Learner):
    """Never waits: the forecast changes only in `poll`, when the worker has a better one."""

    def __init__(self, book: Book, log: Log, progress: Progress) -> None:
        super().__init__(book, log, progress)
        self._worker: Worker | None = None
        self._busy = False
        self._requested = ""
        # Shown at once, and replaced if the worker finds that a dictionary has changed since.
        self.forecast = cached_forecast(due_training(book, log).key)
        self._request()

    @property
    def working(self) -> tuple[str, float] | None:
        return self._worker.working if self._worker and self._busy else None

    def catch_up(self) -> None:
        pass

    def poll(self) -> None:
        while self._worker and not self._worker.answers.empty():
            answer = self._worker.answers.get()
            if isinstance(answer, ProoferError):
                self.close()
                raise answer
            self._receive(answer)
        self._request()

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker, self._busy = None, False

    def _receive(self, forecast: Forecast) -> None:
        if forecast.whole:
            self._busy, self._requested = False, forecast.key
        held = self.forecast
        if held and held.whole:
            is_due = forecast.key == due_training(self._book, self._log).key
            is_new = (forecast.key, forecast.fingerprint) != (held.key, held.fingerprint)
            # An overdue forecast still beats an older one, unless it has learned what was undone.
            learned_live = any(event.id == forecast.learned for event in reversed(self._log.live))
            if not (is_new and (is_due or learned_live)):
                return
        self.forecast = forecast

    def _request(self) -> None:
        key = due_training(self._book, self._log).key
        outdated = self._worker is not None and not (self.forecast and self.forecast.key == key)
        if not self._busy and (key != self._requested or outdated):
            self._worker = self._worker or Worker(self._log.store.path)
            self._worker.request(preview=self.forecast is None)
            self._busy, self._requested = True, key
