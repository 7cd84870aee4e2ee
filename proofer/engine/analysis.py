"""What the engine found in a book, as arrays that need no compiler."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from proofer.document import Edit
from proofer.engine import config
from proofer.engine.arrays import Array, expand, group_max, group_sum, offsets_of
from proofer.engine.channel.confusions import confusions_between
from proofer.engine.findings import SCORES, Candidate, Confusion, Finding
from proofer.engine.reasons import reason_for
from proofer.engine.strings import numbered
from proofer.engine.text.typesetting import plain

DEFAULT_PRECISION = config.DEFAULT_PRECISION
DEFAULT_THRESHOLD = 0.65  # about what that comes to, for where there is no book to work it out on
_TUNING_SCALE = 8.0  # log odds for the whole range of a score, at weight 1
TYPICAL_SCORES = np.array([0.8, 0.55, 0.7, 0.5, 0.5])  # which no weight moves


def merit(probability: Array, keep: Array) -> Array:
    """What the threshold is compared with: the chance of a cure, less the weighted risk of harm.

    A bare probability would treat damage to a right word like a miss on a word already wrong.
    """
    merits: Array = np.maximum(probability - config.HARM_WEIGHT * keep, 0)
    return merits


@dataclass(frozen=True, eq=False)
class Numbered(Sequence[str]):
    """Strings as their places among the distinct ones, which is quick to load and to compare."""

    distinct: list[str]
    numbers: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Numbered":
        return strings if isinstance(strings, Numbered) else cls(*numbered(strings))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        return self.distinct[self.numbers[index]]


@dataclass(frozen=True, eq=False)
class Analysis:
    """One row a finding, in reading order. No two overlap, and many are only slightly doubtful."""

    document: Array
    start: Array
    end: Array
    group: Array  # rows with the same text share a number, which is its place in `texts`
    real_word: Array
    guarded: Array  # never changed automatically, as numbers and addresses are not
    texts: list[str]
    first_candidate: Array  # a row's candidates end where the next row's begin

    # By candidate.
    replacements: Sequence[str]
    origin: Array
    scores: Array  # [candidate, SCORES]
    chance: Array

    # By row. With the candidates' chances, `keep` leaves the chance of "none of these".
    keep: Array
    best: Array  # the likeliest candidate, or -1

    threshold: float = DEFAULT_THRESHOLD
    word_count: int = 0
    unflagged_errors: float = 0  # expected in the rest of the text
    words: Array | None = None  # by row: the words in it, none for punctuation; or else one each
    read_by: Array | None = None  # by candidate: a bit for each of the `readers` that has it
    readers: list[str] = field(default_factory=list)

    flag_threshold = 0.1

    @classmethod
    def empty(cls) -> "Analysis":
        integers = ("document", "start", "end", "group", "origin", "best")
        columns: dict[str, Any] = dict.fromkeys(integers, np.empty(0, np.int64))
        columns |= dict.fromkeys(("real_word", "guarded"), np.empty(0, np.bool_))
        columns |= dict.fromkeys(("chance", "keep"), np.empty(0, np.float32))
        scores, first = np.empty((0, len(SCORES)), np.float16), np.zeros(1, np.int64)
        return cls(texts=[], replacements=[], scores=scores, first_candidate=first, **columns)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def doubt(self) -> Array:
        doubt: Array = 1 - self.keep
        return doubt

    @cached_property
    def probability(self) -> Array:
        probability: Array = np.append(self.chance, np.float32(0))[self.best]
        return probability

    @cached_property
    def merit(self) -> Array:
        return merit(self.probability, self.keep)

    @cached_property
    def automatic(self) -> Array:
        automatic: Array = (self.merit >= self.threshold) & (self.best >= 0) & ~self.guarded
        return automatic

    @cached_property
    def precision(self) -> float:
        """The share of the automatic edits that is expected to be exactly the printed text."""
        return float(self._exactness[self.automatic].mean()) if self.automatic.any() else 1.0

    @property
    def _exactness(self) -> Array:
        exactness: Array = np.minimum(self.probability / (1 - config.TRUTH_SLIPS), 1)
        return exactness

    def threshold_for(self, precision: float) -> float:
        """The lowest threshold whose edits are expected to reach `precision` in this book.

        Say that five edits are 99, 99, 97, 86 and 70% likely. The first four average 95%, and the
        fifth would bring that down to 90%, so it is asked about.
        """
        floor = max(1 - config.LEEWAY * (1 - precision), config.LEAST_AUTOMATIC)
        rows = np.flatnonzero((self.merit >= floor) & ~self.guarded)
        rows = rows[np.argsort(-self.merit[rows], kind="stable")]
        merits = self.merit[rows]
        reached = np.cumsum(self._exactness[rows] - precision) >= 0
        # Sure repairs of punctuation must not pay for doubtful words.
        of_words = np.broadcast_to(self._sizes, len(self))[rows] > 0
        reached &= np.cumsum((self._exactness[rows] - precision) * of_words) >= 0
        reached &= np.diff(merits, append=0) < 0  # equal merits go together
        return min(float(merits[reached][-1]), precision) if reached.any() else precision

    @cached_property
    def errors_before(self) -> float:
        """How many words are expected to be wrong as the text stands."""
        return float(np.sum(self.doubt * self._sizes)) + self.unflagged_errors

    @cached_property
    def errors_left(self) -> float:
        """The same after the automatic edits."""
        mended = (self.probability - self.keep) * self.automatic * self._sizes
        return self.errors_before - float(mended.sum())

    @property
    def _sizes(self) -> Array | int:
        return 1 if self.words is None else self.words

    def readers_of(self, candidate: int) -> list[str]:
        bits = 0 if self.read_by is None else int(self.read_by[candidate])
        return [name for bit, name in enumerate(self.readers) if bits >> bit & 1]

    def replacement(self, row: int) -> str:
        """The likeliest candidate's text, or the row's own if it has none."""
        best = int(self.best[row])
        return self.replacements[best] if best >= 0 else self.text(row)

    def text(self, row: int) -> str:
        return self.texts[int(self.group[row])]

    def edits(self, document: int) -> list[Edit]:
        """The automatic edits of one document."""
        low, high = np.searchsorted(self.document, [document, document + 1])
        rows = (low + np.flatnonzero(self.automatic[low:high])).tolist()
        return [
            Edit(int(self.start[row]), int(self.end[row]), self.replacement(row)) for row in rows
        ]

    def finding(self, row: int) -> Finding:
        candidates = [
            Candidate(
                self.replacements[candidate],
                float(self.chance[candidate]),
                reason_for(
                    self.text(row),
                    self.replacements[candidate],
                    int(self.origin[candidate]),
                    scores,
                    self.readers_of(candidate),
                ),
                self.confusions(row, candidate),
                scores,
            )
            for candidate in self._ranked(row)
            for scores in [dict(zip(SCORES, self.scores[candidate].tolist(), strict=True))]
        ]
        return Finding(
            int(self.document[row]),
            int(self.start[row]),
            int(self.end[row]),
            self.text(row),
            tuple(candidates),
            float(self.keep[row]),
            bool(self.real_word[row]),
        )

    def confusions(self, row: int, candidate: int) -> tuple[Confusion, ...]:
        return confusions_between(plain(self.text(row)), plain(self.replacements[candidate]))

    def _ranked(self, row: int) -> list[int]:
        candidates = range(self.first_candidate[row], self.first_candidate[row + 1])
        return sorted(candidates, key=lambda candidate: -self.chance[candidate])

    def candidates_of(self, rows: Array) -> tuple[Array, Array]:
        """Every candidate of the rows, and its row's place among them."""
        first = self.first_candidate[rows]
        return expand(first, self.first_candidate[rows + 1] - first)

    def rows_of(self, group: int) -> Array:
        rows, bounds = self._by_group
        return rows[bounds[group] : bounds[group + 1]]

    @cached_property
    def _by_group(self) -> tuple[Array, Array]:
        rows = np.argsort(self.group, kind="stable")
        return rows, offsets_of(self.group[rows], len(self.texts))

    @cached_property
    def owner(self) -> Array:
        """By candidate: its row."""
        return np.repeat(np.arange(len(self)), np.diff(self.first_candidate))

    def tuned(
        self,
        threshold: float | None = None,
        weights: Mapping[str, float] | None = None,
        precision: float | None = None,
    ) -> "Analysis":
        """With another threshold or precision, or with named scores counting for more or less."""
        if threshold is None and precision is not None:
            tuned = self.tuned(weights=weights)
            return replace(tuned, threshold=tuned.threshold_for(precision))
        tuned = self if threshold is None else replace(self, threshold=threshold)
        if not weights or not any(weights.values()) or not len(self.scores):
            return tuned
        vector = np.array([weights.get(name, 0) for name in SCORES])
        scores = self.scores.astype(np.float32)
        gains = _TUNING_SCALE * (scores - TYPICAL_SCORES) @ vector
        return tuned.shifted(np.arange(len(self)), gains)

    def adjusted(self, rows: Iterable[int], gains: Iterable[Sequence[float]]) -> "Analysis":
        """With a gain in log odds for each candidate of the rows, in the order of `finding`."""
        chosen, by_candidate = [int(row) for row in rows], np.zeros(len(self.chance))
        for row, row_gains in zip(chosen, gains, strict=True):
            by_candidate[self._ranked(row)[: len(row_gains)]] = row_gains
        return self.shifted(np.array(chosen, np.int64), by_candidate)

    def shifted(
        self,
        rows: Array,
        gains: Array,
        keep_gains: Array | None = None,
        onto: "Analysis | None" = None,
    ) -> "Analysis":
        """`onto`, with the `rows` as they are here after gains by candidate and by row's keep."""
        onto = self if onto is None else onto
        candidates, owner = self.candidates_of(rows)
        odds = self.chance[candidates] * np.exp(np.clip(gains[candidates], -30, 30))
        none = np.maximum(
            1 - self.keep[rows] - group_sum(owner, self.chance[candidates], len(rows)), 0
        )
        kept = self.keep[rows] * (1 if keep_gains is None else np.exp(keep_gains[rows]))
        total = kept + none + group_sum(owner, odds, len(rows)) + 1e-30
        chance, keep, best = onto.chance.copy(), onto.keep.copy(), onto.best.copy()
        chance[candidates], keep[rows] = odds / total[owner], kept / total
        highest = group_max(owner, chance[candidates], len(rows), 0)
        leaders = np.flatnonzero(chance[candidates] == highest[owner])[::-1]
        best[rows[owner[leaders]]] = candidates[leaders]
        return replace(onto, chance=chance, keep=keep, best=best)
