"""Dividing a book into parts that can be corrected apart, by its text and nothing else.

The engine learns a text's confusions and vocabulary from the text, so parts are as large as
memory allows. A book has one part or an even number, all of about one size.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import TypeVar

from proofer import formats
from proofer.document import Document, Line, Page, Word
from proofer.engine.findings import Reading
from proofer.errors import ProoferError
from proofer.zips import size_of

PART_SIZE = 800_000  # characters; about 140,000 words

_LEAST_DENSITY = 1 / 64  # characters to a byte, so that a part of wordy markup stays small too
_SEAMS = [re.compile(seam) for seam in (r"[.!?]\S?\s*\n", r"(?<=[\w,;:.])\n", r"(?<=\w)\s", r"\s")]

Span = TypeVar("Span", Page, Line, Word)


def part_count(size: float) -> int:
    return 1 if size <= PART_SIZE else 2 * ceil(size / (2 * PART_SIZE))


def group_files(files: Iterable[Path], encoding: str | None) -> Iterator[tuple[list[Path], bool]]:
    """Runs of consecutive files, and whether the run is one file that may have to be cut."""
    paths = list(files)
    sizes = _estimate_sizes(
        [(path, size_of(path)) for path in paths],
        lambda at: len(formats.read(paths[at], encoding=encoding).text),
    )
    for group in _group(sizes):
        yield [paths[at] for at in group], part_count(sizes[group[0]]) > 1


def group_documents(documents: Sequence[Document]) -> Iterator[list[int]]:
    """The same runs of files that have been read, by their positions."""
    files = [(document.path, len(document.source)) for document in documents]
    return _group(_estimate_sizes(files, lambda at: len(documents[at].text)))


def _group(sizes: Sequence[float]) -> Iterator[list[int]]:
    total = sum(size for size in sizes if part_count(size) == 1)
    share = total / part_count(total) or 1
    group: list[int] = []
    before, current = 0.0, 0
    for at, size in enumerate(sizes):
        if part_count(size) > 1:
            yield [at]
            continue
        number = min(int((before + size / 2) / share), part_count(total) - 1)
        if group and number != current:
            yield group
            group = []
        group.append(at)
        before, current = before + size, number
    if group:
        yield group


def _estimate_sizes(files: list[tuple[Path, int]], length: Callable[[int], int]) -> list[float]:
    """Each file's characters from its bytes, judged by the largest readable file of its kind."""
    if len(files) == 1 or part_count(sum(size for _, size in files)) == 1:
        return [size for _, size in files]
    densities: dict[str, float] = {}
    for at, (path, size) in sorted(enumerate(files), key=lambda file: -file[1][1]):
        if size and path.suffix not in densities:
            with suppress(ProoferError):
                densities[path.suffix] = max(length(at) / size, _LEAST_DENSITY)
    return [size * densities.get(path.suffix, _LEAST_DENSITY) for path, size in files]


def bounds(text: str, count: int) -> list[tuple[int, int]]:
    """So many stretches of about one size."""
    seams = (seam_near(text, len(text) * n // count) for n in range(1, count))
    return list(pairwise([0, *seams, len(text)]))


def cut(
    document: Document, readings: Sequence[Reading]
) -> Iterator[tuple[int, Document, list[Reading]]]:
    """A document's parts: where each begins, its text, and the other readings of that."""
    if (count := part_count(len(document.text))) == 1:
        yield 0, document, list(readings)
        return
    stretches = bounds(document.text, count)
    others = [_cut_reading(document.text, stretches, reading) for reading in readings]
    for start, end in stretches:
        yield start, stretch(document, start, end), [next(pieces) for pieces in others]


def stretch(document: Document, start: int, end: int) -> Document:
    return replace(
        document,
        text=document.text[start:end],
        source=b"",
        pages=_within(document.pages, start, end),
        lines=_within(document.lines, start, end),
        words=_within(document.words, start, end),
        markup=clipped(document.markup, start, end),
    )


def clipped(spans: Iterable[tuple[int, int]], start: int, end: int) -> tuple[tuple[int, int], ...]:
    """What lies of the spans in a stretch, counted from its start."""
    inside = (span for span in spans if span[0] < end and span[1] > start)
    return tuple((max(low, start) - start, min(high, end) - start) for low, high in inside)


def _cut_reading(
    text: str, stretches: list[tuple[int, int]], reading: Reading
) -> Iterator[Reading]:
    from proofer.engine.text.alignment import align

    links = align(text, reading.text)
    passed = (bisect_left(links, seam, key=lambda link: link.start) for seam, _ in stretches[1:])
    places = [links[n].other_start if n < len(links) else len(reading.text) for n in passed]
    del links
    for own, (start, end) in zip(stretches, pairwise([0, *places, len(reading.text)]), strict=True):
        yield reading._replace(
            text=reading.text[start:end],
            confidence=reading.confidence[start:end],
            unseen=clipped(reading.unseen, *own),
        )


def seam_near(text: str, place: int) -> int:
    """The end of a sentence if one is close, and never the middle of a word if that can be had."""
    found = (seam.search(text, place, place + PART_SIZE // 50) for seam in _SEAMS)
    return next((match.end() for match in found if match), place)


def _within(spans: tuple[Span, ...], start: int, end: int) -> tuple[Span, ...]:
    first = bisect_left(spans, start + 1, key=lambda span: span.end)
    last = bisect_left(spans, end, key=lambda span: span.start)
    return tuple(
        span._replace(start=max(span.start, start) - start, end=min(span.end, end) - start)
        for span in spans[first:last]
    )
