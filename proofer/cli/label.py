"""`proofer label`: label words with their typeface, and export the labels for Calamari."""

import sys
from pathlib import Path

import click

from proofer.cli import options, output
from proofer.errors import ProoferError
from proofer.wording import counted


@click.command("label")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=options.PATH)
@click.option(
    "--store", type=options.PATH, metavar="FILE", help="The project, if not the input's own."
)
@click.option(
    "--classes", metavar="A,B,...", default="", help="The classes, in the order of their keys."
)
@click.option(
    "--profile", type=options.PATH, metavar="FILE", help="Take the classes from this profile."
)
@click.option(
    "--typography",
    type=options.PATH,
    metavar="DIR",
    help="A Calamari typography model's JSON: its votes are proposed, and close ones flagged.",
)
@click.option("--images", type=options.PATH, metavar="DIR", help="Where the scans are.")
@click.option(
    "--export",
    "folder",
    type=options.PATH,
    metavar="DIR",
    help="Write the labelled lines as ground truth for Calamari, with no screen.",
)
@options.force
@options.language
@options.encoding
def command(
    inputs: tuple[Path, ...],
    store: Path | None,
    classes: str,
    profile: Path | None,
    typography: Path | None,
    images: Path | None,
    folder: Path | None,
    force: bool,
    language: str | None,
    encoding: str | None,
) -> None:
    """Label words with their typeface. The same command resumes."""
    from proofer.project import open_project
    from proofer.tagging.classes import class_names
    from proofer.tagging.ground_truth import export_ground_truth
    from proofer.tagging.labels import Labels, record_votes
    from proofer.tagging.profile import load_profile
    from proofer.tagging.voting import read_votes

    if not inputs and not store:
        raise click.UsageError("Give INPUT, or --store to resume a project.")
    in_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if not (in_terminal or folder or typography):
        raise ProoferError("Labelling needs a terminal. Run it in one, or give --export.")
    names = [" ".join(name.split()) for name in classes.split(",") if name.strip()]
    names += load_profile(profile).classes if profile else []
    with options.progress_bar() as progress:
        project = open_project(
            inputs,
            store,
            language,
            encoding=encoding,
            images=images,
            scans=False,
            background=not folder,
            progress=progress,
        )
    with project:
        for _, error in project.failures:
            output.warn(f"Left out {error}")
        if typography:
            letters = class_names(Labels(project, names).classes)
            record_votes(project, read_votes(project.documents, typography, letters))
        if folder:
            exported = export_ground_truth(Labels(project, names), folder, force)
            legend = ", ".join(f"{letter} = {name}" for name, letter in exported.letters.items())
            output.say(f"Wrote {counted(exported.lines, 'line')} to {folder} ({legend}).")
            output.fail_if_any(exported.failures)
        elif in_terminal:
            from proofer.screens.app import ProoferApp
            from proofer.screens.labelling import LabellingScreen

            ProoferApp(LabellingScreen(project, names)).show()
