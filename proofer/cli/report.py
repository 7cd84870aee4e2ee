"""How `correct` and `rewrite` end."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofer.cli import one_line

if TYPE_CHECKING:
    from proofer.collection.run import Report


def conclude(report: "Report", out: Path, noun: str) -> None:
    """Print what was written and what was not, and fail if anything was not."""
    for notice in dict.fromkeys(report.notices):
        click.echo(one_line(notice), err=True)
    for failure in sorted(report.failures):
        click.echo(f"Error: {one_line(failure)}", err=True)
    if report.files:
        summary = f"Wrote {_some(report.files, 'file')} to {out}, with {_some(report.edits, noun)}."
        if report.resumed:
            summary += f" An earlier run had finished {report.resumed:,} of them."
        if report.failures:
            summary += f" Left out {len(report.failures):,}, listed above."
        click.echo(one_line(summary))
    if report.failures:
        sys.exit(1)


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
