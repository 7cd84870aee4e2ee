"""`proofer demo`: proofread a bundled sample."""

from pathlib import Path

import click

from proofer.cli.review import proofread
from proofer.places import home_folder


@click.command()
def command() -> None:
    """Proofread a few scanned pages. Your decisions are kept for next time."""
    proofread([demo_folder()], None, language="en")


def demo_folder() -> Path:
    from proofer.demo import copy_to

    return copy_to(home_folder() / "demo")
