"""Sorted spans of a whole book as arrays."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from proofer.engine.arrays import expand
from proofer.project.items import Span

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Places:
    """Spans in reading order that never overlap, each known by its row."""

    def __init__(
        self, origins: Rows, documents: ArrayLike, starts: ArrayLike, ends: ArrayLike
    ) -> None:
        self.origins = origins
        self._documents = np.asarray(documents, np.intp)
        self.starts = self.origins[self._documents] + np.asarray(starts, np.intp)
        self.ends = self.origins[self._documents] + np.asarray(ends, np.intp)

    @classmethod
    def of(cls, origins: Rows, spans: Sequence[tuple[int, int, int]]) -> Self:
        return cls(origins, *np.array(spans, np.intp).reshape(-1, 3).T)

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, row: int) -> Span:
        document = int(self._documents[row])
        origin = int(self.origins[document])
        return Span(document, int(self.starts[row]) - origin, int(self.ends[row]) - origin)

    def spans(self, rows: Rows) -> list[Span]:
        documents = self._documents[rows]
        columns = (
            documents,
            *(edges[rows] - self.origins[documents] for edges in (self.starts, self.ends)),
        )
        return list(map(Span, *(column.tolist() for column in columns)))

    def touching(self, span: Span) -> slice:
        origin = self.origins[span.document]
        first = int(self.ends.searchsorted(origin + span.start, "right"))
        return slice(first, max(first, int(self.starts.searchsorted(origin + span.end))))

    def at(self, span: Span) -> int | None:
        rows = self.touching(span)
        return rows.start if rows.stop == rows.start + 1 and self.span(rows.start) == span else None

    def overlapping(self, other: "Places", chosen: Mask | slice = slice(None)) -> Mask:
        """The rows that overlap one of the `chosen` rows of `other`."""
        firsts = self.ends.searchsorted(other.starts[chosen], "right")
        lasts = np.maximum(firsts, self.starts.searchsorted(other.ends[chosen]))
        overlapping = np.zeros(len(self), bool)
        overlapping[expand(firsts, lasts - firsts)[0]] = True
        return overlapping

    def within(self, other: "Places") -> Mask:
        """The rows whose middle lies in a row of `other`."""
        middles = (self.starts + self.ends) // 2
        begun, ended = (
            edges.searchsorted(middles, "right") for edges in (other.starts, other.ends)
        )
        return np.greater(begun, ended)

    def holds(self, span: Span) -> bool:
        """Whether `span` begins in one of the rows."""
        offset = self.origins[span.document] + span.start
        row = self.starts.searchsorted(offset, "right") - 1
        return bool(row >= 0 and offset < self.ends[row] + (span.start == span.end))
