"""How many errors remain, flagged or not, from passages drawn at random and checked by a person."""

from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from proofer.project.events import Kind
from proofer.project.items import Outcome, Span, State
from proofer.project.project import Project
from proofer.project.rows import Places
from proofer.project.statistics import Z_95
from proofer.project.view import View

# Errors come in clusters. Until a sample shows how much, it is taken to hold this many
# more errors, which vary this many times as much as independent ones would.
PRIOR_ERRORS, PRIOR_DISPERSION = 10, 2.0
DRIFT_MARGIN = 0.3  # of what has been mended since the sample, which is only partly observed


class Sample(NamedTuple):
    span: Span
    text: str


class Estimate(NamedTuple):
    """Wrong words in the text that has not been marked as read, with a 95% interval."""

    errors: float
    low: float
    high: float
    passages: int  # checked
    words: int


def draw(view: View) -> Sample | None:
    """An unread passage. It stays the same until it is checked, so nobody picks and chooses."""
    rows = _unread(view)
    if not len(rows):
        return None
    lot = Random(f"{view.book.size} {len(view.log.of(Kind.SAMPLE))}")
    span = view.grown(view.book.passages.span(lot.choice(rows)))
    return Sample(span, view.text(*span))


def check(project: Project, sample: Sample, text: str) -> Outcome:
    """Record `text` as the sample's right reading: count its errors, correct it, mark it read."""
    return project.commit(
        Kind.SAMPLE,
        project.vouched(project.grown(sample.span), text),
        via="sample",
        errors=Levenshtein.distance(sample.text.split(), text.split()),
        words=len(text.split()),
        passages=len(_unread(project)),
        mended=_mended(project),
    )


def remaining(view: View) -> Estimate | None:
    if not (checks := [event.data for event in view.log.of(Kind.SAMPLE)]):
        return None
    scale = fmean(check["passages"] for check in checks) / len(checks)
    errors, low, high = (scale * count for count in total_interval([c["errors"] for c in checks]))
    since = _mended(view) - fmean(check["mended"] for check in checks)
    margin = DRIFT_MARGIN * abs(since)
    bounds = (max(0.0, bound - since) for bound in (errors, low - margin, high + margin))
    if not len(_unread(view)):
        bounds = (0.0 for _ in bounds)
    errors, low, high = bounds
    return Estimate(errors, low, high, len(checks), sum(check["words"] for check in checks))


def total_interval(counts: Sequence[int]) -> tuple[float, float, float]:
    """The sum of `counts`, and Byar's Poisson interval for its mean, widened for clustering."""
    total, mean = sum(counts), fmean(counts)
    squares = sum((count - mean) ** 2 for count in counts)
    dispersion = max(1.0, (squares + PRIOR_ERRORS * PRIOR_DISPERSION) / (total + PRIOR_ERRORS))

    def bound(events: float, z: float) -> float:
        return dispersion * events * max(0, 1 - 1 / (9 * events) + z / (3 * sqrt(events))) ** 3

    events, t = total / dispersion, Z_95 + 2.5 / len(counts)  # Student's t, nearly
    return total, bound(events, -t) if total else 0.0, bound(events + 1, t)


def _unread(view: View) -> Sequence[int]:
    read = Places.of(view.book.origins, [record.span for record in view.ledger.read])
    rows: list[int] = np.flatnonzero(~view.book.passages.within(read)).tolist()
    return rows


def _mended(view: View) -> float:
    outlook = view.outlook
    automatic = outlook.automatic_count - float(outlook.risk @ outlook.automatic) if outlook else 0
    return round(view.ledger.counts[State.CORRECTED] + automatic, 1)
