"""What the ranker learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from proofer.engine.arrays import Array, expand
from proofer.engine.ranker import marginals

_FORBIDDEN = -40.0


@dataclass(frozen=True)
class Examples:
    """Stretches of lattice, with the edges that the truth allows. No edge leaves its stretch."""

    names: tuple[str, ...]  # of the features
    features: Array
    offset: Array  # of an edge's first token in its stretch
    size: Array
    allowed: Array  # or how far it is, from 0 to 1
    keep_allowed: Array  # by token
    edge_counts: Array  # by stretch
    token_counts: Array
    weight: Array

    def __len__(self) -> int:
        return len(self.weight)

    def __getitem__(self, stretches: Array) -> "Examples":
        edge_counts, token_counts = self.edge_counts[stretches], self.token_counts[stretches]
        edges, _ = expand((np.cumsum(self.edge_counts) - self.edge_counts)[stretches], edge_counts)
        tokens, _ = expand(
            (np.cumsum(self.token_counts) - self.token_counts)[stretches], token_counts
        )
        return Examples(
            self.names,
            self.features[edges],
            self.offset[edges],
            self.size[edges],
            self.allowed[edges],
            self.keep_allowed[tokens],
            edge_counts,
            token_counts,
            self.weight[stretches],
        )

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        _, *columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(parts[0].names, *map(np.concatenate, columns))

    @property
    def first(self) -> Array:
        starts = np.cumsum(self.token_counts) - self.token_counts
        first: Array = np.repeat(starts, self.edge_counts) + self.offset
        return first

    @property
    def kept(self) -> Array:
        """By edge: the truth has all its tokens as they were read."""
        first, changed = self.first, np.append(0, np.cumsum(~self.keep_allowed))
        kept: Array = changed[first + self.size] == changed[first]
        return kept

    def doubting(self, slips: float) -> "Examples":
        """For a truth that has let this share of the OCR's errors stand."""
        return replace(self, allowed=np.maximum(self.allowed, np.float32(slips) * self.kept))

    def predicted(self, edge_scores: Array) -> tuple[Array, Array]:
        return marginals(
            self.first, self.size, edge_scores, np.zeros(len(self.keep_allowed), np.float32)
        )

    def observed(self, edge_scores: Array) -> tuple[Array, Array]:
        """The probabilities once every path that contradicts the truth is ruled out."""
        penalty = np.float32(_FORBIDDEN)
        logs = np.log(np.maximum(self.allowed, 1e-9, dtype=np.float32))
        allowed_scores = np.where(self.allowed, edge_scores + logs, penalty)
        return marginals(self.first, self.size, allowed_scores, ~self.keep_allowed * penalty)
