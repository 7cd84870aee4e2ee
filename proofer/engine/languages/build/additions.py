"""The words of the user's dictionaries, and how likely each is."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages.analysers import hunspell_forms
from proofer.engine.languages.entries import (
    ADDED,
    CAPITAL,
    COUNTED,
    ENTRY,
    LOWER,
    Entries,
    keyed,
    words_in,
)
from proofer.engine.languages.sources import LIST_KINDS, Source

# A short text or list says little, so its counts are set against this much unseen text.
_UNSEEN_BESIDE_A_DICTIONARY = 100_000
_UNSEEN_ALONE = 1_000
_LISTED_RARITY = 5  # a word with no count, against one that was counted once
_MOST_HUNSPELL_FORMS = 2_000_000


def added_entries(sources: Sequence[Source], alone: bool) -> Entries:
    """`alone` says that the language has no other words."""
    unseen = _UNSEEN_ALONE if alone else _UNSEEN_BESIDE_A_DICTIONARY
    # Texts are pooled, so that many small ones weigh as much as one large one.
    texts = (written_words(source) for source in sources if source.kind == "text")
    parts = [_counted(Counter(chain.from_iterable(texts)), unseen)]
    for source in sources:
        if source.kind == "hunspell":
            parts.append(_listed(written_words(source), unseen))
        elif source.kind in LIST_KINDS:
            rows = _rows(source)
            counts = Counter({word: float(count) for word, _, count in rows if count})
            listed = [word for word, _, count in rows if not count]
            for part in _counted(counts, unseen), _listed(listed, unseen):
                if source.kind == "names":
                    part.tags[:] = part.tags & COUNTED | CAPITAL | ADDED
                parts.append(part)
    return Entries.joined(parts)


def written_words(source: Source) -> list[str]:
    """In their own case, and as often as the source has them."""
    if source.kind == "text":
        return words_in(source.data.decode())
    if source.kind == "hunspell":
        forms = filter(ENTRY.fullmatch, hunspell_forms(source))
        return list(islice(forms, _MOST_HUNSPELL_FORMS))
    return [word for word, _, _ in _rows(source)] if source.kind in LIST_KINDS else []


def _rows(source: Source) -> list[tuple[str, str, str]]:
    return [line.partition("\t") for line in source.data.decode().splitlines()]


def _counted(counts: Counter[str], unseen: int) -> Entries:
    words = list(counts)
    keys = list(map(keyed, words))
    # "The" and "the" are one word, and share their counts.
    totals: Counter[str] = Counter()
    for key, count in zip(keys, counts.values(), strict=True):
        totals[key] += count
    costs = np.log((counts.total() + unseen) / np.array([totals[key] for key in keys], float))
    entries = Entries.of(keys, costs, ADDED | COUNTED)
    entries.tags[:] |= _cases(words)
    return entries


def _listed(words: list[str], unseen: int) -> Entries:
    costs = np.full(len(words), np.log(_LISTED_RARITY * (len(words) + unseen)))
    entries = Entries.of(list(map(keyed, words)), costs, ADDED)
    entries.tags[:] |= _cases(words)
    return entries


def _cases(words: list[str]) -> Array:
    return np.array([LOWER if word == word.lower() else CAPITAL for word in words], np.uint8)
