"""All that the engine knows before it opens a book: languages, priors and a trained model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import Automaton, build, look_up
from proofer.engine.candidates.network import Network
from proofer.engine.candidates.variants import Variant, variants_of
from proofer.engine.context.corpus import Corpus
from proofer.engine.context.ngrams import published_pairs, table_of
from proofer.engine.findings import Confusion
from proofer.engine.languages import Language
from proofer.engine.model import Model
from proofer.engine.priors import Priors, Rates
from proofer.engine.strings import where_true

_LOOK_ALIKE_RATE = 1e-3
_SPACE_RATES = {Confusion("", " "): 2e-3, Confusion(" ", ""): 3e-4, Confusion("-", " "): 2e-4}
_PRIOR_WEIGHT = 60  # in printed occurrences


@dataclass(frozen=True)
class Knowledge:
    languages: Sequence[Language]  # may be none at all
    guests: Sequence[Language]  # languages that are only quoted
    priors: Priors
    model: Model

    @cached_property
    def dictionaries(self) -> list[Language]:
        return [*self.languages, *self.guests]

    @property
    def ranker(self) -> Mapping[str, Array]:
        """The model's own, unless it was fitted to other evidence than this version gathers."""
        own, shipped = self.model.ranker or {}, self.priors.ranker
        fits = all(name in own and own[name].shape == shipped[name].shape for name in shipped)
        return own if fits else shipped

    @cached_property
    def automata(self) -> list[Automaton]:
        return [language.words for language in self.dictionaries] or [build([])]

    @cached_property
    def network(self) -> Network:
        return Network.of(self.automata)

    @cached_property
    def variants(self) -> list[Variant]:
        return variants_of(self.languages)

    @cached_property
    def corpus(self) -> Corpus:
        """The model's ground truth, and the running text that the user added."""
        texts = [text for language in self.languages for text in language.texts]
        return self.model.corpus + Corpus.of(texts) if texts else self.model.corpus

    @cached_property
    def ngrams(self) -> Array:
        return table_of(self.corpus.ngrams)

    @cached_property
    def published_pairs(self) -> Array:
        return table_of(published_pairs(self.dictionaries))

    @cached_property
    def rates(self) -> Rates:
        """The shipped confusions, moved towards the model's as far as its evidence goes."""
        prior = self.priors.rates([language.code for language in self.languages])
        expected = _SPACE_RATES | {
            Confusion(*pair): _LOOK_ALIKE_RATE
            for language in self.languages
            for pair in language.look_alikes
        }
        prior |= {rule: max(rate, prior.get(rule, 0)) for rule, rate in expected.items()}
        tally = self.model.tally
        rates = {}
        for rule in prior | tally.confusions:
            chances = tally.printed[rule.printed]
            weight = _PRIOR_WEIGHT + chances / 8
            seen = max(0, tally.confusions[rule] - 0.5)
            rates[rule] = min(1, (seen + weight * prior.get(rule, 0)) / (chances + weight))
        return {rule: rate for rule, rate in rates.items() if rate > 1e-6}

    @cached_property
    def readings(self) -> dict[str, Counter[str]]:
        """What each misread word of the training text turned out to be."""
        readings: dict[str, Counter[str]] = {}
        for (read, printed), count in self.model.corrections.items():
            readings.setdefault(read, Counter())[printed] = count
        return readings

    def lists(self, words: Sequence[str]) -> Array:
        """Which of these lower-case words a dictionary of the book's languages or a text has."""
        listed = where_true(self.corpus.words.__contains__, words)
        for language in self.languages:
            listed |= look_up(language.words, words)[1] > 0
        return listed

    def accepts(self, words: Sequence[str]) -> Array:
        """The analysers' verdicts: 1 if any accepts the word, -1 if none does, 0 without any."""
        asked = (language.accepts(words) for language in self.languages)
        verdicts = [verdict for verdict in asked if verdict is not None]
        return np.where(np.any(verdicts, axis=0), 1, -1) if verdicts else np.zeros(len(words))
