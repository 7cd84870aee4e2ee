"""Which findings are one question, and the answers that have carried from one to the rest.

A non-word is asked about once for the whole book, and so is a word in a running head.
Any other real word is a question of its own.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from proofer.document import Document
from proofer.engine.analysis import Analysis
from proofer.engine.arrays import Array
from proofer.project.places import Places, Rows
from proofer.project.storage.records import Record

SHORTEST_HEAD, LONGEST_HEAD = 8, 100
REPEATS = 3
SHORT_LINE = re.compile(rf"^.{{{SHORTEST_HEAD},{LONGEST_HEAD}}}$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Grouping:
    question: Array  # by row, named by one of its rows
    head: Array  # by row: a number for its place in a running head, or 0

    @classmethod
    def of(cls, documents: Sequence[Document], analysis: Analysis, places: Places) -> "Grouping":
        head = np.zeros(len(places), np.int64)
        in_heads = places.overlapping(Places.of(places.origins, _heads(documents)))
        for row in np.flatnonzero(in_heads).tolist():
            document, start, end = places.span(row)
            head[row] = _place_in_line(documents[document].text, start, end)
        question = np.arange(len(places))
        for chosen, keys in (head != 0, head), (~analysis.real_word, analysis.group):
            _, first, alike = np.unique(keys[chosen], return_index=True, return_inverse=True)
            question[chosen] = np.flatnonzero(chosen)[first[alike]]
        return cls(question, head)


def _heads(documents: Sequence[Document]) -> list[tuple[int, int, int]]:
    """The short lines that repeat but for their numbers."""
    lines = [
        ((position, *match.span()), _wording(match[0]))
        for position, document in enumerate(documents)
        for match in SHORT_LINE.finditer(document.text)
    ]
    repeats = Counter(words for _, words in lines if len(words) >= SHORTEST_HEAD)
    return [span for span, words in lines if repeats[words] >= REPEATS]


def _wording(line: str) -> str:
    """A line without its page number."""
    return " ".join(line.strip("0123456789 \t\f.,-–—[]()").split())


def _place_in_line(text: str, start: int, end: int) -> int:
    """The same number wherever the line repeats. 0 for a page number, which is new each time."""
    before = text[max(0, start - LONGEST_HEAD) : start].rpartition("\n")[2]
    word, after = text[start:end], text[end : end + LONGEST_HEAD].partition("\n")[0]
    place = ascii([word, _wording(before), _wording(before + word + after)]).encode()
    return int.from_bytes(hashlib.sha256(place).digest()[:7]) if _wording(word) else 0


class Questions:
    def __init__(
        self, documents: Sequence[Document], analysis: Analysis, grouping: Grouping, places: Places
    ) -> None:
        self._documents = documents
        self._analysis = analysis
        self._places = places
        self._head, self.of_row = grouping.head, grouping.question
        self._group_of = dict(zip(analysis.texts, range(len(analysis.texts)), strict=True))
        self._given: defaultdict[str | int, Counter[str]] = defaultdict(Counter)
        self._by_text, self._by_head = np.full((2, len(places)), None)
        self.answers: Array = np.full(len(places), None)
        """By row: the answer that has carried to it, or None."""
        self.answered, self.changed = np.zeros((2, len(places)), bool)

    def rows_of(self, question: int) -> Rows:
        """The rows that are one question, which all have the same text."""
        rows = self._analysis.rows_of(self._analysis.group[question])
        return np.compress(self.of_row[rows] == question, rows)

    def follow(self, record: Record, times: int) -> None:
        """Count an answer in (1) or out (-1)."""
        text = record.original
        if (group := self._group_of.get(text)) is None or not record.teaches:
            return
        rows = self._analysis.rows_of(group)
        topic: str | int
        if self._carries(record):
            topic, carried = text, self._by_text
        else:
            document, start, end = record.span
            topic = _place_in_line(self._documents[document].text, start, end)
            rows, carried = rows[self._head[rows] == topic], self._by_head
            if not (topic and rows.size):
                return
        self._given[topic][record.entry.text] += times
        # Answers that disagree show that the place matters, so none of them carries.
        standing = list(+self._given[topic])
        carried[rows] = standing[0] if len(standing) == 1 else None
        in_head = self._by_head[rows]
        self.answers[rows] = answers = np.where(_is_set(in_head), in_head, self._by_text[rows])
        self.answered[rows] = _is_set(answers)
        self.changed[rows] = self.answered[rows] & (answers != text)

    def _carries(self, record: Record) -> bool:
        letters = record.original.strip()
        if len(letters) == 1 and letters.isalnum() and record.entry.text != record.original:
            return False  # a lone letter or digit stands for too many things
        if record.is_local:
            return False
        if record.entry.carries is None:  # it was given before the engine had seen the book
            row = self._places.at(record.span)
            return row is not None and not self._analysis.real_word[row]
        return record.entry.carries


def _is_set(answers: Array) -> Array:
    is_set: Array = np.not_equal(answers, np.array(None))
    return is_set
