"""From the ranker's scores to probabilities, leaning towards the text where harm is likeliest."""

import numpy as np

from proofer.engine import ranker
from proofer.engine.arrays import Array
from proofer.engine.findings import Origin
from proofer.engine.index.lattice import Kind
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.features import Features

_EDGES_AT_ONCE = 8192
_CLEAN, _NOISY = 0.004, 0.015  # shares of words that are plainly wrong
_CLEAN_BOOK_BONUS = 1.4  # in log odds, for keeping
_SPECK_BONUS = 1.5


def probabilities(evidence: Evidence, weights: ranker.Ranker) -> tuple[Array, Array]:
    """The probability of each edge, and of keeping each token."""
    book, scored, features = evidence.book, evidence.scored, Features(evidence, evidence.scored)
    parameters = weights.matched(features.names).parameters
    parts = np.array_split(scored, 1 + len(scored) // _EDGES_AT_ONCE)
    scores = np.concatenate([ranker.scores(parameters, features.of(part)) for part in parts])
    edges = evidence.edges[scored]

    # Wiping a speck off a good word cannot harm it, whereas reading the speck as a letter can.
    wipes = (edges.kind == Kind.WIDE) & (evidence.choices.origin[edges.choice] & Origin.SPECK > 0)
    scores += _SPECK_BONUS * (wipes & book.words.plausible[book.tokens.word[edges.first]])

    # In a nearly clean book, what still looks wrong is often a habit of the printer or the author
    # that the ranker has never met.
    changes = ~(edges.keeps | evidence.unchanging[scored])
    keep_scores = np.zeros(len(evidence.keep), np.float32)
    taken, _ = ranker.marginals(edges.first, edges.tokens, scores, keep_scores)
    wrong = (np.count_nonzero(changes & (taken > 0.8)) + 2) / (len(keep_scores) + 100)
    cleanness = np.clip(np.log(_NOISY / wrong) / np.log(_NOISY / _CLEAN), 0, 1)
    scores -= _CLEAN_BOOK_BONUS * cleanness * changes

    chance = np.zeros(len(evidence.edges), np.float32)
    chance[scored], keep = ranker.marginals(edges.first, edges.tokens, scores, keep_scores)
    return chance, keep
