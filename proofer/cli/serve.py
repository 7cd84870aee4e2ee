"""`proofer serve`: proofread in a browser on this machine."""

from importlib.util import find_spec

import click

from proofer.cli import COMMANDS, review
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
        # Here, unlike in the browser, its errors and its progress can be seen at once.
        review.command.main(["--open-only", *arguments], "proofer serve", standalone_mode=False)

    from proofer.screens.browser.serving import serve

    serve(arguments, port, lambda address: click.echo(f"Open {address} (Ctrl+C stops)"))
