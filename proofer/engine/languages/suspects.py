"""Frequency lists hold OCR errors and typing slips. Most lie one edit from a far commoner word."""

from collections.abc import Iterator, Sequence

import numpy as np

from proofer.engine.arrays import Array

_RATIO = 100
_BASE = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(40)


def overshadowed(words: Sequence[str], frequencies: Array, asked: Array) -> Array:
    """For each of the rows `asked`, whether a word one edit away is 100 times as frequent."""
    common = np.flatnonzero(frequencies >= _RATIO * frequencies.min())
    tables = list(_patterns([words[row] for row in common.tolist()]))
    verdicts = np.zeros(len(asked), np.bool_)
    if not tables:
        return verdicts
    keys = np.concatenate([table.ravel() for _, table in tables])
    heights = np.concatenate([frequencies[common[rows]].repeat(t.shape[1]) for rows, t in tables])
    order = np.lexsort((-heights, keys))
    keys, heights = keys[order], heights[order]
    sieve = np.zeros(1 << (64 - int(_SIEVE_SHIFT)), np.bool_)
    sieve[keys >> _SIEVE_SHIFT] = True

    for rows, table in _patterns([words[row] for row in asked.tolist()]):
        row, column = np.nonzero(sieve[table >> _SIEVE_SHIFT])
        wanted, row = table[row, column], rows[row]
        place = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        found = (keys[place] == wanted) & (heights[place] >= _RATIO * frequencies[asked[row]])
        verdicts[row[found]] = True
    return verdicts


def _patterns(words: list[str]) -> Iterator[tuple[Array, Array]]:
    """By length, the hashes of each word with a blank over any letter or in any gap.

    Two words are one edit apart just when they share such a pattern.
    """
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths == length)
        letters = np.array([words[row] for row in rows.tolist()]).view(np.uint32)
        powers = np.cumprod(np.full(length + 1, _BASE))
        heads = np.zeros((len(rows), length + 1), np.uint64)
        np.cumsum(letters.reshape(-1, length) * powers[:-1], axis=1, out=heads[:, 1:])
        tails = heads[:, -1:] - heads
        covered = heads[:, :-1] + tails[:, 1:] + powers[:-1]
        spread = heads + tails * _BASE + powers
        yield rows, np.hstack([covered, spread])
