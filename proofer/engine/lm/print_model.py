"""A model of running print: its words with their case, and their sequences with punctuation.

There are two trigram models, of words and of word classes. The classes (see `endings`) speak for
the words that the text never had. Both use absolute discounting. Say that `of` was followed 100
times by `the`, and once each by 100 words too rare to keep. Then `of the` is stored as
(100 - 0.85) / 200, and `of` keeps the other half to share out as the dictionaries would.

No word is stored, only a 24-bit fingerprint of each sequence and 8 bits of cost. They lie in
buckets of one cache line, and a full bucket drops its rarest entries.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable

from proofer.engine.arrays import Array, offsets_of
from proofer.engine.jit import helper, int64, lean
from proofer.engine.languages import Language, cached_arrays, data_folder
from proofer.engine.languages.cache import digest
from proofer.engine.lm.ngrams import SCATTER, class_sequence, endings, extend, hashes, running
from proofer.engine.text.tokens import Tokens

FILE = "print.npy"
BACKOFF, _TITLE, _SIZE = 1, 2, 3  # these end the keys of what is not a sequence

_SLOTS, _LOAD = 16, 0.93
_STEP = 0.1  # nats
_CHANCES = np.exp(-_STEP * np.arange(256))
_DISCOUNT = 0.85
_GREATEST_ODDS = 1e4
# The most entries of each kind, which keeps a table under 10 MB.
_WORDS, _SEQUENCES, _CLASS_SEQUENCES = 110_000, (700_000, 600_000), (110_000, 280_000)


class _Entries(NamedTuple):
    keys: Array
    chances: Array
    counts: Array


def print_model_of(language: Language) -> Array:
    """The shipped table; or one of the text that the user added, which may be none."""
    if (path := data_folder() / language.code / FILE).is_file():
        return np.asarray(np.load(path, "c"))
    if not language.texts:
        return build_table([])
    name = f"{language.code}-print-{digest(language.texts)}"
    return np.array(cached_arrays(name, lambda: {"table": build_table(language.texts)})["table"])


def build_table(works: Sequence[str]) -> Array:
    if not works:
        return np.zeros((0, _SLOTS), np.uint32)
    words, classes, inner, titled = [], [], [], []
    for work in works:
        tokens = Tokens.of([work])
        word = hashes([word.lower() for word in tokens.words])[tokens.word]
        title = np.array([word[:1].isupper() for word in tokens.words], np.bool_)[tokens.word]
        inside = ~tokens.opens_sentence & (np.roll(tokens.lines_after, 1) == 0)
        words.append(running(word, tokens.mark))
        classes.append(class_sequence(endings(tokens.words)[tokens.word], tokens.mark))
        inner.append(word[inside])
        titled.append(title[inside])
    size = _Entries(np.array([_SIZE]), np.array([1 / (1 + sum(map(len, words)))]), np.array([1e9]))
    parts = [size, _title_odds(np.concatenate(inner), np.concatenate(titled))]
    for sequences, most in (words, _SEQUENCES), (classes, _CLASS_SEQUENCES):
        for order, most_kept in enumerate((_WORDS, *most), 1):
            parts += _estimate(sequences, order, most_kept)
    return _table_of(_Entries(*map(np.concatenate, zip(*parts, strict=True))))


def _estimate(works: Sequence[Array], order: int, most: int) -> Iterator[_Entries]:
    """The commonest sequences of this length, and what each of their histories has left."""
    by_work = []
    for work in works:
        *earlier, last = (work[at : max(at, len(work) - order + 1 + at)] for at in range(order))
        histories = reduce(extend, earlier) if earlier else np.zeros_like(last)
        keys = extend(histories, last) if earlier else last
        keys, first, counts = np.unique(keys, return_index=True, return_counts=True)
        by_work.append((keys, histories[first], counts))
    keys, histories, counts = map(np.concatenate, zip(*by_work, strict=True))
    keys, first, place = np.unique(keys, return_index=True, return_inverse=True)
    counts, spread = np.bincount(place, counts), np.bincount(place)
    histories, history = np.unique(histories[first], return_inverse=True)
    totals = np.bincount(history, counts)
    # What only one of many works has is mostly its names, and its slips.
    useful = np.flatnonzero((counts > 1) & (spread > (len(works) > 10)))
    kept = useful[np.argsort(-(counts * spread)[useful], kind="stable")[:most]]
    chances = (counts[kept] - _DISCOUNT) / totals[history[kept]]
    yield _Entries(keys[kept], chances, counts[kept])
    if order > 1:
        taken = np.bincount(history[kept], chances, len(totals))
        used = np.flatnonzero(taken)
        yield _Entries(extend(histories[used], BACKOFF), 1 - taken[used], 10 * totals[used])


def _title_odds(words: Array, titled: Array) -> _Entries:
    keys, place, counts = np.unique(words, return_inverse=True, return_counts=True)
    kept = np.argsort(-counts, kind="stable")[: min(_WORDS // 2, np.count_nonzero(counts > 4))]
    titles, counts = np.bincount(place, titled)[kept], counts[kept]
    odds = ((titles + 0.3) / (counts - titles + 0.3)).clip(1 / _GREATEST_ODDS, _GREATEST_ODDS)
    return _Entries(extend(keys[kept], _TITLE), odds / _GREATEST_ODDS, counts)


@register_jitable
def _place_of(key: Any, buckets: int) -> tuple[Any, Any]:
    """A key's bucket, and its fingerprint, which is never 0. Works on numbers and on arrays."""
    scattered = (key ^ (key >> 31)) * SCATTER
    return ((scattered >> 33 & 0x7FFFFFFF) * buckets) >> 31, (scattered >> 9 & 0xFFFFFF) | 1


def _table_of(entries: _Entries) -> Array:
    table = np.zeros((1 + int(len(entries.keys) / _LOAD / _SLOTS), _SLOTS), np.uint32)
    bucket, fingerprint = _place_of(entries.keys, len(table))
    cells = fingerprint << 8 | np.rint(-np.log(entries.chances) / _STEP).clip(0, 255).astype(int)
    order = np.lexsort((-entries.counts, bucket))
    slot = np.arange(len(order)) - offsets_of(bucket, len(table))[bucket[order]]
    table[bucket[order[slot < _SLOTS]], slot[slot < _SLOTS]] = cells[order[slot < _SLOTS]]
    return table


@helper
def chance_of(table: Array, key: int) -> float:
    """What the table holds for a key, or 0. It must not be empty."""
    bucket, fingerprint = _place_of(key, len(table))
    found = 0
    for slot in range(_SLOTS):  # no early way out, so that it is one vector comparison
        cell = int64(table[bucket, slot])
        found = max(found, cell if cell >> 8 == fingerprint else 0)
    chance: float = _CHANCES[found & 255] if found else 0.0
    return chance


def chances_of(table: Array, keys: Array) -> Array:
    chances = np.zeros(len(keys))
    if len(table):
        _look_up(table, keys, chances)
    return chances


@lean
def _look_up(table: Array, keys: Array, chances: Array) -> None:
    for row in range(len(keys)):
        chances[row] = chance_of(table, keys[row])


def title_shares(table: Array, words: Array) -> Array:
    """How often each hashed word has a capital inside a sentence. NaN where that is not known."""
    odds = _GREATEST_ODDS * chances_of(table, extend(words, _TITLE))
    return np.where(odds > 0, odds / (1 + odds), np.nan)


def words_in(table: Array) -> float:
    """The size of the text that it was made from."""
    return float(1 / chances_of(table, np.array([_SIZE]))[0]) if len(table) else 0
