"""The append-only log, and the stack of events in it that have not been undone."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from proofer.project.book import Book
from proofer.project.events import PERMANENT, TEACHING, Attachment, Entry, Event, Kind
from proofer.project.store import Store

CONTEXT = 40


class Log:
    def __init__(self, store: Store, book: Book) -> None:
        self.store = store
        self._book = book
        self.live: list[Event] = []
        self.undone: list[Event] = []
        self.teaching: list[Event] = []  # the live events that the engine learns from
        self.last_id = 0
        self._by_kind: defaultdict[str, list[Event]] = defaultdict(list)
        entries = self._read_entries()
        sql = "SELECT id, kind, time, via, data FROM events ORDER BY id"
        for number, kind, time, via, data in store.rows(sql):
            fields = dict(json.loads(data))
            self._follow(Event(number, kind, time, via, fields, tuple(entries[number])))

    def of(self, kind: str) -> list[Event]:
        """The live events of one kind, oldest first."""
        return self._by_kind[kind]

    def latest(self, kind: str) -> Mapping[str, Any]:
        events = self.of(kind)
        return events[-1].data if events else {}

    def append(
        self,
        kind: str,
        entries: Iterable[Entry] = (),
        data: Mapping[str, Any] = {},
        via: str = "free",
        attachment: bytes | None = None,
    ) -> Event:
        entries, time, encoded = tuple(entries), now(), json.dumps(dict(data), ensure_ascii=False)
        row = {"kind": kind, "time": time, "via": via, "data": encoded, "attachment": attachment}
        with self.store.transaction():
            number = self.store.insert("events", row)
            for entry in entries:
                source = self._book.source_ids[entry.document]
                text = self._book.documents[entry.document].text
                self.store.insert("spans", span_row(number, source, text, entry))
        event = Event(number, kind, time, via, json.loads(encoded), entries)
        self._follow(event)
        return event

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

    def _follow(self, event: Event) -> None:
        self.last_id = event.id
        if event.kind == Kind.UNDO:
            self.undone.append(self._pop())
        elif event.kind == Kind.REDO:
            self._push(self.undone.pop())
        elif event.kind in PERMANENT:
            self._by_kind[event.kind].append(event)
        else:
            self.undone.clear()
            self._push(event)

    def _push(self, event: Event) -> None:
        self.live.append(event)
        self._by_kind[event.kind].append(event)
        if event.kind in TEACHING:
            self.teaching.append(event)

    def _pop(self) -> Event:
        event = self.live.pop()
        self._by_kind[event.kind].pop()
        if event.kind in TEACHING:
            self.teaching.pop()
        return event

    def _read_entries(self) -> defaultdict[int, list[Entry]]:
        positions = {source: position for position, source in enumerate(self._book.source_ids)}
        sizes = [len(document.text) for document in self._book.documents]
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
