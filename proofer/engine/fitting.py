"""Fitting the ranker's network by gradient descent."""

from dataclasses import dataclass

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.examples import Examples
from proofer.engine.ranker import LAYERS, Parameters, activations, scores


def loss(parameters: Parameters, examples: Examples) -> float:
    """The squared error of the probabilities, summed."""
    edge_scores = scores(parameters, examples.features)
    error = examples.predicted(edge_scores)[0] - examples.observed(edge_scores)[0]
    return float(np.repeat(examples.weight, examples.edge_counts) @ error**2)


def untrained(features: Array, widths: tuple[int, int]) -> Parameters:
    random = np.random.default_rng(0)
    sample = features[:: 1 + len(features) // 200_000].astype(np.float32)
    parameters = {"mean": sample.mean(axis=0), "spread": np.maximum(sample.std(axis=0), 0.2)}
    sizes = (features.shape[1], *widths, 1)
    for name, inputs, outputs in zip(LAYERS, sizes, sizes[1:], strict=False):
        parameters[name] = random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32)
        parameters[f"{name}_bias"] = np.zeros(outputs, np.float32)
    return parameters


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    batch: int  # stretches
    pull: float  # towards the starting weights, for each step and unit of rate


def fit(start: Parameters, examples: Examples, schedule: Schedule) -> Parameters:
    """Adam on the likelihood of the allowed paths, with a rate that falls to zero."""
    parameters = {name: array.copy() for name, array in start.items()}
    names = [name for layer in LAYERS for name in (layer, f"{layer}_bias")]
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


def _gradients(parameters: Parameters, batch: Examples) -> dict[str, Array]:
    layers = activations(parameters, batch.features)
    edge_scores = layers.pop()[:, 0].copy()
    error = batch.predicted(edge_scores)[0] - batch.observed(edge_scores)[0]
    error *= np.repeat(batch.weight, batch.edge_counts) / len(batch)
    # Denormal numbers would slow every product that follows.
    signal = np.where(np.abs(error) < 1e-10, 0, error)[:, None]
    gradients = {}
    for name in reversed(LAYERS):
        inputs = layers.pop()
        gradients[name], gradients[f"{name}_bias"] = inputs.T @ signal, signal.sum(axis=0)
        if layers:
            signal = (signal @ parameters[name].T) * (inputs > 0)
    return gradients
