"""Time `proofer align` as a whole process, at two sizes: python -m benchmarks.align"""

import tempfile
from itertools import cycle
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import PROOFER, run

SETS = ("en-bln600", "de-nzz", "en-mibio", "bg-icdar19", "fi-natlib")
DROPPED_EVERY = 25


def book(words: int) -> tuple[str, str]:
    """Real pages, of which the OCR loses some, and gains a running head on each of the others."""
    ocr, truth = [], []
    pages = cycle(pair for name in SETS for pair in corpus.pairs_of(name))
    while words > 0:
        page = next(pages)
        truth.append(page.truth)
        if len(truth) % DROPPED_EVERY:
            ocr.append(f"{len(truth)} THE RUNNING HEAD\n{page.ocr}")
        words -= len(page.truth.split())
    return "\n".join(ocr), "\n".join(truth)


def main() -> None:
    print("| Words | Seconds |\n|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("ocr.txt", "truth.txt")]
        for words in (100_000, 200_000):
            for path, text in zip(paths, book(words), strict=True):
                path.write_text(text, "utf-8")
            print(f"| {words:,} | {run([*PROOFER, 'align', *paths]).seconds:.1f} |")


if __name__ == "__main__":
    main()
