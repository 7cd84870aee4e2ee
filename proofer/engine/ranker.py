"""The learned weights: a small network scores each edge, and the lattice turns scores into odds.

Keeping a token scores 0. Summing over all paths makes overlapping edges, "keep" and "none of
these" compete, so the model is a semi-Markov conditional random field.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from proofer.engine.arrays import Array, expand
from proofer.engine.jit import jit

_LAYERS = ("first", "second", "last")
_FORBIDDEN = -40.0
_ROWS_AT_ONCE = 8192

Parameters = Mapping[str, Array]


@jit
def marginals(first: Array, size: Array, scores: Array, keep_scores: Array) -> tuple[Array, Array]:
    """The probability of each edge and of keeping each token. Edges are sorted by `first`."""
    tokens = len(keep_scores)
    forward, backward = np.full(tokens + 1, -np.inf), np.zeros(tokens + 1)
    forward[0], edge = 0, 0
    for token in range(tokens):
        forward[token + 1] = np.logaddexp(forward[token + 1], forward[token] + keep_scores[token])
        while edge < len(first) and first[edge] == token:
            end = token + size[edge]
            forward[end] = np.logaddexp(forward[end], forward[token] + scores[edge])
            edge += 1
    taken, kept = np.empty(len(first), np.float32), np.empty(tokens, np.float32)
    for token in range(tokens - 1, -1, -1):
        backward[token] = backward[token + 1] + keep_scores[token]
        kept[token] = np.exp(forward[token] + backward[token] - forward[tokens])
        while edge and first[edge - 1] == token:
            edge -= 1
            onward = scores[edge] + backward[token + size[edge]]
            taken[edge] = np.exp(forward[token] + onward - forward[tokens])
            backward[token] = np.logaddexp(backward[token], onward)
    return taken, kept


def _activations(parameters: Parameters, features: Array) -> list[Array]:
    layers = [(features - parameters["mean"]) / parameters["spread"]]
    for name in _LAYERS:
        output = layers[-1] @ parameters[name] + parameters[f"{name}_bias"]
        layers.append(output if name == _LAYERS[-1] else np.maximum(output, 0, out=output))
    return layers


def scores(parameters: Parameters, features: Array) -> Array:
    result = np.empty(len(features), np.float32)
    for start in range(0, len(features), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        result[rows] = _activations(parameters, features[rows])[-1][:, 0]
    return result


@dataclass(frozen=True)
class Examples:
    """Stretches of lattice, with the edges that the truth allows. No edge leaves its stretch."""

    features: Array
    offset: Array  # of an edge's first token in its stretch
    size: Array
    allowed: Array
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
        by_edge = (
            column[edges] for column in (self.features, self.offset, self.size, self.allowed)
        )
        features, offset, size, allowed = by_edge
        keep_allowed, weight = self.keep_allowed[tokens], self.weight[stretches]
        return Examples(
            features, offset, size, allowed, keep_allowed, edge_counts, token_counts, weight
        )

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def first(self) -> Array:
        starts = np.cumsum(self.token_counts) - self.token_counts
        first: Array = np.repeat(starts, self.edge_counts) + self.offset
        return first

    def predicted(self, edge_scores: Array) -> tuple[Array, Array]:
        return marginals(
            self.first, self.size, edge_scores, np.zeros(len(self.keep_allowed), np.float32)
        )

    def observed(self, edge_scores: Array) -> tuple[Array, Array]:
        """The probabilities once every path that contradicts the truth is ruled out."""
        penalty = np.float32(_FORBIDDEN)
        allowed_scores = np.where(self.allowed, edge_scores, penalty)
        return marginals(self.first, self.size, allowed_scores, ~self.keep_allowed * penalty)

    def loss(self, parameters: Parameters) -> float:
        """The squared error of the probabilities, summed."""
        edge_scores = scores(parameters, self.features)
        error = self.predicted(edge_scores)[0] - self.observed(edge_scores)[0]
        return float(np.repeat(self.weight, self.edge_counts) @ error**2)


def untrained(features: Array, widths: tuple[int, int]) -> Parameters:
    random = np.random.default_rng(0)
    sample = features[:: 1 + len(features) // 200_000].astype(np.float32)
    parameters = {"mean": sample.mean(axis=0), "spread": np.maximum(sample.std(axis=0), 0.2)}
    sizes = (features.shape[1], *widths, 1)
    for name, inputs, outputs in zip(_LAYERS, sizes, sizes[1:], strict=False):
        parameters[name] = random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        parameters[f"{name}_bias"] = np.zeros(outputs, np.float32)
    return parameters


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    batch: int  # stretches
    pull: float  # towards the starting weights, for each step and unit of rate


_ADAPTING = Schedule(epochs=4, rate=4e-4, batch=128, pull=2)
_FEWEST_EXAMPLES = 20


def fit(start: Parameters, examples: Examples, schedule: Schedule) -> Parameters:
    """Adam on the likelihood of the allowed paths, with a rate that falls to zero."""
    parameters = {name: array.copy() for name, array in start.items()}
    names = [name for layer in _LAYERS for name in (layer, f"{layer}_bias")]
    momentum = {name: np.zeros_like(start[name]) for name in names}
    variance = {name: np.zeros_like(start[name]) for name in names}
    random = np.random.default_rng(0)
    batches = max(1, len(examples) // schedule.batch)
    step = 0
    for _ in range(schedule.epochs):
        # Gathering from the whole set is slow, so batches are cut from larger random piles.
        for pile in np.array_split(random.permutation(len(examples)), max(1, batches // 32)):
            gathered = examples[pile]
            for batch in np.array_split(np.arange(len(pile)), max(1, len(pile) // schedule.batch)):
                step += 1
                rate = schedule.rate * max(0.02, 1 - step / (schedule.epochs * batches + 1))
                for name, gradient in _gradients(parameters, gathered[batch]).items():
                    momentum[name] += 0.1 * (gradient - momentum[name])
                    variance[name] += 0.005 * (gradient**2 - variance[name])
                    scale = np.sqrt(variance[name] / (1 - 0.995**step)) + 1e-4
                    drift = parameters[name] - start[name]
                    parameters[name] -= rate * (momentum[name] / scale + schedule.pull * drift)
    return parameters


def refit(start: Parameters, examples: Examples) -> Parameters:
    """Adapt to new examples, unless that does worse on some that it was not fitted to."""
    if len(examples) < _FEWEST_EXAMPLES:
        return start
    held_out = np.arange(len(examples)) % 4 == 0
    trial = fit(start, examples[np.flatnonzero(~held_out)], _ADAPTING)
    test = examples[np.flatnonzero(held_out)]
    return fit(start, examples, _ADAPTING) if test.loss(trial) <= test.loss(start) else start


def _gradients(parameters: Parameters, batch: Examples) -> dict[str, Array]:
    layers = _activations(parameters, batch.features)
    edge_scores = layers.pop()[:, 0].copy()
    error = batch.predicted(edge_scores)[0] - batch.observed(edge_scores)[0]
    error *= np.repeat(batch.weight, batch.edge_counts) / len(batch)
    # Denormal numbers would slow every product that follows.
    signal = np.where(np.abs(error) < 1e-10, 0, error)[:, None]
    gradients = {}
    for name in reversed(_LAYERS):
        inputs = layers.pop()
        gradients[name], gradients[f"{name}_bias"] = inputs.T @ signal, signal.sum(axis=0)
        if layers:
            signal = (signal @ parameters[name].T) * (inputs > 0)
    return gradients
