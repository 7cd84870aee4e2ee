"""`proofer align`: the first stage of the SCF pipeline."""

import sys
from pathlib import Path

import click

from proofer.cli import options, pipeline


@click.command()
@click.argument("paths", metavar="OCR [OCR...] TRUTH", nargs=-1, type=options.PATH)
@options.seconds
@options.encoding
@click.option("--dtd", is_flag=True, help="Print the DTD of SCF instead.")
def command(
    paths: tuple[Path, ...], seconds: tuple[Path, ...], encoding: str | None, dtd: bool
) -> None:
    """Align OCR with its ground truth by token, and print SCF XML.

    Give files, or folders whose files share their names. Further OCR inputs are other engines'
    readings. One folder will do if it holds <doc>.ocr.txt and <doc>.gt.txt.
    """
    from proofer.workbench import scf
    from proofer.workbench.records import aligned

    if dtd:
        click.echo(scf.DTD.read_bytes(), nl=False)
    elif not paths:
        raise click.UsageError("Name the OCR and its ground truth.")
    else:
        samples = pipeline.samples(paths, encoding, *seconds)
        scf.write(
            sys.stdout.buffer, {}, (record for sample in samples for record in aligned(sample))
        )
