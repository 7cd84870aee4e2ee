"""`proofer suggest`."""

import json
from pathlib import Path

import click

from proofer.cli import one_line, options


@click.command("suggest")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@options.language
@options.model
@options.as_json
def command(
    words: tuple[str, ...], language: str | None, model: Path | None, as_json: bool
) -> None:
    """Print ranked corrections for each WORD, with their probability and reason."""
    from proofer.engine.corrector import Engine
    from proofer.engine.languages import detect_language
    from proofer.engine.model import Model

    trained = Model.load(model) if model else None
    with options.progress_bar() as progress:
        language = language or (trained.language if trained else detect_language(" ".join(words)))
        engine = Engine(language, trained, progress=progress)
        suggestions = {word: engine.suggest(word) for word in words}
    if as_json:
        report = {word: [c._asdict() for c in found] for word, found in suggestions.items()}
        click.echo(json.dumps(report, ensure_ascii=False, indent=2))
        return
    for (word, candidates), known in zip(
        suggestions.items(), engine.knows(list(suggestions)), strict=True
    ):
        click.echo(one_line(word) + ("  (in the dictionary)" if known else ""))
        width = max((len(candidate.text) for candidate in candidates), default=0)
        for text, probability, reason, *_ in candidates:
            click.echo(one_line(f"  {text:{width}}  {probability:6.1%}  {reason}"))
        if not candidates:
            click.echo("  no candidates")
