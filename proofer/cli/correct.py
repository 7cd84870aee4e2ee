"""`proofer correct`."""

from pathlib import Path

import click

from proofer.cli import options
from proofer.cli.report import conclude


@click.command("correct")
@options.inputs
@options.out_folder
@options.language
@options.model
@options.second
@options.encoding
@click.option(
    "--threshold",
    type=options.Number(0, 1),
    metavar="MERIT",
    help="In place of the learned threshold. Higher is stricter.",
)
@click.option("--neural", is_flag=True, help="Rescore doubtful words with a language model.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Cores to use. All if absent."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
def command(
    inputs: tuple[Path, ...],
    out: Path,
    language: str | None,
    model: Path | None,
    second: Path | None,
    encoding: str | None,
    threshold: float | None,
    neural: bool,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Apply the corrections above the threshold, with no screen.

    Each folder is one book, and --out gets the same tree. A file that cannot be read is listed
    and left out. After an interruption, the same command carries on where it stopped.
    """
    from proofer.collection.correcting import correct
    from proofer.collection.run import Run
    from proofer.collection.tasks import Settings

    with options.progress_bar() as progress:
        progress("Listing the files", 0)
        run = Run(inputs, out, also_read=filter(None, [model, second]))
        settings = Settings(language, None, encoding, neural, threshold).with_model(model)
        try:
            report = correct(run, settings, second, jobs, scheduler, progress)
        except KeyboardInterrupt:
            raise click.ClickException("interrupted. Run the same command to carry on.") from None
    conclude(report, out, "correction")
