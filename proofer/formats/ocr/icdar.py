"""The files of the ICDAR post-OCR competitions: the OCR, then OCR and truth aligned."""

import re
from dataclasses import replace

from proofer.document import Document, Page
from proofer.engine.findings import Pair
from proofer.errors import ProoferError
from proofer.formats.decoding import content_of

_LABELS = ("[OCR_toInput]", "[OCR_aligned]", "[ GS_aligned]")
_GAP = "@"
_NO_TRUTH = re.compile(r"#+(?:[\s@]+#+)*")


def read(document: Document) -> Document:
    text = _lines(document)[0] + "\n"
    return replace(document, text=text, pages=(Page(0, len(text)),))


def pair(document: Document) -> Pair | None:
    """The OCR with its truth, less the words for which there is none."""
    _, ocr, truth = _lines(document)
    width = max(len(ocr), len(truth))  # editors strip trailing spaces
    ocr, truth = ocr.ljust(width), truth.ljust(width)
    kept, done = [], 0
    for unknown in _NO_TRUTH.finditer(truth):
        kept.append(slice(done, max(done, truth.rfind(" ", done, unknown.start()))))
        done = max(done, f"{truth} ".index(" ", unknown.end()))
    kept.append(slice(done, width))
    sides = (
        "".join(side[part] for part in kept).replace(_GAP, "").strip() for side in (ocr, truth)
    )
    known = Pair(*sides)
    return known if known.truth else None


def _lines(document: Document) -> list[str]:
    content = content_of(document).removesuffix("\n")
    parts = re.split(f"(?:^|\n)[ \t]*({'|'.join(map(re.escape, _LABELS))}) ?", content)
    for line, label in enumerate(_LABELS, 1):
        if parts[2 * line - 1 : 2 * line] != [label]:
            raise ProoferError(f"line {line}: {label} is missing. Give the whole ICDAR file.")
    return parts[2:7:2]
