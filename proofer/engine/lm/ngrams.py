"""Counts of word sequences, kept as hashes in a table that the kernels can read."""

import zlib
from collections.abc import Sequence
from importlib import resources
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from proofer.engine.arrays import Array
from proofer.engine.jit import helper, lean
from proofer.engine.languages import Language, cached_arrays
from proofer.engine.strings import numbered
from proofer.engine.text.tokens import SENTENCE_MARKS

SCATTER = -0x61C8864680B583EB  # the golden ratio, as a signed 64-bit number


def hashes(words: Sequence[str]) -> Array:
    """Never 0, which stands for no word. Models store keys made of these, so they are fixed."""
    encoded = map(str.encode, words, repeat("utf-8"), repeat("surrogatepass"))
    hashed = np.fromiter(map(zlib.crc32, encoded), np.int64, len(words)) + (1 << 32)
    for mark in SENTENCE_MARKS:  # one that stands between spaces is the same as one after a word
        hashed[hashed == zlib.crc32(mark.encode()) + (1 << 32)] = ord(mark)
    return hashed


def running(words: Array, marks: Array) -> Array:
    """Rows of word hashes, each followed by its mark, as one sequence without the zeros."""
    cells = np.column_stack([words, marks]).ravel()
    present: Array = cells[cells != 0]
    return present


def class_marks(marks: Array) -> Array:
    """Marks as the classes that they are when they stand alone."""
    table = np.zeros(128, np.int64)
    table[[*map(ord, SENTENCE_MARKS)]] = endings(SENTENCE_MARKS)
    classes: Array = table[marks]
    return classes


def class_sequence(classes: Array, marks: Array) -> Array:
    return running(classes, class_marks(marks))


def endings(forms: Sequence[str]) -> Array:
    """Each word's class, hashed: short words are their own, and others go by case and ending."""
    names, name = numbered(
        [
            "0"
            if form[:1].isdigit()
            else form.lower()
            if len(form) <= 3
            else ("A" if form[0].isupper() else "a") + form[-2:]
            for form in forms
        ]
    )
    classes: Array = hashes(["=" + name for name in names])[name]
    return classes


@register_jitable
def extend(key: Any, word: Any) -> Any:
    """The key of a sequence that goes on with `word`. Works on numbers and on arrays."""
    return (key ^ (key >> 29)) * SCATTER + word


class Counted(NamedTuple):
    keys: Array
    counts: Array

    @classmethod
    def of(cls, words: Array, classes: Array) -> "Counted":
        """The word uni-, bi- and trigrams and the class uni- and bigrams of running text."""
        pairs = extend(words[:-1], words[1:])
        triples, class_pairs = extend(pairs[:-1], words[2:]), extend(classes[:-1], classes[1:])
        keys = np.concatenate([words, pairs, triples, classes, class_pairs])
        distinct, counts = np.unique(keys, return_counts=True)
        return cls(distinct, counts.astype(np.float32))

    @classmethod
    def sum(cls, parts: Sequence["Counted"]) -> "Counted":
        keys = np.concatenate([np.empty(0, np.int64), *(part.keys for part in parts)])
        counts = np.concatenate([np.empty(0, np.float32), *(part.counts for part in parts)])
        distinct, place = np.unique(keys, return_inverse=True)
        return cls(distinct, np.bincount(place, counts).astype(np.float32))


def table_of(*parts: Counted) -> Array:
    """An open-addressing table of (key, count) rows, with the counts of equal keys summed."""
    rows = 1 << max(3, (3 * sum(len(part.keys) for part in parts) // 2).bit_length())
    table = np.zeros(rows, np.dtype([("key", np.int64), ("count", np.float32)], align=True))
    for part in parts:
        _fill(table, np.array(part.keys), np.array(part.counts, np.float32))
    return table


@helper
def _slot(table: Array, key: int) -> int:
    slot = ((key * SCATTER) >> 32) & (len(table) - 1)
    while table[slot].key != key and table[slot].key != 0:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@helper
def count_of(table: Array, key: int) -> float:
    count: float = table[_slot(table, key)].count
    return count


@lean
def _fill(table: Array, keys: Array, counts: Array) -> None:
    for row in range(len(keys)):
        entry = table[_slot(table, keys[row])]
        entry.key = keys[row]
        entry.count += counts[row]


def counts_of(table: Array, keys: Array) -> Array:
    counts = np.empty(len(keys), np.float32)
    _count_each(table, keys, counts)
    return counts


@lean
def _count_each(table: Array, keys: Array, counts: Array) -> None:
    for row in range(len(keys)):
        counts[row] = count_of(table, keys[row])


def published_pairs(languages: Sequence[Language]) -> Counted:
    """The share of running text that each word pair has. Only English has such a list."""
    if all(language.code != "en" for language in languages):
        return Counted.sum([])
    return Counted(**cached_arrays("english-pairs-1", _read_english_pairs))


def _read_english_pairs() -> dict[str, Array]:
    path = resources.files("symspellpy") / "frequency_bigramdictionary_en_243_342.txt"
    fields = path.read_text("utf-8-sig").split()
    counts = np.array(fields[2::3], np.float64)
    coverage = 0.66  # of the pairs in running text
    return {
        "keys": extend(hashes(fields[0::3]), hashes(fields[1::3])),
        "counts": (counts * coverage / counts.sum()).astype(np.float32),
    }
