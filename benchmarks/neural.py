"""The gain and cost of --neural: python -m benchmarks.neural [--fit] [SET...]

Measures the shipped trust in each model on the test quarter of each set. With --fit, finds that
trust on a development quarter instead. Needs the neural extra.
"""

import argparse
import time
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks import corpus
from proofer.document import apply_edits
from proofer.engine import neural
from proofer.engine.analysis import DEFAULT_PRECISION, Analysis
from proofer.engine.arrays import Array
from proofer.engine.engine import Engine
from proofer.engine.findings import Pair
from proofer.engine.learning.training import folds_of
from proofer.workbench.measures import Measures, measure, total
from proofer.workbench.proposals import propose
from proofer.workbench.records import aligned
from proofer.workbench.samples import Sample
from proofer.workbench.trial import Trial

SETS = ("en-bln600", "en-mibio", "de-nzz", "ru-mixed", "bg-mixed", "fi-natlib")
WORDS = 2_000


class Run(NamedTuple):
    pairs: list[Pair]
    analysis: Analysis
    trial: Trial
    rows: list[int]
    leads: list[Array]
    seconds: float  # of processor time in the language model

    def rescored(self, trust: neural.Trust) -> Analysis:
        return neural.with_leads(self.analysis, self.rows, self.leads, trust)

    def measured(self, analysis: Analysis) -> Measures:
        return total(
            measure(pair.truth, pair.ocr, apply_edits(pair.ocr, analysis.edits(number)))
            for number, pair in enumerate(self.pairs)
        )

    def loss(self, trust: neural.Trust) -> float:
        """The cross-entropy of whether each candidate is right."""
        chance = self.rescored(trust).chance[[option.source for option in self.trial.options]]
        return -float(np.log(np.where(self.trial.right, chance, 1 - chance) + 1e-4).sum())


def run(name: str, quarters: tuple[int, ...], words: int) -> Run:
    [pages] = folds_of(corpus.pairs_of(name, quarters), 1)
    pairs, language = corpus.at_most(pages, words), corpus.language_of(name)
    samples = [
        Sample(document.path.name, document, pair.truth)
        for document, pair in zip(corpus.documents_of(pairs), pairs, strict=True)
    ]
    records = [record for sample in samples for record in aligned(sample)]
    records, analysis = propose(Engine(language), records, samples)
    model, texts = neural.load(neural.model_name(language)), [pair.ocr for pair in pairs]
    rows, started = neural.close_calls(analysis), time.process_time()
    leads = [neural.leads(model, neural.question(analysis, texts, row)) for row in rows]
    return Run(pairs, analysis, Trial(records), rows, leads, time.process_time() - started)


def fitted(runs: list[Run]) -> neural.Trust:
    def loss(values: Array) -> float:
        return sum(each.loss(neural.Trust(*values)) for each in runs)

    best = minimize(loss, [0.1, 0.1, 0], method="BFGS", options={"eps": 0.01, "maxiter": 8})
    return neural.Trust(*best.x.round(2).tolist())


def fit(names: list[str], words: int) -> None:
    runs = defaultdict(list)
    for name in names:
        runs[neural.model_name(corpus.language_of(name))].append(run(name, (0,), words))
    for model, its_runs in runs.items():
        print(model, fitted(its_runs))


def report(names: list[str], words: int) -> None:
    print(
        "| Set | Word errors | Close calls | Cut | With --neural | Harm | With --neural | Words/s |"
    )
    print("|---|" + "--:|" * 7)
    for name in names:
        result = run(name, corpus.TEST, words)
        trust = neural.trust_in(neural.load(neural.model_name(corpus.language_of(name))))
        plain, helped = map(
            result.measured,
            (result.analysis, result.rescored(trust).tuned(precision=DEFAULT_PRECISION)),
        )
        print(
            f"| {name} | {plain.word_errors_before:,} | {len(result.rows)} | {plain.wer_cut:.1f}% "
            f"| {helped.wer_cut:.1f}% | {plain.harm:.1f}% | {helped.harm:.1f}% "
            f"| {plain.words / result.seconds:,.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--words", type=int, default=WORDS, help="of each set")
    arguments = parser.parse_args()
    (fit if arguments.fit else report)(arguments.sets, arguments.words)
