"""`proofer demo`: proofread a bundled sample."""

from typing import Any

import click

from proofer.cli import reading
from proofer.cli.review import demo_folder, proofread


@click.command()
@reading.options
def command(**settings: Any) -> None:
    """Proofread a few scanned pages. Your decisions are kept for next time."""
    proofread([demo_folder()], language="en", **settings)
