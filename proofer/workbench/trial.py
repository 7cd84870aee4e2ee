"""What a threshold and a set of weights would do to records whose truth is known."""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, group_max, group_sum
from proofer.errors import ProoferError
from proofer.workbench.measures import distance, words
from proofer.workbench.records import Option, Record, word_errors

THRESHOLDS = np.arange(1, 101) / 100
SAFE_HARM = 0.02
_ROUNDS = 3

Weights = Mapping[str, float]
Scoring = Callable[[Weights], Array]
"""The combined score of each of a trial's options, from 0 to 1."""


class Verdict(IntEnum):
    """What became of a record. All but the first two leave an error in the text."""

    LEFT_RIGHT = 0
    CORRECTED = 1
    FALSE_FRIEND = 2
    TOO_CAUTIOUS = 3
    WRONG_CANDIDATE = 4
    WRONG_CANDIDATE_AND_BELOW_THRESHOLD = 5
    INFELICITOUS_CORRECTION = 6
    NO_CHANCE_I = 7
    NO_CHANCE_II = 8

    @property
    def label(self) -> str:
        return " ".join(
            word if word in ("I", "II") else word.lower() for word in self.name.split("_")
        )

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]

    @property
    def is_change(self) -> bool:
        harmful = (Verdict.WRONG_CANDIDATE, Verdict.INFELICITOUS_CORRECTION, Verdict.NO_CHANCE_II)
        return self == Verdict.CORRECTED or self in harmful


_MEANINGS = (
    "Right, and left as it is.",
    "Wrong, and put right.",
    "Misread as another real word, and left.",
    "The best candidate is right, but was not applied.",
    "Miscorrected, though the right word is known.",
    "Left. The right word is known, but not ranked first.",
    "Right, and damaged.",
    "Left. The right word is unknown.",
    "Miscorrected. The right word is unknown.",
)
REASONS = [verdict for verdict in Verdict if verdict > Verdict.CORRECTED]


class Setting(NamedTuple):
    threshold: float
    weights: Weights


class Ranking(NamedTuple):
    """By case: its best option, or -1, and that option's combined score."""

    best: Array
    score: Array


class Curve(NamedTuple):
    """By threshold in `THRESHOLDS`."""

    errors: Array  # word errors left
    changed: Array
    damaged: Array


