"""How many errors remain, flagged or not, from passages drawn at random and checked by a person."""

from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from proofer.project.answers import vouched
from proofer.project.events import Kind
from proofer.project.items import Outcome, Span, State
from proofer.project.places import Places
from proofer.project.project import Project
from proofer.project.statistics import Z_95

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


def draw(project: Project) -> Sample | None:
    """An unread passage. It stays the same until it is checked, so nobody picks and chooses."""
    rows = _unread(project)
    if not len(rows):
        return None
    lot = Random(f"{project.sources.size} {len(project.log.of(Kind.SAMPLE))}")
    span = project.grown(project.sources.passages.span(lot.choice(rows)))
    return Sample(span, project.text(*span))


def check(project: Project, sample: Sample, text: str) -> Outcome:
    """Record `text` as the sample's right reading: count its errors, correct it, mark it read."""
    return project.commit(
        Kind.SAMPLE,
        vouched(project.current(), project.grown(sample.span), text),
        via="sample",
        errors=Levenshtein.distance(sample.text.split(), text.split()),
        words=len(text.split()),
        passages=len(_unread(project)),
        mended=_mended(project),
    )


def remaining(project: Project) -> Estimate | None:
    if not (checks := [event.data for event in project.log.of(Kind.SAMPLE)]):
        return None
    scale = fmean(check["passages"] for check in checks) / len(checks)
    errors, low, high = (scale * count for count in total_interval([c["errors"] for c in checks]))
    since = _mended(project) - fmean(check["mended"] for check in checks)
    margin = DRIFT_MARGIN * abs(since)
    bounds = (max(0.0, bound - since) for bound in (errors, low - margin, high + margin))
    if not len(_unread(project)):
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


def _unread(project: Project) -> Sequence[int]:
    read = Places.of(project.sources.origins, [record.span for record in project.ledger.read])
    rows: list[int] = np.flatnonzero(~project.sources.passages.within(read)).tolist()
    return rows


def _mended(project: Project) -> float:
    text = project.current()
    automatic = text.automatic_count - float(text.findings.risk @ text.findings.automatic)
    return round(project.ledger.counts[State.CORRECTED] + automatic, 1)
