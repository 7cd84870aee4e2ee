"""`proofer serve`: proofread in a browser on this machine."""

from importlib.util import find_spec

import click

from proofer.cli import COMMANDS, options, review
from proofer.errors import ProoferError


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Any free one if absent.")
@click.argument("arguments", metavar="[INPUT...]", nargs=-1, type=click.UNPROCESSED)
def command(port: int, arguments: tuple[str, ...]) -> None:
    """Proofread in a browser on this machine. Takes what `proofer` takes, or `demo`.

    Only this machine can connect, and only by the secret address that is printed.
    """
    if find_spec("textual_serve") is None:
        raise ProoferError("Serving needs an extra. Run `pip install 'ocr-proofer[serve]'`.")
    if not arguments or arguments[0] not in COMMANDS:
        _check(list(arguments))

    from proofer.screens.browser import serve

    serve(arguments, port, lambda address: click.echo(f"Open {address} (Ctrl+C stops)"))


def _check(arguments: list[str]) -> None:
    """Open the project once here, where its errors and its progress can be seen."""
    from proofer.project import open_project

    settings = review.command.make_context("proofer serve", arguments).params
    inputs = settings.pop("inputs")
    del settings["rules"]
    if inputs or settings["store"]:
        with options.progress_bar() as progress:
            open_project(inputs, progress=progress, **settings).close()
