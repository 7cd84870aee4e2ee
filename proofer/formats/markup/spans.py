"""Sums and differences of stretches of text."""

import re
from collections.abc import Iterable, Iterator

from proofer.engine.text.typesetting import HYPHENS, LETTER

Span = tuple[int, int]

_REACH = 60  # letters on either side of the markup within a word
_REST_OF_WORD = re.compile(rf"(?:(?:[{HYPHENS}]\n|['’])?{LETTER}|\d)*")
_START_OF_WORD_REVERSED = re.compile(rf"(?:(?:\n[{HYPHENS}]|['’])?{LETTER}|\d)*")


def matches(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    return (found.span() for found in pattern.finditer(text))


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        elif start < end:
            result.append((start, end))
    return result


def all_but(prose: Iterable[Span], text: str, start: int, end: int) -> Iterator[Span]:
    """What lies around the `prose` in `start:end`, less the white space at its edges."""
    for stop, resume in [*merged(prose), (end, end)]:
        gap = text[start:stop]
        if gap.strip():
            yield stop - len(gap.lstrip()), start + len(gap.rstrip())
        start = resume


def whole_word(text: str, start: int, end: int) -> Span:
    """The span with the letters that touch it, for markup that spells part of a word."""
    before = _START_OF_WORD_REVERSED.match(text[max(0, start - _REACH) : start][::-1])
    after = _REST_OF_WORD.match(text, end, end + _REACH)
    assert before and after
    return start - before.end(), after.end()
