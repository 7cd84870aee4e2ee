"""The `proofer` command. Each subcommand is imported only when it runs."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import TYPE_CHECKING

import click

from proofer.errors import ProoferError, logged
from proofer.wording import one_line as one_line

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Each name is a module of this package that defines `command`.
COMMANDS = {
    "review": "Proofread files in the terminal; the default command.",
    "demo": "Proofread a bundled sample.",
    "correct": "Make the corrections that are very likely right, with no screen.",
    "diff": "Show the words in which two versions of a book differ.",
    "train": "Learn a model from ground truth or from projects.",
    "export": "Write a project's corrected files or its ground truth.",
    "stats": "Show a project's progress.",
    "merge": "Join several people's stores of one book.",
    "suggest": "Print ranked corrections for words.",
    "text": "Print the text of any format.",
    "serve": "Proofread in a browser on this machine.",
    "dictionary": "List, add, remove and build dictionaries.",
    "rewrite": "Apply a rewrite dictionary by leftmost-longest match.",
    "align": "Align OCR with ground truth, as SCF XML.",
    "candidates": "Add correction candidates to SCF XML.",
    "rank": "Score the candidates in SCF XML.",
    "errors": "Report which errors the OCR makes.",
    "evaluate": "Measure what correction does to a text.",
    "tune": "Tune the threshold and the weights on a screen.",
    "label": "Label words with their typeface.",
    "tag": "Turn a dictionary into TEI Lex-0 by its typography.",
}
# At a broken pipe click ends quietly, as a pipeline expects.
_LEFT_TO_CLICK = (BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit)


class Commands(click.Group):
    """Loads subcommands lazily, and takes anything else for files to review."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"proofer.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args[:1] == ["help"] and not os.path.lexists("help"):
            args = [*args[1:2], "--help"]
        names_command = args and args[0] in {*COMMANDS, "-h", "--help", "--version"}
        if not names_command and (args or not ctx.resilient_parsing):
            if args and not ctx.resilient_parsing:
                _refuse_mistyped_command(args[0])
            args = ["review", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """Commands and review's options, or else files: a shell cannot offer both at once."""
        from click.shell_completion import CompletionItem

        if incomplete.startswith("-"):
            review = import_module("proofer.cli.review").command
            options = review.shell_complete(click.Context(review), incomplete)
            options += super().shell_complete(ctx, incomplete)
            return list({option.value: option for option in options}.values())
        return [
            CompletionItem(name, help=summary)
            for name, summary in COMMANDS.items()
            if name.startswith(incomplete)
        ] or [CompletionItem(incomplete, type="file")]

    def invoke(self, ctx: click.Context) -> object:
        if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows may lack the book's letters
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except ProoferError as error:
            raise click.ClickException(one_line(str(error))) from error
        except _LEFT_TO_CLICK:
            raise
        except OSError as error:
            from proofer.files import explained

            raise click.ClickException(one_line(str(explained(error)))) from error
        except Exception as error:
            raise click.ClickException(one_line(f"proofer failed: {logged(error)}")) from error


def _refuse_mistyped_command(word: str) -> None:
    if not word.isalpha() or os.path.lexists(word):
        return
    from difflib import get_close_matches

    if close := get_close_matches(word.lower(), COMMANDS, 1, 0.75):
        raise click.ClickException(
            f"{word}: no such file, folder or command. Did you mean `proofer {close[0]}`?"
        )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ocr-proofer", prog_name="proofer")
def main() -> None:
    """Proofread OCR text. `proofer INPUT...` opens files or folders for review."""
