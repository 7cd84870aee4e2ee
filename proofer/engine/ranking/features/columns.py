"""What the modules of features share."""

from collections.abc import Iterator

import numpy as np

from proofer.engine.arrays import Array

Named = Iterator[tuple[str, Array | float]]
"""Features by name. Each is a column, or one number for all the rows."""

_BLOCK = 4096


def squashed(values: Array) -> Array:
    """Nearly linear around zero, and logarithmic far from it."""
    result: Array = np.arcsinh(values / 3)
    return result


def log_share(values: Array) -> float:
    """The log of a mean, which for a few words stays near that of ordinary OCR."""
    return float(np.log((values.sum() + 1.5) / (len(values) + 25) + 0.002))


def tabled(named: Named, rows: int) -> tuple[list[str], Array]:
    """The names, and a matrix with a column for each."""
    columns = {name: np.broadcast_to(np.asarray(each, np.float32), rows) for name, each in named}
    matrix = np.empty((rows, len(columns)), np.float32)
    # Block by block, so that the turning of columns into rows stays in the processor's cache.
    for start in range(0, rows, _BLOCK):
        block = slice(start, start + _BLOCK)
        matrix[block] = np.array([column[block] for column in columns.values()]).T
    return list(columns), matrix
