"""How far a project has come, and how far its automatic edits can be trusted."""

from datetime import datetime
from math import sqrt
from typing import NamedTuple

from proofer.project.events import Kind, Role
from proofer.project.items import State
from proofer.project.view import View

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
    threshold: float | None  # None until the engine has answered, as is the next
    errors_left: float | None  # as the engine expects; `estimate` measures it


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


def summary(view: View) -> Summary:
    outlook, queue, ledger = view.outlook, view.queue, view.ledger
    return Summary(
        documents=len(view.documents),
        words=view.book.word_count,
        decisions=view.decisions,
        corrected=ledger.counts[State.CORRECTED],
        kept=ledger.counts[State.KEPT],
        automatic=outlook.automatic_count if outlook else 0,
        flagged=len(queue or ledger.waiting),
        deferred=sum(record.state is State.DEFERRED for record in ledger.waiting),
        illegible=ledger.counts[State.ILLEGIBLE],
        read_words=ledger.read_words,
        threshold=float(outlook.analysis.threshold) if outlook else None,
        errors_left=outlook.errors_left if outlook else None,
    )


def precision(view: View) -> Precision | None:
    checks = (event for event in view.log.of(Kind.DECISION) if event.via == "check")
    answers = [entry for event in checks for entry in event.entries if entry.role == Role.ANSWER]
    if not (checked := len(answers)):
        return None
    right = sum(entry.text == entry.seen for entry in answers)
    centre = (right + Z_95**2 / 2) / (checked + Z_95**2)
    margin = Z_95 * sqrt(right * (checked - right) / checked + Z_95**2 / 4) / (checked + Z_95**2)
    return Precision(right, checked, max(0.0, centre - margin), min(1.0, centre + margin))


def history(view: View) -> list[Point]:
    """The errors that the engine expected before each decision, and now."""
    points = []
    seconds, decisions = 0.0, 0
    previous = None
    for event in view.log.teaching:
        if "errors_left" in event.data:
            points.append(Point(decisions, seconds, event.data["errors_left"]))
        time = datetime.fromisoformat(event.time)
        seconds += min(max(0.0, (time - (previous or time)).total_seconds()), LONGEST_PAUSE)
        decisions += event.kind == Kind.DECISION
        previous = time
    outlook = view.outlook
    return [*points, Point(decisions, seconds, outlook.errors_left)] if outlook else points
