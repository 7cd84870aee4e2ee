"""`proofer candidates`: the report's dictionary application tool."""

import sys
from itertools import chain
from pathlib import Path

import click

from proofer.cli import options, pipeline


@click.command()
@pipeline.scf_file
@options.language
@options.model
@options.precision
def command(
    file: Path | None, language: str | None, model: Path | None, precision: float | None
) -> None:
    """Add the engine's candidates, and the dictionary's verdicts, to SCF XML."""
    from proofer.workbench import scf
    from proofer.workbench.proposals import in_parts, with_candidates

    with pipeline.reading(file) as (header, records):
        precision = pipeline.precision_of(header, precision)
        parts = in_parts(records)
        first = next(parts)
        with options.progress_bar() as progress:
            engine = pipeline.start_engine(first, language or header.get("lang"), model, progress)
            first = with_candidates(engine, first, precision)
        header["lang"] = engine.language
        later = (record for part in parts for record in with_candidates(engine, part, precision))
        scf.write(sys.stdout.buffer, header, chain(first, later))
