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

from benchmarks.corpus import DEVELOPMENT, SETS, at_most, language_of, pairs_of
from benchmarks.noise import Noise
from benchmarks.rendered import SOURCES, rendered_set
from proofer import formats
from proofer.engine.channel.confusions import Tally
from proofer.engine.engine import Engine
from proofer.engine.findings import Pair
from proofer.engine.languages import data_folder
from proofer.engine.languages.description import NO_DICTIONARY
from proofer.engine.learning.examples import Examples
from proofer.engine.learning.fitting import Schedule, fit, untrained
from proofer.engine.learning.training import combined, counts_from, examples_from, folds_of
from proofer.engine.model import Model
from proofer.engine.priors import ANY_LANGUAGE, Priors, Rates, blend

WORDS_A_SET = 60_000
WIDTHS = (192, 64)
# Longer fitting gains a point on these sets, but doubles the harm on a set that is left out.
SCHEDULE = Schedule(epochs=7, rate=3e-3, batch=512, dropout=(0.03, 0.15, 0), pull=0.05)
RAREST_RATE = 2e-5
LEFT_OUT_TOGETHER = (
    ("en-bln600", "de-cis", "bg-mixed", "ru-civil18"),
    ("en-mibio", "de-nzz", "ru-mixed", "myv-rendered"),
    ("fi-natlib", "bg-icdar19", "de-dta19-l0", "de-dta19-l1", "de-dta19-l2"),
)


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
        both = at_most(pairs_of(name, quarters, second=True), WORDS_A_SET // 2)
        yield examples_from(stranger, both)
        swapped = [Pair(pair.second, pair.truth, pair.ocr) for pair in both if pair.second]
        yield examples_from(stranger, swapped)

    # Every set is noisy, but users also bring nearly clean books, and better second engines.
    noise = Noise(
        strange.rates([language]), stranger.languages[0].look_alikes, seed=SETS.index(name)
    )
    for number, (share, words) in enumerate([(0.004, 7000), (0.02, 4000), (0.06, 2000)]):
        pages = at_most(clean[number:], words) or clean[:1]
        yield examples_from(
            stranger, [Pair(noise.added_to(p.truth, share), p.truth) for p in pages]
        )
    for number, page in enumerate(clean[1 :: 1 + len(clean) // 8]):
        passage = page.truth[: (150, 600, 1500)[number % 3]].rpartition(" ")[0] or page.truth
        yield examples_from(
            stranger, [Pair(noise.added_to(passage, (0.02, 0.08)[number % 2]), passage)]
        )
    share = (0.01, 0.03, 0.08)[SETS.index(name) % 3]
    yield examples_from(
        stranger,
        [
            p._replace(second=noise.added_to(p.truth, share))
            for p in at_most(pairs, WORDS_A_SET // 8)
        ],
    )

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
            # Running text that the user added teaches words and their order, but no confusions.
            reader = replace(stranger, model=Model(language, corpus=trained.model.corpus))
            yield examples_from(reader, at_most(single, WORDS_A_SET // 4))
            yield examples_from(without_dictionary, at_most(single, 3000))
        if any(pair.second for pair in fold):
            yield examples_from(trained, at_most(fold, WORDS_A_SET // 6))


def rendered_examples(language: str, rates: Mapping[str, Rates]) -> Examples:
    """Tesseract's own output, for the weight of its confidence and its alternatives."""
    folder = rendered_set(language, "train")
    documents = [formats.read(path) for path in sorted(folder.glob("*.hocr"))]
    knowledge = Engine(language, priors=Priors(confusions_of(rates), {})).knowledge
    pairs = formats.read_pairs([document.path for document in documents])
    # Other engines give only one of the two.
    books = [documents] + [
        [replace(d, words=tuple(word._replace(**lacking) for word in d.words)) for d in documents]
        for lacking in ({"alternatives": ()}, {"confidence": None})
    ]
    return thinned(Examples.join([examples_from(knowledge, pairs, book) for book in books]))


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

    def priors(self, without: Sequence[str] = (), widths: tuple[int, ...] = WIDTHS) -> Priors:
        names = [name for name in SETS if name not in without]
        # Small sets count for more than their size, since each is a different kind of book.
        examples = Examples.join(
            [
                replace(part, weight=part.weight * (len(part.features) / 150_000) ** -0.4)
                for part in [self.examples[name] for name in names] + self.rendered
            ]
        )
        with threadpool_limits(1):
            parameters = fit(untrained(examples.features, widths), examples, SCHEDULE)
        return Priors(confusions_of({name: self.rates[name] for name in names}), parameters)


def write_experiments(material: Material, folder: Path) -> None:
    """For each set, priors that lack it; and priors with a linear ranker."""
    for names in LEFT_OUT_TOGETHER:
        priors = material.priors(without=names)
        for name in names:
            priors.save(folder / name)
    material.priors(widths=()).save(folder / "linear")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--left-out", type=Path, metavar="DIR", help="also write priors for experiments"
    )
    arguments = parser.parse_args()
    material = Material(DEVELOPMENT)
    material.priors().save(data_folder())
    if arguments.left_out:
        write_experiments(material, arguments.left_out)
