"""Reading one page's scan again, line by line."""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from statistics import median
from typing import Any, NamedTuple

from PIL import Image
from rapidfuzz.distance import Indel

from proofer.document import Box, Document, Line
from proofer.engine.text.typesetting import plain
from proofer.errors import ProoferError
from proofer.readers.results import SHORTEST_UNREAD
from proofer.readers.scan import gaps
from proofer.readers.scan.choice import PP_OCR, Recogniser
from proofer.readers.scan.locating import Span, locate, markup_in, neighbourhood
from proofer.scans import coordinates, pixels, ppocr
from proofer.scans.images import is_line_file
from proofer.scans.strips import Strip, Transcript, strip_of

_GLANCE = 11  # pixels to a line: enough for the detector to see where print is
_LEAST_AGREEMENT = 0.5  # of a page's text with its reading; with less, the boxes or scan are wrong
_SURELY_PRINT = 0.9  # the certainty of a line that the OCR lacks; ornaments get less
_SURE, _CHECK_EVERY = 0.92, 6  # the OCR's confidence in every word of a line
_MOSTLY = 0.7  # of a page's lines: if a book's text lacks so many, it lacks the page

_Place = tuple[Span | None, Box]  # a line that the text lacks has no span


class PrintedLine(NamedTuple):
    start: int  # in the document's text. Of a line that it lacks: where that belongs
    end: int
    box: Box
    transcript: Transcript  # empty if the line was not read


class PageReading(NamedTuple):
    lines: list[PrintedLine]  # in the text's order, with boxes in the page's units
    is_located: bool  # the lines were found in the scan, as the file's boxes were no use

    @property
    def is_found(self) -> bool:
        """Whether the text has any of its lines."""
        return any(line.start < line.end for line in self.lines)

    @classmethod
    def from_json(cls, value: Any) -> "PageReading":
        lines = [
            PrintedLine(start, end, Box(*box), Transcript(text, bytes(confidence)))
            for start, end, box, (text, confidence) in value[0]
        ]
        return cls(lines, value[1])


@dataclass(frozen=True)
class ScannedPage:
    document: Document
    number: int
    frame: pixels.Frame
    is_loose: bool = False  # the text is a whole book's, with nothing to say where this page is

    @cached_property
    def span(self) -> Span:
        return self.document.pages[self.number][:2]

    @property
    def text(self) -> str:
        return self.document.text[slice(*self.span)]

    @property
    def markup(self) -> list[Span]:
        return markup_in(self.document, self.span)

    @property
    def lines(self) -> Sequence[Line]:
        return coordinates.lines_of(self.document, self.number)

    def key(self) -> object:
        """All that a reading depends on."""
        scan = pixels.checksum(self.frame.path), self.frame.number
        text = hashlib.sha256(self.text.encode(errors="replace")).hexdigest()
        return scan, self.document.pages[self.number][:3], text, self.markup, self.lines

    def load(self) -> Image.Image:
        return pixels.load(self.frame, self.document.pages[self.number].size).convert("L")

    def boxed_lines(self, image: Image.Image) -> dict[Line, Box]:
        """The lines that have boxes of their own, in pixels. Empty unless most lines do."""
        lines = self.lines
        if is_line_file(self.document) and image.width > 3 * image.height:
            return {Line(0, len(self.text.rstrip())): Box(0, 0, *image.size)}
        size = coordinates.measure(self.document, self.number, image)
        boxed = {}
        for line, is_own in zip(lines, coordinates.has_own_boxes(lines), strict=True):
            box = line.box and coordinates.to_pixels(line.box, size, image)
            if is_own and box and (box := coordinates.clipped(box, image)):
                boxed[line] = box
        return boxed if 2 * len(boxed) > len(lines) else {}


def read_page(page: ScannedPage, reader: Recogniser) -> PageReading:
    image = page.load()
    boxed = page.boxed_lines(image)
    read = _read_in_boxes(page, image, boxed, reader) if boxed else []
    is_located = not boxed or _agreement(page, read) < _LEAST_AGREEMENT
    if is_located:
        read = _read_afresh(page, image, reader)
        is_own_scan = page.document.format == "pdf" or page.is_loose or not page.text.strip()
        if not is_own_scan and _agreement(page, read) < _LEAST_AGREEMENT / 2:
            raise ProoferError(
                f"{page.frame.path} does not show the text of {page.document.path.name}."
            )
    size = coordinates.measure(page.document, page.number, image)
    lines = [line._replace(box=coordinates.from_pixels(line.box, size, image)) for line in read]
    return PageReading(lines, is_located)


