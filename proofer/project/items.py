"""The values that a project hands out. Offsets always address a document's original text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from proofer.engine.findings import Candidate, Confusion, Finding


class Span(NamedTuple):
    document: int  # its position among the project's documents
    start: int
    end: int


def overlap(one: Span, other: Span) -> bool:
    """An insertion overlaps what surrounds it, but not what it abuts."""
    crossing = one.start < other.end and other.start < one.end
    return (crossing and one.document == other.document) or one == other


def covering(spans: Iterable[Span]) -> Span:
    documents, starts, ends = zip(*spans, strict=True)
    return Span(documents[0], min(starts), max(ends))


class State(StrEnum):
    PLAIN = "plain"
    FLAGGED = "flagged"
    AUTOMATIC = "automatic"
    CORRECTED = "corrected"
    KEPT = "kept"
    DEFERRED = "deferred"
    ILLEGIBLE = "illegible"


class Mark(NamedTuple):
    """A stretch that is more than plain text, and the `text` that stands there now."""

    start: int
    end: int
    text: str
    state: State


@dataclass(frozen=True)
class Item:
    """One question for a person: what should stand in place of `text`?"""

    document: Path
    span: Span
    text: str
    current: str  # what stands there now
    state: State
    candidates: tuple[Candidate, ...] = ()  # best first; `text` only as a person's answer
    keep: float = 1.0  # the probability that `text` is right
    real_word: bool = True
    reason: str = ""  # why `current` was applied, or why the span was flagged from outside
    occurrences: int = 1  # the open places that an answer settles, this one included
    via: str = "free"  # how it came up: "queue", "check" (at random), "conflict", "review", "free"
    note: str = ""
    finding: Finding | None = field(default=None, repr=False)  # the engine's own prediction
    author: str = ""  # who decided it
    by_vote: bool = False  # the probabilities are only shares, of people or of sources

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def end(self) -> int:
        return self.span.end

    @property
    def doubtful_letter(self) -> int:
        """Where in `text` the best candidate first differs; the end if there is none."""
        rival = self.candidates[0].text if self.candidates else self.text
        return Prefix.similarity(self.text, rival)


class Hit(NamedTuple):
    """One row of a list or a batch."""

    span: Span
    text: str  # what stands there now
    replacement: str
    state: State
    reason: str = ""
    probability: float | None = None


class Change(NamedTuple):
    span: Span
    before: str
    after: str


class Outcome(NamedTuple):
    """What followed from one step."""

    spans: tuple[Span, ...] = ()  # empty for a step that has no place, such as a setting
    learned: tuple[Confusion, ...] = ()
    corrected: int = 0  # automatic edits gained elsewhere
    withdrawn: int = 0  # and lost
    kind: str = ""  # of the event
    changes: tuple[Change, ...] = ()  # the step's answers, as they were given

    def __str__(self) -> str:
        counts = {"more corrected": self.corrected, "no longer corrected": self.withdrawn}
        effects = ", ".join(f"{count} {effect}" for effect, count in counts.items() if count)
        lesson = f"learned {', '.join(map(str, self.learned))}" if self.learned else ""
        return ": ".join(filter(None, [lesson, effects]))
