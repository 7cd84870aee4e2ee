"""`proofer tag`: turn a dictionary into TEI Lex-0 by its typography."""

from pathlib import Path

import click

from proofer.cli import options, output
from proofer.wording import counted


@click.command("tag")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=options.PATH)
@click.option(
    "--profile",
    "profile_name",
    type=options.PATH,
    metavar="FILE",
    required=True,
    help="What the classes mean: a TOML file, or kluge-lutz or sanders.",
)
@click.option("--out", type=options.PATH, metavar="FILE", required=True, help="The TEI to write.")
@click.option(
    "--store", type=options.PATH, metavar="FILE", help="A project, with its corrections and labels."
)
@click.option(
    "--typography",
    type=options.PATH,
    metavar="DIR",
    help="A Calamari typography model's JSON, named like the text model's in INPUT.",
)
@options.encoding
@options.force
def command(
    inputs: tuple[Path, ...],
    profile_name: Path,
    out: Path,
    store: Path | None,
    typography: Path | None,
    encoding: str | None,
    force: bool,
) -> None:
    """Turn a dictionary into TEI Lex-0 by its typography. Give its files, or its project."""
    from proofer.project import is_store
    from proofer.tagging.convert import tag_files, tag_project

    if not store and len(inputs) == 1 and inputs[0].is_file() and is_store(inputs[0]):
        store, inputs = inputs[0], ()
    if bool(inputs) == bool(store):
        raise click.UsageError("Give either INPUT or --store; a store holds its own sources.")
    if store and typography:
        raise click.UsageError("`proofer label --typography` puts the votes into a store.")
    if store:
        with options.progress_bar() as progress:
            report = tag_project(store, profile_name, out, progress, force)
    else:
        report = tag_files(inputs, profile_name, out, typography, encoding, force)
    for notice in report.notices:
        output.warn(notice)
    output.say(f"Wrote {counted(report.entries, 'entry', 'entries')} to {out}.")
    output.fail_if_any(report.failures)
