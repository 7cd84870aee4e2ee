"""`proofer diff`."""

from pathlib import Path

import click

from proofer.cli import options, output
from proofer.wording import counted, one_line


@click.command("diff")
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@options.encoding
@options.as_json
def command(old: Path, new: Path, encoding: str | None, as_json: bool) -> None:
    """Show the words in which two versions of a book differ.

    OLD and NEW are files or folders, in any formats. Line breaks and words broken at a line end
    do not count. What was taken out is shown as [-this-], and what was put in as {+this+}.
    """
    from proofer import formats
    from proofer.collection.audit.differences import differences

    books = [formats.read_book([path], encoding, text_only=True) for path in (old, new)]
    for notice in [*books[0].notices, *books[1].notices]:
        output.warn(notice)
    passages = list(differences(*books))
    found = [
        {"file": passage.file, "line": passage.line, "old": was, "new": now}
        for passage in passages
        for was, now in passage.stretches
        if was != now
    ]
    if as_json:
        output.print_json({"differences": found})
    else:
        for file, line, stretches in passages:
            place = click.style(one_line(f"{file}:{line}:"), bold=True)
            click.echo(" ".join([place, *(_marked(*stretch) for stretch in stretches)]))
        output.say(f"{counted(len(found), 'difference')}." if found else "No differences.")
    output.fail_if_any([*books[0].failures, *books[1].failures])


def _marked(old: str, new: str) -> str:
    if old == new:
        return one_line(old)
    taken_out = click.style(f"[-{one_line(old)}-]", fg="red") if old else ""
    return taken_out + (click.style(f"{{+{one_line(new)}+}}", fg="green") if new else "")
