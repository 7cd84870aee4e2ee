"""`proofer rewrite`."""

from pathlib import Path

import click

from proofer.cli import options, report


@click.command("rewrite")
@click.argument("rules", metavar="RULES.tsv", type=options.PATH)
@options.inputs
@options.out_folder
@options.force
@options.encoding
@options.file_group
def command(
    rules: Path,
    inputs: tuple[Path, ...],
    out: Path,
    force: bool,
    encoding: str | None,
    file_group: str | None,
) -> None:
    """Apply a rewrite dictionary to files of any format.

    Each line of RULES.tsv is source<TAB>replacement. Where rules overlap, the leftmost match
    wins, and then the longest. Rules match inside words too.
    """
    from proofer.collection.run import Run
    from proofer.rules import quoting_notice, read_rules

    table, run = read_rules(rules), Run(inputs, out, [rules], force=force, file_group=file_group)
    run.report.notices += filter(None, [quoting_notice(table)])

    from proofer.collection.rewriting import rewrite
    from proofer.engine.automata.rewriting import Rewriter

    with options.progress_bar() as progress:
        done = rewrite(run, Rewriter(table), encoding, progress)
    report.warn_of(done)
    report.say_written(done, out, "replacement")
    report.exit_if_failed(done)
