"""`proofer train`."""

from pathlib import Path

import click

from proofer.cli import options, output
from proofer.errors import ProoferError
from proofer.wording import listed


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
    from proofer.project import is_store, open_project
    from proofer.project.exports.truth import ground_truth

    if out.exists():
        try:
            Model.load(out)
        except ProoferError as error:
            raise ProoferError(f"{out} exists and is no model. Name another with --out.") from error
    pairs, lessons, languages = [], [], {}
    for path in filter(is_store, inputs):
        with open_project(store=path, read_only=True) as project:
            truth = ground_truth(project.sources, project.ledger)
            languages[str(path)] = language or project.language
        pairs += truth.pairs
        lessons += truth.lessons
    files = [path for path in inputs if not is_store(path)]
    if files:
        paired = formats.read_pairs(files, encoding)
        pairs += paired
        languages[listed(files)] = language or detect_language("\n".join(p.truth for p in paired))
        pages = {(path.parent, page_stem(path.name)) for path in formats.find_files(files)}
        if len(pages) > len(paired):
            output.warn(
                f"Left out {len(pages) - len(paired):,} of {len(pages):,} documents. "
                "Each needs text in both <doc>.ocr.txt and <doc>.gt.txt."
            )
    language = _common_language(languages)
    with options.progress_bar() as progress:
        model = train(pairs, language, progress, lessons)
    model.save(out)
    output.say(
        f"Learned {len(model.corrections):,} corrections from {model.corpus.words.total():,} words "
        f"({language}). Wrote {out}."
    )


def _common_language(languages: dict[str, str]) -> str:
    """`bg` and `bg+en` go together. A model of `en` and `de` is for the user to ask for."""
    codes = {name: set(language.split("+")) for name, language in languages.items()}
    widest = max(languages, key=lambda name: len(codes[name]))
    if other := next((name for name in codes if not codes[name] <= codes[widest]), None):
        raise ProoferError(
            f"{widest} is in {languages[widest]}, but {other} in {languages[other]}. Train a model "
            "for each language, or name the languages of one model with --lang."
        )
    return languages[widest]
