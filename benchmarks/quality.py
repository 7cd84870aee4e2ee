"""Print the quality tables of docs/quality.md: `python -m benchmarks.quality --left-out DIR`.

DIR is what `python -m benchmarks.priors --left-out DIR` wrote. Every figure is measured on the
last quarter of each set, which neither the priors nor any model has seen.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np

from benchmarks.corpus import (
    CORE_SETS,
    DEVELOPMENT,
    SETS,
    TEST,
    at_most,
    corrected,
    cut,
    harm,
    language_of,
    pairs_of,
    score,
)
from proofer.engine import engine as corrector
from proofer.engine import knowledge
from proofer.engine.candidates import proposals, variants
from proofer.engine.decoding.decoder import Decoder
from proofer.engine.engine import Engine
from proofer.engine.findings import Pair
from proofer.engine.learning.training import train
from proofer.engine.model import Model
from proofer.engine.priors import Priors
from proofer.engine.sources.choices import Proposals
from proofer.engine.text import lattice

Counts = Counter[str]
ABLATION_WORDS = 8000


def nothing(*_: object) -> list[object]:
    return []


WITHOUT: dict[str, Callable[[], AbstractContextManager[object]]] = {
    "nothing": nullcontext,
    "neighbouring words": lambda: patch.object(
        Decoder, "fits", lambda self, _: np.zeros((len(self.edges), 4))
    ),
    "self-calibration": lambda: patch.object(
        corrector, "calibrate", lambda book, _: corrector.uncalibrated(book)
    ),
    "words proposed by the character model": lambda: patch.object(
        proposals.Sources, "unlisted_words", lambda _: Proposals.of([])
    ),
    "whole words in the other alphabet": lambda: patch.object(
        proposals.Sources, "other_script", nothing
    ),
    "old spellings": lambda: patch.object(
        knowledge, "variants_of", lambda _: list(variants.JOINTS)
    ),
    "joining split words": lambda: patch.object(
        lattice._Finder, "merges", lambda *_: lattice.Spans(np.empty((0, 4), np.int64), [])
    ),
}


def measured(engine: Engine, pairs: list[Pair]) -> Counts:
    return score(pairs, corrected(engine, pairs))


def stranger(name: str, left_out: Path, model: Model | None = None) -> Engine:
    """An engine whose priors know nothing of the set."""
    language = language_of(name)
    return Engine(language, model, priors=Priors.load([language], left_out / name))


def one_set(name: str, left_out: Path) -> dict[str, Counts]:
    language, pairs = language_of(name), pairs_of(name, TEST)
    model = train(pairs_of(name, DEVELOPMENT), language)
    results = {
        "trained": measured(Engine(language, model), pairs),
        "shipped": measured(Engine(language), pairs),
        "left out": measured(stranger(name, left_out), pairs),
        "truth": measured(stranger(name, left_out), [Pair(p.truth, p.truth) for p in pairs]),
    }
    if name in CORE_SETS:
        sample = at_most(pairs, ABLATION_WORDS)
        for evidence, without in WITHOUT.items():
            with without():
                results[evidence] = measured(Engine(language), sample)
        results["the hidden layers"] = measured(
            Engine(language, priors=Priors.load([language], left_out / "linear")), sample
        )
    return results


def both(counts: Counts) -> str:
    return f"{cut(counts):.1f} / {harm(counts):.1f}"


def overall(counts: list[Counts]) -> str:
    return f"{mean(map(cut, counts)):.1f} / {harm(sum(counts, Counts())):.1f}"


def print_tables(results: dict[str, dict[str, Counts]]) -> None:
    cases = ("trained", "shipped", "left out")
    print("| Set | Word errors | After `train` | No training | Left out | Truth changed |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, result in results.items():
        errors = result["trained"]["word_errors_before"]
        changed = 1000 * result["truth"]["changed"] / result["truth"]["words"]
        print(
            f"| {name} | {errors:,} |",
            *(f"{both(result[case])} |" for case in cases),
            f"{changed:.2f} |",
        )
    core = [results[name] for name in CORE_SETS]
    print(
        "| **The nine core sets** | |",
        *(f"**{overall([r[case] for r in core])}** |" for case in cases),
        "|",
    )
    print("\n| Without | Cut / harm |\n|---|--:|")
    for evidence in (*WITHOUT, "the hidden layers"):
        print(f"| {evidence} | {overall([result[evidence] for result in core])} |")


def print_second_engine(left_out: Path, name: str = "de-cis") -> None:
    pairs = pairs_of(name, TEST, second=True)
    second = score(pairs, [pair.second or pair.ocr for pair in pairs])
    model = train(pairs_of(name, DEVELOPMENT, second=True), language_of(name))
    engines = {
        "left out": stranger(name, left_out),
        "no training": Engine(language_of(name)),
        "trained": Engine(language_of(name), model),
    }
    alone = second["word_errors_before"], second["word_errors_after"]
    print(f"\n{name}: each engine's word errors are {alone}. Together:")
    for case, engine in engines.items():
        print(f"  {case}: {measured(engine, pairs)['word_errors_after']}")


def print_halves(left_out: Path, name: str = "en-mibio") -> None:
    language = language_of(name)
    model = train(pairs_of(name, (0, 1)), language, priors=Priors.load([language], left_out / name))
    counts = measured(stranger(name, left_out, model), pairs_of(name, (2, 3)))
    print(f"{name}, left out, trained on one half and measured on the other: {both(counts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--left-out", type=Path, required=True)
    folder = parser.parse_args().left_out
    with ProcessPoolExecutor() as pool:
        print_tables(
            dict(zip(SETS, pool.map(partial(one_set, left_out=folder), SETS), strict=True))
        )
    print_second_engine(folder)
    print_halves(folder)
