"""`proofer stats`: show a project's progress."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofer.cli import options, output

if TYPE_CHECKING:
    from proofer.project.statistics import Page

MOST_ROWS = 20
LABELS = {
    "documents": "Files",
    "words": "Words",
    "decisions": "Decisions",
    "corrected": "Places corrected",
    "kept": "Places kept",
    "illegible": "Illegible",
    "automatic": "Automatic edits",
    "flagged": "Questions left",
    "conflicts": "Places where people differ",
    "deferred": "Deferred",
    "read_words": "Words marked as read",
    "errors_left": "Errors left, guessed",
}


@click.command()
@options.store
@click.option("--by-page", is_flag=True, help="Give every page a row, however long the book.")
@options.as_json
def command(store: Path, by_page: bool, as_json: bool) -> None:
    """Show a project's progress, by person and by page. It may be open elsewhere meanwhile."""
    from proofer.project import estimate, open_project, statistics

    with (
        options.progress_bar() as progress,
        open_project(store=store, read_only=True, progress=progress) as project,
    ):
        figures = statistics.summary(project)._asdict() | {"language": project.language}
        checks, left = statistics.precision(project), estimate.remaining(project)
        misfits = project.misfits()
        people, pages = statistics.by_person(project), statistics.by_page(project)
    if as_json:
        figures["precision"] = checks and checks._asdict()
        figures["estimate"] = left and left._asdict()
        figures["misfits"] = [misfit._asdict() for misfit in misfits]
        figures["people"] = [person._asdict() for person in people]
        figures["pages"] = [page._asdict() for page in pages]
        output.print_json(figures)
        return
    rows = [("Language", figures["language"])]
    known = (name for name in LABELS if figures[name] is not None)
    rows += [(LABELS[name], f"{figures[name]:,.0f}") for name in known]
    if wanted := figures["wanted_precision"]:
        rows.append(("Precision wanted", f"{wanted:.0%} of automatic edits exactly right"))
    if expected := figures["expected_precision"]:
        rows.append(("Precision expected", f"{expected:.0%}"))
    rows.append(("Threshold", f"{figures['threshold']:.2f}"))
    if checks:
        interval = f"{checks.low:.0%} to {checks.high:.0%}"
        rows.append(("Random checks", f"{checks.right} of {checks.checked} right ({interval})"))
    if left:
        interval = f"{left.low:,.0f} to {left.high:,.0f}"
        rows.append(("Errors left, by sampling", f"{left.errors:,.0f} ({interval})"))
    rows += [("Not carried over", f"{m.name}: {m.original} → {m.text}") for m in misfits]
    for label, value in rows:
        output.say(f"{label:<28}{value}")
    _table(
        ["Person", "Decisions", "Corrected", "Kept", "Differs", "Words read", "Minutes"],
        [[name or "(not recorded)", *counts, round(time / 60)] for name, *counts, time in people],
    )
    runs = [[page] for page in pages] if by_page else _runs(pages)
    _table(
        ["Pages", "Words", "Corrected", "Kept", "Automatic", "Flagged", "Words read", "By"],
        [_row_of(run) for run in runs],
    )


def _runs(pages: Sequence["Page"]) -> list[list["Page"]]:
    size = -(-len(pages) // MOST_ROWS) or 1
    return [list(pages[start : start + size]) for start in range(0, len(pages), size)]


def _row_of(pages: Sequence["Page"]) -> list[object]:
    numbers = "-".join(map(str, dict.fromkeys([pages[0].number, pages[-1].number])))
    totals = map(sum, zip(*(page[2:-1] for page in pages), strict=True))
    return [numbers, *totals, ", ".join(sorted({name for page in pages for name in page.authors}))]


def _table(heads: list[str], rows: list[list[object]]) -> None:
    cells = [[f"{it:,}" if isinstance(it, int) else str(it) for it in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(heads, *cells, strict=True)]
    for row in ([], heads, *cells) if rows else ():
        aligned = (
            cell.rjust(width) if isinstance(model, int) else cell.ljust(width)
            for cell, width, model in zip(row, widths, rows[0], strict=False)
        )
        output.say("  ".join(aligned).rstrip())
