"""What holds for any text at all."""

import itertools
import random

import numpy as np
import pytest

from proofer.document import apply_edits
from proofer.engine.channel.confusions import confusions_between
from proofer.engine.findings import Confusion
from proofer.engine.ranker import marginals
from proofer.engine.text.typesetting import Typeface, plain
from tests.engine.passages import ENGLISH

DEBRIS = [
    *" \n\f\t-¬—.,;'’^}|0O1lIſßİǅﬁ\u00ad\u0301\u0364\u200f\0𝔞中א",
    "- ",
    "-\n",
    "--",
    "x" * 60,
]


def battered(seed):
    rng = random.Random(seed)
    chars = list(ENGLISH[: rng.randrange(len(ENGLISH))])
    for _ in range(len(chars) // rng.choice([2, 6, 30])):
        place = rng.randrange(len(chars))
        chars[place : place + rng.randrange(2)] = [rng.choice(DEBRIS)]
    text = "".join(chars)
    cuts = sorted(rng.randrange(len(text) + 1) for _ in range(rng.randrange(6)))
    return [text[start:end] for start, end in itertools.pairwise([0, *cuts, len(text)])]


@pytest.mark.parametrize(
    "texts", [*map(battered, range(25)), [], [""], [" \n"], ["—"], ["."], ["a"], ["ab-", "c-", "d"]]
)
def test_findings_are_ordered_spans_with_probabilities(analyse, texts):
    analysis = analyse(*texts, second=[text[::-1] if len(texts) == 2 else None for text in texts])
    done = (0, 0)
    for row in range(len(analysis)):
        finding = analysis.finding(row)
        assert done <= (finding.document, finding.start)
        done = (finding.document, finding.end)
        assert texts[finding.document][finding.start : finding.end] == finding.text != ""
        chances = [candidate.probability for candidate in finding.candidates]
        assert chances == sorted(chances, reverse=True)
        assert finding.keep >= 0
        assert finding.keep + sum(chances) <= 1.001
        for candidate in finding.candidates:
            assert candidate.text != finding.text
            assert all(0 <= score <= 1 for score in candidate.scores.values())
    for number, text in enumerate(texts):
        corrected = apply_edits(text, analysis.tuned(threshold=0).edits(number))
        assert corrected.count("\n") == text.count("\n")


def test_an_analysis_is_repeatable(analyse):
    first, second = analyse(*battered(3)), analyse(*battered(3))
    assert len(first) == len(second) > 0
    assert all(first.finding(row) == second.finding(row) for row in range(len(first)))


@pytest.mark.parametrize("seed", range(10))
def test_marginals_equal_a_sum_over_all_paths(seed):
    rng, tokens = np.random.default_rng(seed), 5
    first = np.sort(rng.integers(tokens, size=8))
    size = np.minimum(rng.integers(1, 4, size=8), tokens - first)
    scores = rng.normal(0, 2, 8).astype(np.float32)
    taken, total = np.zeros(8), 0
    for chosen in map(np.array, itertools.product([False, True], repeat=8)):
        if (first[chosen][1:] >= (first + size)[chosen][:-1]).all():
            taken, total = taken + chosen * np.exp(scores @ chosen), total + np.exp(scores @ chosen)
    found, _ = marginals(first, size, scores, np.zeros(tokens, np.float32))
    assert found == pytest.approx(taken / total, abs=1e-5)


@pytest.mark.parametrize(
    "word",
    ["Waſſer", "Muͤhle", "ﬁsh", "it’s", "ru\u0308hren", "за\u0301мок", "Was-\nser", "a\u00adb"],
)
def test_typesetting_a_word_unchanged_gives_it_back(word):
    assert Typeface().set(word, plain(word)) == word


def test_confusions_are_many_to_many():
    assert confusions_between("tlie rnill", "the mill") == (
        Confusion("li", "h"),
        Confusion("rn", "m"),
    )
