"""`proofer evaluate`: the report's evaluation tool."""

from pathlib import Path
from typing import Any

import click

from proofer.cli import options, output, pipeline
from proofer.collector import collector_paused
from proofer.errors import ProoferError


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
@click.option(
    "--threshold",
    type=options.Number(0, 1),
    help="Apply the best candidate from this combined score up.",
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
@options.second
@options.encoding
@options.as_json
def command(
    paths: tuple[Path, ...],
    corrected: Path | None,
    threshold: float | None,
    weights: dict[str, float],
    optimise: bool,
    typography: bool,
    language: str | None,
    model: Path | None,
    second: Path | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Measure what correction does to a text, and why errors remain.

    Reads SCF XML from a file or standard input. Given OCR and its truth as `proofer align` takes
    them, it runs the engine itself.
    """
    from proofer.engine.analysis import DEFAULT_THRESHOLD
    from proofer.workbench.evaluation import evaluate, evaluate_output
    from proofer.workbench.proposals import propose
    from proofer.workbench.records import aligned

    ranking = threshold is not None or weights or optimise
    if (corrected or typography) and (ranking or model or second or (corrected and typography)):
        raise ProoferError(
            f"--{'corrected' if corrected else 'typography'} measures finished output. "
            "Leave out the options that choose corrections."
        )
    if pipeline.names_scf(paths):
        if corrected or typography or model or second:
            raise ProoferError(
                "--corrected, --typography, --model and --second do not apply to SCF. "
                "Name the OCR and its truth instead."
            )
        with pipeline.reading(*paths) as stream, collector_paused():
            learned = float(stream.header.get("threshold", DEFAULT_THRESHOLD))
            records = list(stream.records)
    elif typography:
        _evaluate_typography(paths, encoding, as_json)
        return
    else:
        sheets = list(pipeline.sheets(paths, encoding, corrected or second))
        records = [record for sheet in sheets for record in aligned(sheet)]
        if corrected:
            _print(evaluate_output(records, [record.others[-1] for record in records]), as_json)
            return
        with options.progress_bar() as progress:
            engine = pipeline.start_engine(records, language, model, progress)
            records, analysis = propose(engine, records, sheets)
        learned = analysis.threshold
    _print(evaluate(records, threshold, weights, optimise, learned), as_json)


def _evaluate_typography(paths: tuple[Path, ...], encoding: str | None, as_json: bool) -> None:
    from proofer.tagging.scoring import collapsed_errors

    sheets = pipeline.sheets(paths, encoding)
    result = collapsed_errors((sheet.document.text, sheet.truth) for sheet in sheets)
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
        ],
    )
    test, detection = report["wilcoxon"], report["detection"]
    output.print_table(
        ("Correction", ""),
        [
            *((f"words {name}", f"{report[name]:,}") for name in ("changed", "fixed", "broken")),
            ("harm", _percent(report["harm"])),
            ("edit reduction", _percent(report["edit_reduction"])),
            ("pages better, worse, in all", "{better:,}, {worse:,}, {pages:,}".format(**test)),
            ("Wilcoxon p, one-sided", "-" if test["p_value"] is None else f"{test['p_value']:.2g}"),
            *((f"detection {name}", _percent(detection[name])) for name in ("precision", "recall")),
        ],
    )
    if "remaining" in report:
        _print_candidates(report)


def _print_candidates(report: dict[str, Any]) -> None:
    from proofer.workbench.trial import REASONS

    output.print_table(
        ("Candidates", ""),
        [
            ("threshold", f"{report['threshold']:.2f}"),
            *((f"weight of {name}", f"{weight:g}") for name, weight in report["weights"].items()),
            *((f"top-{n} accuracy", _percent(share)) for n, share in report["top"].items()),
            *(
                (f"coverage of {kind} tokens", _percent(share))
                for kind, share in report["coverage"].items()
            ),
        ],
    )
    output.print_table(
        ("Why errors remain", "tokens"),
        [(reason.label, f"{report['remaining'][reason.name.lower()]:,}") for reason in REASONS],
    )
