"""Verified lines as `<name>.png` with `<name>.gt.txt`: what tesstrain, kraken and Calamari take.

A wrong pair teaches a recogniser wrong, so a line is left out unless its image shows it alone.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from PIL import Image
from rapidfuzz.distance import Indel

from proofer.document import Box, Document, Line
from proofer.engine.text.typesetting import plain
from proofer.errors import ProoferError
from proofer.outputs import Outputs
from proofer.scans import coordinates, ppocr
from proofer.scans.crops import Scans
from proofer.scans.images import is_line_file
from proofer.scans.pixels import as_png
from proofer.scans.strips import follow, strip_of
from proofer.wording import counted

_MARGIN = 0.05  # of a line's height; a wider one would take in the neighbouring lines
_LEVEL = 0.75  # a line that fills this much of its box's height needs no straightening
_SAME_SHAPE = 0.05  # by which the proportions of a page and its scan may differ
_DENSEST = 6  # characters in a stretch of line as long as it is high
# A reading that is this certain, and no more like the text than this, is of another line.
_CERTAIN, _UNLIKE = 0.85, 0.6


class VerifiedLine(NamedTuple):
    document: Document
    name: str  # the document's output name
    start: int
    end: int
    text: str


def write_lines(lines: Iterable[VerifiedLine], outputs: Outputs, images: Path | None = None) -> int:
    """The number of pairs written. Each document with lines left out is one of the failures."""
    scans, written = Scans(images), 0
    stems: dict[str, str] = {}
    for (document, name), own in groupby(lines, lambda line: line[:2]):
        # The trainers pair files by what comes before the first dot.
        stem = re.sub(r"[./\s]", "_", str(PurePosixPath(name).with_suffix("")))
        while stems.setdefault(stem.casefold(), name) != name:
            stem += "_"
        causes = []
        for line in filter(lambda line: line.text.strip(), own):
            number = bisect_left(document.lines, line.end, key=attrgetter("end"))
            printed = document.lines[number : number + 1] or [Line(line.start, line.end)]
            try:
                image = _image_of(scans, document, printed[0])
            except ProoferError as error:
                causes.append(error)
                continue
            with outputs.attempt(document.path):
                # The text goes first: if it is the user's own, the image stays theirs too.
                text = " ".join(line.text.split())
                outputs.write(f"{stem}_{number + 1:04}.gt.txt", f"{text}\n".encode())
                outputs.write(f"{stem}_{number + 1:04}.png", as_png(image))
                written += 1
        if causes:
            left_out = f"{document.path}: {counted(len(causes), 'line')} left out. {causes[0]}"
            outputs.failures.append((document.path, ProoferError(left_out)))
    return written


def _image_of(scans: Scans, document: Document, line: Line) -> Image.Image:
    number = coordinates.page_of(document, line.start)
    page = scans.page(document, number)
    box = _box_of(document, number, line, page)
    course, text = follow(page, box, _MARGIN), document.text[line.start : line.end]
    strip = strip_of(page, box)
    is_blank = line.box and strip.image.getextrema()[0] > 127  # type: ignore[operator]
    is_too_short = len(text) > _DENSEST * (1 + strip.image.width / strip.image.height)
    read = ppocr.read_line(strip)
    likeness = Indel.normalized_similarity(plain(text).lower(), plain(read.text).lower())
    is_another = ppocr.knows_letters_of(text) and read.certainty > _CERTAIN and likeness < _UNLIKE
    if is_blank or is_too_short or is_another:
        raise ProoferError("The scan shows something else there. Check that it is this page's.")
    if course.height < _LEVEL * (box.bottom - box.top):
        pad = round(_MARGIN * course.height)
        return course._replace(tops=course.tops - pad, height=course.height + 2 * pad).cut(page)
    pad = round(_MARGIN * (box.bottom - box.top))
    padded = Box(box.left - pad, box.top - pad, box.right + pad, box.bottom + pad)
    return page.crop(coordinates.clipped(padded, page))


def _box_of(document: Document, number: int, line: Line, page: Image.Image) -> Box:
    if is_line_file(document):
        return Box(0, 0, *page.size)
    if (
        not line.box
        or [each.box for each in coordinates.lines_of(document, number)].count(line.box) > 1
    ):
        raise ProoferError("The file gives no coordinates for single lines.")
    around = (
        document.text[max(0, line.start - 1) : line.start] + document.text[line.end : line.end + 1]
    )
    if around.strip():
        raise ProoferError("The text has whole words where the print divides them.")
    size = coordinates.measure(document, number, page)
    if abs(size[0] * page.height / (size[1] * page.width) - 1) > _SAME_SHAPE:
        raise ProoferError("The scan has another shape than the page. Use the one that was read.")
    if box := coordinates.clipped(coordinates.to_pixels(line.box, size, page), page):
        return box
    raise ProoferError("The line lies outside the scan.")
