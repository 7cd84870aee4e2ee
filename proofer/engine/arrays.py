"""Array types, and the few array idioms that the engine uses everywhere."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Columns:
    """A table whose fields are arrays of one length. Indexing it picks rows."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        columns = ([getattr(part, column.name) for part in parts] for column in fields(cls))
        return cls(*map(np.concatenate, columns))


def distinct(numbers: Array, size: int) -> tuple[Array, Array]:
    """Which numbers below `size` occur; and for any that does, its place among them."""
    present = np.bincount(numbers, minlength=size) > 0
    return np.flatnonzero(present), np.cumsum(present) - 1


def expand(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Every index of the ranges `start:start + size`, and the number of the range it is in."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owner)) + (starts - (np.cumsum(sizes) - sizes))[owner], owner


def offsets_of(owner: Array, groups: int) -> Array:
    """Where each group's rows begin and end, for rows sorted by `owner`."""
    return np.append(0, np.cumsum(np.bincount(owner, minlength=groups)))


def group_sum(owner: Array, values: Array, groups: int) -> Array:
    return np.bincount(owner, values, groups).astype(np.float64, copy=False)


def sum_within(values: Array, offsets: Array) -> Array:
    """The sum of each run of values between two offsets."""
    sums = np.zeros(len(values) + 1, np.result_type(values, np.int32))
    np.cumsum(values, out=sums[1:])
    return np.diff(sums[offsets])


def group_max(owner: Array, values: Array, groups: int, floor: float) -> Array:
    highest = np.full(groups, floor, values.dtype)
    np.maximum.at(highest, owner, values)
    return highest


def group_min(owner: Array, values: Array, groups: int, ceiling: float) -> Array:
    return -group_max(owner, -values, groups, -ceiling)


def rank_within(owner: Array, values: Array) -> Array:
    """Each row's place in its group, 0 for the highest value. Rows are sorted by `owner`."""
    # One key that is nearly in order sorts several times faster than two.
    order = np.argsort(owner * 4096.0 - values.clip(-2000, 2000), kind="stable")
    rows = np.arange(len(order))
    rank = np.empty_like(rows)
    rank[order] = rows - np.maximum.accumulate(rows * (np.diff(owner, prepend=-1) > 0))
    return rank


def records(dtype: np.dtype[Any], *columns: Array) -> Array:
    table = np.empty(len(columns[0]), dtype)
    for name, column in zip(dtype.names or (), columns, strict=True):
        table[name] = column
    return table


def moving_mean(values: Array, reach: int) -> Array:
    """The mean of the `reach` values on either side of each one, leaving that one out."""
    sums = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    position = np.arange(len(values))
    low, high = np.maximum(position - reach, 0), np.minimum(position + reach + 1, len(values))
    mean: Array = (sums[high] - sums[low] - values) / np.maximum(high - low - 1, 1)
    return mean
