"""Adapting the ranker and the threshold to one collection's examples, without making them worse."""

from typing import NamedTuple

import numpy as np

from proofer.engine.analysis import DEFAULT_THRESHOLD, HARM_WEIGHT, merit
from proofer.engine.learning.examples import Examples
from proofer.engine.learning.fitting import Schedule, fit, loss
from proofer.engine.ranker import Parameters, Ranker, scores

_SCHEDULE = Schedule(epochs=6, rate=1.2e-3, batch=128, dropout=(0.02, 0.15, 0), pull=2)
_FEWEST_EXAMPLES = 20
_RAISING_COST = 15  # in errors, for the whole range: a few unlucky edits should not raise it


class Adapted(NamedTuple):
    ranker: Ranker
    threshold: float


def adapt(ranker: Ranker, examples: Examples) -> Adapted:
    """New weights replace the old only if they do no worse on examples they were not fitted to."""
    if len(examples) < _FEWEST_EXAMPLES:
        return Adapted(ranker, DEFAULT_THRESHOLD)
    start = ranker.matched(examples.names).parameters
    # Runs are held out, since the occurrences of one word tend to be decided together.
    held_out = np.arange(len(examples)) // 5 % 4 == 0
    test = examples[np.flatnonzero(held_out)]
    trial = fit(start, examples[np.flatnonzero(~held_out)], _SCHEDULE)
    if loss(trial, test) > loss(start, test):
        return Adapted(ranker, _best_threshold(start, examples))
    return Adapted(
        Ranker(examples.names, fit(start, examples, _SCHEDULE)), _best_threshold(trial, test)
    )


def _best_threshold(parameters: Parameters, unseen: Examples) -> float:
    """The one that gains most, counting harm at its weight. It never falls below the default."""
    chance, keep = unseen.predicted(scores(parameters, unseen.features))
    merits = merit(chance, keep[unseen.first])
    was_right = unseen.keep_allowed[unseen.first]
    gains = unseen.changes * (
        1.0 * (unseen.allowed & ~was_right) - HARM_WEIGHT * (~unseen.allowed & was_right)
    )
    thresholds = np.arange(DEFAULT_THRESHOLD, 0.96, 0.02).round(2)
    totals = [
        gains[merits >= threshold].sum() - _RAISING_COST * threshold for threshold in thresholds
    ]
    return float(thresholds[np.argmax(totals)])
