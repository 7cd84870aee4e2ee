"""Estimating a book's noise, confusions and spelling with no ground truth.

This is expectation-maximisation over the book's doubtful words: weigh what each may be, count the
confusions that those weights imply, and weigh again.

Say that a book has `wbich`, `tbat` and `otber`, and the shipped rate of `b → h` is low. The first
round believes each cure only by half, which still counts 1.5 of that confusion, less the largest
single word's share, as one word may be a name. Its rate rises, so the next round is surer of all
three, and begins to doubt `bad`, which may be `had`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, group_sum
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.channel import Channel
from proofer.engine.channel.confusions import LONGEST_SIDE, rules_between
from proofer.engine.channel.variants import FINAL_MARKS, Place, occurrences
from proofer.engine.decoding.weighing import Weights, weigh
from proofer.engine.findings import Confusion
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.index.vocabulary import UNLISTED
from proofer.engine.sources.choices import Choices, propose
from proofer.engine.sources.request import Request
from proofer.engine.strings import pack, picked

_NEGLIGIBLE = 0.02


def uncalibrated(book: BookIndex) -> Calibration:
    return replace(
        book.knowledge.calibration, trust=book.first_trust, period_share=book.period_share
    )


def calibrate(book: BookIndex, answers: Mapping[int, str]) -> Calibration:
    """`answers` has what a person says that some of the distinct words are."""
    sample, stands_for = _sample(book, answers)
    estimator = _Estimator(book, stands_for)
    calibration = uncalibrated(book)
    for turn in range(config.CALIBRATION_ROUNDS):
        channel = Channel.of(book.vocabulary.symbols, calibration.rates, calibration.noise)
        if turn == 0:
            choices, _ = propose(Request(book, calibration, channel, sample, answers))
        calibration = estimator.estimate(
            choices, *weigh(book, calibration, channel, choices, answers)
        )
    return calibration


def _sample(book: BookIndex, answers: Mapping[int, str]) -> tuple[Array, Array]:
    """Some doubtful types, frequent ones first; and for each type, how many it stands for.

    A word with odd marks beside it is taken with them, since they may be its misread letters.
    """
    lattice, tokens = book.lattice, book.tokens
    doubtful = np.zeros(len(lattice.reads), np.bool_)
    doubtful[: len(book.form)] = ~book.words.plausible & (book.words.letters > 1)
    wide = np.flatnonzero(lattice.kind[lattice.type] == Kind.WIDE)
    wide = wide[tokens.oddness[lattice.first[wide]] > 0]
    doubtful[lattice.type[wide]] = True
    counts, words = lattice.counts, np.arange(len(lattice.reads))
    words[lattice.type] = tokens.word[lattice.first]
    lottery = (book.words.hash[words] % 65536 + 0.5) / 65536 / counts
    tickets = np.sort(lottery[doubtful])
    cutoff = tickets[config.CALIBRATION_WORDS] if len(tickets) > config.CALIBRATION_WORDS else 1
    chance = np.minimum(cutoff * counts, 1)
    stands_for = np.where(doubtful & (lottery < cutoff), 1 / chance, 0)
    answered = [word for word in answers if not stands_for[word] and cutoff == 1]
    stands_for[answered] = 1
    return np.flatnonzero(stands_for), stands_for


def _short_strings(text: str) -> Iterator[tuple[str, int]]:
    """How often the text has each string that is short enough for a confusion."""
    chars, keys = pack([text]).chars.astype(np.int64), np.zeros(len(text) + 1, np.int64)
    yield "", len(keys)
    for size in range(1, min(LONGEST_SIDE, len(text)) + 1):
        keys = keys[:-1] << 21 | chars[size - 1 :]
        _, starts, counts = np.unique(keys, return_index=True, return_counts=True)
        for start, count in zip(starts.tolist(), counts.tolist(), strict=True):
            yield text[start : start + size], count


class _Estimator:
    def __init__(self, book: BookIndex, stands_for: Array) -> None:
        self.book, self.stands_for = book, stands_for
        tokens, stride = book.tokens, 1 + len(book.tokens) // 20_000
        sample = " ".join(picked(tokens.words, tokens.word[::stride]))
        self.occurrences = Counter({string: stride * n for string, n in _short_strings(sample)})
        self.rules_between = cache(lambda read, printed: tuple(rules_between(read, printed)))
        rates = book.knowledge.rates.items()
        self.expected = sum(rate * self.occurrences[rule.printed] for rule, rate in rates)
        self.settled = np.union1d(
            book.form[book.words.plausible & (stands_for[: len(book.form)] == 0)], book.taught_forms
        )
        settled = pack(picked(book.vocabulary.keys.strings, book.forms.key[self.settled]))
        self.chances = [
            occurrences(settled, modern, place).sum()
            for modern, _, place in book.knowledge.variants
        ]

    def estimate(self, choices: Choices, weights: Weights, trust: Array) -> Calibration:
        book, usual = self.book, self.book.knowledge.calibration
        kinds = weights.posterior * self.stands_for[choices.type]
        tokens = kinds * book.lattice.counts[choices.type]
        rates, noise = self._confusions(choices, tokens)

        first = choices.forms[:, 0]
        listed = (1 - weights.unlisted) * (book.forms.cost[first] < UNLISTED)
        plausible_tokens = book.tokens.counts * book.words.plausible * (book.words.letters > 2)
        dictionaries = len(usual.dictionary_costs)
        by_dictionary = group_sum(book.forms.dictionary[first], tokens * listed, dictionaries)
        by_dictionary += group_sum(book.words.dictionary, plausible_tokens, dictionaries)
        by_dictionary = by_dictionary[:dictionaries] + 30 * np.exp(-usual.dictionary_costs)
        variant_costs = self._variant_costs(first, kinds * listed)
        # The book's usual spelling is no misreading of the modern one, whatever other books say.
        for (modern, printed, place), cost in zip(
            book.knowledge.variants, variant_costs, strict=True
        ):
            if cost < config.USUAL_SPELLING and place == Place.ANYWHERE:
                rates.pop(Confusion(printed, modern), None)
        return Calibration(
            rates,
            variant_costs,
            -np.log(by_dictionary / by_dictionary.max(initial=1)),
            trust,
            book.period_share,
            noise,
            float(np.clip((tokens @ weights.unlisted + 3) / (len(book.tokens) + 100), 0.004, 0.6)),
        )

    def _confusions(self, choices: Choices, tokens: Array) -> tuple[dict[Confusion, float], float]:
        book = self.book
        counts: dict[Confusion, float] = defaultdict(float)
        largest: dict[Confusion, float] = defaultdict(float)
        for row in np.flatnonzero(tokens > _NEGLIGIBLE).tolist():
            read, share = book.lattice.reads[choices.type[row]], float(tokens[row])
            for rule in self.rules_between(read, choices.text[row]) if choices.text[row] else ():
                counts[rule] += share
                largest[rule] = max(largest[rule], share)
        noise = float(np.clip((sum(counts.values()) + 5) / (0.7 * self.expected + 5), 0.03, 4))

        misread: dict[str, float] = defaultdict(float)
        for rule, count in counts.items():
            misread[rule.printed] += count
        known, rates = book.knowledge.rates, {}
        for rule in {**known, **counts}:
            chances = self.occurrences[rule.printed] + misread[rule.printed]
            # One word, however frequent, does not make a confusion: it may be a name.
            seen = counts.get(rule, 0) - 0.9 * largest.get(rule, 0)
            prior = 30 + chances
            expected = min(noise * known.get(rule, 0), max(0.2, known.get(rule, 0)))
            if (rate := (seen + prior * expected) / (chances + prior)) > 2e-6:
                rates[rule] = rate
        return rates, noise

    def _variant_costs(self, forms: Array, kinds: Array) -> Array:
        """Each old spelling and joint is as likely as it is common among the distinct words."""
        book, variants = self.book, self.book.knowledge.variants
        used = book.forms.variants[np.concatenate([forms, self.settled])]
        weights = np.concatenate([kinds, np.ones(len(self.settled))])[:, None] * (used >= 0)
        uses = group_sum(np.maximum(used, 0).ravel(), weights.ravel(), len(variants))
        costs = book.knowledge.calibration.variant_costs.copy()
        # Old spellings come together: each is expected in a book that has others.
        expected = min(0.03 + 10 * self.book.old_spelling, 0.5)
        for number, variant in enumerate(variants):
            if " " not in variant.printed and variant.printed not in FINAL_MARKS:
                chances = self.chances[number] + uses[number]
                costs[number] = -np.log(
                    (uses[number] + (expected if variant.old else 0.3)) / (chances + 10)
                )
        return costs.clip(max=8)
