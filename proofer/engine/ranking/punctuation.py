"""Punctuation between words that the training text nearly always had to correct, such as ` , `."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from proofer.engine.findings import Pair
from proofer.engine.text.typesetting import plain

_WORD = re.compile(r"([\w\u0300-\u036f]+)")
_LEAST_CHANCE = 0.5
_LONGEST_GAP = 8


class Repair(NamedTuple):
    start: int
    end: int
    text: str
    chance: float
    keep: float


def count_gaps(pairs: Sequence[Pair]) -> Counter[tuple[str, str]]:
    """What was read and what was printed between two words of a line that were read rightly."""
    gaps = Counter[tuple[str, str]]()
    for pair in pairs:
        read, printed = _WORD.split(pair.ocr), _WORD.split(pair.truth)
        edits = Levenshtein.editops(read[1::2], printed[1::2], score_hint=len(read) // 20)
        for here, there, size in edits.as_matching_blocks():
            for step in range(1, size):
                before, gap, after = read[2 * (here + step) - 1 : 2 * (here + step) + 2]
                true = printed[2 * (there + step)]
                if _is_repairable(before, gap, after) and "\n" not in true:
                    # A curly apostrophe is no error, however the truth writes it.
                    gaps[gap, gap if plain(gap) == plain(true) else true] += 1
    return gaps


def _is_repairable(before: str, gap: str, after: str) -> bool:
    # A space is a word's business, a hyphen may be a broken word's, and numbers are left alone.
    wordless = gap.strip(" ") not in ("", "-") and len(gap) <= _LONGEST_GAP
    return wordless and "\n" not in gap and not (before[-1:].isdigit() and after[:1].isdigit())


def repairs(text: str, gaps: Mapping[tuple[str, str], int]) -> Iterator[Repair]:
    totals = Counter[str]()
    for (read, _), count in gaps.items():
        totals[read] += count
    usual = {
        read: (
            printed,
            count / (totals[read] + 2),
            (gaps.get((read, read), 0) + 0.5) / (totals[read] + 2),
        )
        for (read, printed), count in gaps.items()
        if read != printed and count > _LEAST_CHANCE * (totals[read] + 2)
    }
    if usual:
        between_words = rf"(?<=\w)(?:{'|'.join(map(re.escape, usual))})(?=\w)"
        for match in re.finditer(between_words, text):
            start, end = match.span()
            if _is_repairable(text[start - 1], match[0], text[end]):
                yield Repair(start, end, *usual[match[0]])
