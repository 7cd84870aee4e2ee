"""`proofer suggest`."""

from pathlib import Path

import click

from proofer.cli import options, output


@click.command("suggest")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@options.language
@options.model
@options.as_json
def command(
    words: tuple[str, ...], language: str | None, model: Path | None, as_json: bool
) -> None:
    """Print ranked corrections for each WORD, with their probability and reason."""
    with options.progress_bar() as progress:
        engine = options.engine_for(" ".join(words), language, model, progress)
        suggestions = dict(zip(words, engine.suggest_all(words), strict=True))
    if as_json:
        report = {word: [c._asdict() for c in found] for word, found in suggestions.items()}
        output.print_json(report)
        return
    for (word, candidates), known in zip(
        suggestions.items(), engine.knows(list(suggestions)), strict=True
    ):
        output.say(word + ("  (in the dictionary)" if known else ""))
        width = max((len(candidate.text) for candidate in candidates), default=0)
        for text, probability, reason, *_ in candidates:
            output.say(f"  {text:{width}}  {probability:6.1%}  {reason}")
        if not candidates:
            click.echo("  no candidates")
