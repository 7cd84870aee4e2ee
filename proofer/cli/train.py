"""`proofer train`."""

from pathlib import Path

import click

from proofer.cli import options, output
from proofer.errors import ProoferError


@click.command("train")
@options.inputs
@click.option("--out", type=options.PATH, metavar="FILE", required=True, help="The model to write.")
@options.language
@options.encoding
def command(
    inputs: tuple[Path, ...], out: Path, language: str | None, encoding: str | None
) -> None:
    """Learn a model from ground truth or from projects.

    Each INPUT is a project's store, or a folder of <doc>.ocr.txt and <doc>.gt.txt files (with
    <doc>.ocr2.txt from a second engine, if there is one).
    """
    from proofer import formats
    from proofer.engine.languages import detect_language
    from proofer.engine.learning.training import train
    from proofer.engine.model import Model
    from proofer.formats.folders import page_stem
    from proofer.project.store import is_store
    from proofer.project.truth import read_truth

    if out.exists():
        try:
            Model.load(out)
        except ProoferError as error:
            raise ProoferError(f"{out} exists and is no model. Name another with --out.") from error
    truths = [read_truth(path) for path in inputs if is_store(path)]
    files = [path for path in inputs if not is_store(path)]
    pairs = [pair for truth in truths for pair in truth.pairs]
    if files:
        paired = formats.read_pairs(files, encoding)
        pairs += paired
        pages = {(path.parent, page_stem(path.name)) for path in formats.find_files(files)}
        if len(pages) > len(paired):
            output.warn(
                f"Left out {len(pages) - len(paired):,} of {len(pages):,} documents. "
                "Each needs text in both <doc>.ocr.txt and <doc>.gt.txt."
            )
    lessons = [lesson for truth in truths for lesson in truth.lessons]
    if language is None:
        language = (
            truths[0].language if truths else detect_language("\n".join(p.truth for p in pairs))
        )
    with options.progress_bar() as progress:
        model = train(pairs, language, progress, lessons)
    model.save(out)
    output.say(
        f"Learned {len(model.corrections):,} corrections from {model.corpus.words.total():,} words "
        f"({language}); threshold {model.threshold:.2f}. Wrote {out}."
    )
