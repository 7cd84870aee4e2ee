"""The six families of Kumar's survey, on real misread words: python -m benchmarks.survey

Each corrects one English non-word at a time, with no context, from a list of the commonest words.
They are the textbook forms, written here for comparison.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

import numpy as np
import wordfreq
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy import optimize, sparse, special

from benchmarks import corpus
from proofer.engine.arrays import Array
from proofer.engine.channel.confusions import Tally, confusions_between
from proofer.engine.findings import Pair
from proofer.engine.text.alignment import align
from proofer.workbench.measures import words

SETS = ("en-mibio", "en-bln600")
SIZES = (5_000, 10_000, 20_000)
SHORTLIST, HIDDEN = 20, 12
# What a letter leaves when seen from afar: stems, bowls and diagonals.
STROKES = {"i": "iltfrj1!|", "ii": "nuh", "iii": "m", "o": "aoces0", "io": "bpk", "oi": "dqg"}
STROKES |= {"v": "vyxz", "vv": "w"}
SHAPES = {ord(letter): shape for shape, letters in STROKES.items() for letter in letters}

Corrector = Callable[[str], str]


class Misreading(NamedTuple):
    read: str
    printed: str


def word_pairs(pairs: Sequence[Pair]) -> list[Misreading]:
    """Every word that the OCR kept in one piece, in lower case, right or wrong."""
    found = []
    for ocr, truth, _ in pairs:
        for link in align(ocr, truth):
            read, printed = words(ocr[link.start : link.end]), words(truth[slice(*link[2:])])
            if len(read) == len(printed) == 1:
                found.append(Misreading(read[0].lower(), printed[0].lower()))
    return found


def bigrams(word: str) -> list[str]:
    return re.findall("(?=(..))", f" {word} ")


class Techniques:
    """Ties go to the commoner word, which comes first in `vocabulary`."""

    def __init__(self, vocabulary: list[str], tally: Tally, training: list[Misreading]) -> None:
        self.vocabulary, self.tally = vocabulary, tally
        self.alphabetical = sorted(vocabulary)
        self.by_shape = {word.translate(SHAPES): word for word in reversed(vocabulary)}
        self.columns = {
            gram: n for n, gram in enumerate({g for w in vocabulary for g in bigrams(w)})
        }
        cells = [
            (len(bigrams(word)) ** -0.5, row, self.columns[gram])
            for row, word in enumerate(vocabulary)
            for gram in bigrams(word)
        ]
        values, rows, columns = zip(*cells, strict=True)
        self.vectors = sparse.csc_array((values, (rows, columns)))
        self.network = Network([self._example(each) for each in training])

    def lookup(self, read: str) -> str:
        """A binary search, which ends between two words. The closer one is taken."""
        place = bisect_left(self.alphabetical, read)
        neighbours = self.alphabetical[max(0, place - 1) : place + 1]
        return min(neighbours, key=lambda word: Levenshtein.distance(read, word))

    def shape_key(self, read: str) -> str:
        return self.by_shape.get(read.translate(SHAPES), read)

    def n_gram(self, read: str) -> str:
        shared = [self.columns[gram] for gram in bigrams(read) if gram in self.columns]
        return self.vocabulary[int(self.vectors[:, shared].sum(axis=1).argmax())]

    def edit_distance(self, read: str) -> str:
        return self._nearest(read)[0]

    def probabilistic(self, read: str) -> str:
        return max(self._nearest(read), key=lambda word: self._channel(read, word) + prior(word))

    def neural(self, read: str) -> str:
        nearest = self._nearest(read)
        return nearest[int(self.network.scores(self._features(read, nearest)).argmax())]

    def _nearest(self, read: str) -> list[str]:
        found = process.extract(read, self.vocabulary, scorer=Levenshtein.distance, limit=SHORTLIST)
        return [word for word, _, _ in found]

    def _channel(self, read: str, word: str) -> float:
        """ln P(read | word). A confusion never seen costs more for each letter in it."""
        seen, printed = self.tally.confusions, self.tally.printed
        return sum(
            log((seen[each] + 0.02 ** max(map(len, each))) / (printed[each.printed] + 100))
            for each in confusions_between(read, word)
        )

    def _features(self, read: str, nearest: list[str]) -> Array:
        shape, grams = read.translate(SHAPES), set(bigrams(read))
        return np.array(
            [
                (
                    self._channel(read, word) / 5 + 2,
                    prior(word) / 3 + 3,
                    Levenshtein.distance(read, word) - 2,
                    Levenshtein.distance(shape, word.translate(SHAPES)) - 2,
                    len(grams.intersection(bigrams(word))) / len(grams),
                    len(word) - len(read),
                )
                for word in nearest
            ]
        )

    def _example(self, misreading: Misreading) -> tuple[Array, Array]:
        nearest = self._nearest(misreading.read)
        return self._features(misreading.read, nearest), np.array(nearest) == misreading.printed


def prior(word: str) -> float:
    return log(wordfreq.word_frequency(word, "en"))


class Network:
    """One hidden layer that scores a candidate, trained by back-propagation to rank a shortlist."""

    def __init__(self, examples: list[tuple[Array, Array]]) -> None:
        solvable = [example for example in examples if example[1].any()]
        features, right = map(np.array, zip(*solvable, strict=True))
        start = np.random.default_rng(0).normal(0, 0.3, (features.shape[-1] + 2) * HIDDEN)
        self.weights = optimize.minimize(
            self._loss, start, (features, right), "L-BFGS-B", jac=True, options={"maxiter": 60}
        ).x

    def scores(self, features: Array) -> Array:
        hidden, output = self._forward(self.weights, features)
        return hidden @ output

    @staticmethod
    def _forward(weights: Array, features: Array) -> tuple[Array, Array]:
        layers = weights.reshape(-1, HIDDEN)
        return np.tanh(features @ layers[:-2] + layers[-2]), layers[-1]

    def _loss(self, weights: Array, features: Array, right: Array) -> tuple[float, Array]:
        hidden, output = self._forward(weights, features)
        log_chance = special.log_softmax(hidden @ output, axis=1)
        error = np.exp(log_chance) - right
        inner = error[..., None] * output * (1 - hidden**2)
        gradient = np.vstack(
            [
                np.tensordot(features, inner, ([0, 1], [0, 1])),
                inner.sum((0, 1)),
                np.tensordot(error, hidden),
            ]
        )
        return weights @ weights / 2 - log_chance[right].sum(), weights + gradient.ravel()


def accuracy(correct: Corrector, errors: Sequence[Misreading]) -> str:
    answers = {read: correct(read) for read in {error.read for error in errors}}
    return f"{np.mean([answers[read] == printed for read, printed in errors]):.0%}"


def main() -> None:
    common = [word for word in wordfreq.top_n_list("en", 2 * SIZES[-1]) if word.isalpha()]
    fewest, most = set(common[: SIZES[0]]), set(common[: SIZES[-1]])

    def quarters(*numbers: int) -> list[Misreading]:
        return word_pairs([pair for name in SETS for pair in corpus.pairs_of(name, numbers)])

    def non_words(found: list[Misreading]) -> list[Misreading]:
        return [each for each in found if each.printed in fewest and each.read not in most]

    # The network learns how far to trust the confusions on words that did not supply them.
    tally = Tally()
    for (read, printed), times in Counter(quarters(0, 1)).items():
        tally.add(read, printed, times)
    training, errors = non_words(quarters(2)), non_words(quarters(*corpus.TEST))
    columns = [Techniques(common[:size], tally, training) for size in SIZES]
    print(f"{len(errors):,} misread words\n")
    print("| Technique | " + " | ".join(f"{size:,} words" for size in SIZES) + " |")
    print("|---|" + "--:|" * len(SIZES))
    for name in ("lookup", "shape_key", "n_gram", "edit_distance", "probabilistic", "neural"):
        shares = [accuracy(getattr(techniques, name), errors) for techniques in columns]
        print(f"| {name.replace('_', ' ')} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