def _read_in_boxes(
    page: ScannedPage, image: Image.Image, boxed: dict[Line, Box], reader: Recogniser
) -> list[PrintedLine]:
    text, boxes = page.document.text, list(boxed.values())
    printed = ppocr.find_lines(image, _GLANCE / median(box.bottom - box.top for box in boxes))
    longer = gaps.extended(boxes, printed)
    places: list[_Place] = []
    strips: list[Strip] = []
    sure = []
    for (line, given), box in zip(boxed.items(), longer, strict=True):
        words, width = text[line.start : line.end], box.right - box.left
        is_upright = len(words) < 4 or width > box.bottom - box.top
        if is_upright and (reader != PP_OCR or ppocr.knows_letters_of(words)):
            if box == given and _is_sure(page.document, line):
                sure.append(len(strips))
            # Spaces stand for what the OCR left off the line, so that it is given its room.
            words = words.ljust(round(len(words) * width / (given.right - given.left)))
            places.append((line[:2], box))
            strips.append(strip_of(image, box, words))
    for box in gaps.dropped(longer, printed):
        places.append((None, box))
        strips.append(strip_of(image, box))
    return _in_order(page, places, _read_sparingly(strips, sure, reader))


def _is_sure(document: Document, line: Line) -> bool:
    first, last = (bisect_left(document.words, at, key=attrgetter("start")) for at in line[:2])
    confidences = [word.confidence or 0 for word in document.words[first:last]]
    # An engine that gives every word full marks says nothing.
    return len(confidences) >= SHORTEST_UNREAD and _SURE <= min(confidences) < 0.99


def _read_sparingly(
    strips: Sequence[Strip], sure: Sequence[int], reader: Recogniser
) -> list[Transcript]:
    """Of the lines that the OCR was `sure` of, a few are read, and the rest if those were wrong.

    In a clean book they are half the lines, and hold one in seventy of the errors that are found.
    """
    checks = sure[::_CHECK_EVERY]
    first = [n for n in range(len(strips)) if n in checks or n not in sure]
    read = dict(zip(first, reader.read([strips[n] for n in first]), strict=True))
    if any(_bare(strips[n].text) != _bare(read[n].text) for n in checks):
        rest = [n for n in sure if n not in checks]
        read.update(zip(rest, reader.read([strips[n] for n in rest]), strict=True))
    return [read.get(n, Transcript()) for n in range(len(strips))]


def _read_afresh(page: ScannedPage, image: Image.Image, reader: Recogniser) -> list[PrintedLine]:
    boxes = ppocr.find_lines(image)
    transcripts = reader.read([strip_of(image, box) for box in boxes])
    texts = [line.text for line in transcripts]
    area = neighbourhood(page.text, texts) if page.is_loose else page.span
    spans = locate(page.document, area, texts)
    if page.is_loose and spans.count(None) > _MOSTLY * len(spans):
        spans = [None] * len(spans)  # the book only has some of its phrases elsewhere
    return _in_order(page, list(zip(spans, boxes, strict=True)), transcripts)


def _in_order(
    page: ScannedPage, places: Sequence[_Place], transcripts: Sequence[Transcript]
) -> list[PrintedLine]:
    """The lines in the text's order, with those that it lacks where the page has them."""
    known = sorted((span, box) for span, box in places if span)
    starts = [span[0] for span, _ in known] + [known[-1][0][1] if known else page.span[0]]
    read = []
    for (span, box), transcript in zip(places, transcripts, strict=True):
        if span is None and _is_print(transcript):
            span = (starts[gaps.place_among([other for _, other in known], box)],) * 2
        if span:
            read.append(PrintedLine(*span, box, transcript))
    return sorted(read, key=lambda line: line[:2])


def _is_print(transcript: Transcript) -> bool:
    has_sense = sum(map(str.isalnum, transcript.text)) > 1 or transcript.text.isdigit()
    return has_sense and transcript.certainty >= _SURELY_PRINT


def _agreement(page: ScannedPage, read: Sequence[PrintedLine]) -> float:
    """The share of the page's text that its lines were read as."""
    text, same, unread = page.document.text, 0.0, 0
    for start, end, _, transcript in read:
        same += (end - start) * Indel.normalized_similarity(text[start:end], transcript.text)
        unread += 0 if transcript.text else end - start
    return same / max(1, len(page.text) - unread - sum(end - start for start, end in page.markup))


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, plain(text)))
