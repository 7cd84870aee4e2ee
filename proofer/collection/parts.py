"""Dividing a book into parts that can be corrected apart, by its text and nothing else.

The engine learns a text's confusions and vocabulary from the text, so parts are as large as
memory allows. A book has one part or an even number, all of about one size.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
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
    return 1 if size <= 0.75 * PART_SIZE else 2 * ceil(size / (2 * PART_SIZE))


def group_files(files: Iterable[Path], encoding: str | None) -> Iterator[tuple[list[Path], bool]]:
    """Runs of consecutive files, and whether the run is one file that may have to be cut."""
    sizes = _estimate_sizes({path: size_of(path) for path in files}, encoding)
    total = sum(size for size in sizes.values() if part_count(size) == 1)
    share = total / part_count(total) or 1
    group: list[Path] = []
    before, current = 0.0, 0
    for path, size in sizes.items():
        if part_count(size) > 1:
            yield [path], True
            continue
        number = min(int((before + size / 2) / share), part_count(total) - 1)
        if group and number != current:
            yield group, False
            group = []
        group.append(path)
        before, current = before + size, number
    if group:
        yield group, False


def _estimate_sizes(sizes: dict[Path, int], encoding: str | None) -> dict[Path, float]:
    """Each file's characters, judged by the largest file of its kind that can be read."""
    if len(sizes) == 1 or part_count(sum(sizes.values())) == 1:
        return dict(sizes)
    densities: dict[str, float] = {}
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if sizes[path] and path.suffix not in densities:
            with suppress(ProoferError):
                characters = len(formats.read(path, encoding=encoding).text)
                densities[path.suffix] = max(characters / sizes[path], _LEAST_DENSITY)
    return {path: size * densities.get(path.suffix, _LEAST_DENSITY) for path, size in sizes.items()}


def cut(
    document: Document, readings: Sequence[Reading]
) -> Iterator[tuple[int, Document, list[Reading]]]:
    """A long document's parts: where each begins, its text, and the other readings of that."""
    text, count = document.text, part_count(len(document.text))
    seams = [_seam_near(text, len(text) * n // count) for n in range(1, count)]
    others = [_cut_reading(text, seams, reading) for reading in readings]
    for start, end in pairwise([0, *seams, len(text)]):
        markup = (span for span in document.markup if span[0] < end and span[1] > start)
        part = replace(
            document,
            text=text[start:end],
            source=b"",
            pages=_within(document.pages, start, end),
            lines=_within(document.lines, start, end),
            words=_within(document.words, start, end),
            markup=tuple((max(low, start) - start, min(high, end) - start) for low, high in markup),
        )
        yield start, part, [next(pieces) for pieces in others]


def _cut_reading(text: str, seams: list[int], reading: Reading) -> Iterator[Reading]:
    from proofer.engine.text.alignment import align

    links = align(text, reading.text) if seams else []
    passed = (bisect_left(links, seam, key=lambda link: link.start) for seam in seams)
    places = [links[n].other_start if n < len(links) else len(reading.text) for n in passed]
    del links
    for start, end in pairwise([0, *places, len(reading.text)]):
        yield reading._replace(
            text=reading.text[start:end], confidence=reading.confidence[start:end]
        )


def _seam_near(text: str, place: int) -> int:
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
