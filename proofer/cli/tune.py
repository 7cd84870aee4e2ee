"""`proofer tune`: the tuning screen, on ground truth or on a project."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofer.cli import options, pipeline, reading
from proofer.errors import ProoferError
from proofer.readers.settings import Readers

if TYPE_CHECKING:
    from proofer.workbench.tuning import Tuner


@click.command()
@click.argument("paths", metavar="[STORE | OCR TRUTH]", nargs=-1, type=options.PATH)
@click.option(
    "--store", type=options.PATH, metavar="FILE", help="Tune on this project's decisions."
)
@click.option(
    "--out", type=options.PATH, metavar="FILE", help="The model to save to. --model if absent."
)
@options.language
@options.model
@options.second
@options.encoding
@options.precision
@options.force
@reading.options
def command(
    paths: tuple[Path, ...],
    store: Path | None,
    out: Path | None,
    language: str | None,
    model: Path | None,
    second: Path | None,
    encoding: str | None,
    precision: float | None,
    force: bool,
    readers: Readers,
) -> None:
    """Move the threshold and the scores' weights, and watch what becomes of the errors.

    On ground truth, given as `proofer align` takes it, the setting is saved in a model. On a
    project's decisions, it is saved in the project.
    """
    from proofer.engine.model import Model
    from proofer.project import is_store, open_project
    from proofer.workbench.records import aligned
    from proofer.workbench.tuning import on_decisions, on_ground_truth, require_nothing_to_lose

    if len(paths) == 1 and not store and is_store(paths[0]):
        store, paths = paths[0], ()
    if bool(store) == bool(paths):
        raise click.UsageError("Name either a project's store, or OCR and its ground truth.")
    if store and (out or model or language or second or precision):
        raise ProoferError(
            "A project keeps its own settings. Leave out --out, --model, --lang, --second and "
            "--precision."
        )
    if out and out.exists() and not force:
        Model.load(out)  # refuses to overwrite anything else
    if not sys.stdin.isatty():
        raise ProoferError(
            "Tuning needs a terminal. Without one, use `proofer evaluate --optimise`."
        )
    if store:
        with options.progress_bar() as progress:
            project = open_project(store=store, scans=False, progress=progress)
        with project:
            _show(on_decisions(project))
        return
    samples = list(pipeline.samples(paths, encoding, second))
    records = [record for sample in samples for record in aligned(sample)]
    with options.progress_bar() as progress:
        engine = pipeline.start_engine(records, language, model, progress)
        if out and not force:
            require_nothing_to_lose(out, engine.model)
        samples = pipeline.read_again(samples, engine.language, readers, progress)
        tuner = on_ground_truth(engine, records, samples, paths[0].name, out or model, precision)
    _show(tuner)


def _show(tuner: "Tuner") -> None:
    from proofer.screens.app import ProoferApp
    from proofer.screens.tuning import TuningScreen

    ProoferApp(TuningScreen(tuner)).show()
