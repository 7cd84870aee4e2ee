"""Finding freshly read lines in a text that has no coordinates.

Each line is looked for on its own, so the text may order columns and notes as it likes, reflow its
paragraphs, and skip or add what it will. Long lines go first, as they cannot be mistaken; a short
one, such as `it.`, then has only the gaps between them to choose from.
"""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from proofer.engine.text.typesetting import HYPHENS

Span = tuple[int, int]

_TAKEN = "\0"
_LEAST_LIKENESS = 62  # of 100; unrelated lines of one language reach about 50
_SURE_LENGTH = 25  # a shorter line needs more
_FEWEST_UNSEEN = 12  # letters: a shorter stretch is more likely the reader's miss


def locate(text: str, lines: Sequence[str], markup: Sequence[Span] = ()) -> list[Span | None]:
    """For each line, the span of `text` that stands for it, if any does. No two overlap."""
    places = [at for at, char in enumerate(_blanked(text, markup)) if not char.isspace()]
    left = "".join(_folded(text[at]) for at in places)
    found: dict[int, Span] = {}
    for number in sorted(range(len(lines)), key=lambda n: -len(lines[n])):
        wanted = "".join(map(_folded, "".join(lines[number].split()).rstrip(HYPHENS)))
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
    return [found.get(number) for number in range(len(lines))]


def unseen(text: str, spans: Sequence[Span], markup: Sequence[Span] = ()) -> Iterator[Span]:
    """The stretches of `text` that stand for no printed line."""
    for rest in re.finditer(
        r"[^\0\s]([^\0]*[^\0\s])?", _blanked(_blanked(text, markup), spans, _TAKEN)
    ):
        if sum(map(str.isalpha, rest[0])) >= _FEWEST_UNSEEN:
            yield rest.span()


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


def _blanked(text: str, spans: Sequence[Span], blank: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = blank * (end - start)
    return "".join(characters)


def _folded(char: str) -> str:
    return char.casefold()[0]
