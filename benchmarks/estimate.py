"""How often the interval for the errors that remain covers the truth.

    python -m benchmarks.estimate [SET...] [--priors FOLDER]

Each set is corrected automatically, and its ground truth gives the errors left in every passage.
Then many samples are drawn as a project draws them.
"""

import tempfile
from pathlib import Path
from statistics import fmean, median

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks import effort
from proofer import open_project
from proofer.project import Project, Span, estimate

SAMPLE_SIZES = (20, 50, 100)
TRIALS = 2000


def truth_at(project: Project, span: Span) -> str:
    return str(effort.truth_of(project.documents[span.document].path).read(span.start, span.end))


def errors_by_passage(project: Project) -> list[int]:
    passages = project.sources.passages
    spans = (project.grown(passages.span(row)) for row in range(len(passages)))
    return [
        Levenshtein.distance(project.text(*span).split(), truth_at(project, span).split())
        for span in spans
    ]


def coverage(errors: list[int], size: int) -> tuple[float, float]:
    """The share of intervals that hold the total, and their usual width as a share of it."""
    lot, truth = np.random.default_rng(0), size * fmean(errors)
    samples = (lot.choice(errors, size, replace=False).tolist() for _ in range(TRIALS))
    intervals = [estimate.total_interval(sample)[1:] for sample in samples]
    covered = fmean(low <= truth <= high for low, high in intervals)
    return covered, median(high - low for low, high in intervals) / truth


def main() -> None:
    options = effort.arguments(__doc__).parse_args()
    print(f"| Set | {' '.join(f'{size} passages |' for size in SAMPLE_SIZES)}")
    for folder in effort.sets(options):
        with (
            tempfile.TemporaryDirectory() as work,
            open_project(folder, Path(work, "store"), folder.name.split("-")[0]) as project,
        ):
            errors = errors_by_passage(project)
        results = (coverage(errors, size) for size in SAMPLE_SIZES)
        cells = [f"{covered:.1%} (±{width / 2:.0%})" for covered, width in results]
        print(f"| {folder.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
