"""`proofer correct`."""

import os
import shlex
from dataclasses import replace
from pathlib import Path

import click

from proofer.cli import options, output, reading, report
from proofer.readers.settings import Readers

# The options that decide a book's edits, and that the screen takes too.
_SHARED_WITH_THE_SCREEN = {
    *("language", "model", "seconds", "encoding", "file_group", "precision", "threshold"),
    *("neural", "images", "no_scans", "llm", "llm_model", "llm_doubtful"),
}


@click.command("correct")
@options.inputs
@click.option("--out", type=options.PATH, metavar="DIR", help="The folder to write to.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(["text", "pdf", "prose", "epub"]),
    default="text",
    help="Each file in its own format, or one PDF, running text or e-book for each book.",
)
@options.force
@options.language
@options.model
@options.seconds
@options.encoding
@options.file_group
@click.option(
    "--images", type=options.PATH, metavar="DIR", help="The scans, if not near the files."
)
@options.precision
@options.threshold
@click.option("--neural", is_flag=True, help="Rescore doubtful words with a language model.")
@click.option(
    "--report",
    "report_file",
    type=options.PATH,
    metavar="FILE",
    help="List every change in this .csv or .html file.",
)
@click.option("--dry-run", is_flag=True, help="Write nothing but the report.")
@options.as_json
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Cores to use. All if absent."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@reading.options
def command(
    inputs: tuple[Path, ...],
    out: Path | None,
    kind: str,
    force: bool,
    language: str | None,
    model: Path | None,
    seconds: tuple[Path, ...],
    encoding: str | None,
    file_group: str | None,
    images: Path | None,
    precision: float | None,
    threshold: float | None,
    neural: bool,
    report_file: Path | None,
    dry_run: bool,
    as_json: bool,
    jobs: int | None,
    scheduler: str | None,
    readers: Readers,
) -> None:
    """Make the corrections that are very likely right, with no screen.

    Each folder is one book, and --out gets the same tree. Whatever is left out is named. After an
    interruption, the same command carries on where it stopped.
    """
    from proofer.collection.bare_scans import ocr_folder, with_text
    from proofer.collection.correcting import correct
    from proofer.collection.run import Run
    from proofer.collection.settings import Settings
    from proofer.formats.folders import is_image

    if not (out or dry_run or report_file):
        raise click.UsageError("Missing option '--out'. To write no files, give --dry-run.")
    dry = dry_run or not out
    with options.progress_bar() as progress:
        progress("Listing the files", 0)
        also_read = [*filter(None, [model, images]), *seconds]
        notices: list[str] = []
        given = inputs
        inputs = tuple(with_text(given, None if dry else out, language, progress, notices.append))
        also_read += (bare := set(given).difference(inputs))
        folder = out or Path(os.devnull)
        run = Run(
            inputs, folder, also_read, force=force, file_group=file_group, images=images, dry=dry
        )
        run.report.notices[:0] = notices
        edition = None if kind == "text" else kind
        settings = Settings(language, None, encoding, neural, threshold, precision, edition)
        settings, readers = settings.with_model(model), replace(readers, images=images)
        try:
            done = correct(run, settings, seconds, jobs, scheduler, progress, report_file, readers)
        except KeyboardInterrupt:
            raise click.ClickException("interrupted. Run the same command to carry on.") from None
    report.warn_of(done)
    if as_json:
        report.print_as_json(done)
    elif done.books:
        report.print_books(done)
        report.say_written(done, None if dry else out, "correction")
        worst = run.paths_of(Path(done.worst_first()[0].book))
        scans = {ocr_folder(path): path for path in bare if not is_image(path)}
        worst = [scans.get(path, path) for path in worst]  # so that a book has one store
        output.say(f"To see a book's changes on the screen: {_opening(worst)}")
    report.exit_if_failed(done)


def _opening(paths: list[Path]) -> str:
    context = click.get_current_context()
    words = ["proofer", "review", *map(str, paths)]
    for option in context.command.params:
        given = context.params[option.name] if option.name in _SHARED_WITH_THE_SCREEN else None
        if option.name == "llm" and given:
            given = given.partition("?")[0]  # some servers take a key in the query
        for value in given if isinstance(given, tuple) else [given]:
            if value is not None and value is not False:
                words += option.opts[:1] if value is True else [option.opts[0], str(value)]
    return shlex.join(words)
