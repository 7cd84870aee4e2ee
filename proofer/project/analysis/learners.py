"""Two ways to keep the findings in step with the log: by waiting for them, or in the background."""

from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path
from typing import Protocol

from proofer.engine.analysis import Analysis
from proofer.errors import ProoferError
from proofer.progress import Progress
from proofer.project.analysis.checkpoint import Checkpoint
from proofer.project.analysis.findings import Tracker, Tuning
from proofer.project.analysis.rereading import Rereading
from proofer.project.analysis.training import Trainer, due_training
from proofer.project.analysis.worker import Tell, Worker
from proofer.project.events import Kind
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.log import Log
from proofer.project.storage.sources import Sources
from proofer.project.storage.store import Store


def tuning_of(log: Log) -> Tuning:
    return Tuning(*map(log.latest(Kind.TUNING).get, Tuning._fields))


def untrained(sources: Sources, ledger: Ledger) -> Tracker:
    return Tracker(sources, ledger, Checkpoint.of(Analysis.empty(), [], sources.origins))


class Learner(Protocol):
    tracker: Tracker  # the latest, which may be out of date

    @property
    def working(self) -> tuple[str, float] | None:
        """The task in the background, and the share of it that is done."""

    def catch_up(self) -> None:
        """Bring the tracker up to date, if this learner is one that waits."""

    def poll(self) -> None: ...

    def close(self) -> None: ...


class WaitingLearner:
    """Reads and trains when it is asked to catch up, and so gives the findings that are due."""

    working = None

    def __init__(
        self, log: Log, ledger: Ledger, rereading: Rereading, trainer: Trainer, progress: Progress
    ) -> None:
        self._sources, self._log, self._ledger = trainer.sources, log, ledger
        self._rereading, self._trainer, self._progress = rereading, trainer, progress
        self._checked = -1  # the log's last id then
        self.tracker = untrained(trainer.sources, ledger)

    def catch_up(self) -> None:
        if self._checked == self._log.last_id:
            return
        if self._rereading.working:
            language = self._trainer.language(self._log)
            self._rereading.run(self._sources.imported, language, self._progress)
        if self.tracker.checkpoint.key != due_training(self._sources, self._log).key:
            [checkpoint] = self._trainer.checkpoints(self._log, self._progress)
            self.tracker = Tracker(self._sources, self._ledger, checkpoint)
        self._checked = self._log.last_id

    def poll(self) -> None:
        self.catch_up()

    def close(self) -> None:
        pass


class BackgroundLearner:
    """Never waits: the tracker changes only in `poll`, when the worker has made a better one.

    That first catches up with the log, a step at each poll, so that no key has to wait for it.
    """

    def __init__(
        self, log: Log, ledger: Ledger, rereading: Rereading, trainer: Trainer, worker: Worker
    ) -> None:
        self._sources, self._log, self._ledger = trainer.sources, log, ledger
        self._rereading, self._trainer, self._worker = rereading, trainer, worker
        self._basis = 0, 0  # of the last training: its last event, and the size of the readings
        self._requested = ""  # the key of the last training that was asked for, or that failed
        self._failed = False
        self.tracker = self._newest = untrained(self._sources, ledger)  # the second is catching up
        # Shown at once. The first poll asks the worker whether a dictionary has changed since.
        if cached := Checkpoint.cached(self._due()):
            self._take(cached)
        else:
            self._request()

    @property
    def working(self) -> tuple[str, float] | None:
        catching_up = None if self._newest is self.tracker else ("Learning", 1)
        reading = self._rereading.working if self.tracker.checkpoint.whole else None
        return reading or self._worker.working or catching_up

    def catch_up(self) -> None:
        pass

    def poll(self) -> None:
        if self._newest is not self.tracker and not self._newest.step(tuning_of(self._log)):
            self.tracker = self._newest
        try:
            for checkpoint in self._worker.collect():
                if self._is_better(checkpoint):
                    self._take(checkpoint)
                self._requested = checkpoint.key
        except ProoferError as error:
            self._failed = True
            raise ProoferError(
                "Learning in the background failed. Your decisions are saved, and it is tried "
                f"again at the next retraining or when you reopen. The cause: {error}"
            ) from error
        if (checkpoint := self.tracker.checkpoint).whole:  # the first questions come first
            self._rereading.poll(self._log.store.path, checkpoint.language, self._worker.is_local)
        self._request()

    def close(self) -> None:
        self._rereading.close()
        self._worker.close()

    def _due(self) -> str:
        return due_training(self._sources, self._log).key

    def _take(self, checkpoint: Checkpoint) -> None:
        self._newest = Tracker(self._sources, self._ledger, checkpoint)
        if not self.tracker.checkpoint.key:
            self.tracker = self._newest

    def _is_better(self, checkpoint: Checkpoint) -> bool:
        if not (held := self._newest.checkpoint).whole:
            return True
        is_new = (checkpoint.key, checkpoint.fingerprint) != (held.key, held.fingerprint)
        # An overdue checkpoint still beats an older one, unless it has learned what was undone.
        is_live = any(event.id == checkpoint.learned for event in reversed(self._log.live))
        return is_new and (checkpoint.key == self._due() or is_live or not checkpoint.learned)

    def _request(self) -> None:
        if self._worker.working:
            return
        key, learned, _ = due_training(self._sources, self._log)
        held = self._newest.checkpoint.key
        if key == self._requested and (held == key or self._failed):
            return
        # While pages are being read, they are worth a training each time that they have doubled.
        size = self._rereading.readings.size
        is_early = learned == self._basis[0] and self._basis[1] < size < 2 * self._basis[1]
        if not (is_early and self._rereading.working):
            trainer = self._trainer if self._worker.is_local else None
            task = partial(_train, self._log.store.path, trainer, not held)
            self._worker.start(task, "Learning" if held else "Reading the book")
            self._requested, self._failed, self._basis = key, False, (learned, size)


def _train(path: Path, trainer: Trainer | None, preview: bool, tell: Tell) -> None:
    """The worker's side. It reads the store for itself."""
    trainer = trainer or _trainer(path)
    with closing(Store(path, read_only=True)) as store:
        for checkpoint in trainer.checkpoints(Log(store, trainer.sources), tell, preview):
            tell(checkpoint)


@lru_cache(maxsize=1)
def _trainer(path: Path) -> Trainer:
    with closing(Store(path, read_only=True)) as store:
        return Trainer(Sources(store))
