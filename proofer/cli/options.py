"""Arguments and options that several commands share, and what they make of them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from proofer.progress import Progress

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

# Existence is checked where a path is used, so that the library gives the same messages.
PATH = click.Path(path_type=Path)


class Number(click.FloatRange):
    """A range that also refuses `nan`, which compares as inside every range, and `inf`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


class Share(Number):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter as error:
            self.fail(f"{error.message} Give a share such as 0.95.", param, ctx)


inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
language = click.option(
    "--lang",
    "language",
    metavar="CODE",
    help="Such as en, or several (bg+en); see `proofer dictionary list`. Detected if absent.",
)
model = click.option("--model", type=PATH, metavar="FILE", help="A model from `proofer train`.")
second = click.option(
    "--second", type=PATH, metavar="DIR", help="Another OCR engine's files of the same names."
)
seconds = click.option(
    "--second",
    "seconds",
    type=PATH,
    metavar="DIR",
    multiple=True,
    help="Another OCR engine's files of the same names. May be given several times.",
)
file_group = click.option(
    "--file-group", metavar="NAME", help="The METS file group to read. The richest if absent."
)
encoding = click.option(
    "--encoding", metavar="NAME", help="The input's encoding. Detected if absent."
)
store = click.option("--store", type=PATH, metavar="FILE", required=True, help="The project.")
out_folder = click.option(
    "--out", type=PATH, metavar="DIR", required=True, help="The folder to write to."
)
force = click.option(
    "--force", is_flag=True, help="Replace files that proofer did not write, or that have changed."
)
precision = click.option(
    "--precision",
    type=Share(0, 1, min_open=True),
    metavar="P",
    help="The share of automatic corrections that should be exactly right; 0.95 by default.",
)
threshold = click.option(
    "--threshold",
    type=Number(0, 1),
    metavar="MERIT",
    help="A fixed threshold in place of --precision. Higher is stricter.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def engine_for(text: str, language: str | None, model: Path | None, progress: Progress) -> "Engine":
    """The engine of --lang and --model. With neither, that of the language of `text`."""
    from proofer.engine.engine import Engine
    from proofer.engine.languages import detect_language
    from proofer.engine.model import Model

    trained = Model.load(model) if model else None
    language = language or (trained.language if trained else detect_language(text))
    return Engine(language, trained, progress=progress)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, drawn only in a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        row = bar.add_task("", total=1, visible=False)
        yield lambda task, done: bar.update(row, description=task, completed=done, visible=True)
