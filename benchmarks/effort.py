"""Errors removed against looks spent, by the corpus's own replay, beside its spell-check pass.

    python -m benchmarks.effort [SET...] [--priors FOLDER] [--plot docs/effort.svg]

The replay answers from the ground truth: it measures the queue, and is not a user study.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace
from typing import Any, NamedTuple

from benchmarks import corpus
from proofer.engine.findings import Pair

sys.path.append(str(corpus.FOLDER))
replay, scorer = import_module("replay"), import_module("score")

BUDGETS = (0, 0.05, 0.1, 0.25, 0.5, 0.75, 1)  # looks per error
MODULES = {"proofer": "proofer", "spell-check pass": "spellcheck_pass"}


class Run(NamedTuple):
    cuts: list[float]  # at each of the budgets
    keys_a_fix: float
    looks: float  # per error: less than the budget if the queue ran out


@contextmanager
def set_folder(name: str, pairs: Sequence[Pair]) -> Iterator[Path]:
    """The pairs as the replay expects a set."""
    with tempfile.TemporaryDirectory() as parent:
        (folder := Path(parent, name)).mkdir()
        for number, pair in enumerate(pairs):
            (folder / f"{number:04}.ocr.txt").write_text(pair.ocr, "utf-8")
            (folder / f"{number:04}.gt.txt").write_text(pair.truth, "utf-8")
        yield folder


class Watched:
    """A project that is scored on the way, so that one replay gives the whole curve."""

    def __init__(self, project: Any, folder: Path) -> None:
        self.project, self.folder = project, folder
        self.errors = scorer.score(folder, folder)["word_errors_before"]
        self.looks = 0
        self.cuts: list[float] = []
        self.decide, self.edit, self.export = project.decide, project.edit, project.export

    def next(self) -> Any:
        if (item := self.project.next()) is not None:
            page = truth_of(self.folder / item.document.name)
            shown = page.ocr[slice(*page.widen(item.start, item.end))]
            self.looks += max(1, len(scorer.normalise(shown).split()))
        for budget in BUDGETS[len(self.cuts) : -1]:
            if self.looks > int(budget * self.errors):  # a shorter replay would stop here
                self.export(out := self.folder.with_name("so-far"))
                self.cuts.append(scorer.score(self.folder, out)["wer_cut"])
        return item


@cache
def truth_of(ocr: Path) -> Any:
    truth = ocr.with_name(ocr.name.replace(".ocr.", ".gt."))
    return replay.Truth(ocr.read_text("utf-8"), truth.read_text("utf-8"))


def run(folder: Path, module: str = "proofer", **options: Any) -> Run:
    watched: list[Watched] = []

    @contextmanager
    def open_project(*arguments: Any, **named: Any) -> Iterator[Watched]:
        with import_module(module).open_project(*arguments, **named, **options) as project:
            watched.append(Watched(project, folder))
            yield watched[0]

    sys.modules["watched"] = SimpleNamespace(open_project=open_project)  # type: ignore[assignment]
    with tempfile.TemporaryDirectory() as work:
        result = replay.replay(folder, BUDGETS[-1], "watched", Path(work))
    cuts = watched[0].cuts
    cuts += [result["wer_cut"]] * (len(BUDGETS) - len(cuts))
    return Run(
        cuts, result["keys"] / result["fixed"], result["looks"] / result["word_errors_before"]
    )


def mean(runs: Sequence[Run]) -> Run:
    cuts, keys, looks = zip(*runs, strict=True)
    return Run([fmean(column) for column in zip(*cuts, strict=True)], fmean(keys), fmean(looks))


def row(name: str, runs: Sequence[Run]) -> str:
    cells = [
        f"{run.cuts[0]:.1f} | {run.cuts[BUDGETS.index(0.25)]:.1f} | {run.cuts[-1]:.1f} | "
        f"{run.keys_a_fix:.2f} | {run.looks:.2f}"
        for run in runs
    ]
    return f"| {name} | {' | '.join(cells)} |"


def plot(curves: Mapping[str, Run]) -> str:
    """An SVG of cut against looks, legible on a light or a dark page."""

    def place(looks: float, cut: float) -> tuple[float, float]:
        return round(60 + 440 * looks, 1), round(320 - 3 * cut, 1)

    def label(x: float, y: float, text: str, anchor: str = "middle", colour: str = "#444") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{text}</text>'

    parts = ['<rect width="640" height="370" fill="white"/>']
    for cut in range(0, 101, 20):
        x, y = place(0, cut)
        parts += [f'<path d="M{x} {y}h440" stroke="#ddd"/>', label(x - 8, y + 4, f"{cut}%", "end")]
    parts += [label(place(looks, 0)[0], 338, f"{looks:g}") for looks in (0, 0.25, 0.5, 0.75, 1)]
    parts += [
        label(280, 360, "Looks per word error"),
        label(64, 14, "Word errors removed", "start"),
    ]
    for (name, curve), colour in zip(curves.items(), ("#0b62a4", "#b4530a"), strict=False):
        points = [place(*point) for point in zip(BUDGETS, curve.cuts, strict=True)]
        line = " ".join(f"{x},{y}" for x, y in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points]
        parts.append(label(points[-1][0] + 10, points[-1][1] + 4, name, "start", colour))
    frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 370" width="640"'
    return "\n".join([f'<svg {frame} font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sets", nargs="*", default=corpus.CORE_SETS)
    parser.add_argument("--words", type=int, default=12_000, help="at most, of each set")
    parser.add_argument("--quarters", type=int, nargs="+", default=[2, 3], help="of each set")
    parser.add_argument("--priors", type=Path, help="as `benchmarks.priors --left-out` wrote it")
    return parser


def leave_out(name: str, options: argparse.Namespace) -> None:
    if options.priors:
        os.environ["PROOFER_PRIORS"] = str(corpus.priors_without(name, options.priors))


def sets(options: argparse.Namespace) -> Iterator[Path]:
    """A folder for each set that was asked for, with the priors that leave it out in force."""
    for name in options.sets:
        leave_out(name, options)
        pairs = corpus.at_most(corpus.pairs_of(name, options.quarters), options.words)
        with set_folder(name, pairs) as folder:
            yield folder


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    runs: dict[str, list[Run]] = {name: [] for name in list(MODULES)[: 2 - options.no_baseline]}
    print(f"| Set |{' No looks | 1 in 4 | 1 in 1 | Keys a fix | Looks used |' * len(runs)}")
    for folder in sets(options):
        for name, results in runs.items():
            results.append(run(folder, MODULES[name]))
        print(row(folder.name, [results[-1] for results in runs.values()]), flush=True)
    means = {name: mean(results) for name, results in runs.items()}
    print(row("Mean", list(means.values())))
    if options.plot:
        options.plot.write_text(plot(means), "utf-8")


if __name__ == "__main__":
    main()
