"""Adapting the ranker to one collection's examples, without making it worse."""

import numpy as np

from proofer.engine.learning.examples import Examples
from proofer.engine.learning.fitting import Schedule, fit, loss
from proofer.engine.ranker import Ranker

_SCHEDULE = Schedule(epochs=6, rate=1.2e-3, batch=128, dropout=(0.02, 0.15, 0), pull=2)
_FEWEST_EXAMPLES = 20


def adapt(ranker: Ranker, examples: Examples) -> Ranker:
    """New weights replace the old only if they do no worse on examples they were not fitted to."""
    if len(examples) < _FEWEST_EXAMPLES:
        return ranker
    start = ranker.matched(examples.names).parameters
    # Runs are held out, since the occurrences of one word tend to be decided together.
    held_out = np.arange(len(examples)) // 5 % 4 == 0
    test = examples[np.flatnonzero(held_out)]
    trial = fit(start, examples[np.flatnonzero(~held_out)], _SCHEDULE)
    if loss(trial, test) > loss(start, test):
        return ranker
    return Ranker(examples.names, fit(start, examples, _SCHEDULE))
