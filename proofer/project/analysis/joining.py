"""A long book is analysed in the parts that `correct` takes, and their findings are joined."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

import numpy as np

from proofer.collection import parts
from proofer.document import Document
from proofer.engine.analysis import Analysis, Numbered
from proofer.engine.arrays import Array, expand
from proofer.engine.findings import Lesson, Reading
from proofer.engine.strings import numbered


class Part(NamedTuple):
    """Some whole documents, or a stretch of a long one."""

    positions: list[int]  # of the documents in the book
    offset: int  # of the stretch in its document
    documents: list[Document]
    readings: list[list[Reading]]

    def own(self, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The lessons that lie in the part, by their places in it."""
        places = {position: place for place, position in enumerate(self.positions)}
        return [
            lesson._replace(document=place, start=start, end=end)
            for lesson in lessons
            if (place := places.get(lesson.document)) is not None
            for start, end in [(lesson.start - self.offset, lesson.end - self.offset)]
            if start >= 0 and end <= len(self.documents[place].text)
        ]

    def placed(self, analysis: Analysis) -> Analysis:
        """The part's analysis, by places in the book."""
        document = np.array(self.positions)[analysis.document]
        start, end = analysis.start + self.offset, analysis.end + self.offset
        return replace(analysis, document=document, start=start, end=end)


def parts_of(documents: Sequence[Document], readings: Sequence[list[Reading]]) -> Iterator[Part]:
    for group in parts.group_documents(documents):
        if group[1:]:
            yield Part(group, 0, [documents[at] for at in group], [readings[at] for at in group])
        else:
            for offset, stretch, others in parts.cut(documents[group[0]], readings[group[0]]):
                yield Part(group, offset, [stretch], [others])


@dataclass(frozen=True, eq=False)
class JoinedAnalysis(Analysis):
    """Each part keeps the threshold that it would have alone, until one is set for all."""

    part: Array = field(default_factory=lambda: np.zeros(0, np.int16))  # by row
    margins: Sequence[float] = ()  # by part: how far its threshold lies above `threshold`

    @classmethod
    def of(cls, analyses: Sequence[Analysis]) -> Self:
        found = [each for each in analyses if len(each)] or analyses[:1]
        readers = list(dict.fromkeys(reader for each in found for reader in each.readers))

        def joined(name: str) -> Array:
            return np.concatenate([getattr(each, name) for each in found])

        # A long file comes before the short ones around it, which make one part.
        rows = np.lexsort((joined("start"), joined("document")))
        counts = np.concatenate([np.diff(each.first_candidate) for each in found])
        firsts = np.cumsum(counts) - counts
        candidates, _ = expand(firsts[rows], counts[rows])
        first_candidate = np.append(0, np.cumsum(counts[rows]))
        best = np.concatenate([each.best - each.first_candidate[:-1] for each in found])[rows]
        by_row = ("document", "start", "end", "real_word", "guarded", "keep")
        columns: dict[str, Any] = {name: joined(name)[rows] for name in by_row}
        columns |= {name: joined(name)[candidates] for name in ("origin", "scores", "chance")}
        if found[0].words is not None:
            columns["words"] = joined("words")[rows]
        if readers:
            columns["read_by"] = np.concatenate([_read_by(e, readers) for e in found])[candidates]
        texts, group = numbered([e.texts[group] for e in found for group in e.group.tolist()])
        distinct, numbers = numbered([text for each in found for text in each.replacements])
        return cls(
            group=group[rows],
            texts=texts,
            first_candidate=first_candidate,
            replacements=Numbered(distinct, numbers[candidates]),
            best=np.where(best >= 0, best + first_candidate[:-1], -1),
            word_count=sum(each.word_count for each in analyses),
            unflagged_errors=sum(each.unflagged_errors for each in analyses),
            readers=readers,
            part=np.repeat(np.arange(len(found), dtype=np.int16), list(map(len, found)))[rows],
            **columns,
        )._with_thresholds([each.threshold for each in found])

    @cached_property
    def automatic(self) -> Array:
        merit = self.merit - np.take(self.margins, self.part) if any(self.margins) else self.merit
        automatic: Array = (merit >= self.threshold) & (self.best >= 0) & ~self.guarded
        return automatic

    def tuned(
        self,
        threshold: float | None = None,
        weights: Mapping[str, float] | None = None,
        precision: float | None = None,
    ) -> Analysis:
        if threshold is not None:
            return Analysis.tuned(replace(self, margins=()), threshold, weights)
        tuned = cast(Self, Analysis.tuned(self, None, weights))
        if precision is None:
            return tuned
        others = (self.guarded | (self.part != part) for part in range(len(self.margins) or 1))
        thresholds = [replace(tuned, guarded=rest).threshold_for(precision) for rest in others]
        return tuned._with_thresholds(thresholds)

    def _with_thresholds(self, thresholds: list[float]) -> Self:
        lowest = min(thresholds)
        return replace(self, threshold=lowest, margins=[each - lowest for each in thresholds])


def _read_by(analysis: Analysis, readers: list[str]) -> Array:
    """With the bits of the whole book's readers."""
    bits = np.zeros(len(analysis.chance), np.int32)
    if analysis.read_by is not None:
        for bit, name in enumerate(analysis.readers):
            bits |= (analysis.read_by.astype(np.int32) >> bit & 1) << readers.index(name)
    return bits
