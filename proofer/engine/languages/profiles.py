"""How strongly a word speaks for each language, judged without compiling any dictionary.

A language's profile is its commonest words, and the letter trigrams in them. The trigrams carry
the words that are misread, inflected or spelled the old way.

A word's evidence for a language is ln(P / B), where P is its probability in that language and B
that in no language in particular: in any of them, or in garbled print. P always holds a share of
B, so that no word can count for much against a language. Thus `which` gives English 3.4 and each
of the others -2.3, `de` gives seven languages about 1, and `tbe` gives none of them much.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, expand
from proofer.engine.languages.build.recipes import common_entries, version_of
from proofer.engine.languages.cache import Arrays, cached_arrays, digest
from proofer.engine.languages.description import Description, known_languages
from proofer.engine.languages.entries import Entries
from proofer.engine.languages.others import Other, other_languages
from proofer.engine.languages.scripts import SCRIPTS, script_numbers
from proofer.engine.languages.sources import Source, user_sources
from proofer.engine.strings import Packed, pack

STRAY_SHARE = 0.1  # of a text's words: names, quotations and misreadings
_RECIPE = "1"  # raise it when the same words would make another profile
_PROFILE_SIZE = 5000  # words
_UNLISTED_SHARE = 0.3  # of running text, outside a profile's words
_SLOTS = 1 << 16
_SMOOTHING = 8.0
_LETTERS = 60
_FEWEST_TO_SPELL = 1000  # with fewer words, a profile's trigrams are helped out by the others'
_GARBLED_SHARE, _GARBLED_LETTER = 0.1, 3.3  # of B, and the cost of each letter there in nats
_LISTED_WEIGHT = 0.03  # in B, of each list of words
_KIN_WORDS, _KIN_SHARE = 30, 0.7
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Evidence(NamedTuple):
    codes: list[str]
    values: Array  # by word and language
    background: Array  # B, by word


@dataclass(frozen=True)
class Profiles:
    """Of all the languages of one script. Those that proofer has come first."""

    codes: list[str]
    arrays: Arrays

    def probabilities(self, words: Packed) -> tuple[Array, Array]:
        """By word and language: from the list of words, and from the trigrams."""
        hashes, keys = _hashes(words), self.arrays["words"]
        first, last = (np.searchsorted(keys, hashes, side) for side in ("left", "right"))
        rows, word = expand(first, last - first)
        listed = np.zeros((len(hashes), len(self.codes)))
        np.maximum.at(listed, (word, self.arrays["language"][rows]), self.arrays["share"][rows])

        trigrams, trigram = np.unique(_trigrams(words), return_inverse=True)
        counts = self.arrays["counts"][_slots(trigrams)].astype(np.float32)
        chance = np.full(counts.shape[1:], 1 / _LETTERS, np.float32)
        for history, gram in counts.reshape(3, 2, *chance.shape):
            chance = (np.minimum(gram, history) + _SMOOTHING * chance) / (history + _SMOOTHING)
        starts = words.offsets[:-1] + np.arange(len(hashes))
        logs = np.add.reduceat(np.log(chance)[trigram], starts).astype(np.float64)
        spelled = np.exp(np.maximum(logs, -600))
        slight = self.arrays["sizes"] < _FEWEST_TO_SPELL
        spelled[:, slight] = (spelled[:, slight] + spelled.mean(axis=1, keepdims=True)) / 2
        return listed, _UNLISTED_SHARE * spelled


def evidence_of(words: Sequence[str], fewest: int = 1) -> Evidence:
    """For lower-case words in plain form. A script with under `fewest` of them is passed over.

    The last column is for a language without a profile, and speaks only if a script has none.
    """
    words = "\n".join(words).casefold().split("\n") if words else []
    packed = pack(words)
    script = script_numbers(np.append(packed.chars, 0)[packed.offsets[:-1] + packed.lengths // 2])
    garbled = _GARBLED_SHARE * np.exp(-np.minimum(_GARBLED_LETTER * packed.lengths + 1, 600))
    ours = known_languages()
    codes: list[str] = []
    columns, background, unknown = [], garbled.copy(), np.zeros(len(words))
    for number in np.flatnonzero(np.bincount(script, minlength=1)[1:] >= fewest).tolist():
        rows = np.flatnonzero(script == number + 1)
        profiles = _profiles(SCRIPTS[number + 1], list(ours.values()))
        if profiles is None:
            unknown[rows] = -np.log(STRAY_SHARE)
            continue
        listed, spelled = profiles.probabilities(packed.take(rows))
        _modernise(profiles, ours, [words[row] for row in rows.tolist()], listed, spelled)
        likelihood = np.zeros((len(words), len(profiles.codes)))
        likelihood[rows] = listed + spelled
        # Garbled print is apt to look like some language, so the best trigrams count for little.
        background[rows] += _LISTED_WEIGHT * listed.sum(axis=1) + spelled.max(axis=1) / 4
        codes += profiles.codes
        columns.append(likelihood)
    likelihoods = np.hstack([np.zeros((len(words), 0)), *columns])
    values = np.column_stack([weighed(likelihoods, background[:, None]), unknown])
    return Evidence(codes, values.astype(np.float32), background)


def weighed(likelihood: Array, background: Array) -> Array:
    """The evidence of words that have this probability in a language."""
    evidence: Array = np.log(STRAY_SHARE + (1 - STRAY_SHARE) * likelihood / background)
    return evidence


def _modernise(
    profiles: Profiles, ours: dict[str, Description], words: list[str], *tables: Array
) -> None:
    """Give each language the better of a word as it stands and without its older letters."""
    text = "\n".join(words)
    asked = [
        (row, column, modern)
        for column, code in enumerate(profiles.codes)
        if code in ours and ours[code].modern_letters
        for row, modern in enumerate(ours[code].modernised(text).split("\n"))
        if modern != words[row] and modern
    ]
    if asked:
        rows, columns, moderns = zip(*asked, strict=True)
        for table, found in zip(tables, profiles.probabilities(pack(moderns)), strict=True):
            table[rows, columns] = np.maximum(
                table[rows, columns], found[range(len(rows)), columns]
            )


def _profiles(script: str, languages: list[Description]) -> Profiles | None:
    others = {code: other for code, other in other_languages().items() if other.script == script}
    ours: dict[Description, list[Source]] = {}
    for language in (each for each in languages if each.script == script):
        if language.origins.frequencies or language.origins.grammar:
            ours[language] = []
            others.pop(language.code, None)
        elif not language.origins.forms and (added := user_sources(language.code)):
            ours[language] = added
    if not ours:
        return None
    versions = [language.code + version_of(language, added) for language, added in ours.items()]
    version = digest([_RECIPE, *versions, repr(others)])
    arrays = cached_arrays(f"profiles-{script}-{version}", lambda: _build(ours, others))
    codes = [*(language.code for language in ours), *others]
    return Profiles([codes[number] for number in arrays["alias"]], arrays)


def _build(ours: dict[Description, list[Source]], others: dict[str, Other]) -> Arrays:
    lists = [common_entries(language, added, _PROFILE_SIZE) for language, added in ours.items()]
    lists += [other.entries(_PROFILE_SIZE) for other in others.values()]
    hashes = [_hashes(entries.words) for entries in lists]
    words, sizes = np.concatenate(hashes), np.array(list(map(len, hashes)))
    order = np.argsort(words)
    return {
        "words": words[order],
        "language": np.repeat(np.arange(len(lists), dtype=np.uint16), sizes)[order],
        "share": np.exp(-np.concatenate([each.costs for each in lists]), dtype=np.float32)[order],
        "counts": np.column_stack(list(map(_counts, lists))),
        "sizes": sizes,
        "alias": _aliases(hashes, [bool(added) for added in ours.values()]),
    }


def _aliases(hashes: list[Array], made_by_user: list[bool]) -> Array:
    """A user's `norsk` takes over the profile of Norwegian, which would otherwise outdo it."""
    alias = np.arange(len(hashes))
    for own in np.flatnonzero(made_by_user):
        shares = np.array([np.isin(each[:_KIN_WORDS], hashes[own]).sum() for each in hashes])
        shares[own] = 0
        if (kin := shares.argmax()) >= len(made_by_user) and shares[kin] >= _KIN_SHARE * _KIN_WORDS:
            alias[kin] = own
    return alias


