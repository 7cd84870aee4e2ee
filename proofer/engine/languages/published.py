"""One word list from two packages: wordfreq's frequencies and simplemma's inflected forms."""

import re
from collections.abc import Mapping
from itertools import compress, count, repeat

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages.description import Description
from proofer.engine.languages.entries import CAPITAL, COUNTED, LOWER, SUSPECT, Entries, keyed
from proofer.engine.languages.suspects import overshadowed
from proofer.progress import Progress

_UNSEEN_SHARE = 0.3  # of a lemma's frequency, for its forms that were never counted


def read_frequencies(description: Description, wordlist: str) -> dict[str, float]:
    """The share of running text that each word has, commonest first, case-folded (ß is ss)."""
    import wordfreq

    is_word = word_pattern(description).fullmatch
    path = wordfreq.available_languages(wordlist)[description.origins.frequencies]
    frequencies: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.read_cBpack(path)):
        frequencies.update(zip(filter(is_word, words), repeat(10 ** (-centibels / 100))))
    return frequencies


def word_pattern(description: Description) -> re.Pattern[str]:
    letters = f"[{re.escape(description.alphabet + description.loan_letters)}]++"
    return re.compile(f"{letters}(?:['-]{letters})*")


def published_entries(description: Description, task: str, progress: Progress) -> Entries:
    origins = description.origins
    forms, lemmas, tags = _read_forms(description)
    progress(task, 0.4)
    if not origins.frequencies:
        sizes = np.bincount(lemmas)
        return Entries(forms, np.log(sizes[lemmas] * np.count_nonzero(sizes)), tags)

    frequencies = read_frequencies(description, origins.frequency_list)
    counted, shares = list(frequencies), np.fromiter(frequencies.values(), np.float64)
    row_of = dict(zip(counted, count()))
    folded = "\n".join(forms).casefold().splitlines() if "ß" in description.alphabet else forms
    rows = np.fromiter(map(row_of.get, folded, repeat(-1)), np.int64, len(forms))
    found = rows >= 0
    tags[found] |= COUNTED
    costs = -np.log(_form_shares(np.where(found, shares[rows], 0), lemmas, shares.min()))
    progress(task, 0.5)

    uncurated = np.setdiff1d(np.arange(len(counted)), rows[found], assume_unique=False)
    extra = [counted[row] for row in uncurated.tolist()]
    extra_tags = np.where(overshadowed(counted, shares, uncurated), COUNTED | SUSPECT, COUNTED)
    if origins.optional_marks:
        # её is as good as ее, whichever of the two the curated list has.
        curated = np.zeros(len(counted) + 1, np.uint8)
        np.bitwise_or.at(curated, rows[found], tags[found])
        twins = curated[[row_of.get(word, -1) for word in unmarked(extra, origins.optional_marks)]]
        extra_tags = np.where(twins, twins, extra_tags)
    return Entries(
        forms + extra,
        np.concatenate([costs, -np.log(shares[uncurated])]),
        np.concatenate([tags, extra_tags.astype(np.uint8)]),
    )


def unmarked(words: list[str], marks: Mapping[str, str]) -> list[str]:
    text = "\n".join(words)
    for marked, plain in marks.items():
        text = text.replace(marked, plain)
    return text.splitlines()


def _read_forms(description: Description) -> tuple[list[str], Array, Array]:
    """The curated forms as keys, a number for each one's lemma, and the tag of its case."""
    if not description.origins.forms:
        return [], np.zeros(0, np.int64), np.zeros(0, np.uint8)
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    dictionary = DefaultDictionaryFactory(0).get_dictionary(description.origins.forms)
    written = list(dictionary)
    numbers: dict[str | None, int] = {}
    lemmas = np.fromiter(map(numbers.setdefault, map(dictionary.get, written), count()), np.int64)
    del dictionary, numbers
    tags = np.where(np.fromiter(map(str.islower, written), np.bool_), LOWER, CAPITAL)
    forms = keyed("\n".join(written)).split("\n")
    del written

    sound = np.fromiter(map(bool, map(word_pattern(description).fullmatch, forms)), np.bool_)
    forms, rows = list(compress(forms, sound.tolist())), np.flatnonzero(sound)
    if marks := description.origins.optional_marks:
        plain = unmarked(forms, marks)
        differs = list(map(str.__ne__, forms, plain))
        forms += compress(plain, differs)
        rows = np.concatenate([rows, rows[differs]])
    return forms, lemmas[rows], tags[rows].astype(np.uint8)


def _form_shares(counted: Array, lemmas: Array, rarest: float) -> Array:
    """A form that was never counted is rarer than any that was, and follows its lemma."""
    masses = np.bincount(lemmas, counted) + rarest
    unseen = _UNSEEN_SHARE * masses[lemmas] / np.bincount(lemmas)[lemmas]
    # Whole nats, so that more inflected endings can share their states in the automaton.
    rounded = np.exp(np.round(np.log(np.minimum(unseen, rarest / 2))))
    return np.where(counted > 0, counted, rounded)
