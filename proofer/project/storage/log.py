"""The append-only log, and which of its events have not been undone."""

import hashlib
import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from operator import attrgetter
from pathlib import Path
from typing import Any

from proofer.project.events import (
    PERMANENT,
    TEACHING,
    Attachment,
    Entry,
    Event,
    Kind,
    Lineage,
    as_text,
)
from proofer.project.storage.sources import Sources
from proofer.project.storage.store import Store
from proofer.wording import to_json

CONTEXT = 40
_id = attrgetter("id")


class Log:
    """Its lists are in the order of the ids. What is appended is `author`'s."""

    def __init__(self, store: Store, sources: Sources, author: str = "") -> None:
        self.store = store
        self.author = author
        self.events: dict[int, Event] = {}
        self.live: list[Event] = []
        self.teaching: list[Event] = []  # the live events that the engine learns from
        self.last_id = 0
        self._sources = sources
        self._undone: dict[int, Event] = {}  # that `author` may redo, the next one last
        self._by_kind: defaultdict[str, list[Event]] = defaultdict(list)
        self._heads: set[int] = set()  # the events that nothing has followed yet
        self._digests = [b""]  # of each beginning of `teaching`, as far as they are known
        # The events first, or one that is written meanwhile could be seen without its spans.
        authors = "author, parents" if store.format > 1 else "'', NULL"
        rows = store.rows(f"SELECT id, kind, time, via, data, {authors} FROM events ORDER BY id")
        with store.distrusted():
            entries = self._read_entries()
            for number, kind, time, via, data, name, parents in rows:
                lineage = self._lineage(number, json.loads(parents) if parents else self._heads)
                fields = dict(json.loads(data)), tuple(entries[number]), str(name), lineage
                self._follow(Event(number, kind, time, via, *fields))

    def of(self, kind: str) -> list[Event]:
        """The live events of one kind, oldest first."""
        return self._by_kind[kind]

    def latest(self, kind: str) -> Mapping[str, Any]:
        events = self.of(kind)
        return events[-1].data if events else {}

    @property
    def setup(self) -> dict[str, Any]:
        return {name: value for event in self.of(Kind.SETUP) for name, value in event.data.items()}

    @property
    def images(self) -> Path | None:
        folder = self.setup.get("images")
        return self.store.resolved(str(folder)) if folder else None

    @property
    def authors(self) -> list[str]:
        return sorted({event.author for event in self.teaching} - {""})

    def digest(self, count: int) -> str:
        """Names the first `count` events of `teaching`."""
        for event in self.teaching[len(self._digests) - 1 : count]:
            self._digests.append(hashlib.sha256(self._digests[-1] + event.time.encode()).digest())
        return self._digests[count].hex()

    def append(
        self,
        kind: str,
        entries: Iterable[Entry] = (),
        data: Mapping[str, Any] = {},
        via: str = "free",
        attachment: bytes | None = None,
    ) -> Event:
        entries = tuple(
            entry._replace(**self._sources.span(*entry.span)._asdict(), text=as_text(entry.text))
            for entry in entries
        )
        row = self.row(kind, data, via)
        with self.store.transaction():
            number = self.store.insert("events", row | {"attachment": attachment})
            for entry in entries:
                source = self._sources.ids[entry.document]
                text = self._sources.documents[entry.document].text
                self.store.insert("spans", span_row(number, source, text, entry))
        fields = json.loads(row["data"]), entries, self.author, self._lineage(number, self._heads)
        self._follow(event := Event(number, kind, row["time"], via, *fields))
        return event

    def row(self, kind: str, data: Mapping[str, Any], via: str = "free") -> dict[str, Any]:
        row = {"kind": kind, "time": now(), "via": via, "data": to_json(dict(data))}
        return row | {"author": self.author} if self.store.format > 1 else row

    def undo(self) -> Event | None:
        """Take back the author's last step, wherever it stands among other people's."""
        if event := next(filter(self.is_own, reversed(self.live)), None):
            self.append(Kind.UNDO, data={"event": event.id})
        return event

    def redo(self) -> Event | None:
        if event := next(reversed(self._undone.values()), None):
            self.append(Kind.REDO, data={"event": event.id})
        return event

    def is_own(self, event: Event) -> bool:
        """Format 1 recorded no authors, and its steps are anyone's."""
        return event.author in ("", self.author)

    def attachment(self, event: Event) -> bytes | None:
        [(data,)] = self.store.rows("SELECT attachment FROM events WHERE id = ?", event.id)
        return None if data is None else bytes(data)

    def attachments(self, kind: str) -> list[Attachment]:
        events = self.of(Kind.ATTACHMENT)
        latest = {event.data["name"]: event for event in events if event.data["kind"] == kind}
        return [
            Attachment(name, data, event.data["details"])
            for name, event in latest.items()
            if (data := self.attachment(event)) is not None
        ]

    def _lineage(self, number: int, parents: Iterable[int]) -> Lineage:
        earlier = {parent: self.events[parent].lineage for parent in sorted(parents)}
        branch = next((each.branch for at, each in earlier.items() if at in self._heads), number)
        known: dict[int, int] = {}
        for parent, lineage in earlier.items():
            for other, last in (*lineage.known.items(), (lineage.branch, parent)):
                known[other] = max(last, known.get(other, 0))
        return Lineage(tuple(earlier), branch, known)

    def _follow(self, event: Event) -> None:
        self.last_id, self.events[event.id] = event.id, event
        self._heads = self._heads.difference(event.lineage.parents) | {event.id}
        if event.kind in PERMANENT:
            self._by_kind[event.kind].append(event)
        elif event.kind in (Kind.UNDO, Kind.REDO):
            target = self.events[event.data["event"]]
            self._set(target, is_live=event.kind == Kind.REDO)
            self._undone.pop(target.id, None)
            if event.kind == Kind.UNDO and self.is_own(event):
                self._undone[target.id] = target
        else:
            self._set(event, is_live=True)
            if self.is_own(event):
                self._undone.clear()

    def _set(self, event: Event, is_live: bool) -> None:
        """Copies of a store may each have undone the same step, so this can be said twice."""
        lists = [self.live, self._by_kind[event.kind]]
        if event.kind in TEACHING:
            del self._digests[bisect_left(self.teaching, event.id, key=_id) + 1 :]
            lists.append(self.teaching)
        for events in lists:
            at = bisect_left(events, event.id, key=_id)
            events[at : at + (at < len(events) and events[at] is event)] = [event] * is_live

    def _read_entries(self) -> defaultdict[int, list[Entry]]:
        positions = {source: position for position, source in enumerate(self._sources.ids)}
        sizes = [len(document.text) for document in self._sources.documents]
        entries: defaultdict[int, list[Entry]] = defaultdict(list)
        columns = 'event, source, start, "end", text, role, seen, carries, prediction'
        for row in self.store.rows(f"SELECT {columns} FROM spans ORDER BY id"):
            event, source, start, end, text, role, seen, carries, prediction = row
            if (position := positions.get(source)) is None:
                continue  # the page has been read again
            if not (0 <= start <= end <= sizes[position] and isinstance(text, str)):
                raise self.store.damaged(f"event {event} does not fit its page")
            carries = None if carries is None else bool(carries)
            entry = Entry(position, start, end, text, role, seen, carries, prediction)
            entries[event].append(entry)
        return entries


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def span_row(event: int, source: int, text: str, entry: Entry) -> dict[str, Any]:
    """The entry with its context, so that the table can be read without the rest."""
    row = entry._asdict()
    del row["document"]
    return row | {
        "event": event,
        "source": source,
        "original": text[entry.start : entry.end],
        "before": text[max(0, entry.start - CONTEXT) : entry.start],
        "after": text[entry.end : entry.end + CONTEXT],
    }
