"""Array types, and the few array idioms that the engine uses everywhere."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def expand(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Every index of the ranges `start:start + size`, and the number of the range it is in."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owner)) + (starts - (np.cumsum(sizes) - sizes))[owner], owner


def offsets_of(owner: Array, groups: int) -> Array:
    """Where each group's rows begin and end, for rows sorted by `owner`."""
    return np.searchsorted(owner, np.arange(groups + 1))


def group_sum(owner: Array, values: Array, groups: int) -> Array:
    return np.bincount(owner, values, groups).astype(np.float64, copy=False)


def sum_within(values: Array, offsets: Array) -> Array:
    """The sum of each run of values between two offsets."""
    return np.diff(np.concatenate([[0], np.cumsum(values)])[offsets])


def group_max(owner: Array, values: Array, groups: int, floor: float) -> Array:
    highest = np.full(groups, floor, values.dtype)
    np.maximum.at(highest, owner, values)
    return highest


def rank_within(owner: Array, values: Array) -> Array:
    """Each row's place in its group, 0 for the highest value."""
    order = np.lexsort((-values, owner))
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
    return rank


def moving_mean(values: Array, reach: int) -> Array:
    """The mean of the `reach` values on either side of each one, leaving that one out."""
    sums = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    position = np.arange(len(values))
    low, high = np.maximum(position - reach, 0), np.minimum(position + reach + 1, len(values))
    mean: Array = (sums[high] - sums[low] - values) / np.maximum(high - low - 1, 1)
    return mean
