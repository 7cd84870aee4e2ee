"""What commands print. Users' text goes through here, and so never acts as controls."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from proofer.errors import ProoferError
from proofer.wording import one_line, to_json


def say(message: str) -> None:
    click.echo(one_line(message))


def warn(message: str) -> None:
    click.echo(one_line(message), err=True)


def fail_if_any(failures: Sequence[tuple[Path, ProoferError]]) -> None:
    """End a command that carried on past bad files: list them, and exit with status 1."""
    for _, error in failures:
        warn(f"Error: {error}")
    if failures:
        sys.exit(1)


def print_json(report: object) -> None:
    click.echo(to_json(report, indent=2).encode())


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns are text, and the others figures. A blank line follows."""
    from rich.cells import cell_len

    def line(cells: Sequence[str]) -> str:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=False)]
        padded = [
            cell + pad if column < left else pad + cell
            for column, (cell, pad) in enumerate(zip(cells, pads, strict=True))
        ]
        return "  ".join(padded).rstrip()

    table = [[*map(one_line, row), *[""] * (len(heading) - len(row))] for row in [heading, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    click.secho(line(table[0]), bold=True)
    click.echo("".join(f"{line(row)}\n" for row in table[1:]))
