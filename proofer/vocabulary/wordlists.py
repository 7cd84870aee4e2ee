"""Word lists as people keep them: a word a line, with or without a count before or after it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, takewhile
from math import isclose
from typing import NamedTuple

from proofer.engine.languages.entries import words_in

_GROUPED = re.compile(r"[1-9]\d{0,2}([ ,.'\u00a0\u202f])\d{3}(?:\1\d{3})*")
_NUMBER = re.compile(r"\d{1,18}(?:[.,]\d{1,30})?(?:[eE][-+]?\d\d?)?")
_SPACED_COUNT = re.compile(r"^(\d\S*)\s+|\s+(\d\S*)$")
_SAMPLED_LINES = 1000
_FEWEST_SUMMED = 3


class WordList(NamedTuple):
    data: bytes  # as `Source` holds it
    skipped: int  # headings, totals, and lines with no word on them


class _Row(NamedTuple):
    entries: list[list[str]]  # the words of each cell that has any
    number: float  # 0 if it has no count


def is_word_list(text: str) -> bool:
    """As opposed to running text, whose lines are longer."""
    rows = list(_rows(_lines(text)[:_SAMPLED_LINES]))
    short = sum(row.number > 0 or sum(map(len, row.entries)) <= 3 for row in rows)
    return short >= 0.8 * len(rows)


def parse_word_list(text: str) -> WordList:
    every_row = list(_rows(_lines(text)))
    rows = [row for row in every_row if row.entries]
    if rows and _is_total(rows[-1], rows[:-1]):
        rows.pop()
    counted = 2 * sum(row.number > 0 for row in rows) >= len(rows)
    if counted:
        # Above the first count, a row of several texts is a header, and all before it a title.
        top = list(takewhile(lambda row: not row.number, rows))
        headers = [place for place, row in enumerate(top, 1) if len(row.entries) > 1]
        rows = rows[max(headers, default=0) :]
    # Relative frequencies are scaled, as if the rarest word had been seen once.
    unit = min([1.0, *(row.number for row in rows if row.number)])
    counts: Counter[str] = Counter()
    for row in rows:
        # Beside counts, further columns describe the word. Without them, they are more words.
        for word in row.entries[0] if counted else chain(*row.entries):
            counts[word] += round(row.number / unit)
    lines = (f"{word}\t{count}\n" if count else f"{word}\n" for word, count in counts.items())
    return WordList("".join(lines).encode(), len(every_row) - len(rows))


def _is_total(last: _Row, rows: list[_Row]) -> bool:
    """Whatever it is called, a spreadsheet's last row may sum the counts or count the words."""
    numbers = [row.number for row in rows if row.number]
    if numbers:
        return len(numbers) >= _FEWEST_SUMMED and isclose(last.number, sum(numbers), rel_tol=1e-3)
    return last.number >= _FEWEST_SUMMED and len(rows) - last.number in (0, 1)  # 1 for a header


def _lines(text: str) -> list[str]:
    lines = (line.strip() for line in text.splitlines())
    return [
        line for line in lines if line.strip(',;"\t') and not line.startswith(("#", "```", "sep="))
    ]


def _rows(lines: list[str]) -> Iterator[_Row]:
    sample = lines[:_SAMPLED_LINES]
    marks = (mark for mark in "\t;,|" if sum(mark in line for line in sample) > len(sample) / 2)
    delimiter = next(marks, None)
    for line in lines:
        cells = _cells(line, delimiter) if delimiter else _SPACED_COUNT.split(line)
        cells = [cell.strip() for cell in cells if cell]
        numbers = [number for number in map(_number, cells) if number is not None]
        yield _Row(list(filter(None, map(words_in, cells))), numbers[-1] if numbers else 0)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]


def _number(cell: str) -> float | None:
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
