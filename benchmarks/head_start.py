"""What a model from one proofread book does for the next: `python -m benchmarks.head_start`.

Each book of de-cis is replayed with a look per error, a model is trained from its store, and
the other book is replayed with and without that model.
"""

import tempfile
from pathlib import Path

from benchmarks import corpus, effort
from proofer import formats, open_project
from proofer.engine.learning.training import train
from proofer.project.exports.truth import ground_truth

NAME = "de-cis"


def model_from(folder: Path, work: Path) -> Path:
    effort.replay.replay(folder, 1, "proofer", work)
    with open_project(store=work / "project.db") as project:
        truth = ground_truth(project.sources, project.ledger)
    train(truth.pairs, project.language, lessons=truth.lessons).save(work / "book.model")
    return work / "book.model"


def main() -> None:
    parser = effort.arguments(__doc__)
    parser.set_defaults(sets=[NAME])
    effort.leave_out(NAME, parser.parse_args())
    books = [
        pair._replace(second=None) for pair in formats.read_pairs(corpus.FOLDER / "dev" / NAME)
    ]
    print("| Book | No looks | 1 in 4 | 1 in 1 | Keys a fix | Looks used |")
    for number, (book, other) in enumerate([books, books[::-1]], 1):
        with (
            effort.set_folder(NAME, [book]) as folder,
            effort.set_folder(NAME, [other]) as earlier,
            tempfile.TemporaryDirectory() as work,
        ):
            print(effort.row(f"{number}, fresh", [effort.run(folder)]))
            model = model_from(earlier, Path(work))
            print(effort.row(f"{number}, with the model", [effort.run(folder, model=model)]))


if __name__ == "__main__":
    main()
