"""The likelier forms of a grammar that allows billions, each with an estimated probability."""

import math
import re
from bisect import bisect
from collections.abc import Mapping
from functools import cache

import numpy as np

from proofer.engine.languages.description import Description
from proofer.engine.languages.entries import CAPITAL, LOWER, Entries
from proofer.engine.languages.grammar import Grammar, Stem, load_grammar
from proofer.engine.languages.published import unmarked, word_pattern

DEAREST_FORM = 17.0
_DEAREST_ENDING = 8.0
_LETTER_COST = 0.25
_VARIANT_COST = 1.0
_UNGLOSSED = 3e-7  # the frequency of a gloss too rare to be listed
_GLOSS_WEIGHT = 0.6  # a translation is only a hint
_STEM_LETTER_COST = 0.2

Endings = dict[str, float]


def inflected_entries(description: Description, dearest: float = DEAREST_FORM) -> Entries:
    origins = description.origins
    grammar = load_grammar(origins.grammar)
    inflector = _Inflector(grammar, origins.tag_costs)
    is_word = word_pattern(description).fullmatch
    stems = [stem for stem in grammar.stems if is_word(stem.text)]
    words: list[str] = []
    costs: list[float] = []
    tags = bytearray()
    for stem, cost in zip(stems, _stem_costs(stems, inflector, origins.glosses), strict=True):
        endings, ending_costs = inflector.endings(stem)
        kept = max(1, bisect(ending_costs, dearest - cost))
        forms = [stem.text + ending for ending in endings[:kept]]
        words += forms
        costs += [cost + ending_cost for ending_cost in ending_costs[:kept]]
        tags += bytes([LOWER if stem.lemma.islower() else CAPITAL]) * len(forms)

    plain = unmarked(words, origins.optional_marks)
    rows = [row for row, word in enumerate(words) if word != plain[row]]
    return Entries(
        words + [plain[row] for row in rows],
        np.concatenate([costs, np.array(costs)[rows] + _VARIANT_COST]),
        np.concatenate([tags, np.array(tags)[rows]]),
    )


class _Inflector:
    """Stems that pass the same tests take the same endings, so each set is worked out once."""

    def __init__(self, grammar: Grammar, tag_costs: Mapping[str, float]) -> None:
        self._paradigms = grammar.paradigms
        self.tag_cost = cache(lambda tags: sum(tag_costs.get(tag, 0) for tag in tags.split(",")))
        tests = {
            test for affixes in grammar.paradigms.values() for a in affixes for test in a.tests
        }
        self._tests = {
            subject: [test for on, test in tests if on == subject]
            for subject in ("prev", "stem", "lex")
        }
        self._passes = cache(
            lambda on, text: tuple(bool(test.search(text)) for test in self._tests[on])
        )
        self._chains: dict[object, Endings] = {}
        self._sorted: dict[object, tuple[list[str], list[float]]] = {}

    def endings(self, stem: Stem) -> tuple[list[str], list[float]]:
        """Cheapest first, with probabilities that sum to one."""
        key = self._situation(stem, stem.text, stem.paradigms)
        if key not in self._sorted:
            found = self._chain(stem, stem.text, stem.paradigms)
            total = math.log(sum(math.exp(-cost) for cost in found.values()) or 1)
            endings = sorted(found, key=found.__getitem__)
            self._sorted[key] = endings, [found[ending] + total for ending in endings]
        return self._sorted[key]

    def _situation(self, stem: Stem, previous: str, paradigms: tuple[str, ...]) -> object:
        facts = self._passes("prev", previous), self._passes("stem", stem.text)
        return paradigms, stem.number, facts, self._passes("lex", stem.lemma)

    def _chain(self, stem: Stem, previous: str, paradigms: tuple[str, ...]) -> Endings:
        if not paradigms:
            return {"": 0}
        key = self._situation(stem, previous, paradigms)
        if key in self._chains:
            return self._chains[key]
        found: Endings = {}
        for affix in (affix for name in paradigms for affix in self._paradigms.get(name, ())):
            if affix.text.startswith("-") or not affix.follows(stem, previous):
                continue
            own = self.tag_cost(affix.tags) + _LETTER_COST * len(affix.text)
            own += _VARIANT_COST * min(affix.rank, 2)
            for rest, cost in self._chain(stem, affix.text or previous, affix.paradigms).items():
                ending = affix.text + rest
                if own + cost < found.get(ending, _DEAREST_ENDING) and affix.precedes(rest):
                    found[ending] = own + cost
        self._chains[key] = found
        return found


def _stem_costs(stems: list[Stem], inflector: _Inflector, gloss_language: str) -> list[float]:
    import wordfreq

    frequencies = wordfreq.get_frequency_dict(gloss_language, "small")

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
