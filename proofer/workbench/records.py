"""A text as records: each a token of the OCR, or the few that belong together, with its truth."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from proofer.document import Document
from proofer.engine.text.alignment import Link, align
from proofer.engine.text.typesetting import BREAK
from proofer.workbench.measures import distance, words
from proofer.workbench.samples import Sample


class Option(NamedTuple):
    """A candidate for the whole of a record."""

    text: str
    scores: dict[str, float]
    source: int = -1  # its place among the candidates of the analysis that proposed it


@dataclass(slots=True)
class Record:
    ocr: str
    truth: str
    address: int = 0  # where `ocr` starts in its document's text
    gap: str = " "  # the white space before it
    document: str = ""
    page: int = 1
    font: str | None = None
    others: tuple[str, ...] = ()  # what each further engine read here
    in_lexicon: bool | None = None
    truth_in_lexicon: bool | None = None
    doubt: float | None = None
    guarded: bool = False  # never changed automatically
    options: list[Option] | None = None  # None until candidates have been looked for
    foreign: dict[str, str] = field(default_factory=dict)  # other programs' attributes
    markup: tuple[tuple[int, int], ...] = ()  # spans of `gap + ocr` that are not prose


def aligned(sample: Sample) -> list[Record]:
    """The records of one file. A word broken at a line end is one record."""
    document = sample.document
    text = document.text
    links = _with_whole_words(align(text, sample.truth), text, sample.truth)
    readings = [_reading_by_link(links, text, other) for other in sample.others]
    page_starts = [page.start for page in document.pages]
    word_ends = [word.end for word in document.words]
    records = []
    done = 0
    for place, (start, end, true_start, true_end) in enumerate(links):
        word = bisect_right(word_ends, start)
        records.append(
            Record(
                text[start:end],
                sample.truth[true_start:true_end],
                start,
                text[done:start],
                sample.name,
                max(1, bisect_right(page_starts, start)),
                document.words[word].font if word < len(word_ends) and start < end else None,
                tuple(reading[place] for reading in readings),
                markup=_within(document.markup, done, end),
            )
        )
        done = end
    return records


def _within(spans: Sequence[tuple[int, int]], start: int, end: int) -> tuple[tuple[int, int], ...]:
    """The parts of ordered `spans` that lie from `start` to `end`, counted from `start`."""
    first = bisect_right(spans, start, key=itemgetter(1))
    touched = spans[first : bisect_left(spans, end, key=itemgetter(0))] if start < end else ()
    return tuple((max(low, start) - start, min(high, end) - start) for low, high in touched)


def _with_whole_words(links: list[Link], text: str, truth: str) -> list[Link]:
    resumed, truly_resumed = (
        {hyphen.end() for hyphen in BREAK.finditer(side)} for side in (text, truth)
    )
    whole: list[Link] = []
    for link in links:
        last = whole[-1] if whole else None
        if (
            last
            and (link.start in resumed or link.other_start in truly_resumed)
            and all(map(_is_paired, (last, link)))
        ):
            whole[-1] = Link(last.start, link.end, last.other_start, link.other_end)
        else:
            whole.append(link)
    return whole


def _is_paired(link: Link) -> bool:
    return link.start < link.end and link.other_start < link.other_end


def _reading_by_link(links: list[Link], text: str, other: str) -> list[str]:
    """Another reading of `text`, shared out among its links with nothing left over."""
    places = [place for place, link in enumerate(links) if link.start < link.end] or [0]
    starts = [links[place].start for place in places] if links else []
    parts: list[list[str]] = [[] for _ in links]
    for link in align(text, other) if links else ():
        if part := other[link.other_start : link.other_end]:
            parts[places[max(0, bisect_right(starts, link.start) - 1)]].append(part)
    return [" ".join(part) for part in parts]


def joined(records: Sequence[Record]) -> Record:
    """One record in the place of several neighbours."""
    first = records[0]
    if len(records) == 1:
        return replace(first)
    return replace(
        first,
        ocr=ocr_text(records)[len(first.gap) :],
        truth=spaced(record.truth for record in records),
        others=tuple(map(spaced, zip(*(record.others for record in records), strict=False))),
        options=None,
        markup=as_document(records).markup,
    )


def as_document(records: Sequence[Record]) -> Document:
    """The OCR that the records were made from."""
    markup: list[tuple[int, int]] = []
    offset = 0
    for record in records:
        for start, end in record.markup:
            goes_on = markup and markup[-1][1] == offset + start
            markup.append((markup.pop()[0] if goes_on else offset + start, offset + end))
        offset += len(record.gap) + len(record.ocr)
    return Document(Path(), ocr_text(records), markup=tuple(markup))


def ocr_text(records: Iterable[Record]) -> str:
    return "".join(record.gap + record.ocr for record in records)


def spaced(parts: Iterable[str]) -> str:
    return " ".join(filter(None, parts))


def word_errors(records: Iterable[Record]) -> tuple[int, int]:
    """The OCR's word errors and the truth's words: the error rate that every report gives."""
    errors = count = 0
    for group in by_document(records):
        truth = words(spaced(record.truth for record in group))
        errors += distance(truth, words(spaced(record.ocr for record in group)))
        count += len(truth)
    return errors, count


def by_document(records: Iterable[Record]) -> Iterator[list[Record]]:
    return (list(group) for _, group in groupby(records, lambda record: record.document))
