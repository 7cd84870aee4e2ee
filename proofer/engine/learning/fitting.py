"""Fitting the ranker's network by gradient descent."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.learning.examples import Examples
from proofer.engine.ranker import Parameters, activations, scores


def loss(parameters: Parameters, examples: Examples) -> float:
    """The squared error of the probabilities, summed."""
    edge_scores = scores(parameters, examples.features)
    error = examples.predicted(edge_scores)[0] - examples.observed(edge_scores)[0]
    return float(np.repeat(examples.weight, examples.edge_counts) @ error**2)


def untrained(features: Array, widths: tuple[int, ...]) -> Parameters:
    """A random network with hidden layers of these widths. With none it is linear."""
    random = np.random.default_rng(0)
    sample = features[:: 1 + len(features) // 200_000].astype(np.float32)
    parameters = {"mean": sample.mean(axis=0), "spread": np.maximum(sample.std(axis=0), 0.2)}
    sizes = (features.shape[1], *widths, 1)
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        parameters[f"weights{layer}"] = random.normal(0, inputs**-0.5, (inputs, outputs)).astype(
            np.float32
        )
        parameters[f"bias{layer}"] = np.zeros(outputs, np.float32)
    return parameters


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    batch: int  # stretches
    dropout: tuple[float, ...]  # the share of each layer's inputs that is hidden at each step
    pull: float  # towards the starting weights, for each step and unit of rate


def fit(start: Parameters, examples: Examples, schedule: Schedule) -> Parameters:
    """Adam on the likelihood of the allowed paths, with a rate that falls to zero."""
    parameters = {name: array.copy() for name, array in start.items()}
    names = [name for name in start if name.startswith(("weights", "bias"))]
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
                for name, gradient in gradients(
                    parameters, gathered[batch], schedule.dropout, random
                ).items():
                    momentum[name] += 0.1 * (gradient - momentum[name])
                    variance[name] += 0.005 * (gradient**2 - variance[name])
                    scale = np.sqrt(variance[name] / (1 - 0.995**step)) + 1e-4
                    drift = parameters[name] - start[name]
                    parameters[name] -= rate * (momentum[name] / scale + schedule.pull * drift)
    return parameters


def _mask(random: np.random.Generator, share: float, batch: Examples, width: int) -> Array:
    """Rival edges lose the same inputs, so that they are still compared fairly."""
    kept = random.random((len(batch), width), np.float32) >= share
    return np.repeat(kept * np.float32(1 / (1 - share)), batch.edge_counts, axis=0)


def gradients(
    parameters: Parameters, batch: Examples, dropout: Sequence[float], random: np.random.Generator
) -> dict[str, Array]:
    masks = [
        _mask(random, share, batch, len(parameters[f"weights{layer}"]))
        for layer, share in enumerate(dropout[: len(parameters) // 2 - 1])
    ]
    layers = activations(parameters, batch.features, masks)
    edge_scores = layers.pop()[:, 0].copy()
    error = batch.predicted(edge_scores)[0] - batch.observed(edge_scores)[0]
    error *= np.repeat(batch.weight, batch.edge_counts) / len(batch)
    # Denormal numbers would slow every product that follows.
    signal = np.where(np.abs(error) < 1e-10, 0, error)[:, None]
    found = {}
    for layer in reversed(range(len(layers))):
        inputs = layers.pop()
        found[f"weights{layer}"] = inputs.T @ signal
        found[f"bias{layer}"] = signal.sum(axis=0)
        if layers:
            signal = (
                (signal @ parameters[f"weights{layer}"].T) * (inputs > 0) / (1 - dropout[layer])
            )
    return found
