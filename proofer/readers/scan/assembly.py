"""Putting the readings of a document's pages together."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from proofer.document import Document, Line, Page
from proofer.engine.findings import Reading
from proofer.formats.layout import unite
from proofer.readers.results import DroppedLine, Result
from proofer.readers.scan.choice import Recogniser
from proofer.readers.scan.locating import Span, unseen
from proofer.readers.scan.page import PageReading, PrintedLine, ScannedPage
from proofer.scans.images import reference_to

_WITHIN_A_LINE = re.compile(r"\S([^\n\f]*\S)?")


def assemble(
    position: int,
    read: Mapping[ScannedPage, PageReading],
    reader: Recogniser,
    is_complete: bool,
) -> Result:
    first = next(iter(read))
    document = first.document
    pages: tuple[Page, ...] = ()
    if first.is_loose:
        read, pages = _paginated(read)
    printed = [(page.number, line) for page, reading in read.items() for line in reading.lines]
    dropped = tuple(
        DroppedLine(line.start, number, line.box, line.transcript.text)
        for number, line in printed
        if line.start == line.end
    )
    located = {page: reading.lines for page, reading in read.items() if reading.is_located}
    lines = _lines(document, located)
    searched = [page.span for page in located if not page.is_loose]
    searched += [first.span] if first.is_loose and is_complete else []
    found = [line[:2] for own in located.values() for line in own]
    transcripts = [line.transcript for _, line in printed if line.transcript.text]
    text = "".join(f"{line.text}\n" for line in transcripts)
    confidence = b"".join(line.confidence + b"\xff" for line in transcripts)
    reading = Reading(str(reader), "scan", text, confidence, unseen(document, searched, found))
    return Result(position, (reading,) if text else (), lines, pages, dropped)


def _paginated(
    read: Mapping[ScannedPage, PageReading],
) -> tuple[dict[ScannedPage, PageReading], tuple[Page, ...]]:
    """Pages for a text that had none. Each takes up where the one before left off."""
    ordered, starts, floor = {}, [], 0
    # Scans that the text lacks are pages that it skipped, unless most are: then they are strangers.
    is_own = 2 * sum(reading.is_found for reading in read.values()) > len(read)
    for number, (page, reading) in enumerate(read.items()):
        lines = [line for line in reading.lines if line.start == line.end or line.start >= floor]
        lines = [
            line._replace(start=max(floor, line.start), end=max(floor, line.end)) for line in lines
        ]
        lines = lines if is_own or reading.is_found else []
        ordered[replace(page, number=number)] = reading._replace(lines=lines)
        starts.append(lines[0].start if lines and number else floor)
        floor = lines[-1].end if lines else floor
    ends = [*starts[1:], len(page.document.text)]
    return ordered, tuple(
        Page(start, end, image=reference_to(each.frame, each.document.path.parent))
        for start, end, each in zip(starts, ends, read, strict=True)
    )


def _lines(
    document: Document, located: Mapping[ScannedPage, list[PrintedLine]]
) -> tuple[Line, ...]:
    """The document's lines with their new boxes. Plain text is divided as the print is."""
    found = [Line(*line[:3]) for own in located.values() for line in own if line.start < line.end]
    if not found:
        return ()
    if document.lines:
        renewed = {
            own: own._replace(box=unite(line.box for line in printed if _meet(line[:2], own)))
            for page, printed in located.items()
            for own in page.lines
        }
        return tuple(renewed.get(own, own) for own in document.lines)
    lines: list[Line] = []
    done = 0
    for line in [*found, Line(len(document.text), len(document.text))]:
        lines += _within_lines(document.text, Line(done, line.start))
        lines += _within_lines(document.text, line)
        done = line.end
    return tuple(lines)


def _meet(span: Span, line: Line) -> bool:
    return max(span[0], line.start) < min(span[1], line.end)


def _within_lines(text: str, line: Line) -> Iterator[Line]:
    """A `Line` holds no line break, but the text may be wrapped unlike the print."""
    return (Line(*part.span(), line.box) for part in _WITHIN_A_LINE.finditer(text, *line[:2]))
