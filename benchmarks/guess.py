"""The guess of the errors left, beside their true number, as a project is worked through.

    python -m benchmarks.guess [SET...] [--priors FOLDER]

The corpus's replay answers the questions from the ground truth; it is not a user study. The last
column gives the flags whose text is called likelier right than wrong, and how many are.
"""

import tempfile
from pathlib import Path

from benchmarks import effort
from proofer import open_project
from proofer.project import Project, Span, State, statistics

BUDGETS = (0, 0.25, 2)  # looks per error; the last is more than the queue takes


def likely_right(project: Project, folder: Path) -> str:
    spans = (
        Span(position, mark.start, mark.end)
        for position in range(len(project.documents))
        for mark in project.marks(position)
        if mark.state is State.FLAGGED
    )
    items = [item for item in map(project.item, spans) if item.keep > 0.5]
    right = 0
    for item in items:
        truth = effort.truth_of(folder / item.document.name)
        start, end = truth.widen(item.start, item.end)
        right += truth.read(start, end).split() == truth.ocr[start:end].split()
    return f"{right} of {len(items)} ({sum(item.keep for item in items):.0f} expected)"


def main() -> None:
    options = effort.arguments(__doc__).parse_args()
    print("| Set | At the start | After 1 look in 4 | At the end | Likely right |")
    for folder in effort.sets(options):
        cells, flags = [], ""
        for budget in BUDGETS:
            with tempfile.TemporaryDirectory() as work:
                result = effort.replay.replay(folder, budget, "proofer", Path(work))
                with open_project(store=Path(work, "project.db")) as project:
                    guess = statistics.summary(project).errors_left
                    flags = flags or likely_right(project, folder)
            cells.append(f"{guess:.0f} for {result['word_errors_after']}")
        print(f"| {folder.name} | {' | '.join(cells)} | {flags} |", flush=True)


if __name__ == "__main__":
    main()
