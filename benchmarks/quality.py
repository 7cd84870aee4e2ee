"""Print the tables of quality: `python -m benchmarks.quality --left-out DIR`.

DIR is what `python -m benchmarks.priors --left-out DIR` wrote. Every figure is measured on the
last quarter of each set, or on scanned books, which neither the priors nor any model has seen.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.corpus import (
    CORE_SETS,
    DEVELOPMENT,
    FOLDER,
    SETS,
    TEST,
    cut,
    harm,
    language_of,
    marks_cut,
    pairs_of,
    precision,
    priors_without,
    score,
)
from benchmarks.scans import TEST_BOOKS, Page, scanned_pages
from benchmarks.situations import RECORDED_MODELS, pages_of, recorded, with_recording
from proofer.document import apply_edits
from proofer.engine.engine import Engine
from proofer.engine.findings import Pair
from proofer.engine.learning.training import train
from proofer.engine.priors import Priors

Counts = Counter[str]


def scored(pages: Sequence[Page], outputs: Sequence[str]) -> Counts:
    return score([Pair(page.document.text, page.truth) for page in pages], outputs)


def measured(engine: Engine, pages: Sequence[Page]) -> Counts:
    documents, _, readings = zip(*pages, strict=True)
    analysis = engine.analyse(documents, readings=readings)
    counts = scored(
        pages, [apply_edits(d.text, analysis.edits(n)) for n, d in enumerate(documents)]
    )
    counts["estimated"] = round(analysis.errors_left)
    return counts


def stranger(name: str, left_out: Path) -> Engine:
    """An engine whose priors know nothing of the set."""
    language = language_of(name)
    return Engine(language, priors=Priors.load([language], priors_without(name, left_out)))


def one_set(name: str, left_out: Path) -> dict[str, Counts]:
    language, pairs = language_of(name), pairs_of(name, TEST)
    model, unknowing = train(pairs_of(name, DEVELOPMENT), language), stranger(name, left_out)
    return {
        "trained": measured(Engine(language, model), pages_of(pairs)),
        "shipped": measured(Engine(language), pages_of(pairs)),
        "left out": measured(unknowing, pages_of(pairs)),
        "truth": measured(unknowing, pages_of([Pair(p.truth, p.truth) for p in pairs])),
    }


def figures(*counts: Counts) -> str:
    """Each is a mean over the sets."""
    cuts, precisions, harms, marks = (
        mean(map(f, counts)) for f in (cut, precision, harm, marks_cut)
    )
    return f"{cuts:.1f} / {precisions:.1f} / {harms:.1f} / {marks:.1f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_sets(results: dict[str, dict[str, Counts]]) -> None:
    cases = ("trained", "shipped", "left out")
    row(
        "Set",
        "After `train`",
        "No training",
        "Left out",
        "Truth changed",
        "Errors left",
        "Estimated",
    )
    row("---", *["--:"] * 6)
    for name, result in results.items():
        changed, left = (
            1000 * result["truth"]["changed"] / result["truth"]["words"],
            result["left out"],
        )
        errors = f"{left['word_errors_after']:,}", f"{left['estimated']:,}"
        row(name, *(figures(result[case]) for case in cases), f"{changed:.2f}", *errors)
    western = [name for name in results if language_of(name) in ("en", "de", "fr")]
    for title, names in {
        "The nine core sets": CORE_SETS,
        "English, German and French": western,
    }.items():
        row(
            f"**{title}**",
            *(figures(*(results[n][case] for n in names)) for case in cases),
            "",
            "",
            "",
        )


def print_scans(left_out: Path) -> None:
    row("Scans", "Text alone", "With the scans read again")
    row("---", "--:", "--:")
    results: dict[str, list[Counts]] = {}
    for book in TEST_BOOKS:
        engine, pages = stranger(book, left_out), scanned_pages(book)
        totals = results.setdefault(book.split("/")[0], [Counts(), Counts()])
        totals[0].update(measured(engine, [page._replace(readings=()) for page in pages]))
        totals[1].update(measured(engine, pages))
    for name, totals in results.items():
        row(name, *map(figures, totals))
    row("**Mean**", *(figures(*column) for column in zip(*results.values(), strict=True)))


def print_models(left_out: Path) -> None:
    row("Model", "Alone", "Through proofer", "Right words damaged")
    row("---", "--:", "--:", "--:")
    for model in RECORDED_MODELS:
        alone, through = [], []
        for name in sorted(path.name for path in (FOLDER / "llm" / model).iterdir()):
            engine, pairs = stranger(name, left_out), pairs_of(name, TEST)
            alone.append(score(pairs, [recorded(name, model)[pair.ocr] for pair in pairs]))
            through.append(measured(engine, with_recording(name, model, pairs, engine.knowledge)))
        damage = " → ".join(str(sum(each["broken"] for each in side)) for side in (alone, through))
        row(model, figures(*alone), figures(*through), damage)


def print_second_engine(left_out: Path, name: str = "de-cis") -> None:
    pairs = pairs_of(name, TEST, second=True)
    second = score(pairs, [pair.second or pair.ocr for pair in pairs])
    print(
        name, "alone:", second["word_errors_before"], "and", second["word_errors_after"], "errors"
    )
    for case, engine in {
        "left out": stranger(name, left_out),
        "shipped": Engine(language_of(name)),
    }.items():
        print(f"Together, {case}: {measured(engine, pages_of(pairs))['word_errors_after']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--left-out", type=Path, required=True)
    folder = parser.parse_args().left_out
    print("Cut / precision / harm / marks cut")
    with ProcessPoolExecutor() as pool:
        print_sets(dict(zip(SETS, pool.map(partial(one_set, left_out=folder), SETS), strict=True)))
    for print_table in print_scans, print_models, print_second_engine:
        print()
        print_table(folder)
