"""The network's gradients, its named features, and the model of print."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from proofer.engine.learning.examples import Examples
from proofer.engine.learning.fitting import gradients, untrained
from proofer.engine.lm.ngrams import extend, hashes
from proofer.engine.lm.print_model import BACKOFF, build_table, chances_of, title_shares
from proofer.engine.ranker import Ranker, activations, scores


def random_examples(seed, stretches=6):
    chance = np.random.default_rng(seed)
    return Examples(
        names=tuple("abcde"),
        features=chance.normal(size=(3 * stretches, 5)),
        offset=np.tile([0, 0, 1], stretches),
        size=np.tile([1, 2, 1], stretches),
        allowed=chance.random(3 * stretches) < 0.5,
        keep_allowed=np.ones(2 * stretches, bool),
        edge_counts=np.full(stretches, 3),
        token_counts=np.full(stretches, 2),
        weight=chance.uniform(0.5, 2, stretches),
    )


def negative_log_likelihood(parameters, examples):
    """Over the five paths through each stretch, spelled out."""
    weights = np.exp(activations(parameters, examples.features)[-1][:, 0])

    def total(edges):
        first, both, second = edges.reshape(-1, 3).T
        return (1 + first) * (1 + second) + both

    return np.mean(examples.weight * np.log(total(weights) / total(weights * examples.allowed)))


@pytest.mark.parametrize("seed", range(3))
def test_the_gradients_are_those_of_the_likelihood(seed):
    examples, step = random_examples(seed).doubting(0.2 * seed), 1e-6
    parameters = {name: a.astype(float) for name, a in untrained(examples.features, (4, 3)).items()}
    for name in "bias0", "bias1":
        parameters[name] += 0.37  # away from the kink of the rectifier
    found = gradients(parameters, examples, (0, 0, 0), np.random.default_rng(0))
    for name, gradient in found.items():
        for place in np.ndindex(gradient.shape):
            losses = []
            for shift in step, -2 * step:
                parameters[name][place] += shift
                losses.append(negative_log_likelihood(parameters, examples))
            parameters[name][place] += step
            assert gradient[place] == pytest.approx((losses[0] - losses[1]) / (2 * step), abs=1e-5)


def test_weights_are_matched_to_features_by_name():
    features = random_examples(0).features.astype(np.float32)
    ranker = Ranker(tuple("abcde"), untrained(features, (4,)))
    shuffled = np.column_stack(
        [features[:, 3], np.arange(len(features)), features[:, [0, 4, 2, 1]]]
    )
    matched = ranker.matched(["d", "new", "a", "e", "c", "b"])
    assert scores(matched.parameters, shuffled) == pytest.approx(
        scores(ranker.parameters, features), abs=1e-5
    )


def test_the_model_of_print_holds_discounted_shares_that_sum_to_one():
    words = random.Random(0).choices("the of mill corn Anna".split(), [9, 5, 3, 2, 1], k=4000)  # noqa: SIM905
    table, pairs = build_table([" ".join(words)]), Counter(pairwise(words))
    the, followers = hashes(["the"]), sorted({*words})
    stored = chances_of(table, extend(the, hashes([word.lower() for word in followers])))
    expected = [(pairs["the", word] - 0.85) / words[:-1].count("the") for word in followers]
    assert stored == pytest.approx(expected, rel=0.06)
    assert stored.sum() + chances_of(table, extend(the, BACKOFF))[0] == pytest.approx(1, abs=0.05)
    assert title_shares(table, hashes(["anna", "corn", "absent"])).round(1).tolist()[:2] == [1, 0]
