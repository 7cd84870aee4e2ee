"""`proofer evaluate`: the report's evaluation tool."""

from pathlib import Path
from typing import Any

import click

from proofer.cli import options, output, pipeline, reading
from proofer.collector import collector_paused
from proofer.errors import ProoferError
from proofer.readers import Readers


def _weights(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, float]:
    from proofer.workbench.scf import score_name

    weights = {}
    for each in given:
        name, _, value = each.partition("=")
        weights[score_name(name)] = options.Number(0)(value or "1", param, ctx)
    return weights


@click.command()
@pipeline.scf_or_pairs
@click.option(
    "--corrected",
    type=options.PATH,
    metavar="PATH",
    help="Measure this output, of any program, in place of running the engine.",
)
@options.precision
@click.option(
    "--threshold",
    type=options.Number(0, 1),
    help="Apply the best candidate from this combined score up, in place of --precision.",
)
@click.option(
    "--weight",
    "weights",
    metavar="SCORE=WEIGHT",
    multiple=True,
    callback=_weights,
    help="Rank by the weighted mean of these scores, which may be another program's.",
)
@click.option(
    "--optimise", is_flag=True, help="Find the threshold and weights that leave the fewest errors."
)
@click.option(
    "--typography", is_flag=True, help="Score predicted typeface letters against the true ones."
)
@options.language
@options.model
@options.seconds
@options.encoding
@options.as_json
@reading.options
def command(
    paths: tuple[Path, ...],
    corrected: Path | None,
    precision: float | None,
    threshold: float | None,
    weights: dict[str, float],
    optimise: bool,
    typography: bool,
    language: str | None,
    model: Path | None,
    seconds: tuple[Path, ...],
    encoding: str | None,
    as_json: bool,
    readers: Readers,
) -> None:
    """Measure what correction does to a text, and why errors remain.

    Reads SCF XML from a file or standard input. Given OCR and its truth as `proofer align` takes
    them, it runs the engine itself.
    """
    from proofer.engine.analysis import DEFAULT_THRESHOLD
    from proofer.workbench.evaluation import evaluate, evaluate_output
    from proofer.workbench.proposals import propose, threshold_of
    from proofer.workbench.records import aligned

    ranking = threshold is not None or weights or optimise
    of_engine = precision or model or seconds or readers.llm
    if precision and (weights or optimise):
        raise ProoferError("--precision goes by the engine's own ranking. Give --threshold.")
    if (corrected or typography) and (ranking or of_engine or (corrected and typography)):
        raise ProoferError(
            f"--{'corrected' if corrected else 'typography'} measures finished output. "
            "Leave out the options that choose corrections."
        )
    if pipeline.names_scf(paths):
        if corrected or typography or of_engine:
            raise ProoferError(
                "--corrected, --typography, --second and --llm do not apply to SCF, and --model "
                "and --precision belong to `proofer rank`. Or name the OCR and its truth."
            )
        with pipeline.reading(*paths) as stream, collector_paused():
            own = float(stream.header.get("threshold", DEFAULT_THRESHOLD))
            records = list(stream.records)
    elif typography:
        _evaluate_typography(paths, encoding, as_json)
        return
    else:
        samples = list(pipeline.samples(paths, encoding, corrected, *seconds))
        records = [record for sample in samples for record in aligned(sample)]
        if corrected:
            _print(evaluate_output(records, [record.others[-1] for record in records]), as_json)
            return
        with options.progress_bar() as progress:
            engine = pipeline.start_engine(records, language, model, progress)
            samples = pipeline.read_again(samples, engine.language, readers, progress)
            records, analysis = propose(engine, records, samples, precision)
        own = threshold_of(analysis)
    _print(evaluate(records, threshold, weights, optimise, own), as_json)


def _evaluate_typography(paths: tuple[Path, ...], encoding: str | None, as_json: bool) -> None:
    from proofer.tagging.scoring import collapsed_errors

    samples = pipeline.samples(paths, encoding)
    result = collapsed_errors((sample.document.text, sample.truth) for sample in samples)
    rate = 100 * result.rate
    if as_json:
        output.print_json({**result._asdict(), "collapsed_word_error_rate": rate})
    else:
        click.echo(f"Collapsed word error rate {rate:.2f}%: {result.errors:,} of {result.words:,}")


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.2f}%"


def _print(report: dict[str, Any], as_json: bool) -> None:
    if as_json:
        output.print_json(report)
        return
    marks = [f"{report[f'mark_errors_{when}']:,}" for when in ("before", "after")]
    output.print_table(
        ("Errors", "in", "before", "after", "rate before", "rate after", "cut"),
        [
            (
                f"{unit}s",
                f"{report[f'{unit}s']:,}",
                *(f"{report[f'{unit}_errors_{when}']:,}" for when in ("before", "after")),
                *(_percent(report[f"{rate}_{which}"]) for which in ("before", "after", "cut")),
            )
            for unit, rate in (("word", "wer"), ("character", "cer"))
        ]
        + [("punctuation", "", *marks, "", "", _percent(report["marks_cut"]))],
    )
    test, detection = report["wilcoxon"], report["detection"]
    pages = "{better:,}, {worse:,}, {pages:,}".format(**test)
    luck = "-" if test["p_value"] is None else f"{test['p_value']:.2g}"
    _print_explained(
        "Correction",
        ("words changed", report["changed"], ""),
        ("words fixed", report["fixed"], "were wrong, and are right"),
        ("words broken", report["broken"], "were right, and are wrong"),
        ("precision", report["precision"], "of the words written are as printed"),
        ("harm", report["harm"], "of the words changed were right"),
        ("edit reduction", report["edit_reduction"], "fewer characters are left to retype"),
        ("pages", pages, "better, worse, and in all"),
        ("Wilcoxon p", luck, "the chance of such a gain by luck"),
        ("detection precision", detection["precision"], "of what is flagged is wrong"),
        ("detection recall", detection["recall"], "of what is wrong is flagged"),
    )
    if "remaining" in report:
        _print_candidates(report)


def _print_candidates(report: dict[str, Any]) -> None:
    from proofer.workbench.trial import REASONS

    found = "of the misread have the right word in the first {}"
    coverage = report["coverage"]
    _print_explained(
        "Candidates",
        ("threshold", f"{report['threshold']:.2f}", "the best is applied from this score up"),
        *((f"weight of {name}", f"{weight:g}", "") for name, weight in report["weights"].items()),
        *((f"top-{n} accuracy", share, found.format(n)) for n, share in report["top"].items()),
        ("coverage", coverage["all"], "of the printed tokens are in the dictionary"),
        ("normal coverage", coverage["normal"], "of those that have letters only"),
    )
    remaining = report["remaining"]
    _print_explained(
        "Why errors remain",
        *((reason.label, remaining[reason.name.lower()], reason.meaning) for reason in REASONS),
    )


def _print_explained(heading: str, *rows: tuple[str, str | float | None, str]) -> None:
    """Rows of a label, a figure and what it means. A float is a percentage."""

    def shown(figure: str | float | None) -> str:
        if isinstance(figure, int):
            return f"{figure:,}"
        return figure if isinstance(figure, str) else _percent(figure)

    width = max(len(shown(figure)) for _, figure, _ in rows)
    cells = [(label, shown(figure).rjust(width), meaning) for label, figure, meaning in rows]
    output.print_table((heading, "", ""), cells, left=3)
