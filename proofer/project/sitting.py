"""An open store: the log, and everything that is derived from it."""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from proofer.engine.analysis import Analysis
from proofer.engine.channel.confusions import confusions_between
from proofer.engine.findings import SCORES, Lesson
from proofer.errors import ProoferError
from proofer.progress import Progress
from proofer.project import carrying
from proofer.project.book import Book
from proofer.project.events import TEACHING, Attachment, Entry, Event, Kind, Role, as_text
from proofer.project.items import Outcome, Span
from proofer.project.learning import BackgroundLearner, Learner
from proofer.project.ledger import Ledger
from proofer.project.log import Log
from proofer.project.outlook import Outlook
from proofer.project.queue import Queue
from proofer.project.training import added_words, language_of
from proofer.project.worker import Worker

MOST_CONFUSIONS_TOLD = 3


class Sitting:
    """Every change goes through the log first, and so is on disk before anything shows it."""

    def __init__(
        self, book: Book, log: Log, worker: Worker | None, progress: Progress, engine: Any
    ) -> None:
        self.engine = engine
        self.book = book
        self.log = log
        self.ledger = Ledger(book, log.live)
        self.documents, self.names, self.seconds = book.documents, book.names, book.seconds
        self.store = log.store.path
        self.failures: list[tuple[Path, ProoferError]] = []  # pages that could not be read
        self.revision = 0  # grows whenever anything visible may have changed
        self._learner = (
            BackgroundLearner(book, log, self.ledger, worker)
            if worker
            else Learner(book, log, self.ledger, progress, engine)
        )
        self._derived: tuple[Outlook, Queue] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._learner.close()
        self.log.store.close()

    # The engine's side

    def poll(self) -> bool:
        """Take up what the background worker has finished. True if there was anything."""
        self.log.store.require_open()
        held = self._learner.findings
        self._learner.poll()
        self.revision += self._learner.findings is not held
        return self._learner.findings is not held

    @property
    def ready(self) -> bool:
        return self._learner.findings is not None

    @property
    def starting(self) -> bool:
        """Whether the background worker is still on its first pass through the book."""
        findings = self._learner.findings
        return self.working is not None and not (findings and findings.forecast.whole)

    @property
    def working(self) -> tuple[str, float] | None:
        """The background worker's task, and the share of it that is done."""
        return self._learner.working

    @property
    def outlook(self) -> Outlook | None:
        """None until the background worker has a first result. The library waits for one."""
        self._learner.catch_up()
        return self._latest_outlook()

    @property
    def queue(self) -> Queue | None:
        return self._derived[1] if self.outlook and self._derived else None

    @property
    def analysis(self) -> Analysis | None:
        return outlook.analysis if (outlook := self.outlook) else None

    def analyse(self) -> Analysis | None:
        return self.analysis

    @cached_property
    def language(self) -> str:
        findings = self._learner.findings
        return findings.forecast.language if findings else language_of(self.book, self.log)

    def _latest_outlook(self) -> Outlook | None:
        if (findings := self._learner.findings) is None:
            return None
        if self._derived is None or self._derived[0].findings is not findings:
            outlook = findings.outlook(self.log)
            self._derived = outlook, Queue(outlook, self.ledger)
        return self._derived[0]

    # The log's side

    def record(
        self, kind: str, entries: Iterable[Entry] = (), data: Mapping[str, Any] = {}
    ) -> Event:
        """Append an event of the caller's own kind, as one step to undo."""
        if kind in set(Kind):
            raise ProoferError(f"{kind} is one of proofer's own kinds of event. Choose another.")
        return self._record(kind, entries, data)

    def _record(
        self,
        kind: str,
        entries: Iterable[Entry] = (),
        data: Mapping[str, Any] = {},
        via: str = "free",
        attachment: bytes | None = None,
    ) -> Event:
        checked = [
            entry._replace(**self.book.span(*entry.span)._asdict(), text=as_text(entry.text))
            for entry in entries
        ]
        event = self.log.append(kind, checked, data, via, attachment)
        self.ledger.push(event)
        self._changed()
        return event

    def events(self, kind: str) -> list[Event]:
        return list(self.log.of(kind))

    @property
    def decisions(self) -> int:
        """How many a person has made and not undone. A batch is one."""
        return len(self.log.of(Kind.DECISION))

    def lessons(self) -> list[Lesson]:
        return list(self.ledger.lessons())

    def undo(self) -> Outcome | None:
        if not self.log.live:
            return None
        event, before = self.log.live[-1], self._latest_outlook()
        self.log.append(Kind.UNDO, data={"event": event.id})
        self.ledger.pop(event)
        self._changed()
        return self._outcome(event, before)._replace(learned=())

    def redo(self) -> Outcome | None:
        if not self.log.undone:
            return None
        event, before = self.log.undone[-1], self._latest_outlook()
        self.log.append(Kind.REDO, data={"event": event.id})
        self.ledger.push(event)
        self._changed()
        return self._outcome(event, before)

    def commit(
        self, kind: str, entries: Iterable[Entry], via: str = "free", **data: Any
    ) -> Outcome:
        """Record a step, with the errors that were expected before it, and say what followed."""
        before = self._latest_outlook()
        if before and kind in TEACHING:
            data["errors_left"] = round(before.errors_left, 1)
        return self._outcome(self._record(kind, entries, data, via), before)

    def _changed(self) -> None:
        self._derived = None
        self.revision += 1

    def _outcome(self, event: Event, before: Outlook | None) -> Outcome:
        spans = tuple(entry.span for entry in event.entries)
        answers = {
            (self.book.original(e.span), e.text) for e in event.entries if e.role == Role.ANSWER
        }
        learned = confusions_between(*answers.pop()) if len(answers) == 1 else ()
        outcome = Outcome(
            spans, learned if len(learned) <= MOST_CONFUSIONS_TOLD else (), kind=event.kind
        )
        if before is None or (after := self._latest_outlook()) is None:
            return outcome
        changed = (before.automatic != after.automatic) & before.open & after.open
        gained = int(np.count_nonzero(changed & after.automatic))
        return outcome._replace(corrected=gained, withdrawn=int(np.count_nonzero(changed)) - gained)

    # Settings, dictionaries and rules

    @property
    def images(self) -> Path | None:
        folder = self.log.latest(Kind.SETUP).get("images")
        return self.store.parent / folder if folder else None

    @property
    def words(self) -> list[str]:
        """Those that were added to the dictionary."""
        return added_words(self.log.teaching)

    @property
    def tuning(self) -> tuple[float | None, Mapping[str, float] | None]:
        tuning = self.log.latest(Kind.TUNING)
        return tuning.get("threshold"), tuning.get("weights")

    def tune(self, threshold: float | None, weights: Mapping[str, float] | None = None) -> None:
        """Override the learned threshold and weights. None gives the engine its say again."""
        weights = weights or {}
        numbers = [threshold or 0, *weights.values()]
        if not all(isinstance(number, Real) and isfinite(number) for number in numbers):
            raise ProoferError("A threshold or a weight is not a number. Give numbers.")
        if not 0 <= (threshold or 0) <= 1 or weights.keys() - SCORES:
            raise ProoferError(f"Give a threshold from 0 to 1, and weights of {', '.join(SCORES)}.")
        threshold = None if threshold is None else float(threshold)
        weights = {name: float(weight) for name, weight in weights.items()}
        self._record(Kind.TUNING, data={"threshold": threshold, "weights": weights})

    def attachments(self, kind: str) -> list[Attachment]:
        return self.log.attachments(kind)

    def attach(self, kind: str, name: str, data: bytes, **details: Any) -> None:
        if Attachment(name, data, details) not in self.attachments(kind):
            fields = {"kind": kind, "name": name, "details": details}
            self._record(Kind.ATTACHMENT, data=fields, attachment=data)

    def detach(self, kind: str, name: str) -> None:
        if all(attachment.name != name for attachment in self.attachments(kind)):
            raise ProoferError(f"{self.store.name} has no {kind} called {name}. Check the name.")
        self._record(Kind.ATTACHMENT, data={"kind": kind, "name": name})

    def add_rules(self, name: str, rules: Mapping[str, str]) -> None:
        if not all(as_text(source) and isinstance(text, str) for source, text in rules.items()):
            raise ProoferError("A rule replaces some text with text. Leave out those that do not.")
        self.attach("rules", name, json.dumps(dict(rules)).encode())

    def misfits(self) -> list[carrying.Misfit]:
        """What could not be carried over when pages were read again."""
        return carrying.misfits(self.log)

    @property
    def bookmark(self) -> Span | None:
        """Where to resume: the place that was set, unless something has been decided since."""
        sql = 'SELECT source, start, "end" FROM bookmark WHERE event = ?'
        for source, start, end in self.log.store.rows(sql, self.log.last_id):
            if source in self.book.source_ids:
                return self.book.span(self.book.source_ids.index(source), start, end)
        return next((e.entries[0].span for e in reversed(self.log.live) if e.entries), None)

    @bookmark.setter
    def bookmark(self, span: Span | None) -> None:
        store = self.log.store
        with store.transaction():
            store.rows("DELETE FROM bookmark")
            if span:
                place = self.book.source_ids[span.document], span.start, span.end
                store.rows("INSERT INTO bookmark VALUES (?, ?, ?, ?)", self.log.last_id, *place)
