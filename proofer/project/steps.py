"""Taking a step, and taking it back.

The log is written first, and the ledger follows it. The learner's findings and the ledger make the
corrected text, from which the queue asks.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from proofer.project import answers
from proofer.project.analysis.learners import Learner, tuning_of
from proofer.project.corrected import CorrectedText
from proofer.project.events import TEACHING, Entry, Event, Kind
from proofer.project.items import Outcome, Span
from proofer.project.queue.order import Queue, Scope
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.log import Log
from proofer.project.storage.sources import Sources


class Steps:
    """Nothing here waits for a training."""

    def __init__(
        self, sources: Sources, log: Log, ledger: Ledger, learner: Learner, scope: Scope
    ) -> None:
        self.sources, self.log, self.ledger = sources, log, ledger
        self.learner, self.scope = learner, scope
        self.revision = 0
        self.check: Span | None = None  # the random check that was put and is not yet answered
        self._derived: tuple[CorrectedText, Queue] | None = None

    @property
    def text(self) -> CorrectedText:
        return self._latest()[0]

    @property
    def queue(self) -> Queue:
        return self._latest()[1]

    def commit(self, kind: str, entries: list[Entry], via: str = "free", **data: Any) -> Outcome:
        """Record a step, with the errors that were expected before it, and say what followed."""
        if not entries:
            return Outcome()
        before = self.text
        if before.findings.checkpoint.key and kind in TEACHING:
            data["errors_left"] = round(before.errors_left, 1)
        if self.check and kind in (Kind.DECISION, Kind.READ):
            entries, via = answers.with_check_first(entries, self.check) or (entries, via)
        event = self.append(kind, entries, data, via)
        self.check = None if via == "check" else self.check
        return answers.outcome(event, before, self.text)

    def append(
        self,
        kind: str,
        entries: Iterable[Entry] = (),
        data: Mapping[str, Any] = {},
        via: str = "free",
        attachment: bytes | None = None,
    ) -> Event:
        self._follow(event := self.log.append(kind, entries, data, via, attachment))
        return event

    def undo(self) -> Outcome | None:
        outcome = self._travel(self.text, self.log.undo())
        return outcome and outcome._replace(learned=())

    def redo(self) -> Outcome | None:
        return self._travel(self.text, self.log.redo())

    def _travel(self, before: CorrectedText, event: Event | None) -> Outcome | None:
        if event is None:
            return None
        self._follow(event)
        self.check = event.entries[0].span if event.via == "check" and event.entries else None
        return answers.outcome(event, before, self.text)

    def _follow(self, event: Event) -> None:
        self.ledger.toggle(event)
        self._derived = None
        self.revision += 1

    def _latest(self) -> tuple[CorrectedText, Queue]:
        tracker = self.learner.tracker
        if not self._derived or self._derived[0].findings.checkpoint is not tracker.checkpoint:
            findings = tracker.findings(tuning_of(self.log))
            text = CorrectedText(self.sources, self.ledger, findings)
            self._derived = text, Queue(findings, self.ledger, self.scope)
        return self._derived
