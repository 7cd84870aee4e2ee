"""Which language a text is in, judged from a sample, without compiling any dictionary.

Each language has a small profile: its commonest words, and the letter trigrams in them. The
trigrams carry the words that are misread, inflected or spelled the old way.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages.cache import Arrays, cached_arrays
from proofer.engine.languages.description import Description, describe, known_codes
from proofer.engine.languages.entries import Entries, keyed
from proofer.engine.languages.recipes import common_entries, version_of
from proofer.engine.languages.sources import user_sources
from proofer.engine.strings import pack, unpack

DEFAULT = "en"  # for a text with no letters that any language has

_WORD = re.compile(r"[^\W\d_]+")
_PASSAGES, _PASSAGE_SIZE = 120, 250
_PHRASE_SIZE = 6  # words that are taken to share a language
_SECOND_SHARE, _GUEST_SHARE = 0.1, 0.03  # of the phrases, for another language to be named
_SCRIPT_SHARE = 0.02
_CLEAR_LEAD = 12.0  # in nats, by which such a phrase must beat the main language
_LISTED_SHARE = 0.7  # of running text, in a profile's words
_MOST_DAMAGE = 10.0  # in nats, that one word can do to a language
_SLOTS = 1 << 17
_SMOOTHING = 8.0
_LETTERS = 60


def detect_language(text: str) -> str:
    """A code such as `bg`, or `bg+en` for a mixed text, the main language first."""
    words = _WORD.findall(keyed(_sample(text)))
    # Languages of another script need no profile, which saves making one on a first run.
    letters = Counter("".join(words))
    languages = [
        language
        for language in map(describe, known_codes())
        if sum(letters[letter] for letter in language.alphabet) > _SCRIPT_SHARE * letters.total()
    ]
    if not languages:
        return DEFAULT
    distinct, rows = np.unique(words, return_inverse=True)
    costs = np.array([_costs(language, distinct.tolist()) for language in languages])
    damage = np.minimum(costs - costs.min(axis=0), _MOST_DAMAGE)[:, rows]
    phrases = np.add.reduceat(damage, np.arange(0, len(words), _PHRASE_SIZE), axis=1)

    # A word or two could be anything, so the languages that users mostly bring start ahead.
    totals = phrases.sum(axis=1) + [_MOST_DAMAGE * language.quoted_only for language in languages]
    main = int(totals.argmin())
    clear = phrases[main] - phrases.min(axis=0) > _CLEAR_LEAD
    votes = np.bincount(phrases.argmin(axis=0)[clear], minlength=len(languages))
    codes = [languages[main].code]
    for number in np.argsort(-votes, kind="stable"):
        other = languages[number]
        share = _GUEST_SHARE if other.code in languages[main].guests else _SECOND_SHARE
        if votes[number] >= max(2, share * len(clear)) and not other.quoted_only:
            codes.append(other.code)
    return "+".join(codes)


def _sample(text: str) -> str:
    step = len(text) // _PASSAGES
    if step <= _PASSAGE_SIZE:
        return text
    return " ".join(text[start : start + _PASSAGE_SIZE] for start in range(0, len(text), step))


def _costs(language: Description, words: list[str]) -> Array:
    sources = [] if language.origins.has_words else user_sources(language.code)
    profile = cached_arrays(
        f"{language.code}-profile-{version_of(language, sources)}",
        lambda: _profile(common_entries(language, sources)),
    )
    if not len(profile["words"]):
        return np.full(len(words), 1e9)
    words = language.modernised("\n".join(words).casefold()).split("\n")
    hashes = _hashes(words)
    place = np.minimum(np.searchsorted(profile["words"], hashes), len(profile["words"]) - 1)
    listed = np.where(profile["words"][place] == hashes, profile["costs"][place], np.inf)

    slots, owner = _slots(words)
    counts = profile["counts"][slots]
    chance = np.full(len(owner), 1 / _LETTERS)
    for history, gram in counts.reshape(3, 2, -1):
        chance = (np.minimum(gram, history) + _SMOOTHING * chance) / (history + _SMOOTHING)
    spelled = np.bincount(owner, np.log(chance), len(words))
    costs: Array = -np.logaddexp(np.log(_LISTED_SHARE) - listed, np.log1p(-_LISTED_SHARE) + spelled)
    return costs


def _profile(entries: Entries) -> Arrays:
    words, costs = [word.casefold() for word in unpack(entries.words)], entries.costs
    hashes = _hashes(words)
    order = np.lexsort((costs, hashes))
    # Halfway between counting each word once and counting it as often as it occurs.
    weights = np.exp(-costs / 2)
    slots, owner = _slots(words)
    weights = (weights * len(words) / weights.sum())[owner]
    return {
        "words": hashes[order],
        "costs": costs[order].astype(np.float32),
        "counts": np.bincount(slots.ravel(), np.tile(weights, 6), _SLOTS).astype(np.float32),
    }


def _hashes(words: Sequence[str]) -> Array:
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


def _slots(words: Sequence[str]) -> tuple[Array, Array]:
    """Where the counts lie for each letter and word end, and the word that it belongs to.

    The rows are a history and that history with the letter, for histories of 0, 1 and 2 letters.
    """
    chars = pack(["  ", *(word + "  " for word in words)]).chars.astype(np.uint64)
    first, second, letter = chars[:-2], chars[1:-1], chars[2:]
    owner = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    real = (letter != ord(" ")) | (second != ord(" "))
    histories = [letter * 0 + 1, second << 1, (first << 22) + (second << 1)]
    grams = np.array([gram for past in histories for gram in (past, past + (letter << 43))])
    slots = (grams[:, real] * np.uint64(0x9E3779B97F4A7C15) >> 40) % _SLOTS
    return slots.astype(np.int64), owner[real]