def _counts(entries: Entries) -> Array:
    # Halfway between counting each word once and counting it as often as it occurs.
    weights = np.exp(-entries.costs / 2)
    weights = np.repeat(weights * len(weights) / (weights.sum() or 1), entries.words.lengths + 1)
    trigrams, trigram = np.unique(_trigrams(entries.words), return_inverse=True)
    counts = np.bincount(
        _slots(trigrams).ravel(), np.tile(np.bincount(trigram, weights), 6), _SLOTS
    )
    return counts.clip(max=np.finfo(np.float16).max).astype(np.float16)


def _hashes(words: Packed) -> Array:
    place = np.arange(len(words.chars)) - np.repeat(words.offsets[:-1], words.lengths)
    powers = np.cumprod(np.full(words.lengths.max(initial=0), _MIXER))
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(words.chars * powers[place])])
    return (np.diff(sums[words.offsets]) * _MIXER >> np.uint64(32)).astype(np.uint32)


def _trigrams(words: Packed) -> Array:
    """For each letter and each word's end, a number that holds it and the two letters before."""
    letter = np.insert(words.chars.astype(np.uint64), words.offsets[1:], 0)
    second = np.roll(letter, 1)
    first = np.roll(letter, 2) * (second > 0)
    trigrams: Array = letter << 43 | first << 22 | second << 1
    return trigrams


def _slots(trigrams: Array) -> Array:
    """Where the counts lie: of a history and of it with the letter, for 0, 1 and 2 letters."""
    letter = trigrams >> 43 << 43
    histories = [trigrams * 0 + 1, trigrams & (1 << 22) - 1, trigrams - letter + 1 + (1 << 21)]
    grams = np.array([gram for past in histories for gram in (past, past + letter + (1 << 63))])
    slots: Array = (grams ^ grams >> 29) * _MIXER >> 48
    return slots.astype(np.int64)
