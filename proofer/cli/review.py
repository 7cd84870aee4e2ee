"""`proofer INPUT...`: proofread in the terminal."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from proofer.cli import options, reading
from proofer.cli.options import PATH
from proofer.cli.output import say
from proofer.collector import collector_paused
from proofer.errors import ProoferError
from proofer.places import home_folder
from proofer.readers.settings import Readers
from proofer.screens.browser.channel import is_served, tell_server
from proofer.wording import counted

if TYPE_CHECKING:
    from proofer.project import Project


@click.command()
@click.argument("inputs", metavar="[INPUT...]", nargs=-1, type=PATH)
@click.option("--store", type=PATH, metavar="FILE", help="The project. <input>.proofer if absent.")
@options.language
@options.precision
@options.threshold
@options.model
@options.seconds
@options.encoding
@options.file_group
@click.option("--images", type=PATH, metavar="DIR", help="The scans, if not beside the files.")
@click.option("--author", metavar="NAME", help="Who decides. Your user name if absent.")
@click.option("--pages", metavar="RANGE", help="Ask only about these pages, such as 1-120.")
@click.option("--changes-by", metavar="NAME", help="Step through what this person changed.")
@click.option("--rules", type=PATH, metavar="FILE", help="Add a rewrite dictionary to the project.")
@click.option(
    "--neural/--no-neural", default=None, help="Rescore doubtful words with a language model."
)
@click.option(
    "--reread", is_flag=True, help="Take in files that have changed, carrying decisions over."
)
@click.option("--open-only", is_flag=True, hidden=True)  # how `serve` finds bad input early
@reading.options
def command(inputs: tuple[Path, ...], open_only: bool, **settings: Any) -> None:
    """Proofread files and folders. The same command resumes where you left off.

    With no INPUT, offers recent projects and a file picker. Input files are never changed.
    """
    if open_only and (inputs or settings["store"]):
        _open(inputs, background=False, **settings).close()
    elif inputs or settings["store"]:
        proofread(inputs, **settings)
    elif not open_only:
        _pick(settings)


def _pick(settings: dict[str, Any]) -> None:
    from proofer.screens.app import ProoferApp
    from proofer.screens.start import StartScreen

    _require_terminal()
    start = StartScreen(Path.cwd())
    while True:
        ProoferApp(start).show()
        if not start.picked:
            return None
        book = start.picked.path or demo_folder()
        if is_served():  # a served process can run one app, so the server starts another
            return tell_server("picked", str(book))
        try:
            return proofread([book], **settings)
        except (ProoferError, OSError) as error:
            start = StartScreen(start.folder, error)


def _open(
    inputs: Sequence[Path],
    readers: Readers,
    rules: Path | None = None,
    seconds: Sequence[Path] = (),
    threshold: float | None = None,
    **settings: Any,
) -> "Project":
    from proofer.project import open_project
    from proofer.rules import read_rules

    rewrites = read_rules(rules) if rules else {}
    settings |= {"second": seconds, "scans": readers.scans, "llm": readers.llm}
    with ExitStack() as opened, options.progress_bar() as progress:
        project = open_project(inputs, progress=progress, **settings)
        opened.enter_context(project)
        if rules and rewrites:
            project.add_rules(rules.name, rewrites)
        if threshold is not None and threshold != project.tuning[0]:
            project.tune(threshold, project.tuning[1])
        opened.pop_all()
    return project


def proofread(inputs: Sequence[Path], **settings: Any) -> None:
    with ExitStack() as opened:
        with collector_paused():  # starting makes nothing that could be collected
            project = opened.enter_context(_open(inputs, background=True, **settings))
            _require_terminal()
            from proofer.screens.app import ProoferApp
            from proofer.screens.preferences import remember_project
            from proofer.screens.review.screen import ReviewScreen

            app = ProoferApp(ReviewScreen(project))
            remember_project(project.store)
            project.next()
        app.show()
    if not is_served():
        say(f"{counted(project.decisions, 'decision')} saved in {project.store}")


def demo_folder() -> Path:
    from proofer.demo import copy_to

    return copy_to(home_folder() / "demo")


def _require_terminal() -> None:
    if not (sys.stdin.isatty() or is_served()):
        raise ProoferError(
            "Proofreading needs a terminal. Run this in one, or use `proofer correct`."
        )
