"""The likelier forms of a grammar that allows billions, each with an estimated probability.

A form costs what its stem and its endings do. The stem кудо costs by how frequent its Russian gloss
is. Its ending -со adds 1.2 nats for the tag `loc` and 0.5 for two letters, and a further -нзо adds
0.3 for `3sg` and 0.75. Endings are chained until they pass a budget, and then scaled to sum to one.
"""

import math
import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from proofer.engine.languages.build.published import read_frequencies
from proofer.engine.languages.description import Description
from proofer.engine.languages.entries import CAPITAL, LOWER, Entries
from proofer.engine.languages.grammar import Affix, Grammar, Stem, Test, load_grammar

DEAREST_FORM = 17.0
_CHEAP_STEM = 9.0  # few stems cost less, so dearer endings than this leaves room for are dropped
_BATCH = 1000  # stems whose forms are held as strings at one time
_LETTER_COST = 0.25
_VARIANT_COST = 1.0
_UNGLOSSED = 3e-7  # the frequency of a gloss too rare to be listed
_GLOSS_WEIGHT = 0.6  # a translation is only a hint
_STEM_LETTER_COST = 0.2

Endings = list[tuple[float, str]]


def inflected_entries(description: Description, dearest: float = DEAREST_FORM) -> Entries:
    origins = description.origins
    grammar = load_grammar(origins.grammar)
    inflector = _Inflector(grammar, origins.tag_costs, round(dearest - _CHEAP_STEM))
    is_word = description.word_pattern().fullmatch
    stems = [stem for stem in grammar.stems if is_word(stem.text)]
    priced = list(zip(stems, _stem_costs(stems, inflector, origins.glosses), strict=True))
    batches = (priced[start : start + _BATCH] for start in range(0, len(priced), _BATCH))
    entries = Entries.joined([_forms(batch, inflector, dearest) for batch in batches])
    twins = entries.unmarked(origins.optional_marks)[1]
    return Entries.joined([entries, twins._replace(costs=twins.costs + _VARIANT_COST)])


def _forms(stems: list[tuple[Stem, float]], inflector: "_Inflector", dearest: float) -> Entries:
    words: list[str] = []
    costs: list[float] = []
    tags = bytearray()
    for stem, cost in stems:
        endings, ending_costs = inflector.endings(stem)
        kept = max(1, bisect(ending_costs, dearest - cost))
        forms = [stem.text + ending for ending in endings[:kept]]
        words += forms
        costs += [cost + ending_cost for ending_cost in ending_costs[:kept]]
        tags += bytes([LOWER if stem.lemma.islower() else CAPITAL]) * len(forms)
    return Entries.of(words, np.array(costs), np.array(tags))


class _Inflector:
    """Stems that pass the same tests take the same endings, so each set is worked out once."""

    def __init__(self, grammar: Grammar, tag_costs: Mapping[str, float], budget: int) -> None:
        self._paradigms, self._budget = grammar.paradigms, budget
        self.tag_cost = cache(lambda tags: sum(tag_costs.get(tag, 0) for tag in tags.split(",")))
        self._tests = cache(self._relevant_tests)
        self._chains: dict[object, Endings] = {}
        self._normalised: dict[object, tuple[list[str], list[float]]] = {}

    def endings(self, stem: Stem) -> tuple[list[str], list[float]]:
        """Cheapest first, with probabilities that sum to one."""
        key = self._situation(stem, stem.text, stem.paradigms)
        if key not in self._normalised:
            found = self._chain(stem, stem.text, stem.paradigms, self._budget)
            total = math.log(sum(math.exp(-cost) for cost, _ in found) or 1)
            self._normalised[key] = [text for _, text in found], [c + total for c, _ in found]
        return self._normalised[key]

    def _situation(self, stem: Stem, previous: str, paradigms: tuple[str, ...]) -> object:
        subjects = {"prev": previous, "stem": stem.text, "lex": stem.lemma}
        failed = [not test.search(subjects[on]) for on, test in self._tests(paradigms)]
        return paradigms, stem.number, *failed

    def _relevant_tests(self, paradigms: tuple[str, ...]) -> set[Test]:
        """Those that can tell apart two words which reach these paradigms."""
        tests = set()
        for affix in self._affixes(paradigms):
            later = self._tests(affix.paradigms)
            tests |= {(on, test) for on, test in affix.tests if on != "next"}
            tests |= {(on, test) for on, test in later if on != "prev" or not affix.text}
        return tests

    def _affixes(self, paradigms: tuple[str, ...]) -> Iterator[Affix]:
        return (affix for name in paradigms for affix in self._paradigms.get(name, ()))

    def _chain(self, stem: Stem, previous: str, paradigms: tuple[str, ...], budget: int) -> Endings:
        if not paradigms:
            return [(0, "")]
        key = self._situation(stem, previous, paradigms), budget
        if key in self._chains:
            return self._chains[key]
        found: dict[str, float] = {}
        for affix in self._affixes(paradigms):
            own = self.tag_cost(affix.tags) + _LETTER_COST * len(affix.text)
            own += _VARIANT_COST * min(affix.rank, 2)
            if own >= budget or affix.text.startswith("-") or not affix.follows(stem, previous):
                continue
            left = math.ceil(budget - own)
            for cost, rest in self._chain(stem, affix.text or previous, affix.paradigms, left):
                if own + cost >= budget:
                    break
                if own + cost < found.get(affix.text + rest, budget) and affix.precedes(rest):
                    found[affix.text + rest] = own + cost
        self._chains[key] = sorted(zip(found.values(), found, strict=True))
        return self._chains[key]


def _stem_costs(stems: list[Stem], inflector: _Inflector, gloss_language: str) -> list[float]:
    frequencies = read_frequencies(gloss_language, "small")

    def gloss_cost(gloss: str) -> float:
        senses = re.split("[,;()]", gloss.lower())
        frequency = max(frequencies.get(sense.strip(), _UNGLOSSED) for sense in senses)
        return -_GLOSS_WEIGHT * math.log(frequency)

    costs = np.array(
        [
            gloss_cost(stem.gloss)
            + inflector.tag_cost(stem.tags)
            + _VARIANT_COST * min(stem.rank, 2)
            + _STEM_LETTER_COST * len(stem.text)
            for stem in stems
        ]
    )
    normalised: list[float] = (costs + np.log(np.exp(-costs).sum())).tolist()
    return normalised
