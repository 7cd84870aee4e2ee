"""`proofer errors`: the report's OCR error processing tool."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from proofer.cli import options, output, pipeline

MATRIX_SIZE = 12


@click.command()
@pipeline.scf_or_pairs
@click.option("--word", "asked", metavar="WORD", multiple=True, help="Give this word's risk.")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=15,
    metavar="N",
    help="Rows of confusions and of words to print (15). JSON has them all.",
)
@options.encoding
@options.as_json
def command(
    paths: tuple[Path, ...], asked: tuple[str, ...], top: int, encoding: str | None, as_json: bool
) -> None:
    """Report the OCR's confusions, their categories by font, and each word's risk.

    Reads SCF XML from a file or standard input, or OCR and its truth as `proofer align` does.
    """
    from proofer.workbench.misreadings import Misreadings
    from proofer.workbench.records import aligned

    if pipeline.names_scf(paths):
        with pipeline.reading(*paths) as stream:
            misreadings = Misreadings(stream.records)
    else:
        samples = pipeline.samples(paths, encoding)
        misreadings = Misreadings(record for sample in samples for record in aligned(sample))
    report = misreadings.report(asked)
    if as_json:
        output.print_json(report)
        return
    _print_categories(report)
    _print_matrix(report["confusions"])
    output.print_table(
        ("Printed", "Read as", "Times", "Of all printed"),
        [
            (
                *map(_visible, (row["printed"], row["read"])),
                f"{row['count']:,}",
                f"{row['rate']:.1f}%",
            )
            for row in report["confusions"][:top]
        ],
        left=2,
    )
    output.print_table(
        ("Word", "Risk", "Printed", "Misread"),
        [
            (row["word"], f"{row['risk']:.1f}%", f"{row['count']:,}", f"{row['misread']:,}")
            for row in report["words"][: None if asked else top]
        ],
    )
    output.say("␣ is a space, and ∅ is nothing. Risk is a word's chance of being misread.")


def _visible(text: str) -> str:
    return text.replace(" ", "␣") or "∅"


def _print_categories(report: dict[str, Any]) -> None:
    from proofer.workbench.misreadings import EXAMPLES, Category

    columns = [report, *report["fonts"].values()]
    output.print_table(
        ("Errors", "such as", "all", *report["fonts"]),
        [
            ("words", "", *(f"{column['words_printed']:,}" for column in columns)),
            ("word errors", "", *(f"{column['word_errors']:,}" for column in columns)),
            ("word error rate", "", *(f"{column['error_rate']:.2f}%" for column in columns)),
            *(
                (
                    each,
                    EXAMPLES[each],
                    *(f"{column['categories'][each.name.lower()]:,}" for column in columns),
                )
                for each in Category
            ),
            ("tokens dropped", "in the truth only", f"{report['dropped']:,}"),
            ("tokens added", "in the OCR only", f"{report['added']:,}"),
        ],
        left=2,
    )


def _print_matrix(confusions: list[dict[str, Any]]) -> None:
    """The corner of the matrix where most of the errors are."""
    cells = {(row["printed"], row["read"]): row["count"] for row in confusions}
    totals: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    for pair, count in cells.items():
        for side, text in zip(totals, pair, strict=True):
            side[text] += count
    printed, read = ([text for text, _ in side.most_common(MATRIX_SIZE)] for side in totals)
    output.print_table(
        ("Printed \\ read", *map(_visible, read)),
        [(_visible(row), *(str(cells.get((row, each), "·")) for each in read)) for row in printed],
    )
