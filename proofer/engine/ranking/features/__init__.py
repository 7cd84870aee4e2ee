"""The numbers that the ranker sees: about the book, the token, and the edge that would change it.

The edge that keeps a token needs no score, so its row stands for "none of these" instead. Weights
are matched to features by name. A new feature counts for nothing until the priors are rebuilt, and
one whose meaning changes needs a new name.
"""

import numpy as np

from proofer.engine.arrays import Array, distinct
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.features.choices import change_features, word_features
from proofer.engine.ranking.features.columns import tabled
from proofer.engine.ranking.features.places import edge_features, token_features


class Features:
    """The features of the `wanted` edges. What many of them share is worked out once."""

    def __init__(self, evidence: Evidence, wanted: Array) -> None:
        self._evidence, edges, choices = evidence, evidence.edges, evidence.choices
        tokens, self._token_row = distinct(edges.first[wanted], len(evidence.keep))
        used = np.append(edges.choice[wanted], edges.choice[evidence.keep[tokens]])
        in_use = np.bincount(choices.type[used], minlength=len(evidence.book.lattice.reads)) > 0
        originals = np.flatnonzero(choices.as_read & in_use[choices.type])
        used, self._choice_row = distinct(np.append(used, originals), len(choices))
        choices, weights = choices[used], evidence.weights[used]
        word, self._words = tabled(word_features(evidence.book, choices, weights), len(used))
        change, self._changes = tabled(change_features(evidence, choices, weights), len(used))
        picked = (
            (name, np.asarray(column)[tokens] if np.ndim(column) else column)
            for name, column in token_features(evidence)
        )
        token, self._tokens = tabled(picked, len(tokens))
        edge = [name for name, _ in edge_features(evidence, wanted[:0])]
        groups = {"candidate": word, "text": word, "change": change, "token": token, "edge": edge}
        self.names = tuple(f"{group}: {name}" for group, names in groups.items() for name in names)

    def of(self, chosen: Array) -> Array:
        """One row for each of the `chosen` edges."""
        evidence, edges = self._evidence, self._evidence.edges
        choice, first = self._choice_row[edges.choice[chosen]], edges.first[chosen]
        return np.hstack(
            [
                self._words[choice],
                self._words[self._choice_row[edges.choice[evidence.keep[first]]]],
                self._changes[choice],
                self._tokens[self._token_row[first]],
                tabled(edge_features(evidence, chosen), len(chosen))[1],
            ]
        )
