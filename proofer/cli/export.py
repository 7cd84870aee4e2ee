"""`proofer export`: write a project's corrected files or its ground truth."""

from pathlib import Path

import click

from proofer.cli import options, output
from proofer.wording import counted


@click.command()
@options.store
@options.out_folder
@click.option(
    "--as", "kind", metavar="KIND", default="text", help="What to write; text by default."
)
@options.force
def command(store: Path, out: Path, kind: str, force: bool) -> None:
    """Write a project's corrected files or its ground truth. It may be open meanwhile.

    \b
    text     the files with decisions and automatic edits, each in its own format
    pdf      a searchable PDF of the scans
    prose    running text, without page furniture or broken words
    epub     an e-book
    jsonl    every decision and read passage, as JSON Lines
    pairs    the read passages as .ocr.txt and .gt.txt, for `proofer train`
    changes  the corrections that people made, as CSV
    lines    the read lines as image crops with .gt.txt, to train an OCR engine
    rules    the consistent corrections, for `proofer rewrite`
    """
    from proofer.project import open_project

    with (
        options.progress_bar() as progress,
        open_project(store=store, read_only=True, progress=progress) as project,
    ):
        files, failures, notices = project.export(out, kind, force, progress)
    for notice in notices:
        output.warn(notice)
    output.say(f"Wrote {counted(len(files), 'file')} to {out}.")
    output.fail_if_any(failures)
