"""Frequency lists hold OCR errors and typing slips. Most lie one edit from a far commoner word."""

from collections.abc import Iterator

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages.entries import Entries
from proofer.engine.strings import Packed

_GAP = np.log(100) - 1e-9
_BASE = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = np.uint64(40)


def overshadowed(asked: Entries, among: Entries) -> Array:
    """For each word asked about, whether a word one edit away is 100 times as frequent."""
    verdicts = np.zeros(len(asked.costs), np.bool_)
    common = among.take(np.flatnonzero(among.costs <= asked.costs.max(initial=0) - _GAP))
    tables = list(_patterns(common.words))
    if not tables:
        return verdicts
    keys = np.concatenate([table.ravel() for _, table in tables])
    costs = np.concatenate([common.costs[rows].repeat(table.shape[1]) for rows, table in tables])
    order = np.argsort(keys)
    keys, firsts = np.unique(keys[order], return_index=True)
    cheapest = np.minimum.reduceat(costs[order], firsts)
    sieve = np.zeros(1 << (64 - int(_SIEVE_SHIFT)), np.bool_)
    sieve[keys >> _SIEVE_SHIFT] = True

    for rows, table in _patterns(asked.words):
        row, column = np.nonzero(sieve[table >> _SIEVE_SHIFT])
        wanted, row = table[row, column], rows[row]
        place = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        verdicts[row[(keys[place] == wanted) & (cheapest[place] <= asked.costs[row] - _GAP)]] = True
    return verdicts


def _patterns(words: Packed) -> Iterator[tuple[Array, Array]]:
    """By length, the hashes of each word with a blank over any letter or in any gap.

    Two words are one edit apart just when they share such a pattern: `tbe` and `the` share
    `t_e`, and `th` with a blank in its last gap is `the` with a blank over the e.
    """
    lengths = words.lengths
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths == length)
        letters = words.chars[words.offsets[rows, None] + np.arange(length)]
        powers = np.cumprod(np.full(length + 1, _BASE))
        heads = np.zeros((len(rows), length + 1), np.uint64)
        np.cumsum(letters * powers[:-1], axis=1, out=heads[:, 1:])
        tails = heads[:, -1:] - heads
        covered = heads[:, :-1] + tails[:, 1:] + powers[:-1]
        spread = heads + tails * _BASE + powers
        yield rows, np.hstack([covered, spread])
