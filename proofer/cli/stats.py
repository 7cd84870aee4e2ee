"""`proofer stats`: show a project's progress."""

from pathlib import Path

import click

from proofer.cli import options, output

LABELS = {
    "documents": "Files",
    "words": "Words",
    "decisions": "Decisions",
    "corrected": "Places corrected",
    "kept": "Places kept",
    "illegible": "Illegible",
    "automatic": "Automatic edits",
    "flagged": "Questions left",
    "deferred": "Deferred",
    "read_words": "Words marked as read",
    "errors_left": "Errors the engine expects",
}


@click.command()
@options.store
@options.as_json
def command(store: Path, as_json: bool) -> None:
    """Show a project's progress. It may be open elsewhere meanwhile."""
    from proofer.project import estimate, open_project, statistics

    with (
        options.progress_bar() as progress,
        open_project(store=store, read_only=True, progress=progress) as project,
    ):
        figures = statistics.summary(project)._asdict() | {"language": project.language}
        checks, left = statistics.precision(project), estimate.remaining(project)
        misfits = project.misfits()
    if as_json:
        figures["precision"] = checks and checks._asdict()
        figures["estimate"] = left and left._asdict()
        figures["misfits"] = [misfit._asdict() for misfit in misfits]
        output.print_json(figures)
        return
    rows = [("Language", figures["language"])]
    rows += [(label, f"{figures[name]:,.0f}") for name, label in LABELS.items()]
    rows.append(("Threshold", f"{figures['threshold']:.2f}"))
    if checks:
        interval = f"{checks.low:.0%} to {checks.high:.0%}"
        rows.append(("Random checks", f"{checks.right} of {checks.checked} right ({interval})"))
    if left:
        interval = f"{left.low:,.0f} to {left.high:,.0f}"
        rows.append(("Errors left, by sampling", f"{left.errors:,.0f} ({interval})"))
    rows += [("Not carried over", f"{m.name}: {m.original} → {m.text}") for m in misfits]
    for label, value in rows:
        output.say(f"{label:<27}{value}")
