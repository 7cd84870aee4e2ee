"""`proofer text`: print the text of any format."""

import sys
from pathlib import Path

import click

from proofer.cli import options, output
from proofer.wording import without_controls


@click.command()
@options.inputs
@options.encoding
@options.file_group
def command(inputs: tuple[Path, ...], encoding: str | None, file_group: str | None) -> None:
    """Print the text of files in any format, as UTF-8."""
    from proofer import formats

    book = formats.read_book(inputs, encoding, file_group=file_group, text_only=True)
    for notice in book.notices:
        output.warn(notice)
    for document in book.documents:
        text = document.text
        if len(book.documents) > 1 and text and not text.endswith("\n"):
            text += "\n"
        if sys.stdout.isatty():
            text = without_controls(text)
        click.echo(text.encode(), nl=False)
    output.fail_if_any(book.failures)
