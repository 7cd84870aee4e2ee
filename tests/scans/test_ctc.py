import itertools

import numpy as np
import pytest

from proofer.scans.ctc import _Costs, decode

ALPHABET = ["", *"ab ,.;'\"‘’“”–—"]


def output(*steps):
    """Each step is a character, or characters with their probabilities."""
    steps = [step if isinstance(step, dict) else {step: 1} for step in steps]
    return np.array([[step.get(char, 0) for char in ALPHABET] for step in steps], float)


def test_runs_collapse_and_spaces_are_tidied():
    read = decode(output(" ", "a", "a", "", {"a": 0.6, "b": 0.4}, " ", "", " ", "b", " "), ALPHABET)
    assert read == ("aa b", bytes([255, 153, 255, 255]))


def test_confidence_falls_only_where_the_ocr_s_own_text_fits_too():
    def confidence(second, rival):
        return decode(output("a", "", {",": 0.6, second: 0.4}), ALPHABET, rival).confidence[1]

    assert confidence(".", "a.") < 30 < 150 < confidence(";", "a.") == confidence(".", "a,")


def test_a_character_that_the_network_lacks_is_not_held_against_the_ocr():
    assert decode(output('"', "", "a"), ALPHABET, "„a").confidence == bytes([0, 255])


@pytest.mark.parametrize("seed", range(5))
def test_the_cost_is_that_of_the_best_of_all_paths(seed):
    chances = np.zeros((5, len(ALPHABET)))
    chances[:, :3] = np.random.default_rng(seed).dirichlet([1] * 3, 5)
    best = {}
    for path in itertools.product(range(3), repeat=5):
        text = "".join(ALPHABET[n] for n, _ in itertools.groupby(path))
        best[text] = min(best.get(text, np.inf), -np.log(chances[range(5), path]).sum())
    assert {text: _Costs(chances, ALPHABET).of(text) for text in best} == pytest.approx(best)
