"""`proofer merge`: join several people's stores of one book."""

from pathlib import Path

import click

from proofer.cli import options, output
from proofer.wording import counted


@click.command()
@click.argument("stores", metavar="STORE...", nargs=-1, required=True, type=options.PATH)
@click.option("--out", type=options.PATH, metavar="STORE", required=True, help="The joined store.")
def command(stores: tuple[Path, ...], out: Path) -> None:
    """Join several people's stores of one book.

    No decision is lost. Where people differ, the place becomes the first question. If --out is
    already a store of the book, what it holds is kept too.
    """
    from proofer.project import merge, open_project

    merge(stores, out)
    with open_project(store=out, read_only=True) as project:
        authors = f" by {', '.join(project.authors)}" if project.authors else ""
        output.say(f"{out} has {counted(project.decisions, 'decision')}{authors}.")
        if conflicts := len(project.ledger.conflicts):
            places = counted(conflicts, "place")
            output.say(f"People differ in {places}. `proofer {out}` asks about these first.")
        if misfits := len(project.misfits()):
            lost = counted(misfits, "decision")
            output.warn(
                f"{lost} did not fit a page that was read again. `proofer stats` lists them."
            )
