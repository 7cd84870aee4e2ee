"""The learned weights: a small network scores each edge, and the lattice turns scores into odds.

Keeping a token scores 0. Summing over all paths makes overlapping edges, "keep" and "none of
these" compete, so the model is a semi-Markov conditional random field.

Say that `in to` has two edges: one that scores 0 for `in → on`, and one that scores ln 2 for
joining both tokens. The paths weigh 1 (keep both), 1 and 2, so `into` has a chance of a half, `on`
of a quarter, and `in` is kept with the remaining quarter.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.jit import lean

_ROWS_AT_ONCE = 512  # so that each layer stays in the processor's cache

Parameters = Mapping[str, Array]


class Ranker(NamedTuple):
    features: tuple[str, ...]  # none in a model of format 1, which did not name them
    parameters: Parameters

    def matched(self, features: Sequence[str]) -> "Ranker":
        """For these features in this order. One that it has not learned counts for nothing."""
        place = {name: number for number, name in enumerate(self.features)}
        rows, own = [place.get(name, -1) for name in features], self.parameters
        first_layer = np.vstack([own["weights0"], np.zeros_like(own["weights0"][0])])
        inputs = {
            "mean": np.append(own["mean"], np.float32(0))[rows],
            "spread": np.append(own["spread"], np.float32(1))[rows],
            "weights0": first_layer[rows],
        }
        return Ranker(tuple(features), {**own, **inputs})

    def parts(self, prefix: str) -> dict[str, Any]:
        """For an archive."""
        parts = {"features": self.features, **self.parameters}
        return {prefix + name: part for name, part in parts.items()}

    @classmethod
    def from_parts(cls, archive: Mapping[str, Any], prefix: str) -> "Ranker":
        """Raises ValueError if the layers do not fit together."""
        parts = {
            n.removeprefix(prefix): part for n, part in archive.items() if n.startswith(prefix)
        }
        features = tuple(map(str, parts.pop("features", ())))
        parameters = {name: array.astype(np.float32) for name, array in parts.items()}
        if features:
            fits = {len(parameters[name]) for name in ("mean", "spread", "weights0")}
            scored = scores(parameters, np.zeros((1, len(features)), np.float32))
            if fits != {len(features)} or not np.isfinite(scored).all():
                raise ValueError("not a ranker")
        return cls(features, parameters)


def marginals(first: Array, size: Array, scores: Array, keep_scores: Array) -> tuple[Array, Array]:
    """The probability of each edge and of keeping each token. Edges are sorted by `first`."""
    forward, backward = np.full(len(keep_scores) + 1, -np.inf), np.zeros(len(keep_scores) + 1)
    _sum_paths(first, size, scores, keep_scores, forward, backward)
    taken = forward[first] + scores + backward[first + size] - forward[-1]
    kept = forward[:-1] + keep_scores + backward[1:] - forward[-1]
    return np.exp(taken).astype(np.float32), np.exp(kept).astype(np.float32)


@lean
def _sum_paths(
    first: Array, size: Array, scores: Array, keep_scores: Array, forward: Array, backward: Array
) -> None:
    forward[0], edge = 0, 0
    for token in range(len(keep_scores)):
        forward[token + 1] = np.logaddexp(forward[token + 1], forward[token] + keep_scores[token])
        while edge < len(first) and first[edge] == token:
            end = token + size[edge]
            forward[end] = np.logaddexp(forward[end], forward[token] + scores[edge])
            edge += 1
    for token in range(len(keep_scores) - 1, -1, -1):
        backward[token] = backward[token + 1] + keep_scores[token]
        while edge and first[edge - 1] == token:
            edge -= 1
            onward = scores[edge] + backward[token + size[edge]]
            backward[token] = np.logaddexp(backward[token], onward)


def activations(
    parameters: Parameters, features: Array, masks: Sequence[Array] = ()
) -> list[Array]:
    """The input of each layer, and last the scores. Layer n is `weights{n}` and `bias{n}`.

    Fitting gives `masks`, which drop some of each layer's inputs.
    """
    layers = [(features - parameters["mean"]) / parameters["spread"]]
    depth = len(parameters) // 2 - 1
    for layer in range(depth):
        if masks:
            layers[-1] *= masks[layer]
        output = layers[-1] @ parameters[f"weights{layer}"] + parameters[f"bias{layer}"]
        layers.append(output if layer == depth - 1 else np.maximum(output, 0, out=output))
    return layers


def scores(parameters: Parameters, features: Array) -> Array:
    result = np.empty(len(features), np.float32)
    for start in range(0, len(features), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        result[rows] = activations(parameters, features[rows])[-1][:, 0]
    return result
