"""Rebuild the shipped priors: `python -m benchmarks.priors [--pairs DIR] [--out DIR]`.

DIR has a folder `<language>-<name>` for each set, with `<doc>.ocr.txt` and `<doc>.gt.txt` in it.
The scans, the running text and the recorded language models beside the checkout are used too, if
they are there. Only character statistics and the rankers' weights are kept; no word of any text is.
"""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import print_models, situations
from benchmarks.corpus import (
    DEVELOPMENT,
    FOLDER,
    LEFT_OUT_TOGETHER,
    at_most,
    language_of,
    pairs_of,
    source_of,
)
from benchmarks.rendered import CORPUS, SOURCES, rendered_set
from benchmarks.scans import Page, development_books, scanned_pages
from proofer.engine.channel.confusions import Tally
from proofer.engine.decoding.self_calibration import calibrate
from proofer.engine.findings import Pair
from proofer.engine.index.book import BookIndex
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import data_folder
from proofer.engine.learning.examples import Examples
from proofer.engine.learning.fitting import Schedule, fit, untrained
from proofer.engine.learning.gap_examples import gap_examples
from proofer.engine.learning.training import counts_from
from proofer.engine.learning.truth import Truth, examples_of
from proofer.engine.pipeline import gather_evidence
from proofer.engine.priors import ANY_LANGUAGE, Priors, Rates, blend
from proofer.engine.ranker import Ranker
from proofer.engine.ranking.features.columns import squashed
from proofer.engine.ranking.gaps import GapEvidence

WIDTHS, GAP_WIDTHS = (256, 64), (192, 48)
# Longer fitting gains a point on these sets, but doubles the harm on a set that is left out.
SCHEDULE = Schedule(epochs=9, rate=3e-3, batch=512, dropout=(0.02, 0.12, 0), pull=0.12)
GAP_SCHEDULE = replace(SCHEDULE, epochs=14)
RAREST_RATE = 2e-5
SURE_GAIN = 10  # in nats
OWN_MISTAKES = 0.06  # of such sure cures, those that even an exact truth denies
LEAST_SLIPS, MOST_SLIPS, SLIPS_IN_MADE_UP_TEXT = 0.12, 0.5, 0.03
_UNFITTED = Ranker((), {})


def rates_of(pairs: Sequence[Pair]) -> Rates:
    tally: Tally = counts_from(pairs, "").tally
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
    return by_language | {ANY_LANGUAGE: mean(list(rates)) if rates else {}}


def examples_from(found: Iterable[situations.Situation]) -> tuple[Examples, Examples]:
    """For the ranker of words, and for that of gaps."""
    words, gaps = [], []
    with threadpool_limits(1):
        for knowledge, pages in found:
            if not any(page.document.text.strip() for page in pages):
                continue
            documents, truths, readings = zip(*pages, strict=True)
            book = BookIndex.of(knowledge, documents, readings)
            evidence = gather_evidence(book, calibrate(book, {}), {})
            words.append(thinned(examples_of(evidence, Truth.of(book.tokens, truths))))
            gaps += gap_examples(GapEvidence.of(evidence), truths)
    return Examples.join(words), Examples.join(gaps)


def thinned(examples: Examples) -> Examples:
    """Most stretches are right as they stand. Keep a weighted third of the smallest of those."""
    if not len(examples):
        return examples
    starts = np.cumsum(examples.token_counts) - examples.token_counts
    plain = np.logical_and.reduceat(examples.keep_allowed, starts) & (examples.edge_counts <= 3)
    kept = np.flatnonzero(~plain | (np.arange(len(examples)) % 3 == 0))
    return replace(examples, weight=np.where(plain, 3, 1).astype(np.float32))[kept]


def slips_in(knowledge: Knowledge, pages: Sequence[Page]) -> float:
    """The share of errors that a truth has let stand, judged by how many sure cures it denies.

    Ground truth is mostly corrected OCR. Taken at its word, it teaches the ranker to hesitate over
    the very errors that proofreaders overlook, which costs a fifth of the cut on sets left out.
    """
    examples, _ = examples_from([(knowledge, pages)])
    column = dict(zip(examples.names, examples.features.T, strict=True))
    sure = column["edge: gain"] > squashed(np.float32(SURE_GAIN))
    sure &= column["edge: on the best path"] > column["edge: only joins"]
    denied = np.count_nonzero(sure & examples.kept & ~examples.allowed) / (sure.sum() + 20)
    return min(LEAST_SLIPS + 2.5 * max(0, denied - OWN_MISTAKES), MOST_SLIPS)