class Trial:
    """The cases are the records that are wrong or have options. Nothing can happen to the rest."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        self.errors_before, self.words = word_errors(records)
        self.places: list[int] = []
        self.options: list[Option] = []
        errors, owner, left, changes = [], [], [], []
        for place, record in enumerate(records):
            if record.ocr == record.truth and not record.options:
                continue
            truth, read = words(record.truth), words(record.ocr)
            for option in record.options or ():
                offered = words(option.text)
                self.options.append(option)
                owner.append(len(self.places))
                left.append(distance(truth, offered))
                changes.append(offered != read)
            self.places.append(place)
            errors.append(distance(truth, read))
        cases = [records[place] for place in self.places]
        self.errors = np.array(errors, np.int64)
        # Text that has moved counts twice record by record, and once in its whole document.
        self._counted_twice = int(self.errors.sum()) - self.errors_before
        self.owner = np.array(owner, np.int64)
        self.right = np.array(left) == 0
        # One more entry stands for "no option", which index -1 picks.
        self._left = np.array([*left, -1], np.int64)
        self._changes = np.array([*changes, False])
        self._held = np.array([case.guarded for case in cases], np.bool_)
        self._real_word = np.array([bool(case.in_lexicon) for case in cases], np.bool_)
        listed = np.array([bool(case.truth_in_lexicon and case.ocr) for case in cases], np.bool_)
        self._in_reach = listed | (group_sum(self.owner, self.right, len(cases)) > 0)

    def rank(self, scores: Array) -> Ranking:
        """Of options with equal scores, the one listed first wins."""
        highest = group_max(self.owner, scores, len(self.places), 0)
        leaders = np.flatnonzero(scores == highest[self.owner])[::-1]
        best = np.full(len(self.places), -1)
        best[self.owner[leaders]] = leaders
        return Ranking(best, highest)

    def applied(self, ranking: Ranking, threshold: float) -> Array:
        applied: Array = (ranking.best >= 0) & (ranking.score >= threshold) & ~self._held
        return applied

    def corrected(self, ranking: Ranking, threshold: float) -> list[str]:
        """The text of every record after correction."""
        texts = [record.ocr for record in self.records]
        for case in np.flatnonzero(self.applied(ranking, threshold)):
            texts[self.places[case]] = self.options[ranking.best[case]].text
        return texts

    def errors_left(self, ranking: Ranking, threshold: float) -> int:
        applied = self.applied(ranking, threshold)
        left = np.where(applied, self._left[ranking.best], self.errors).sum()
        return max(0, int(left) - self._counted_twice)

    def verdicts(self, ranking: Ranking, threshold: float) -> Array:
        changed = self.applied(ranking, threshold) & self._changes[ranking.best]
        was_right, best_is_right = self.errors == 0, self._left[ranking.best] == 0
        in_order = {
            Verdict.INFELICITOUS_CORRECTION: was_right & changed,
            Verdict.LEFT_RIGHT: was_right,
            Verdict.CORRECTED: best_is_right & changed,
            Verdict.TOO_CAUTIOUS: best_is_right,
            Verdict.WRONG_CANDIDATE: changed & self._in_reach,
            Verdict.NO_CHANCE_II: changed,
            Verdict.FALSE_FRIEND: self._real_word,
            Verdict.WRONG_CANDIDATE_AND_BELOW_THRESHOLD: self._in_reach,
        }
        return np.select(list(in_order.values()), list(in_order), Verdict.NO_CHANCE_I)

    def counts(self, verdicts: Array) -> dict[Verdict, int]:
        """How many records, cases or not, have each verdict."""
        counts = np.bincount(verdicts, minlength=len(Verdict))
        counts[Verdict.LEFT_RIGHT] += len(self.records) - len(self.places)
        return dict(zip(Verdict, counts.tolist(), strict=True))

    def top(self, scores: Array, places: int) -> int:
        """How many misread records have the truth among their first few options."""
        order = np.lexsort((-scores, self.owner))
        position = np.arange(len(order)) - np.searchsorted(self.owner, self.owner)
        found = self.owner[self.right[order] & (position < places)]
        return int(np.count_nonzero(self.errors[np.unique(found)]))

    def curve(self, ranking: Ranking) -> Curve:
        live = self._changes[ranking.best] & ~self._held
        passed = np.searchsorted(THRESHOLDS, ranking.score[live], "right")
        errors = self.errors[live]

        def above(values: Array) -> Array:
            sums = group_sum(passed, values, len(THRESHOLDS) + 1)
            return sums[::-1].cumsum()[::-1][1:].astype(np.int64)

        return Curve(
            np.maximum(0, self.errors_before - above(errors - self._left[ranking.best[live]])),
            above(np.ones(len(errors))),
            above(errors == 0),
        )

    def optimum(
        self, scoring: Scoring, start: Weights, steps: Sequence[float], harm: float = 1.0
    ) -> Setting:
        """The setting that leaves the fewest errors, trying the `steps` for one weight at a time.

        At most the share `harm` of its changes may damage a right word.
        """

        def tried(weights: Weights) -> tuple[float, Setting]:
            curve = self.curve(self.rank(scoring(weights)))
            errors = np.where(curve.damaged <= harm * curve.changed, curve.errors, np.inf)
            strictest = len(errors) - 1 - int(errors[::-1].argmin())
            return errors[strictest], Setting(float(THRESHOLDS[strictest]), weights)

        fewest, best = tried(start)
        for _ in range(_ROUNDS):
            before = fewest
            for name in start:
                for step in steps:
                    errors, setting = tried({**best.weights, name: step})
                    if errors < fewest:
                        fewest, best = errors, setting
            if fewest == before:
                break
        return best


class WeightedMean:
    """The report's way to combine scores, ours and other programs' alike. A missing score is 0."""

    STEPS = (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 2, 4)

    def __init__(self, options: Sequence[Option]) -> None:
        self.size = len(options)
        self.columns = {
            name: np.array([option.scores.get(name, 0.0) for option in options])
            for name in dict.fromkeys(name for option in options for name in option.scores)
        }

    def __call__(self, weights: Weights) -> Array:
        combined = np.zeros(self.size)
        for name, weight in weights.items():
            if self.size and name not in self.columns:
                present = ", ".join(self.columns) or "none, until `proofer rank` adds them"
                raise ProoferError(f"no candidate has the score {name}. The scores are: {present}.")
            combined += weight * self.columns.get(name, 0)
        return combined / (sum(weights.values()) or 1)
