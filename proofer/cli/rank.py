"""`proofer rank`: the report's candidate ranking tools."""

import sys
from itertools import chain
from pathlib import Path

import click

from proofer.cli import options, pipeline
from proofer.errors import ProoferError


@click.command()
@click.argument("wanted", metavar="[SCORE...] [SCF]", nargs=-1)
@click.option("--score", "named", metavar="SCORE", multiple=True, help="Another way to name one.")
@options.language
@options.model
@options.precision
def command(
    wanted: tuple[str, ...],
    named: tuple[str, ...],
    language: str | None,
    model: Path | None,
    precision: float | None,
) -> None:
    """Score the candidates in SCF XML, keeping the scores that they have.

    \b
    With no SCORE, adds them all:
      frequency    (score0)  how common the candidate is
      similarity   (score1)  how few letters it changes
      confusion    (score2)  how likely the OCR is to misread it in this way
      context      (score3)  how well it fits its neighbours
      second       (score4)  whether other OCR engines read it
      probability  (score5)  the engine's verdict on all of its evidence
      merit        (score6)  that, less the risk of harm: what the threshold applies to
    """
    from proofer.workbench import scf
    from proofer.workbench.proposals import in_parts, threshold_of, with_scores

    files = [word for word in wanted if word not in scf.OWN_SCORES and _is_input(word)][:1]
    names = [scf.score_name(word) for word in (*wanted, *named) if word not in files]
    names = names or list(scf.OWN_SCORES)
    if unknown := [name for name in names if name not in scf.OWN_SCORES]:
        raise ProoferError(
            f"{unknown[0]} is no score and no file. The scores are {', '.join(scf.OWN_SCORES)}."
        )
    with pipeline.reading(*map(Path, files)) as (header, records):
        precision = pipeline.precision_of(header, precision)
        parts = in_parts(records)
        first = next(parts)
        if all(record.options is None for record in first):
            raise ProoferError("There are no candidates to rank. Run `proofer candidates` first.")
        with options.progress_bar() as progress:
            engine = pipeline.start_engine(first, language or header.get("lang"), model, progress)
            first, analysis = with_scores(engine, first, names, precision)
        header |= {"lang": engine.language, "threshold": str(threshold_of(analysis))}
        later = (with_scores(engine, part, names, precision).records for part in parts)
        scf.write(sys.stdout.buffer, header, chain(first, chain.from_iterable(later)))


def _is_input(word: str) -> bool:
    return word == "-" or Path(word).exists()
