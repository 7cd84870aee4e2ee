"""What a person can do to a project. Each step is one event: durable on return, undone as one.

`Project` only connects the parts.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from proofer.document import Edit
from proofer.engine.analysis import DEFAULT_PRECISION, Analysis
from proofer.engine.findings import Lesson
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched
from proofer.project import answers, exports
from proofer.project.analysis.findings import Tuning
from proofer.project.analysis.learners import tuning_of
from proofer.project.analysis.training import added_words, due_training, language_of
from proofer.project.corrected import CorrectedText
from proofer.project.events import Attachment, Entry, Event, Kind, Role, as_text
from proofer.project.items import Hit, Item, Mark, Outcome, Span, State
from proofer.project.offsets import Offsets
from proofer.project.queue import cursor
from proofer.project.queue.items import item_of, item_over
from proofer.project.queue.order import Queue
from proofer.project.steps import Steps
from proofer.project.storage import bookmarks, carrying
from proofer.project.storage.readings import Readings
from proofer.project.storage.sources import DocumentKey
from proofer.readers import DroppedLine

if TYPE_CHECKING:
    from proofer.engine.engine import Engine


class Project:
    """Made by `open_project`. Its methods may wait for a training; its properties never do."""

    def __init__(self, steps: Steps, readings: Readings, engine: "Engine | None" = None) -> None:
        self.sources = sources = steps.sources
        self.log, self.ledger, self.scope = steps.log, steps.ledger, steps.scope
        self.documents, self.names, self.seconds = sources.documents, sources.names, sources.seconds
        self.store, self.author = self.log.store.path, self.log.author
        self.readings, self.engine = readings, engine
        self.failures: list[tuple[Path, ProoferError]] = []  # pages that could not be read
        self.notices: list[str] = []  # what was left out or chosen, for the user to know
        self._steps, self._learner = steps, steps.learner

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._learner.close()
        self.log.store.close()

    # The engine

    def poll(self) -> bool:
        """Take up what has been finished in the background. True if there was anything."""
        self.log.store.require_open()
        held = self._learner.tracker, self.log.last_id, len(self.notices)
        self._learner.poll()
        is_news = held != (self._learner.tracker, self.log.last_id, len(self.notices))
        self._steps.revision += is_news
        return is_news

    def current(self) -> CorrectedText:
        """The text as it stands, after any training that is due and not left to the background."""
        self._learner.catch_up()
        return self._steps.text

    def queue(self) -> Queue:
        self._learner.catch_up()
        return self._steps.queue

    def analyse(self) -> Analysis | None:
        self._learner.catch_up()
        return self.analysis

    @property
    def analysis(self) -> Analysis | None:
        return self._steps.text.findings.analysis if self.ready else None

    @property
    def ready(self) -> bool:
        return bool(self._learner.tracker.checkpoint.key)

    @property
    def starting(self) -> bool:
        """Whether the background worker is still on its first pass through the book."""
        return self.working is not None and not self._learner.tracker.checkpoint.whole

    @property
    def working(self) -> tuple[str, float] | None:
        """The task in the background, and the share of it that is done."""
        return self._learner.working

    @property
    def decisions_until_retraining(self) -> int:
        return due_training(self.sources, self.log).following - len(self.log.teaching)

    @cached_property
    def language(self) -> str:
        return self._learner.tracker.checkpoint.language or language_of(self.documents, self.log)

    # Reading

    def text(self, document: DocumentKey, start: int = 0, end: int | None = None) -> str:
        return self.current().text(self.sources.span(document, start, end))

    def marks(self, document: DocumentKey, start: int = 0, end: int | None = None) -> list[Mark]:
        return self.current().marks(self.sources.span(document, start, end))

    def offsets(self, document: DocumentKey, start: int = 0, end: int | None = None) -> Offsets:
        return self.current().offsets(self.sources.span(document, start, end))

    def edits(self, document: DocumentKey, automatic: bool = True) -> list[Edit]:
        text = self.current() if automatic else self._steps.text
        return text.edits(self.sources.position(document), automatic)

    def grown(self, span: Span) -> Span:
        return self.current().grown(self.sources.span(*span))

    def context(self, span: Span, width: int = 40) -> tuple[str, str]:
        return self.current().context(self.sources.span(*span), width)

    def line(self, document: DocumentKey, offset: int) -> Span:
        return self.current().line(self.sources.span(document, offset, offset))

    def state(self, span: Span) -> State:
        return self.current().state(self.sources.span(*span))

    def pages(self) -> list[Span]:
        return list(self.sources.pages)

    def is_read(self, span: Span) -> bool:
        return self.ledger.is_read(span)

    def notes(self) -> dict[Span, str]:
        return {record.span: record.entry.text for record in self.ledger.notes}

    def faint(self, span: Span) -> list[Span]:
        return self.current().findings.faint(self.sources.span(*span))

    def gaps(self, document: DocumentKey) -> list[DroppedLine]:
        """The lines of the scan that the text still lacks."""
        position, text = self.sources.position(document), self.current()
        lines = self.readings.dropped.get(position, ())
        return [line for line in lines if text.lacks(position, line.offset, line.text)]

    # Asking

    def next(self) -> Item | None:
        """The most useful thing to ask now. It stays the same until something changes."""
        first = self.queue().first(self.decisions)
        self._steps.check = first[0] if first and first[1] == "check" else None
        return first and self.item(*first)

    def step(
        self,
        origin: Item | Span | None,
        by: int = 1,
        order: Literal["useful", "reading"] = "useful",
    ) -> Item | None:
        """The question after `origin` (`by` 1) or before it (-1), going round at the ends."""
        queue, place = self.queue(), origin.span if isinstance(origin, Item) else origin
        neighbour = queue.by_worth if order == "useful" else queue.in_reading_order
        span = neighbour(place and self.sources.span(*place), by)
        return span and self.item(span, queue.via(span))

    def item(self, span: Span, via: str = "free") -> Item:
        return item_of(self.current(), self.sources.span(*span), via)

    def item_at(self, document: DocumentKey, offset: int) -> Item | None:
        span = cursor.stop_at(self.current(), self.sources.span(document, offset, offset))
        return span and self.item(span)

    def word_after(self, span: Span) -> Span | None:
        return cursor.stop_after(self.current(), span)

    def word_before(self, span: Span) -> Span | None:
        return cursor.stop_before(self.current(), span)

    def resized(self, item: Item, left: int = 0, right: int = 0) -> Item:
        """The item with so many more words at each end, or fewer."""
        text = self.current()
        return item_over(text, cursor.resized(text, self._own(item).span, left, right))

    # Answering

    def decide(self, item: Item, text: str) -> Outcome:
        """Answer an item; `item.text` keeps it. A non-word's answer carries to its like."""
        entry = answers.answer(self._steps.text, self._own(item), text)
        return self.commit(Kind.DECISION, [entry], item.via)

    def edit(self, document: DocumentKey, start: int, end: int, text: str) -> Outcome:
        """Replace any span of the original text, settling the items that it touches."""
        span = self.sources.span(document, start, end)
        return self.commit(Kind.DECISION, [answers.answer(self._steps.text, span, text)])

    def delete(self, item: Item) -> Outcome:
        entry = answers.deletion(self.current(), self._own(item))
        return self.commit(Kind.DECISION, [entry], item.via)

    def retype(self, span: Span, text: str) -> Outcome:
        """Replace what stands in `span` now. Only the words that differ become edits."""
        return self.commit(Kind.DECISION, answers.retyped(self.current(), self.grown(span), text))

    def decide_everywhere(self, item: Item, text: str, **data: Any) -> Outcome:
        """Give one answer for the item and every undecided occurrence of its text."""
        entries = answers.everywhere(self.current(), self._own(item), text)
        return self.commit(Kind.DECISION, entries, "batch", **data)

    def add_to_dictionary(self, item: Item) -> Outcome:
        return self.decide_everywhere(self._own(item), item.text, word=item.text)

    def apply(
        self, hits: Iterable[Hit], rejected: Iterable[Hit] = (), untouched: Iterable[Hit] = ()
    ) -> Outcome:
        """`hits` get their replacement and `rejected` the OCR's text. `untouched` stay as shown."""
        given = [(self.sources.span(*hit.span), hit.replacement) for hit in hits]
        given += [(self.sources.span(*h.span), self.sources.original(h.span)) for h in rejected]
        entries = answers.listed(self._steps.text, given, untouched) if given else []
        return self.commit(Kind.DECISION, entries, "batch")

    def defer(self, item: Item) -> Outcome:
        entry = Entry(*self._own(item).span, "", Role.DEFERRED)
        return self.commit(Kind.DEFERRAL, [entry], item.via)

    def note(self, span: Span, text: str) -> Outcome:
        """An empty note removes the one that is there."""
        return self.commit(Kind.NOTE, [Entry(*span, text, Role.NOTE)])

    def mark_illegible(self, item: Item) -> Outcome:
        entry = answers.answer(self._steps.text, self._own(item), item.text)
        entry = entry._replace(role=Role.ILLEGIBLE, carries=False)
        return self.commit(Kind.DECISION, [entry], item.via)

    def mark_read(self, span: Span) -> Outcome:
        """Vouch for a passage as it is shown. No retraining changes it afterwards."""
        span = self.grown(span)
        return self.commit(Kind.READ, answers.vouched(self.current(), span, self.text(*span)))

    def mark_furniture(self, lines: Mapping[Span, str]) -> Outcome:
        """Say what kind of page furniture each line is. An empty kind makes it text."""
        entries = [Entry(*span, kind, Role.FURNITURE) for span, kind in lines.items()]
        return self.commit(Kind.FURNITURE, entries, "batch")

    # The log

    def commit(self, kind: str, entries: list[Entry], via: str = "free", **data: Any) -> Outcome:
        return self._steps.commit(kind, entries, via, **data)

    def undo(self) -> Outcome | None:
        """Take back the author's own last step."""
        return self._steps.undo()

    def redo(self) -> Outcome | None:
        return self._steps.redo()

    @property
    def revision(self) -> int:
        """It grows whenever anything visible may have changed."""
        return self._steps.revision

    def record(
        self, kind: str, entries: Iterable[Entry] = (), data: Mapping[str, Any] = {}
    ) -> Event:
        """Append an event of the caller's own kind, as one step to undo."""
        if kind in set(Kind):
            raise ProoferError(f"{kind} is one of proofer's own kinds of event. Choose another.")
        return self._steps.append(kind, entries, data)

    def events(self, kind: str) -> list[Event]:
        return list(self.log.of(kind))

    def lessons(self) -> list[Lesson]:
        return list(self.ledger.lessons())

    def misfits(self) -> list[carrying.Misfit]:
        """What could not be carried over when pages were read again."""
        return carrying.misfits(self.log)

    @property
    def decisions(self) -> int:
        """How many people have made and not undone. A batch is one."""
        return len(self.log.of(Kind.DECISION))

    @property
    def authors(self) -> list[str]:
        return self.log.authors

    @property
    def bookmark_is_set(self) -> bool:
        return bookmarks.bookmark(self.sources, self.log) is not None

    @property
    def bookmark(self) -> Span | None:
        """Where to resume: the place that was set, else that of the author's last step."""
        span = bookmarks.resumption(self.sources, self.log)
        return span if span and self.scope.includes(span) else None

    @bookmark.setter
    def bookmark(self, span: Span | None) -> None:
        bookmarks.set_bookmark(self.sources, self.log, span)

    def export(
        self,
        folder: Path | str,
        kind: str = "text",
        force: bool = False,
        progress: Progress = unwatched,
    ) -> exports.Exported:
        """Write one of `exports.KINDS`; by default the files with all their corrections."""
        return exports.export(self, Path(folder), kind, force, progress)

    # Settings, dictionaries and rules

    @property
    def images(self) -> Path | None:
        return self.log.images

    @property
    def words(self) -> list[str]:
        """Those that were added to the dictionary."""
        return added_words(self.log.teaching)

    @property
    def tuning(self) -> tuple[float | None, Mapping[str, float] | None]:
        return tuning_of(self.log)[:2]

    @property
    def precision(self) -> float | None:
        """The share of automatic edits that should be right. None if a threshold rules."""
        threshold, _, precision = tuning_of(self.log)
        return precision or DEFAULT_PRECISION if threshold is None else None

    def tune(
        self,
        threshold: float | None = None,
        weights: Mapping[str, float] | None = None,
        precision: float | None = None,
    ) -> None:
        """Override what was learned. None gives the engine its say again."""
        tuning = Tuning(threshold, weights, precision).checked()
        self._steps.append(Kind.TUNING, data=tuning._asdict())

    def attachments(self, kind: str) -> list[Attachment]:
        return self.log.attachments(kind)

    def attach(self, kind: str, name: str, data: bytes, **details: Any) -> None:
        if Attachment(name, data, details) not in self.attachments(kind):
            fields = {"kind": kind, "name": name, "details": details}
            self._steps.append(Kind.ATTACHMENT, data=fields, attachment=data)

    def detach(self, kind: str, name: str) -> None:
        if all(attachment.name != name for attachment in self.attachments(kind)):
            raise ProoferError(f"{self.store.name} has no {kind} called {name}. Check the name.")
        self._steps.append(Kind.ATTACHMENT, data={"kind": kind, "name": name})

    def add_rules(self, name: str, rules: Mapping[str, str]) -> None:
        if not all(as_text(source) and isinstance(text, str) for source, text in rules.items()):
            raise ProoferError("A rule replaces some text with text. Leave out those that do not.")
        self.attach("rules", name, json.dumps(dict(rules)).encode())

    def _own(self, item: Item) -> Item:
        """`next` may have given None, and an item kept from elsewhere would damage other words."""
        if not isinstance(item, Item):
            raise ProoferError(f"{item!r} is not an item. Take one from next() or item_at().")
        if self.sources.original(self.sources.span(*item.span)) != item.text:
            raise ProoferError(f"{item.text!r} is not at that place in this project. Ask again.")
        return item
