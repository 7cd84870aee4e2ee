"""Finding freshly read lines in a text that has no coordinates.

Each line is looked for on its own, so the text may order columns and notes as it likes, reflow its
paragraphs, and skip or add what it will. Long lines go first, as they cannot be mistaken; a short
one, such as `it.`, then has only the gaps between them to choose from.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from proofer.document import Document
from proofer.engine.text.typesetting import HYPHENS

Span = tuple[int, int]

_TAKEN = "\0"
_UNTAKEN = re.compile(r"[^\0\s]([^\0]*[^\0\s])?")
_SLACK = 40  # characters around where a page is expected
_LEAST_LIKENESS = 62  # of 100; unrelated lines of one language reach about 50
_SURE_LENGTH = 25  # a shorter line needs more
_FEWEST_UNSEEN = 12  # letters: a shorter stretch is more likely the reader's miss


def locate(document: Document, area: Span, lines: Sequence[str]) -> list[Span | None]:
    """For each line, the span within `area` that stands for it, if any does. No two overlap."""
    text = _prose(document, area)
    places = [at for at, char in enumerate(text) if not char.isspace()]
    left = "".join(_folded(text[at]) for at in places)
    found: dict[int, Span] = {}
    for number in sorted(range(len(lines)), key=lambda n: -len(lines[n])):
        wanted = "".join(
            map(_folded, "".join(lines[number].replace(_TAKEN, "").split()).rstrip(HYPHENS))
        )
        if span := _search(wanted, left):
            left = left[: span[0]] + _TAKEN * (span[1] - span[0]) + left[span[1] :]
            found[number] = places[span[0]], places[span[1] - 1] + 1
    # A line takes the rest of the words at its ends, as far as its neighbours leave them.
    order, floor = sorted(found, key=found.__getitem__), 0
    for number, ceiling in zip(order, [*(found[n][0] for n in order[1:]), len(text)], strict=False):
        start, end = found[number]
        while start > floor and not text[start - 1].isspace():
            start -= 1
        while end < ceiling and not text[end].isspace():
            end += 1
        found[number], floor = (start, end), end
    moved = {number: (area[0] + start, area[0] + end) for number, (start, end) in found.items()}
    return [moved.get(number) for number in range(len(lines))]


def neighbourhood(text: str, lines: Sequence[str]) -> Span:
    """The part of a whole book's text that a page's lines come from, or an empty span."""
    size = sum(map(len, lines))
    phrases = (" ".join(line.split()[n : n + 3]) for line in lines for n in (0, 2, 4, 6))
    places = sorted(text.find(each) for each in phrases if len(each) > 10 and text.count(each) == 1)
    pages = (places[n : bisect_right(places, at + 1.5 * size)] for n, at in enumerate(places))
    page = max(pages, key=len, default=[])
    if len(page) < max(1, len(lines) / 5):
        return 0, 0
    slack = _SLACK + max(0, size - (page[-1] - page[0]))
    return max(0, page[0] - slack), min(len(text), page[-1] + slack)


def unseen(document: Document, areas: Sequence[Span], found: Sequence[Span]) -> tuple[Span, ...]:
    """The stretches of prose in `areas` that stand for no printed line."""
    if not areas:
        return ()
    text = _blanked(_prose(document, (0, len(document.text))), found, _TAKEN)
    rests = (rest for area in areas for rest in _UNTAKEN.finditer(text, *area))
    return tuple(rest.span() for rest in rests if sum(map(str.isalpha, rest[0])) >= _FEWEST_UNSEEN)


def markup_in(document: Document, area: Span) -> list[Span]:
    """Counted from the area's start."""
    low, high = area
    within = (span for span in document.markup if span[0] < high and span[1] > low)
    return [(max(start, low) - low, min(end, high) - low) for start, end in within]


def _search(line: str, text: str) -> Span | None:
    least = _LEAST_LIKENESS + max(0, _SURE_LENGTH - len(line))
    padded = text.ljust(len(line) + 1, _TAKEN)  # or the text would be looked for in the line
    match = line and fuzz.partial_ratio_alignment(line, padded, score_cutoff=least)
    if not match:
        return None
    # That window is as long as the line. The text's version may be longer or shorter.
    slack = 2 + len(line) // 8
    low, high = max(0, match.dest_start - slack), match.dest_end + slack
    free = max(re.finditer("[^\0]+", text[low:high]), key=lambda run: len(run[0]))
    low, window = low + free.start(), free[0]
    spare = range(min(2 * slack, len(window) - 1) + 1)
    start = min(spare, key=lambda n: Levenshtein.distance(line, window[n:], weights=(2, 2, 3)))
    ends = (len(window) - n for n in spare if len(window) - n > start)
    end = min(ends, key=lambda n: Levenshtein.distance(line, window[start:n], weights=(2, 2, 3)))
    return low + start, low + end


def _prose(document: Document, area: Span) -> str:
    return _blanked(document.text[slice(*area)], markup_in(document, area), " ")


def _blanked(text: str, spans: Sequence[Span], blank: str) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = blank * (end - start)
    return "".join(characters)


def _folded(char: str) -> str:
    return char.casefold()[0]
