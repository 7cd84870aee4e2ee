"""Numbers of pages, chapters and paragraphs that are out of their sequence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import product

import regex
from rapidfuzz.distance import Levenshtein

from proofer.project.offsets import Range
from proofer.project.sweep.text import Suspect, Text

# A number as OCR may leave it: `12`, `l2`, `IO`, `XIV`, `XlV`.
NUMBER = r"(?:[\p{L}|]{0,2}\d[\p{L}\d|]{0,3}|[IVXLCDMHOSl|]{1,8})"
NUMBERED = regex.compile(
    rf"^ *(?:(?P<label>§+|\p{{Lu}}\p{{L}}*\.?) *(?<=[ §.]))?(?P<number>{NUMBER})(?P<mark>[.)]|$| )",
    regex.MULTILINE,
)
AT_AN_END = regex.compile(rf"^\w{{1,3}}$|(?<=^\W*){NUMBER}(?!\w)|(?<!\w){NUMBER}(?=\W*$)")
_ROMAN_DIGITS = ("", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac")


@cache
def _roman_numerals() -> dict[str, int]:
    units, tens, hundreds = (
        [digit.translate(str.maketrans("abc", letters)) for digit in _ROMAN_DIGITS]
        for letters in ("IVX", "XLC", "CDM")
    )
    return {hundreds[n // 100] + tens[n // 10 % 10] + units[n % 10]: n for n in range(1, 1000)}


def _value(number: str) -> int | None:
    return int(number) if number.isdecimal() else _roman_numerals().get(number)


def out_of_sequence(book: Text) -> Iterator[Suspect]:
    series: defaultdict[tuple[str, str], list[list[Range]]] = defaultdict(list)
    for match in NUMBERED.finditer(book.text):
        label = (match["label"] or "").lower()
        if label or match["mark"] in (".", ")"):
            series[label, "" if label else match["mark"]].append([match.span("number")])
    page_numbers = [_at_the_edges(book.text, *page) for page in book.pages]
    for places in (page_numbers, *series.values()):
        numbers = [{book.text[start:end]: (start, end) for start, end in each} for each in places]
        for before, here, after in zip(numbers, numbers[1:], numbers[2:], strict=False):
            yield from _between(before, here, after)


def _at_the_edges(text: str, start: int, end: int) -> list[Range]:
    """What may be a page's number: at either end of its first or last line, or a scrap there."""
    lines = list(regex.compile(r"\S.*").finditer(text, start, end))
    return [
        (line.start() + found.start(), line.start() + found.end())
        for line in (*lines[:1], *lines[-1:])
        for found in AT_AN_END.finditer(line[0])
    ]


def _between(before: Iterable[str], here: dict[str, Range], after: Iterable[str]) -> list[Suspect]:
    """With 11 before it and 13 after it, whatever most resembles 12 should be 12."""
    for first, last in product(before, after):
        value = _value(first)
        if here and value and _value(last) == value + 2 and first.isdecimal() == last.isdecimal():
            due = str(value + 1) if first.isdecimal() else list(_roman_numerals())[value]
            found = min(here, key=partial(Levenshtein.distance, due))
            if _value(found) != value + 1:
                return [Suspect(*here[found], f"between {first} and {last}", due)]
    return []
