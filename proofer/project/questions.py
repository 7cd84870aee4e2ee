"""Which findings are one question, and the answers that have carried from one to the rest.

A non-word is asked about once for the whole book, and so is a word in a running head.
Any other real word is a question of its own.
"""

from collections import Counter, defaultdict

import numpy as np

from proofer.engine.analysis import Analysis
from proofer.project.book import Book, wording
from proofer.project.items import Span
from proofer.project.ledger import Record
from proofer.project.rows import Places, Rows

UNANSWERED, KEPT, CHANGED = range(3)

Topic = tuple[str, ...]
"""The text in question, and for a running head also what precedes it and the head's wording."""


class Questions:
    def __init__(self, book: Book, analysis: Analysis, places: Places) -> None:
        self._book = book
        self._places = places
        self._real_word = analysis.real_word
        self._answers: defaultdict[Topic, Counter[str]] = defaultdict(Counter)
        self.carried = np.full(len(places), UNANSWERED, np.int8)

        groups, texts = analysis.group, analysis.texts
        self._group_of = {text: group for group, text in enumerate(texts)}
        self._by_group = groups.argsort(kind="stable")
        self._group_starts = np.append(0, np.bincount(groups, minlength=len(texts)).cumsum())

        rows = np.arange(len(places))
        first_rows = np.full(len(texts), len(places))
        np.minimum.at(first_rows, groups[~analysis.real_word], rows[~analysis.real_word])
        self.of_row = np.where(analysis.real_word, rows, first_rows[groups])
        """Each row's question, named by one of its rows."""
        self._in_heads: defaultdict[Topic, list[int]] = defaultdict(list)
        for row in np.flatnonzero(places.overlapping(book.heads)).tolist():
            if topic := self._head_topic(places.span(row)):
                self._in_heads[topic].append(row)
                if analysis.real_word[row]:
                    self.of_row[row] = self._in_heads[topic][0]

    def rows_with(self, text: str) -> Rows:
        if (group := self._group_of.get(text)) is None:
            return self._by_group[:0]
        return self._by_group[self._group_starts[group] : self._group_starts[group + 1]]

    def follow(self, record: Record, times: int) -> None:
        """Count an answer in (1) or out (-1)."""
        topic = (record.original,) if self._carries(record) else self._head_topic(record.span)
        if topic is None:
            return
        self._answers[topic][record.entry.text] += times
        rows = self.rows_with(topic[0]) if len(topic) == 1 else self._in_heads.get(topic, [])
        answer = self._agreed(topic)
        self.carried[rows] = (
            UNANSWERED if answer is None else KEPT if answer == topic[0] else CHANGED
        )

    def answer(self, row: int) -> str | None:
        span = self._places.span(row)
        in_head = self._agreed(self._head_topic(span) or ())
        return self._agreed((self._book.original(span),)) if in_head is None else in_head

    def _carries(self, record: Record) -> bool:
        letters = record.original.strip()
        if len(letters) == 1 and letters.isalnum() and record.entry.text != record.original:
            return False  # a lone letter or digit stands for too many things
        if record.entry.carries is None:  # it was given before the engine had seen the book
            row = self._places.at(record.span)
            return row is not None and not self._real_word[row]
        return record.entry.carries

    def _agreed(self, topic: Topic) -> str | None:
        """Answers that disagree show that the place matters, so none of them carries."""
        answers = +self._answers[topic] if topic in self._answers else ()
        return next(iter(answers)) if len(answers) == 1 else None

    def _head_topic(self, span: Span) -> Topic | None:
        rows = self._book.heads.touching(span)
        if rows.stop != rows.start + 1:
            return None
        head = self._book.heads.span(rows.start)
        text = self._book.original(span)
        if not wording(text):  # a page number, which is another on every page
            return None
        preceding = self._book.original(head._replace(end=span.start))
        return text, wording(preceding), wording(self._book.original(head))
