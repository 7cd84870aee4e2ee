"""The reference corpus beside the checkout, its splits, and its own scorer."""

import sys
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from proofer import formats
from proofer.document import Document, apply_edits
from proofer.engine.engine import Engine
from proofer.engine.findings import Pair
from proofer.engine.learning.training import folds_of

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "corpus"
CORE_SETS = (
    *("en-mibio", "en-bln600", "de-cis", "de-nzz", "bg-icdar19", "bg-mixed", "ru-mixed"),
    *("fi-natlib", "myv-rendered"),
)
SETS = (
    *CORE_SETS,
    "de-dta19-l0",
    "de-dta19-l1",
    "de-dta19-l2",
    "ru-civil18",
    "en-monograph",
    "fr-icdar17",
    "fr-monograph",
    "pl-poleval",
)
LEFT_OUT_TOGETHER = (
    ("en-mibio", "de-dta19", "fr-monograph", "pl-poleval", "ru-mixed", "fi-natlib", "bg-icdar19"),
    ("en-bln600", "de-cis", "fr-icdar17", "bg-mixed", "ru-civil18"),
    ("en-monograph", "de-nzz", "myv-rendered"),
)

# The engine was developed on the first three quarters of each set, and is measured on the last.
DEVELOPMENT, TEST = (0, 1, 2), (3,)


def language_of(name: str) -> str:
    return name.split("-")[0]


def source_of(name: str) -> str:
    """Sets and scans with the same source hold the same works, and are left out together."""
    return "-".join(name.split("/")[0].split("-")[:2])


def priors_without(name: str, left_out: Path) -> Path | None:
    """Of those that `benchmarks.priors --left-out` wrote, the priors that lack this set."""
    groups = (n for n, sources in enumerate(LEFT_OUT_TOGETHER) if source_of(name) in sources)
    return next((left_out / str(number) for number in groups), None)


@cache
def _quarters(folder: Path) -> list[list[Pair]]:
    pairs = formats.read_pairs([folder])
    if len(pairs) > 10:
        return [pairs[quarter::4] for quarter in range(4)]
    books = [folds_of([pair], 4) for pair in pairs]
    return [[page for book in books for page in book[quarter]] for quarter in range(4)]


def pairs_of(
    name: str,
    quarters: Sequence[int] = range(4),
    second: bool = False,
    folder: Path = FOLDER / "dev",
) -> list[Pair]:
    """A set of many files is dealt out file by file; a book is cut into consecutive quarters."""
    pairs = [pair for quarter in quarters for pair in _quarters(folder / name)[quarter]]
    return pairs if second else [pair._replace(second=None) for pair in pairs]


def at_most(pairs: Sequence[Pair], words: int) -> list[Pair]:
    """An even sample of the pairs."""
    total = sum(len(pair.truth.split()) for pair in pairs)
    share = min(1, words / total)
    return [pair for n, pair in enumerate(pairs) if int((n + 1) * share) > int(n * share)]


def documents_of(pairs: Sequence[Pair]) -> list[Document]:
    return [Document(Path(f"{number}.txt"), pair.ocr) for number, pair in enumerate(pairs)]


def corrected(engine: Engine, pairs: Sequence[Pair]) -> list[str]:
    analysis = engine.analyse(documents_of(pairs), [pair.second for pair in pairs])
    return [apply_edits(pair.ocr, analysis.edits(number)) for number, pair in enumerate(pairs)]


def score(pairs: Sequence[Pair], outputs: Sequence[str]) -> Counter[str]:
    """The counts of the corpus's `score.py`."""
    if str(FOLDER) not in sys.path:
        sys.path.append(str(FOLDER))
    total = Counter[str]()
    for pair, output in zip(pairs, outputs, strict=True):
        total.update(import_module("score").count(pair.truth, pair.ocr, output))
    return total


def cut(counts: Counter[str]) -> float:
    return 100 * (1 - counts["word_errors_after"] / max(1, counts["word_errors_before"]))


def marks_cut(counts: Counter[str]) -> float:
    return 100 * (1 - counts["mark_errors_after"] / max(1, counts["mark_errors_before"]))


def precision(counts: Counter[str]) -> float:
    return 100 * (1 - counts["miswritten"] / max(1, counts["written"]))


def harm(counts: Counter[str]) -> float:
    return 100 * counts["broken"] / max(1, counts["changed"])
