"""The speed of the library on a book: `python -m benchmarks.project_speed`."""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import corpus, timing
from benchmarks.timing import Row
from proofer import open_project
from proofer.project import concordance


def write_book(folder: Path, words: int) -> None:
    """Newspaper pages, from the start again if there are too few."""
    pages = [pair.ocr for pair in corpus.pairs_of("en-bln600")]
    folder.mkdir()
    for number in range(round(words / np.mean([len(page.split()) for page in pages]))):
        (folder / f"{number}.txt").write_text(pages[number % len(pages)], "utf-8")


def rows(book: Path, decisions: int) -> Iterator[Row]:
    with open_project(book, language="en") as project:
        began = time.perf_counter()
        item = project.next()
        yield Row("First analysis", f"{time.perf_counter() - began:.1f} s")
        moments = [time.perf_counter()]
        while item and len(moments) <= decisions:
            project.decide(item, item.candidates[0].text if item.candidates else item.text)
            item = project.next()
            moments.append(time.perf_counter())
        steps = np.diff(moments)
        yield Row("Decisions a second, with retraining", f"{1 / steps.mean():.0f}", target="50")
        yield Row(
            "A decision and the next item, 95th percentile",
            f"{1000 * np.percentile(steps, 95):.1f} ms",
        )
        began = time.perf_counter()
        concordance.find(project, r"\b(\w+)ed\b", r"\1'd", regex=True)
        yield Row("Find by regular expression", f"{time.perf_counter() - began:.2f} s")
    resume = (
        "import sys, proofer\n"
        "with proofer.open_project(sys.argv[1], background=True) as project: assert project.next()"
    )
    usage = timing.run([sys.executable, "-c", resume, book])
    yield Row("Resuming, to the first item, whole process", f"{usage.seconds:.2f} s", target="1 s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--decisions", type=int, default=3000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_book(book := Path(folder, "book"), options.words)
        timing.show(rows(book, options.decisions))


if __name__ == "__main__":
    main()
