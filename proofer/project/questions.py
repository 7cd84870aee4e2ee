"""Which findings are one question, and the answers that have carried from one to the rest.

A non-word is asked about once for the whole book, and so is a word in a running head.
Any other real word is a question of its own.
"""

from collections import Counter, defaultdict

import numpy as np

from proofer.engine.analysis import Analysis
from proofer.engine.arrays import Array
from proofer.project.book import Book, wording
from proofer.project.items import Span
from proofer.project.ledger import Record
from proofer.project.rows import Places, Rows

Topic = tuple[str, ...]
"""The text in question, and for a running head also what precedes it and the head's wording."""


class Questions:
    def __init__(self, book: Book, analysis: Analysis, places: Places) -> None:
        self._book = book
        self._analysis = analysis
        self._places = places
        groups, texts, real_word = analysis.group, analysis.texts, analysis.real_word
        self._group_of = {text: group for group, text in enumerate(texts)}
        self._by_group = groups.argsort(kind="stable")
        self._group_starts = np.append(0, np.bincount(groups, minlength=len(texts)).cumsum())

        rows = np.arange(len(places))
        first_rows = np.full(len(texts), len(places))
        np.minimum.at(first_rows, groups[~real_word], rows[~real_word])
        self.of_row = np.where(real_word, rows, first_rows[groups])
        """Each row's question, named by one of its rows."""
        self._in_heads: defaultdict[Topic, list[int]] = defaultdict(list)
        for row in np.flatnonzero(places.overlapping(book.heads)).tolist():
            if topic := self._head_topic(places.span(row)):
                self._in_heads[topic].append(row)
                if real_word[row]:
                    self.of_row[row] = self._in_heads[topic][0]

        self._given: defaultdict[Topic, Counter[str]] = defaultdict(Counter)
        self._by_text, self._by_head = np.full((2, len(places)), None)
        self.answers: Array = np.full(len(places), None)
        """By row: the answer that has carried to it, or None."""
        self.answered, self.changed = np.zeros((2, len(places)), bool)

    def rows_of(self, question: int) -> Rows:
        """The rows that are one question, which all have the same text."""
        rows = self._rows_with(self._analysis.text(question))
        return np.compress(self.of_row[rows] == question, rows)

    def follow(self, record: Record, times: int) -> None:
        """Count an answer in (1) or out (-1)."""
        text = record.original
        topic: Topic
        if self._carries(record):
            topic, rows, carried = (text,), self._rows_with(text), self._by_text
        elif (topic := self._head_topic(record.span)) in self._in_heads:
            rows, carried = np.array(self._in_heads[topic]), self._by_head
        else:
            return
        self._given[topic][record.entry.text] += times
        # Answers that disagree show that the place matters, so none of them carries.
        standing = list(+self._given[topic])
        carried[rows] = standing[0] if len(standing) == 1 else None
        in_head = self._by_head[rows]
        self.answers[rows] = answers = np.where(_is_set(in_head), in_head, self._by_text[rows])
        self.answered[rows] = _is_set(answers)
        self.changed[rows] = self.answered[rows] & (answers != text)

    def _rows_with(self, text: str) -> Rows:
        if (group := self._group_of.get(text)) is None:
            return self._by_group[:0]
        return self._by_group[self._group_starts[group] : self._group_starts[group + 1]]

    def _carries(self, record: Record) -> bool:
        letters = record.original.strip()
        if len(letters) == 1 and letters.isalnum() and record.entry.text != record.original:
            return False  # a lone letter or digit stands for too many things
        if record.entry.carries is None:  # it was given before the engine had seen the book
            row = self._places.at(record.span)
            return row is not None and not self._analysis.real_word[row]
        return record.entry.carries

    def _head_topic(self, span: Span) -> Topic:
        """Empty outside a running head, and for its page number, which is new on every page."""
        rows, text = self._book.heads.touching(span), self._book.original(span)
        if rows.stop != rows.start + 1 or not wording(text):
            return ()
        head = self._book.heads.span(rows.start)
        preceding = self._book.original(head._replace(end=span.start))
        return text, wording(preceding), wording(self._book.original(head))


def _is_set(answers: Array) -> Array:
    is_set: Array = np.not_equal(answers, np.array(None))
    return is_set
