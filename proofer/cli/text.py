"""`proofer text`: print the text of any format."""

import sys
from pathlib import Path

import click

from proofer.cli import options, output
from proofer.wording import without_controls


@click.command()
@options.inputs
@options.encoding
def command(inputs: tuple[Path, ...], encoding: str | None) -> None:
    """Print the text of files in any format, as UTF-8."""
    from proofer import formats

    book = formats.read_book(inputs, encoding)
    for document in book.documents:
        text = document.text
        if len(book.documents) > 1 and text and not text.endswith("\n"):
            text += "\n"
        if sys.stdout.isatty():
            text = without_controls(text)
        click.echo(text.encode(), nl=False)
    output.fail_if_any(book.failures)
