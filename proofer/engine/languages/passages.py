"""Where a book leaves its own languages: for a page, a paragraph or a quotation of a few words.

Each word has evidence for each language, and a change of language has a cost, which is low at a
page's edge or a quotation mark and high between two words of one phrase. Viterbi's algorithm
finds the best path. In `as he put it, un mauvais quart d'heure, and`, the five French words gain
about 18 nats over English, and the changes at the two commas cost 14.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import look_up
from proofer.engine.jit import lean
from proofer.engine.languages.description import UNKNOWN_LANGUAGE
from proofer.engine.languages.entries import CAPITAL, LOWER, keyed
from proofer.engine.languages.language import Language
from proofer.engine.languages.profiles import evidence_of, weighed
from proofer.engine.strings import numbered, pack, where_char
from proofer.engine.text.tokens import WORD

_WORDS = re.compile(f"({WORD.pattern})")
# What a change of language costs in nats, by what stands between two words. The first fit counts.
_CHANGES = [
    (re.compile(r"\f|\n\s*\n"), 4.0),
    (re.compile(r"""["“”„«»]|\s[‘'_(]|[’'_)][\s.,;:]"""), 5.0),
    (re.compile(r"[.!?:;]\s|[—–]"), 6.0),
    (re.compile(r",\s|\n"), 7.0),
    (re.compile(r"\s"), 9.0),
]
_PAGE_CHANGE, _INNER_CHANGE = 4.0, 15.0
_MOST_GAIN = np.array([0, 1.0, 2.5, 4.0, 5.0, 6.0])  # by length: specks are read as short words
_NAME_WEIGHT = 0.4  # names are foreign in any text
# By length. Garbled or letter-spaced print is in no known language either, but its words are short.
_UNPROFILED_COST = np.array([3.0, 3.0, 2.0, 1.0, 0.5, 0.5])


class Passage(NamedTuple):
    document: int
    start: int  # at its first word
    end: int  # after its last
    language: str  # a code, which need not be one of ours, or `UNKNOWN_LANGUAGE`


def foreign_passages(texts: Sequence[str], languages: Sequence[Language]) -> list[Passage]:
    """What is in none of `languages`, in order. Without any language, nothing is foreign."""
    parts = _WORDS.split("\f".join(texts))
    if not languages or len(parts) == 1:
        return []
    bounds = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
    starts, ends = bounds[:-1:2], bounds[1::2]
    document_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    document = np.searchsorted(document_starts, starts, "right") - 1

    forms, form = numbered(parts[1::2])
    codes, gains = _gains(forms, languages)
    gaps, gap = numbered(parts[:-1:2])
    changes = np.array(list(map(_change_cost, gaps)), np.float32)[gap]
    changes[0] = _PAGE_CHANGE
    path = np.zeros(len(form), np.int64)
    changed = np.zeros((len(form), len(codes)), np.bool_)
    _decode(gains, form, changes, np.zeros(len(codes)), changed, path)

    firsts = np.flatnonzero(np.diff(path, prepend=-1) | np.diff(document, prepend=-1))
    lasts = np.append(firsts[1:], len(path)) - 1
    shift = document_starts[document[firsts]]
    runs = [document[firsts], starts[firsts] - shift, ends[lasts] - shift, path[firsts]]
    return [
        Passage(page, start, end, codes[state])
        for page, start, end, state in np.column_stack(runs).tolist()
        if state
    ]


def _gains(forms: list[str], languages: Sequence[Language]) -> tuple[list[str], Array]:
    """The other languages, and each form's evidence for them against the book's, in column 0."""
    words, word = numbered(keyed("\n".join(forms)).split("\n"))
    codes, values, background = evidence_of(words)
    codes = [*codes, UNKNOWN_LANGUAGE]
    is_own = np.isin(codes, [language.code for language in languages])
    own = values[:, is_own].max(axis=1, initial=-np.inf)
    for language in languages:
        costs, tags = look_up(language.words, language.modernised("\n".join(words)).split("\n"))
        listed = np.where(tags & (LOWER | CAPITAL), np.exp(-costs), 0)
        own = np.maximum(own, weighed(listed, background))

    gains = values[:, ~is_own] - own[:, None]
    lengths = np.minimum(pack(words).lengths, len(_MOST_GAIN) - 1)
    gains[:, -1] -= np.where(values[:, -1] > 0, 0, _UNPROFILED_COST[lengths])
    gains = np.minimum(gains, _MOST_GAIN[lengths, None])[word]
    gains[where_char(str.isupper, pack(forms).initials)] *= _NAME_WEIGHT
    others = [code for code, skipped in zip(codes, is_own, strict=True) if not skipped]
    return ["", *others], np.column_stack([np.zeros(len(forms)), gains]).astype(np.float32)


def _change_cost(gap: str) -> float:
    return next((cost for mark, cost in _CHANGES if mark.search(gap)), _INNER_CHANGE)


@lean
def _decode(
    gains: Array, form: Array, changes: Array, scores: Array, changed: Array, path: Array
) -> None:
    """A path begins and ends in state 0. It enters any state from the best of the word before."""
    for state in range(1, len(scores)):
        scores[state] = -np.inf
    best = 0
    for word in range(len(form)):
        path[word], entry = best, scores[best] - changes[word]
        best = 0
        for state in range(len(scores)):
            changed[word, state] = scores[state] < entry
            scores[state] = max(scores[state], entry) + gains[form[word], state]
            if scores[state] > scores[best]:
                best = state
    state = best if scores[best] - _PAGE_CHANGE > scores[0] else 0
    for word in range(len(form) - 1, -1, -1):
        path[word], state = state, path[word] if changed[word, state] else state
