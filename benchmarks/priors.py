"""Rebuild the shipped priors from the reference corpus: `python -m benchmarks.priors`.

Only character statistics and the ranker's weights are kept; no word of the corpus is.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.corpus import SETS, at_most, language_of, pairs_of
from benchmarks.rendered import SOURCES, rendered_set
from proofer import formats
from proofer.engine.confusions import Tally
from proofer.engine.corrector import NO_DICTIONARY, Engine
from proofer.engine.examples import Examples
from proofer.engine.findings import Pair
from proofer.engine.fitting import Schedule, fit, untrained
from proofer.engine.languages import data_folder
from proofer.engine.priors import ANY_LANGUAGE, Priors, Rates, blend
from proofer.engine.training import combined, counts_from, examples_from, folds_of

WORDS_A_SET = 30_000
WIDTHS = (128, 64)
SCHEDULE = Schedule(epochs=6, rate=3e-3, batch=512, pull=0.05)
RAREST_RATE = 2e-5


def rates_of(tally: Tally) -> Rates:
    return {
        rule: (count - 1) / (tally.printed[rule.printed] + 100)
        for rule, count in tally.confusions.items()
        if count > 2
    }


def confusions_of(rates: Mapping[str, Rates]) -> dict[str, Rates]:
    """The mean rates of each language's sets, and of all."""

    def mean(names: Sequence[str]) -> Rates:
        # A letter's confusions come only from the sets in its script, about half of all.
        share = 1 / len(names) if len({*map(language_of, names)}) == 1 else 2 / len(names)
        blended = blend(*((share, rates[name]) for name in names))
        return {rule: min(rate, 0.9) for rule, rate in blended.items() if rate > RAREST_RATE}

    by_language = {
        language: mean([name for name in rates if language_of(name) == language])
        for language in map(language_of, rates)
    }
    return by_language | {ANY_LANGUAGE: mean(list(rates))}


def relatives(name: str) -> list[str]:
    """The sets that hold the same books, and so are left out together."""
    return [other for other in SETS if other.split("-")[:2] == name.split("-")[:2]]


def mostly_clean(pairs: Sequence[Pair]) -> list[Pair]:
    """A book whose pages differ widely: most are as clean as the truth."""
    return [pair if n % 5 == 0 else Pair(pair.truth, pair.truth) for n, pair in enumerate(pairs)]


def situations(
    name: str, quarters: Sequence[int], rates: Mapping[str, Rates]
) -> Iterator[Examples]:
    """One set in each situation that users bring, always with the set's own confusions unknown."""
    language = language_of(name)
    strange = Priors(
        confusions_of({n: r for n, r in rates.items() if n not in relatives(name)}), {}
    )
    familiar = Priors(confusions_of({**rates, name: rates_from(name, quarters[:1])}), {})
    stranger = Engine(language, priors=strange).knowledge
    everything = pairs_of(name, quarters)
    pairs = at_most(everything, WORDS_A_SET)
    rest = at_most(pairs_of(name, quarters[1:]), WORDS_A_SET // 3)
    clean = [Pair(pair.truth, pair.truth) for pair in pairs]

    yield examples_from(stranger, pairs)
    yield examples_from(Engine(language, priors=familiar).knowledge, rest)
    yield examples_from(stranger, at_most(clean, WORDS_A_SET * 2 // 3))
    yield examples_from(stranger, mostly_clean(at_most(pairs[::-1], WORDS_A_SET // 3)))
    for number, page in enumerate(pairs[:: 1 + len(pairs) // 6]):
        yield examples_from(stranger, [Pair(page.truth, page.truth) if number % 3 == 2 else page])
    if any(pair.second for pair in pairs_of(name, quarters, second=True)):
        both = at_most(pairs_of(name, quarters, second=True), WORDS_A_SET * 2 // 3)
        yield examples_from(stranger, both)
        swapped = [Pair(pair.second, pair.truth, pair.ocr) for pair in both[::2] if pair.second]
        yield examples_from(stranger, swapped)

    folds = folds_of(at_most(pairs_of(name, quarters, second=True), 3 * WORDS_A_SET), 4)
    counts = [counts_from(fold, language) for fold in folds]
    without_dictionary = Engine(NO_DICTIONARY, priors=strange).knowledge
    for number, fold in enumerate(folds):
        trained = replace(stranger, model=combined(counts[:number] + counts[number + 1 :]))
        single = [pair._replace(second=None) for pair in fold]
        yield examples_from(trained, at_most(single, WORDS_A_SET // 2))
        if number == 0:
            yield examples_from(trained, at_most([Pair(p.truth, p.truth) for p in fold], 4000))
            yield examples_from(
                replace(without_dictionary, model=trained.model), at_most(single, 3000)
            )
        elif number == 1:
            yield examples_from(without_dictionary, at_most(single, 3000))
        elif any(pair.second for pair in fold):
            yield examples_from(trained, at_most(fold, WORDS_A_SET // 4))


def rendered_examples(language: str, rates: Mapping[str, Rates]) -> Examples:
    """Tesseract's own output, for the weight of its confidence and its alternatives."""
    folder = rendered_set(language, "train")
    documents = [formats.read(path) for path in sorted(folder.glob("*.hocr"))]
    knowledge = Engine(language, priors=Priors(confusions_of(rates), {})).knowledge
    pairs = formats.read_pairs([document.path for document in documents])
    # Other engines give a confidence and no alternatives.
    plainer = [
        replace(d, words=tuple(w._replace(alternatives=()) for w in d.words)) for d in documents
    ]
    return thinned(
        Examples.join([examples_from(knowledge, pairs, book) for book in (documents, plainer)])
    )


def rates_from(name: str, quarters: Sequence[int]) -> Rates:
    return rates_of(counts_from(pairs_of(name, quarters), language_of(name)).tally)


def examples_of(name: str, quarters: Sequence[int], rates: Mapping[str, Rates]) -> Examples:
    with threadpool_limits(1):
        return thinned(Examples.join(list(situations(name, quarters, rates))))


def thinned(examples: Examples) -> Examples:
    """Most stretches are right as they stand. Keep a weighted third of the smallest of those."""
    starts = np.cumsum(examples.token_counts) - examples.token_counts
    plain = np.logical_and.reduceat(examples.keep_allowed, starts) & (examples.edge_counts <= 3)
    kept = np.flatnonzero(~plain | (np.arange(len(examples)) % 3 == 0))
    return replace(examples, weight=np.where(plain, 3, 1).astype(np.float32))[kept]


class Material:
    """What priors are made from, so that several can be made for the price of one."""

    def __init__(self, quarters: Sequence[int]) -> None:
        with ProcessPoolExecutor() as pool:
            self.rates = dict(
                zip(SETS, pool.map(partial(rates_from, quarters=quarters), SETS), strict=True)
            )
            examples = pool.map(partial(examples_of, quarters=quarters, rates=self.rates), SETS)
            self.examples = dict(zip(SETS, examples, strict=True))
            self.rendered = list(pool.map(partial(rendered_examples, rates=self.rates), SOURCES))

    def priors(self, without: Sequence[str] = ()) -> Priors:
        names = [name for name in SETS if name not in without]
        examples = Examples.join([self.examples[name] for name in names] + self.rendered)
        parameters = fit(untrained(examples.features, WIDTHS), examples, SCHEDULE)
        return Priors(confusions_of({name: self.rates[name] for name in names}), parameters)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=data_folder())
    parser.add_argument("--quarters", type=int, nargs="+", default=range(4))
    arguments = parser.parse_args()
    Material(arguments.quarters).priors().save(arguments.out)