def examples_for(name: str, folder: Path, rates: Mapping[str, Rates]) -> tuple[Examples, Examples]:
    def knowing(known: Mapping[str, Rates]) -> Knowledge:
        return Knowledge.load(language, priors=Priors(confusions_of(known), _UNFITTED, _UNFITTED))

    language = language_of(name)
    stranger = knowing({n: r for n, r in rates.items() if source_of(n) != source_of(name)})
    slips = SLIPS_IN_MADE_UP_TEXT
    if name in rates:
        pairs = pairs_of(name, DEVELOPMENT, second=True, folder=folder)
        familiar = knowing({**rates, name: rates_of(pairs[: 1 + len(pairs) // 3])})
        found = situations.of_a_set(name, pairs, stranger, familiar)
        sample = at_most([pair._replace(second=None) for pair in pairs], 20_000)
        slips = slips_in(stranger, situations.pages_of(sample))
    elif name.endswith("-text"):
        found = situations.of_running_text(stranger)
    elif name.endswith("-habits"):
        found = chain(situations.of_habits(stranger), situations.of_made_up_readings(stranger))
    elif name.endswith("-choices"):
        found = situations.of_rendered_pages(stranger, rendered_set(language, "train"))
    else:
        found, slips = situations.of_a_scanned_book(stranger, scanned_pages(name)), LEAST_SLIPS
    words, gaps = examples_from(found)
    return words.doubting(slips), gaps.doubting(max(0.6 * slips, SLIPS_IN_MADE_UP_TEXT))


@dataclass(frozen=True)
class Material:
    """What priors are made from, so that several can be made for the price of one."""

    rates: dict[str, Rates]
    examples: dict[str, tuple[Examples, Examples]]

    @classmethod
    def of(cls, folder: Path) -> "Material":
        sets = sorted(path.name for path in folder.glob("*-*/"))
        rates = {name: rates_of(pairs_of(name, DEVELOPMENT, folder=folder)) for name in sets}
        texts = [
            f"{path.name[:2]}-{kind}"
            for path in sorted(print_models.FOLDER.glob("*.bz2"))
            for kind in ("text", "habits")
        ]
        rendered = [f"{language}-choices" for language in SOURCES if CORPUS.is_dir()]
        names = [*sets, *texts, *development_books(), *rendered]
        with ProcessPoolExecutor() as pool:
            examples = pool.map(partial(examples_for, folder=folder, rates=rates), names)
            return cls(rates, dict(zip(names, examples, strict=True)))

    def priors(self, without: Sequence[str] = ()) -> Priors:
        def wanted(name: str) -> bool:
            return source_of(name) not in without and name not in without

        words, gaps = zip(
            *(each for name, each in self.examples.items() if wanted(name)), strict=True
        )
        confusions = confusions_of({name: r for name, r in self.rates.items() if wanted(name)})
        return Priors(
            confusions,
            fitted(words, WIDTHS, SCHEDULE, 150_000),
            fitted(gaps, GAP_WIDTHS, GAP_SCHEDULE, 50_000),
        )


def fitted(
    parts: Sequence[Examples], widths: tuple[int, ...], schedule: Schedule, usual_size: int
) -> Ranker:
    """Small sets count for more than their size, since each is a different kind of book."""
    weights = (min(len(part.features) / usual_size + 0.04, 9) ** -0.4 for part in parts)
    examples = Examples.join(
        [replace(p, weight=p.weight * w) for p, w in zip(parts, weights, strict=True)]
    )
    with threadpool_limits(1):
        return Ranker(examples.names, fit(untrained(examples.features, widths), examples, schedule))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=Path, default=FOLDER / "dev", metavar="DIR")
    parser.add_argument("--out", type=Path, default=data_folder(), metavar="DIR")
    parser.add_argument(
        "--left-out", type=Path, metavar="DIR", help="also, priors that lack each set"
    )
    arguments = parser.parse_args()
    material = Material.of(arguments.pairs)
    material.priors().save(arguments.out)
    for number, sources in enumerate(LEFT_OUT_TOGETHER if arguments.left_out else ()):
        material.priors(without=sources).save(arguments.left_out / str(number))
