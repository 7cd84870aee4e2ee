"""What Tesseract's confidence and alternatives add to correction: python -m benchmarks.confidence

The same pages are corrected as bare text, and with each kind of evidence that their hOCR holds.
"""

from collections.abc import Callable
from dataclasses import replace

from benchmarks.rendered import SOURCES, rendered_set
from proofer import formats
from proofer.document import Document, Word, apply_edits
from proofer.engine.engine import Engine
from proofer.workbench.measures import Measures, measure, total

EVIDENCE: dict[str, Callable[[Word], Word]] = {
    "Text alone": lambda word: word._replace(confidence=None, alternatives=()),
    "Confidence": lambda word: word._replace(alternatives=()),
    "Alternatives": lambda word: word._replace(confidence=None),
    "Both": lambda word: word,
}


def correct(engine: Engine, pages: list[Document], truths: list[str]) -> Measures:
    analysis = engine.analyse(pages)
    return total(
        measure(truth, page.text, apply_edits(page.text, analysis.edits(number)))
        for number, (page, truth) in enumerate(zip(pages, truths, strict=True))
    )


def main() -> None:
    print("Cut in word errors, and harm in brackets, in percent\n")
    print(f"| Language | Word errors | {' | '.join(EVIDENCE)} |\n|---|{'--:|' * 5}")
    for language in SOURCES:
        folder = rendered_set(language, "test")
        pages = formats.read_book([folder]).documents
        truths = [formats.read(path).text for path in sorted(folder.glob("*.gt.txt"))]
        engine = Engine(language)
        results = [
            correct(engine, [replace(p, words=tuple(map(keep, p.words))) for p in pages], truths)
            for keep in EVIDENCE.values()
        ]
        cells = (f"{result.wer_cut:.1f} ({result.harm:.1f})" for result in results)
        print(f"| {language} | {results[0].wer_before:.1f}% | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
