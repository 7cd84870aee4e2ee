"""`proofer INPUT...`: proofread in the terminal."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from proofer.cli import options
from proofer.cli.options import PATH
from proofer.cli.output import say
from proofer.collector import collector_paused
from proofer.errors import ProoferError
from proofer.wording import counted


@click.command()
@click.argument("inputs", metavar="[INPUT...]", nargs=-1, type=PATH)
@click.option("--store", type=PATH, metavar="FILE", help="The project. <input>.proofer if absent.")
@options.model
@options.second
@options.language
@options.encoding
@click.option("--images", type=PATH, metavar="DIR", help="The scans, if not beside the files.")
@click.option("--rules", type=PATH, metavar="FILE", help="Add a rewrite dictionary to the project.")
@click.option(
    "--neural/--no-neural", default=None, help="Rescore doubtful words with a language model."
)
@click.option(
    "--reread", is_flag=True, help="Take in files that have changed, carrying decisions over."
)
def command(inputs: tuple[Path, ...], store: Path | None, **settings: Any) -> None:
    """Proofread files and folders. The same command resumes where you left off.

    With no INPUT, offers recent projects and a file picker. Input files are never changed.
    """
    if inputs or store:
        proofread(inputs, store, **settings)
        return
    from proofer.cli.demo import demo_folder
    from proofer.screens.base import BaseApp
    from proofer.screens.start import StartScreen

    require_terminal()
    start = StartScreen(Path.cwd())
    while True:
        BaseApp(start).run()
        if not start.picked:
            return
        try:
            proofread([start.picked.path or demo_folder()], None, **settings)
        except (ProoferError, OSError) as error:
            start = StartScreen(start.folder, error)
        else:
            return


def proofread(
    inputs: Sequence[Path], store: Path | None, rules: Path | None = None, **settings: Any
) -> None:
    with ExitStack() as opened:
        with collector_paused():  # nothing that starting makes is garbage
            from proofer.project import open_project
            from proofer.rules import read_rules

            rewrites = read_rules(rules) if rules else {}
            with options.progress_bar() as progress:
                project = open_project(
                    inputs, store, background=True, progress=progress, **settings
                )
            opened.enter_context(project)
            require_terminal()
            if rules and rewrites:
                project.add_rules(rules.name, rewrites)
            from proofer.screens.app import prepared

            app = prepared(project)
        app.run()
    if app.return_code:
        sys.exit(app.return_code)
    say(f"{counted(project.decisions, 'decision')} saved in {project.store}")


def require_terminal() -> None:
    # `proofer serve` names a driver that needs none.
    if not (sys.stdin.isatty() or os.environ.get("TEXTUAL_DRIVER")):
        raise ProoferError(
            "Proofreading needs a terminal. Run this in one, or use `proofer correct`."
        )
