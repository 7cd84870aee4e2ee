"""Carrying what people said about a page over to a new OCR reading of it."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from proofer.project.events import Entry, Role
from proofer.project.offsets import Range, counterpart, word_differences
from proofer.project.storage.log import Log, span_row
from proofer.project.storage.store import Store

LEAST_LIKENESS = 0.5  # unrelated texts in one language reach about 0.3
COMPARED_CHARACTERS = 4000
# Nobody vouched for these, and they mean nothing beside another text.
_PERSONAL = f"role NOT IN ('{Role.HELD}', '{Role.READING}')"


class Misfit(NamedTuple):
    """Something a person said about a place that the new reading does not have."""

    name: str
    original: str
    text: str
    before: str
    after: str


class Correspondence:
    """Finds places of an old reading in a new one."""

    def __init__(self, old: str, new: str) -> None:
        from proofer.engine.text.alignment import align

        self.old, self.new = old, new
        self._links = [link for link in align(old, new) if link.start < link.end]

    def find(self, start: int, end: int, answer: str) -> Range | None:
        first = bisect_right(self._links, start - (start == end), key=attrgetter("end"))
        last = bisect_left(self._links, end + (start == end), key=attrgetter("start"))
        # White space lies between links, so a span of it is found through its neighbours.
        links = self._links[first:last] or self._links[max(0, first - 1) : last + 1]
        if not links:
            return None
        left, right = min(start, links[0].start), max(end, links[-1].end)
        offset = max(0, links[0].other_start - (links[0].start - left))
        old = self.old[left:right]
        new = self.new[offset : links[-1].other_end + (right - links[-1].end)]
        for token in re.finditer(r"\S+", new):
            if old != new and token[0] == self.old[start:end]:  # only the spacing has changed
                return offset + token.start(), offset + token.end()
        # The new reading may resemble the old one or the truth: align it with the closer.
        answered = self.old[left:start] + answer + self.old[end:right]
        readings = [(old, end - start), (answered, len(answer))]
        reading, size = max(readings, key=lambda pair: _likeness(pair[0], new))
        if _likeness(reading, new) < LEAST_LIKENESS:
            return None
        found = counterpart(reading, new, start - left, start - left + size)
        return offset + found[0], offset + found[1]


def _likeness(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(one, other)


def are_alike(pages: Iterable[tuple[str, str]]) -> bool:
    """Whether these are two readings of the same pages. Longer pages have more say."""
    evidence = 0.0
    for texts in pages:
        one, other = (" ".join(text[:COMPARED_CHARACTERS].split()) for text in texts)
        evidence += min(len(one), len(other)) * (_likeness(one, other) - LEAST_LIKENESS)
    return evidence >= 0


def carry_over(store: Store, old_source: int, old: str, new_source: int, new: str) -> None:
    """Give every span that still fits a twin on the new source, in the same event."""
    correspondence = Correspondence(old, new)
    sql = f"SELECT * FROM spans WHERE source = ? AND {_PERSONAL} ORDER BY id"
    for row in store.rows(sql, old_source):
        entry = Entry(0, *(row[column] for column in Entry._fields[1:-1]))
        for carried in _carried(entry, correspondence):
            fields = span_row(row["event"], new_source, new, carried)
            store.insert("spans", fields | {"carried_from": row["id"]})


def _carried(entry: Entry, correspondence: Correspondence) -> Iterator[Entry]:
    original = correspondence.old[entry.start : entry.end]
    answer = entry.text if entry.role in (Role.ANSWER, Role.READ) else original
    if (found := correspondence.find(entry.start, entry.end, answer)) is None:
        return
    start, end = found
    reading = correspondence.new[start:end]
    text = reading if entry.role == Role.ILLEGIBLE else entry.text
    yield entry._replace(
        start=start, end=end, text=text, carries=entry.carries and reading == original
    )
    if entry.role == Role.READ:  # the passage stays as it was read, whatever is misread now
        for edit in word_differences(reading, entry.text):
            yield Entry(0, start + edit.start, start + edit.end, edit.text, Role.ANSWER)


def misfits(log: Log) -> list[Misfit]:
    live = {event.id for event in log.live}
    rows = log.store.rows(f"""
        SELECT event, name, original, spans.text, before, after
        FROM spans JOIN sources ON sources.id = source
        WHERE position IS NULL AND {_PERSONAL}
        AND spans.id NOT IN (SELECT carried_from FROM spans WHERE carried_from NOT NULL)
        ORDER BY spans.id
    """)
    return [Misfit(os.fsdecode(name), *rest) for event, name, *rest in rows if event in live]
