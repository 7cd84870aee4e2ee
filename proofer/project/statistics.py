"""How far a project has come, and how far its automatic edits can be trusted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from math import sqrt
from typing import NamedTuple

from proofer.engine.languages.description import UNKNOWN_LANGUAGE
from proofer.project.events import Event, Kind, Role
from proofer.project.items import Span, State
from proofer.project.project import Project

Z_95 = 1.96
LONGEST_PAUSE = 300.0  # seconds; anything longer was a break


class Summary(NamedTuple):
    documents: int
    words: int
    decisions: int  # made by a person and not undone; a batch is one
    corrected: int  # places, as are the next
    kept: int
    automatic: int
    flagged: int  # questions left
    deferred: int
    illegible: int
    read_words: int
    threshold: float | None  # None until the engine has answered
    errors_left: float | None  # as the engine expects, if it can; `estimate` measures it
    conflicts: int
    wanted_precision: float | None  # None if a threshold was set instead
    expected_precision: float | None  # of the automatic edits, if there are any


class Precision(NamedTuple):
    """Of the automatic edits that were checked at random, with Wilson's 95% interval."""

    right: int
    checked: int
    low: float
    high: float


class Point(NamedTuple):
    decisions: int
    seconds: float  # of work
    errors_left: float


class Person(NamedTuple):
    name: str  # empty for the steps of format 1, which recorded none
    decisions: int
    corrected: int  # places where their answer stands, as are the next
    kept: int
    conflicts: int
    read_words: int
    seconds: float  # of work


class Page(NamedTuple):
    number: int  # from 1, as --pages counts
    name: str  # of its file
    words: int
    corrected: int
    kept: int
    automatic: int
    flagged: int  # places, with the conflicts and what was deferred
    read_words: int
    authors: list[str]


def summary(project: Project) -> Summary:
    text, ledger = project.current(), project.ledger
    can_guess = project.ready and project.language != UNKNOWN_LANGUAGE
    return Summary(
        documents=len(project.documents),
        words=project.sources.word_count,
        decisions=project.decisions,
        corrected=ledger.counts[State.CORRECTED],
        kept=ledger.counts[State.KEPT],
        automatic=text.automatic_count,
        flagged=len(project.queue()),
        deferred=sum(record.state is State.DEFERRED for record in ledger.waiting),
        illegible=ledger.counts[State.ILLEGIBLE],
        read_words=ledger.read_words,
        threshold=float(text.findings.analysis.threshold) if project.ready else None,
        errors_left=text.errors_left if can_guess else None,
        conflicts=len(ledger.conflicts),
        wanted_precision=project.precision,
        expected_precision=text.findings.precision,
    )


def precision(project: Project) -> Precision | None:
    answers = [e.entries[0] for e in project.log.teaching if e.via == "check" and e.entries]
    if not (checked := len(answers)):
        return None
    right = sum(entry.text == entry.seen for entry in answers)
    centre = (right + Z_95**2 / 2) / (checked + Z_95**2)
    margin = Z_95 * sqrt(right * (checked - right) / checked + Z_95**2 / 4) / (checked + Z_95**2)
    return Precision(right, checked, max(0.0, centre - margin), min(1.0, centre + margin))


def history(project: Project) -> list[Point]:
    """The errors that the engine expected before each decision, and now."""
    text, points = project.current(), []
    seconds, decisions = 0.0, 0
    for event, pause in _with_pauses(project.log.teaching):
        if "errors_left" in event.data:
            points.append(Point(decisions, seconds, event.data["errors_left"]))
        seconds += pause
        decisions += event.kind == Kind.DECISION
    return [*points, Point(decisions, seconds, text.errors_left)] if project.ready else points


def _with_pauses(events: Sequence[Event]) -> Iterator[tuple[Event, float]]:
    """Each event, with the seconds of work since its author's last."""
    last: dict[str, datetime] = {}
    for event in events:
        time = datetime.fromisoformat(event.time)
        pause = (time - last.get(event.author, time)).total_seconds()
        yield event, min(max(0.0, pause), LONGEST_PAUSE)
        last[event.author] = time


def by_person(project: Project) -> list[Person]:
    ledger, steps = project.ledger, list(_with_pauses(project.log.teaching))
    states = Counter((c.event.author, c.state) for record in ledger.rulings for c in record.claims)
    conflicts = [{claim.event.author for claim in record.claims} for record in ledger.conflicts]

    def person(name: str) -> Person:
        own = [event for event, _ in steps if event.author == name]
        read = sorted(e.span for event in own for e in event.entries if e.role == Role.READ)
        return Person(
            name,
            sum(event.kind == Kind.DECISION for event in own),
            states[name, State.CORRECTED],
            states[name, State.KEPT],
            sum(name in authors for authors in conflicts),
            _words_in(project, read),
            sum(pause for event, pause in steps if event.author == name),
        )

    return [person(name) for name in sorted({event.author for event, _ in steps})]


def by_page(project: Project) -> list[Page]:
    text, ledger, pages = project.current(), project.ledger, []
    for number, span in enumerate(project.sources.pages, 1):
        states = Counter(mark.state for mark in text.marks(span) if mark.start >= span.start)
        read = ledger.read.touching(span)
        records = (*ledger.rulings.touching(span), *ledger.conflicts.touching(span), *read)
        parts = [
            Span(span.document, max(each.span.start, span.start), min(each.span.end, span.end))
            for each in read
        ]
        pages.append(
            Page(
                number,
                project.names[span.document],
                _words_in(project, [span]),
                states[State.CORRECTED],
                states[State.KEPT],
                states[State.AUTOMATIC],
                states[State.FLAGGED] + states[State.DEFERRED],
                _words_in(project, parts),
                sorted({claim.event.author for each in records for claim in each.claims} - {""}),
            )
        )
    return pages


def _words_in(project: Project, spans: Sequence[Span]) -> int:
    """The spans are in order, and what they share counts once."""
    words, done = 0, (0, 0)
    for document, start, end in spans:
        _, start = max((document, start), done)
        words += len(project.sources.original(Span(document, start, end)).split())
        done = max(done, (document, end))
    return words
