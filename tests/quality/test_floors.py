"""Floors on what `proofer correct` does at default settings.

A language model wrote `texts/` for this test, and nothing was trained on them. The pages
were printed, worn and read by Tesseract once, by `python -m benchmarks.make_quality_pages`.
"""

from pathlib import Path

import pytest
from click.testing import CliRunner

from proofer.cli import main
from proofer.workbench.measures import measure, total

HERE = Path(__file__).parent


def corrected(pages, out, *options):
    command = ["correct", *map(str, pages), "--out", str(out), "--jobs", "1", *options]
    result = CliRunner().invoke(main, command, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    truths = [page.with_name(page.name.replace(".ocr.", ".gt.")) for page in pages]
    versions = zip(truths, pages, (out / page.name for page in pages), strict=True)
    return total(measure(*(path.read_text("utf-8") for path in paths)) for paths in versions)


@pytest.mark.parametrize(
    ("language", "options", "cut", "precision", "marks_cut"),
    [
        ("en", ["--no-scans"], 45, 94, 22),
        ("de", ["--no-scans"], 42, 92, 8),
        ("en", [], 58, 90, 40),
    ],
    ids=["en", "de", "en with scans"],
)
def test_errors_go_and_few_are_written(tmp_path, language, options, cut, precision, marks_cut):
    result = corrected(sorted((HERE / language).glob("*.ocr.txt")), tmp_path, *options)
    assert result.wer_cut >= cut
    assert result.precision >= precision
    assert result.marks_cut >= marks_cut
    assert result.harm <= 3


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_printed_text_is_left_alone(tmp_path, language):
    result = corrected([HERE / "texts" / f"{language}.txt"], tmp_path, "--no-scans")
    assert (result.changed, result.mark_errors_after) == (0, 0)
