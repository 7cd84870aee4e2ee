"""Word lists of growing size against an analyser, on Finnish and Erzya at three resolutions.

    python -m benchmarks.morphology

Silfverberg and Rueter (2015) put each inside Tesseract. Here Tesseract reads once, and each is
the only dictionary of the engine that corrects it. Finnish needs the extra `finnish`. The first
run renders and reads the pages, and keeps their text in the cache.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import corpus
from benchmarks.dictionaries import (
    engine_with,
    misreadings,
    print_header,
    print_row,
    without_analysers,
)
from benchmarks.render import FACES, Wear, degrade, paginate, print_page, recognise
from proofer import formats
from proofer.engine.automata.automaton import build_packed, look_up
from proofer.engine.findings import Pair
from proofer.engine.languages import Language, load_language
from proofer.engine.languages.build.recipes import shipped_entries
from proofer.engine.languages.cache import as_array, cached_arrays, digest
from proofer.engine.languages.entries import words_in
from proofer.progress import unwatched
from proofer.workbench.measures import measure, total

SETS = {"fi": "fi-natlib", "myv": "myv-rendered"}
RESOLUTIONS = (300, 200, 100)
SIZES = (1_000, 10_000, 100_000, 1_000_000)
POINTS = 9
WORDS = 1800


def text_of(code: str) -> str:
    lines = [
        line
        for pair in corpus.pairs_of(SETS[code], corpus.TEST)
        for line in pair.truth.splitlines()
    ]
    if code == "fi":
        # The newspapers have w for v, and no hyphens where a line breaks a word.
        inner = (" ".join(line.split()[1:-1]) for line in lines)
        lines = [line.replace("w", "v").replace("W", "V") for line in inner]
    return " ".join(" ".join(lines).split()[:WORDS])


def scanned(code: str, dpi: int) -> list[Pair]:
    """The print is equally worn at each resolution."""
    wear = Wear(size=round(POINTS * dpi / 72), blur=dpi / 155, noise=10, ink=172, blotch=22)
    pages = list(paginate(text_of(code)))

    def read_pages() -> Iterator[str]:
        with TemporaryDirectory() as folder:
            scan = Path(folder, "page.png")
            for number, lines in enumerate(pages):
                page = print_page(lines, FACES[number % len(FACES)], wear.size)
                degrade(page, wear, number).save(scan)
                yield formats.read(scan.with_suffix(".hocr"), recognise(scan, code, False)).text

    arrays = cached_arrays(
        f"morphology-{code}-{digest([repr(wear), repr(pages)])}",
        lambda: {str(number): as_array([text]) for number, text in enumerate(read_pages())},
    )
    readings = (array.tobytes().decode() for array in arrays.values())
    return [Pair(ocr, "\n".join(lines)) for ocr, lines in zip(readings, pages, strict=True)]


def resources(code: str) -> Iterator[tuple[str, Language]]:
    whole = load_language(code)
    entries = shipped_entries(whole, "", unwatched)
    commonest = np.argsort(entries.costs, kind="stable")

    def cut_to(size: int) -> Language:
        head = entries.take(commonest[:size])
        return replace(
            whole, arrays=build_packed(*head)._asdict() | {"sample": as_array(head.sample())}
        )

    for size in SIZES:
        yield f"{size:,} forms", without_analysers(cut_to(size))
    yield "Whole list", without_analysers(whole)
    if whole.accepts([]) is not None:
        yield "Analyser", cut_to(0)
        yield "Both", whole


def accepted(language: Language, words: list[str]) -> float:
    verdicts = language.accepts(words)
    known = look_up(language.words, words)[1] > 0
    return 100 * float(np.mean(known if verdicts is None else known | verdicts))


def result(language: Language, pairs: list[Pair]) -> str:
    """The share of character edits saved, and that of the errors left which pass for words."""
    outputs = corpus.corrected(engine_with(language), pairs)
    after = [pair._replace(ocr=output) for pair, output in zip(pairs, outputs, strict=True)]
    measures = total(map(measure, *zip(*((p.truth, p.ocr) for p in pairs), strict=True), outputs))
    return f"{measures.cer_cut:.1f} / {accepted(language, misreadings(after)):.0f}"


def main() -> None:
    for code in SETS:
        scans = [scanned(code, dpi) for dpi in RESOLUTIONS]
        print_header(code, "Coverage, %", *(f"{dpi} dpi" for dpi in RESOLUTIONS))
        before = (total(measure(p.truth, p.ocr, p.ocr) for p in pairs) for pairs in scans)
        print_row("Edits needed", "", *(each.character_errors_before for each in before))
        words = words_in(text_of(code).lower())
        for name, language in resources(code):
            results = (result(language, pairs) for pairs in scans)
            print_row(name, f"{accepted(language, words):.1f}", *results)


if __name__ == "__main__":
    main()
