"""How much of a text each dictionary knows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import Automaton, build_packed, look_up
from proofer.engine.languages import SUSPECT, Language
from proofer.engine.languages.build.additions import added_entries
from proofer.engine.languages.build.recipes import automaton_in
from proofer.engine.languages.entries import words_in
from proofer.errors import ProoferError


class Share(NamedTuple):
    dictionary: str
    words: float  # of the running words
    distinct: float


class Coverage(NamedTuple):
    words: int
    distinct: int
    shares: list[Share]  # the last is for all together
    unknown: list[tuple[str, int]]  # the commonest first


def measure_coverage(languages: Sequence[Language], texts: Iterable[str]) -> Coverage:
    """Hyphenated compounds count as their parts, and case is ignored."""
    counts = Counter(
        part for text in texts for word in words_in(text) for part in word.lower().split("-")
    )
    if not counts:
        raise ProoferError("there are no words to look up. Give a text.")
    words, weights = list(counts), np.array(list(counts.values()))
    rows = [row for language in languages for row in _verdicts(language, words)]
    known = np.any([found for _, found in rows], axis=0)
    shares = [
        Share(name, float(np.average(found, weights=weights)), float(found.mean()))
        for name, found in [*rows, ("all together", known)]
    ]
    unknown = Counter({words[row]: counts[words[row]] for row in np.flatnonzero(~known)})
    return Coverage(counts.total(), len(words), shares, unknown.most_common())


def _verdicts(language: Language, words: list[str]) -> Iterator[tuple[str, Array]]:
    spellings = words, [language.modernised(word) for word in words]

    def listed(automaton: Automaton) -> Array:
        tags = np.array([look_up(automaton, spelling)[1] for spelling in spellings])
        found: Array = ((tags > 0) & (tags & SUSPECT == 0)).any(axis=0)
        return found

    if len(language.shipped["label"]):
        yield language.name, listed(automaton_in(language.shipped))
    for source in language.sources:
        if source.kind != "hfstol":
            yield source.name, listed(build_packed(*added_entries([source], alone=True)))
    if (accepted := language.accepts(words)) is not None:
        yield f"{language.name} analysers", accepted
