"""All that the engine knows before it opens a book: languages, priors and a trained model."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import Automaton, build, look_up
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.variants import Variant, variants_of
from proofer.engine.findings import Confusion
from proofer.engine.languages import Language, Source, load_language, parse_codes
from proofer.engine.languages.description import NO_DICTIONARY, UNKNOWN_LANGUAGE
from proofer.engine.languages.scripts import SCRIPTS
from proofer.engine.lm.corpus import Corpus
from proofer.engine.lm.ngrams import published_pairs, table_of
from proofer.engine.lm.print_model import build_table, print_model_of
from proofer.engine.lm.trigrams import Models
from proofer.engine.model import Model
from proofer.engine.priors import Priors, Rates
from proofer.engine.ranker import Ranker
from proofer.engine.search.graph import WordGraph
from proofer.engine.strings import where_true
from proofer.progress import Progress, unwatched

_SPACE_RATES = {Confusion("", " "): 2e-3, Confusion(" ", ""): 3e-4, Confusion("-", " "): 2e-4}


@dataclass(frozen=True)
class Knowledge:
    languages: Sequence[Language]  # may be none at all
    guests: Sequence[Language]  # languages that are only quoted
    priors: Priors
    model: Model

    @classmethod
    def load(
        cls,
        language: str,
        model: Model | None = None,
        sources: Sequence[Source] = (),
        progress: Progress = unwatched,
        priors: Priors | None = None,
    ) -> "Knowledge":
        """`language` is one code or several, as in `bg+en`. `sources` extend the first."""
        codes = () if language in (NO_DICTIONARY, UNKNOWN_LANGUAGE) else parse_codes(language)
        languages = [load_language(code, progress) for code in codes]
        if sources:
            languages[0] = languages[0].extended(sources)
        quoted = dict.fromkeys(code for host in languages for code in host.guests)
        guests = [load_language(code, progress) for code in quoted if code not in codes]
        return cls(languages, guests, priors or Priors.load(codes), model or Model(language))

    @cached_property
    def dictionaries(self) -> list[Language]:
        return [*self.languages, *self.guests]

    @property
    def ranker(self) -> Ranker:
        """The model's own, unless it is blind to evidence that the shipped one weighs."""
        own, shipped = self.model.ranker, self.priors.ranker
        return own if own and set(own.features) >= set(shipped.features) else shipped

    @cached_property
    def calibration(self) -> Calibration:
        """What is expected of a book before it is opened."""
        return Calibration(
            self.rates,
            np.array([variant.usual_cost for variant in self.variants]),
            np.array([0.0] * max(1, len(self.languages)) + [4] * len(self.guests)),
            trust=np.empty(0),
            period_share=0,
            noise=1,
            novelty=0.03 if self.languages else 0.4,
        )

    @cached_property
    def non_latin(self) -> int:
        """The script that OCR may confuse with Latin here, as its place in `SCRIPTS`."""
        scripts = (each.script for each in self.dictionaries if each.script != "LATIN")
        return SCRIPTS.index(next(scripts, "CYRILLIC"))

    @property
    def two_scripts(self) -> bool:
        return len({language.script for language in self.dictionaries}) > 1

    @cached_property
    def number(self) -> re.Pattern[str]:
        """Numbers, dates, prices and ordinals: no dictionary can tell that one is wrong."""
        endings = [
            ending
            for language in self.dictionaries
            for ending in (
                *map(re.escape, (*language.number_suffixes, *language.units)),
                *(re.escape(joint) + r"\w{1,3}" for joint in language.number_joints),
            )
        ]
        return re.compile(rf"\d+(?:[\W_]+\d+)*(?:{'|'.join(endings)})?")

    @cached_property
    def name_prefixes(self) -> set[str]:
        return {prefix for language in self.dictionaries for prefix in language.name_prefixes}

    @cached_property
    def automata(self) -> list[Automaton]:
        return [language.words for language in self.dictionaries] or [build([])]

    @cached_property
    def graph(self) -> WordGraph:
        return WordGraph.of(self.automata)

    @cached_property
    def variants(self) -> list[Variant]:
        return variants_of(self.languages)

    @cached_property
    def corpus(self) -> Corpus:
        """The model's ground truth, and the running text that the user added."""
        texts = [text for language in self.languages for text in language.texts]
        return self.model.corpus + Corpus.of(texts) if texts else self.model.corpus

    @cached_property
    def models(self) -> Models:
        return Models(
            table_of(published_pairs(self.dictionaries)),
            print_model_of(self.languages[0]) if self.languages else build_table([]),
            table_of(self.corpus.ngrams),
        )

    @cached_property
    def rates(self) -> Rates:
        """The shipped confusions, moved towards the model's as far as its evidence goes."""
        prior = self.priors.rates([language.code for language in self.languages])
        expected = _SPACE_RATES | {
            Confusion(*pair): config.LOOK_ALIKE_RATE
            for language in self.languages
            for pair in language.look_alikes
        }
        prior |= {rule: max(rate, prior.get(rule, 0)) for rule, rate in expected.items()}
        tally = self.model.tally
        rates = {}
        for rule in prior | tally.confusions:
            chances = tally.printed[rule.printed]
            weight = config.PRIOR_OCCURRENCES + chances / 8
            seen = max(0, tally.confusions[rule] - 0.5)
            rates[rule] = min(1, (seen + weight * prior.get(rule, 0)) / (chances + weight))
        return {rule: rate for rule, rate in rates.items() if rate > 1e-6}

    @cached_property
    def memory(self) -> dict[str, Counter[str]]:
        """What each misread word of the training text turned out to be."""
        memory: dict[str, Counter[str]] = {}
        for (read, printed), count in self.model.corrections.items():
            memory.setdefault(read, Counter())[printed] = count
        return memory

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
