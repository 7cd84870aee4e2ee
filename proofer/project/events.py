"""What the log is made of. Kinds and roles are open: readers pass over those they don't know."""

import json
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from proofer.engine.findings import Candidate, Confusion, Finding
from proofer.errors import ProoferError
from proofer.project.items import Span


class Kind(StrEnum):
    DECISION = "decision"
    READ = "read"
    SAMPLE = "sample"
    DEFERRAL = "deferral"
    NOTE = "note"
    FURNITURE = "furniture"
    TUNING = "tuning"
    ATTACHMENT = "attachment"
    SETUP = "setup"
    MODEL = "model"
    EXPORT = "export"
    READING = "reading"
    UNDO = "undo"
    REDO = "redo"


TEACHING = frozenset({Kind.DECISION, Kind.READ, Kind.SAMPLE})
PERMANENT = frozenset({Kind.SETUP, Kind.MODEL, Kind.EXPORT, Kind.READING})
"""Facts about the project, which undo passes over."""


class Role(StrEnum):
    """What an entry says about its span, and so what its `text` is."""

    ANSWER = "answer"  # the right reading
    ILLEGIBLE = "illegible"  # the original, which stays
    READ = "read"  # what was visible when a person vouched for it
    DEFERRED = "deferred"  # nothing
    FLAGGED = "flagged"  # the reason
    UNFLAGGED = "unflagged"  # nothing
    NOTE = "note"  # the note
    HELD = "held"  # what a list showed there and left: it stays, but is no ground truth
    FURNITURE = "furniture"  # its kind, or nothing if the line is text
    READING = "reading"  # another reader's text for the whole document


class Entry(NamedTuple):
    """One span of an event."""

    document: int
    start: int
    end: int
    text: str
    role: str = ""
    seen: str | None = None  # what stood there before the answer
    carries: bool | None = False  # the answer holds wherever the text recurs; None if not yet known
    prediction: str | None = None  # JSON, parsed only when the engine needs it

    @property
    def span(self) -> Span:
        return Span(self.document, self.start, self.end)


class Lineage(NamedTuple):
    """What an event's author could see. Only merging gives a log more than one branch."""

    parents: tuple[int, ...]  # the events that came just before it
    branch: int  # the first of a run of events, each of which follows the last
    known: Mapping[int, int]  # the last event of each branch that it follows


class Event(NamedTuple):
    id: int
    kind: str
    time: str  # ISO 8601
    via: str  # how it came up; after a random "check", the first entry is the answer to it
    data: Mapping[str, Any]
    entries: tuple[Entry, ...]
    author: str
    lineage: Lineage

    def follows(self, other: "Event") -> bool:
        return other is self or self.lineage.known.get(other.lineage.branch, 0) >= other.id


class Attachment(NamedTuple):
    """A file that belongs to the project, such as a dictionary."""

    name: str
    data: bytes
    details: Mapping[str, Any]


def as_text(text: object) -> str:
    """Anything else that reached the log would keep the store from opening."""
    if not isinstance(text, str):
        raise ProoferError(f"{text!r} is not text. For a candidate, give its .text.")
    return text


def encode_prediction(finding: Finding) -> str:
    fields = finding._asdict()
    del fields["document"]  # positions change when pages are added
    fields["candidates"] = [candidate._asdict() for candidate in finding.candidates]
    return json.dumps(fields, ensure_ascii=False, default=dict)


def decode_prediction(entry: Entry) -> Finding | None:
    if entry.prediction is None:
        return None
    try:
        return _finding(entry.document, **json.loads(entry.prediction))
    except (ValueError, TypeError, KeyError) as error:
        raise ProoferError(f"The store is damaged ({error}). Restore it from a backup.") from error


def _finding(document: int, **fields: Any) -> Finding:
    fields["candidates"] = tuple(
        Candidate(**shown | {"confusions": tuple(Confusion(*pair) for pair in shown["confusions"])})
        for shown in fields["candidates"]
    )
    return Finding(document, **fields)
