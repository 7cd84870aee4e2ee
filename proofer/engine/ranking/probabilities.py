"""From features to the probabilities of the edges, and of what may stand in the gaps."""

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.ranker import Ranker, marginals, scores
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.features import Features
from proofer.engine.ranking.features.columns import tabled
from proofer.engine.ranking.features.gaps import gap_features
from proofer.engine.ranking.gaps import GapEvidence

_EDGES_AT_ONCE = 8192


def edge_probabilities(evidence: Evidence, ranker: Ranker) -> tuple[Array, Array]:
    """The probability of each edge, and of keeping each token."""
    scored, features = evidence.scored, Features(evidence, evidence.scored)
    parameters = ranker.matched(features.names).parameters
    parts = np.array_split(scored, 1 + len(scored) // _EDGES_AT_ONCE)
    found = np.concatenate([scores(parameters, features.of(part)) for part in parts])
    edges, chance = evidence.edges[scored], np.zeros(len(evidence.edges), np.float32)
    keep_scores = np.zeros(len(evidence.keep), np.float32)
    chance[scored], keep = marginals(edges.first, edges.tokens, found, keep_scores)
    return chance, keep


def channel_probabilities(evidence: Evidence) -> tuple[Array, Array]:
    """The same by the noisy channel alone, which needs neither neighbours nor a book."""
    edges = evidence.edges
    changes = np.where(edges.keeps, -100, evidence.saving).astype(np.float32)
    return marginals(edges.first, edges.tokens, changes, np.zeros(len(evidence.keep), np.float32))


def gap_probabilities(evidence: GapEvidence, ranker: Ranker) -> Array:
    """By choice. That of a gap as it stands is the probability of "none of these"."""
    scored, chance = evidence.scored, np.zeros(len(evidence.choices), np.float32)
    if len(scored):
        names, features = tabled(gap_features(evidence, scored), len(scored))
        found = scores(ranker.matched(names).parameters, features)
        gap, keep_scores = evidence.choices.gap[scored], np.zeros(len(evidence.gaps), np.float32)
        chance[scored], _ = marginals(gap, np.ones_like(gap), found, keep_scores)
    return chance
