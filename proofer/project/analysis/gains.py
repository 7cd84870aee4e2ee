"""What a look at each finding costs, and what its answer is worth."""

import re
from dataclasses import dataclass

import numpy as np

from proofer.engine.analysis import Analysis
from proofer.engine.arrays import Array, group_sum
from proofer.engine.learning.teaching import ConfusionIndex
from proofer.engine.text.typesetting import plain

PUNCTUATION_ERROR = 0.3  # a wrong comma matters, but less than a wrong word
ERRORS_A_LETTER = 0.02  # a long text with no likely reading is often several words run together
LIKELY = 0.05
OUTER_MARKS = re.compile(r"^\W+|\W+$")


@dataclass(frozen=True, eq=False)
class Gains:
    looks: Array  # a look is one word shown
    errors: Array  # the word errors that go if the text is wrong
    novelty: Array  # those elsewhere that the answer is expected to clear up


def gains_of(analysis: Analysis, index: ConfusionIndex) -> Gains:
    texts = [_words(text) for text in analysis.texts]
    looks = np.array([max(1, len(words)) for words in texts], np.float32)[analysis.group]
    letters = np.array([sum(map(len, words)) for words in texts])[analysis.group]

    likely = np.flatnonzero(analysis.chance > LIKELY)
    rows, chance = analysis.owner[likely], analysis.chance[likely]
    errors = [
        _errors(texts[group], _words(analysis.replacements[candidate]))
        for candidate, group in zip(likely.tolist(), analysis.group[rows].tolist(), strict=True)
    ]
    offered = group_sum(rows, chance, len(analysis))
    unknown = np.maximum(analysis.doubt - offered, 1e-6)
    expected = group_sum(rows, chance * errors, len(analysis))
    expected += unknown * np.where(letters, looks + ERRORS_A_LETTER * letters, PUNCTUATION_ERROR)
    expected /= offered + unknown
    return Gains(looks, expected.astype(np.float32), index.novelty(analysis).astype(np.float32))


def _words(text: str) -> list[str]:
    return [text] if text.isalpha() else OUTER_MARKS.sub("", plain(text)).split()


def _errors(read: list[str], printed: list[str]) -> float:
    return PUNCTUATION_ERROR if read == printed else max(len(read), len(printed))
