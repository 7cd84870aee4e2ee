"""`proofer text`: print the text of any format."""

import re
import sys
from pathlib import Path

import click

from proofer.cli import one_line, options, output

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0d-\x1f\x7f-\x9f]")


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
            text = _CONTROL.sub(lambda control: one_line(control[0]), text)
        click.echo(text.encode(), nl=False)
    output.fail_if_any(book.failures)
