"""Prints the texts of tests/quality and has Tesseract read them.

    python -m benchmarks.make_quality_pages

Pages that are there already are kept, since the tests' floors hold for that very OCR.
"""

from pathlib import Path

from benchmarks.render import render_set
from proofer import formats

FOLDER = Path(__file__).parents[1] / "tests" / "quality"


def main() -> None:
    for source in sorted((FOLDER / "texts").glob("*.txt")):
        pages = FOLDER / source.stem
        render_set(source.read_text("utf-8"), source.stem, pages, seed=7)
        for hocr in pages.glob("*.hocr"):
            hocr.with_suffix(".txt").write_text(formats.read(hocr).text, "utf-8")
            hocr.unlink()


if __name__ == "__main__":
    main()
