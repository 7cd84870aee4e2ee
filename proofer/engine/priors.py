"""What the engine believes before it has seen a book: shipped confusions and a shipped ranker."""

import csv
import io
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofer.engine import config
from proofer.engine.archives import read_archive, write_archive
from proofer.engine.findings import Confusion
from proofer.engine.languages import data_folder
from proofer.engine.ranker import Ranker
from proofer.files import atomic_writer, write_atomically

Rates = Mapping[Confusion, float]
"""P(read | printed) for each confusion."""

ANY_LANGUAGE = ""


def blend(*weighted: tuple[float, Rates]) -> dict[Confusion, float]:
    blended: dict[Confusion, float] = defaultdict(float)
    for weight, rates in weighted:
        for confusion, rate in rates.items():
            blended[confusion] += weight * rate
    return dict(blended)


@dataclass(frozen=True)
class Priors:
    confusions: Mapping[str, Rates]  # by language code
    ranker: Ranker
    gap_ranker: Ranker

    @classmethod
    def load(cls, codes: Sequence[str], folder: Path | None = None) -> "Priors":
        """The shipped priors, unless an experiment names others here or in $PROOFER_PRIORS."""
        folder = folder or Path(os.environ.get("PROOFER_PRIORS") or data_folder())
        paths = {code: folder / code / "confusions.tsv" for code in (ANY_LANGUAGE, *codes)}
        rankers = read_archive((folder / "ranker.npz").read_bytes())
        return cls(
            {code: _read_rates(path) for code, path in paths.items() if path.exists()},
            Ranker.from_parts(rankers, "words_"),
            Ranker.from_parts(rankers, "gaps_"),
        )

    def save(self, folder: Path) -> None:
        for code, rates in self.confusions.items():
            table = io.StringIO()
            rows = ((*confusion, f"{rate:.2e}") for confusion, rate in sorted(rates.items()))
            csv.writer(table, "excel-tab", lineterminator="\n").writerows(rows)
            write_atomically(folder / code / "confusions.tsv", table.getvalue().encode())
        with atomic_writer(folder / "ranker.npz") as file:
            write_archive(
                file, self.ranker.parts("words_") | self.gap_ranker.parts("gaps_"), compress=True
            )

    def rates(self, codes: Sequence[str]) -> dict[Confusion, float]:
        own = [self.confusions[code] for code in codes if code in self.confusions]
        general = 1 - config.OWN_LANGUAGE_SHARE if own else 1
        return blend(
            (general, self.confusions.get(ANY_LANGUAGE, {})),
            *((config.OWN_LANGUAGE_SHARE / len(own), rates) for rates in own),
        )


def _read_rates(path: Path) -> Rates:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, "excel-tab")
        return {Confusion(read, printed): float(rate) for read, printed, rate in rows}
