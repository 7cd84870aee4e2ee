"""The options that choose further readers, which several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from proofer.cli.options import Number
from proofer.readers.settings import KEY_VARIABLE, ChatModel, Readers

_OPTIONS = [
    click.option("--no-scans", is_flag=True, help="Do not read the page images again."),
    click.option(
        "--llm",
        metavar="URL",
        help=f"Send the text to this chat-completions server, with any key in {KEY_VARIABLE}.",
    ),
    click.option("--llm-model", metavar="NAME", help="The language model on that server."),
    click.option("--llm-doubtful", is_flag=True, help="Send it only the doubtful passages."),
    click.option(
        "--llm-timeout",
        type=Number(0, 86400, min_open=True),
        metavar="SECONDS",
        help=f"How long one reply may take; {ChatModel.timeout:g} by default.",
    ),
]


def options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which gets them as one argument, `readers`."""

    @wraps(command)
    def run(
        no_scans: bool,
        llm: str | None,
        llm_model: str | None,
        llm_doubtful: bool,
        llm_timeout: float | None,
        **others: Any,
    ) -> None:
        model = None
        if llm and llm_model:
            model = ChatModel(llm, llm_model, llm_doubtful, llm_timeout or ChatModel.timeout)
        elif llm or llm_model or llm_doubtful or llm_timeout:
            raise click.UsageError("A language model needs both --llm URL and --llm-model NAME.")
        command(readers=Readers(not no_scans, model), **others)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run
