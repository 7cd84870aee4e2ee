"""One word list from two packages: wordfreq's frequencies and simplemma's inflected forms."""

import gzip
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages.build.suspects import overshadowed
from proofer.engine.languages.description import Description, package_folder
from proofer.engine.languages.entries import COUNTED, LOWER, SUSPECT, Entries
from proofer.engine.strings import where_true
from proofer.errors import ProoferError
from proofer.progress import Progress

_UNSEEN_SHARE = 0.3  # of a lemma's frequency, for its forms that were never counted


def read_frequencies(code: str, size: str) -> dict[str, float]:
    """The share of running text that each word has, commonest first, case-folded (ß is ss)."""
    frequencies: dict[str, float] = {}
    for share, words in _bands(code, size):
        frequencies.update(zip(words, repeat(share)))
    return frequencies


def common_words(code: str, most: int) -> tuple[list[str], Array]:
    """About `most` of the commonest words that are all letters, with their costs."""
    words: list[str] = []
    shares: list[float] = []
    for share, band in _bands(code, "small"):
        words += filter(str.isalpha, band)
        shares += repeat(share, len(words) - len(shares))
        if len(words) >= most:
            break
    return words, -np.log(shares)


def _bands(code: str, size: str) -> Iterator[tuple[float, list[str]]]:
    """wordfreq's own reader takes longer to import than this takes to read the head of every list.

    A file is a header and then a list of words for each centibel of frequency, from 0 downwards.
    """
    import msgpack  # type: ignore[import-untyped, unused-ignore]

    sizes = ("large", "small") if size == "best" else (size,)
    paths = [package_folder("wordfreq") / "data" / f"{each}_{code}.msgpack.gz" for each in sizes]
    if not (path := next(filter(Path.is_file, paths), None)):
        raise ProoferError(f"wordfreq has no {size} list for {code!r}. Correct language.toml.")
    with gzip.open(path) as file:
        bands = msgpack.Unpacker(file, read_size=1 << 14)
        bands.read_array_header()
        bands.skip()
        for centibels, words in enumerate(bands):
            yield 10 ** (-centibels / 100), words


def counted_entries(description: Description, size: str) -> Entries:
    frequencies = read_frequencies(description.origins.frequencies, size)
    words = list(filter(description.word_pattern().fullmatch, frequencies))
    return Entries.of(words, -np.log(list(map(frequencies.__getitem__, words))), COUNTED)


def published_entries(description: Description, task: str, progress: Progress) -> Entries:
    from proofer.engine.languages.build.forms import read_forms

    origins = description.origins
    if not origins.forms:
        return counted_entries(description, origins.frequency_list)
    words, lemmas, tags = read_forms(origins.forms, description.alphabet + description.loan_letters)
    sizes = np.bincount(lemmas)
    forms = Entries(words, np.log(sizes[lemmas] * len(sizes)), tags)
    rows, twins = forms.unmarked(origins.optional_marks)
    if len(rows):
        forms, lemmas = Entries.joined([forms, twins]), np.append(lemmas, lemmas[rows])
    if not origins.frequencies:
        return forms

    progress(task, 0.3)
    counted = counted_entries(description, origins.frequency_list).with_letters_as(np.uint16)
    rows = _rows_in(counted, forms)
    forms.costs[:] = _form_costs(
        np.append(counted.costs, np.inf)[rows], lemmas, counted.costs.max()
    )
    forms.tags[rows >= 0] |= COUNTED

    progress(task, 0.5)
    curated = np.zeros(len(counted.tags) + 1, np.uint8)
    np.bitwise_or.at(curated, rows, forms.tags)
    curated[-1] = 0
    extra = counted.take(np.flatnonzero(curated[:-1] == 0))
    extra.tags[overshadowed(extra, counted)] |= SUSPECT
    extra.tags[_invariable(extra, origins.invariable.split())] = LOWER | COUNTED
    # её is as good as ее, though the curated list may have only the latter.
    rows, twins = extra.unmarked(origins.optional_marks)
    vouched = curated[_rows_in(counted, twins)]
    extra.tags[rows] = np.where(vouched, vouched, extra.tags[rows])
    return Entries.joined([forms, extra])


def _invariable(entries: Entries, patterns: list[str]) -> Array:
    """The rows that are named, and those that fit a pattern such as *ment and are not suspect."""
    if not patterns:
        return np.zeros(0, np.int64)
    words = entries.strings()
    endings = tuple(pattern[1:] for pattern in patterns if pattern.startswith("*"))
    regular = where_true(lambda word: word.endswith(endings), words) & (entries.tags & SUSPECT == 0)
    return np.flatnonzero(regular | where_true(set(patterns).__contains__, words))


def _rows_in(counted: Entries, asked: Entries) -> Array:
    """Where `counted` has each word, or -1."""
    from proofer.engine.languages.build.forms import folded_hashes

    keys, wanted = folded_hashes(counted.words), folded_hashes(asked.words)
    order = np.argsort(keys)
    rows = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    return np.where(keys[rows] == wanted, rows, -1)


def _form_costs(counted: Array, lemmas: Array, dearest: float) -> Array:
    """A form that was never counted is rarer than any that was, and follows its lemma.

    If the counted forms of a lemma with 30 forms make up 1e-6 of all text, each other form gets
    0.3 * 1e-6 / 30, or half the frequency of the rarest counted word if that is less.
    """
    masses = np.bincount(lemmas, np.exp(-counted)) + np.exp(-dearest)
    unseen = -np.log(_UNSEEN_SHARE * masses / np.bincount(lemmas))
    # Whole nats, so that more inflected endings can share their states in the automaton.
    rounded = np.round(np.maximum(unseen, dearest + np.log(2)))
    return np.where(counted < np.inf, counted, rounded[lemmas])
