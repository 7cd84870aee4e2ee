import sys

import numpy as np
import pytest

from proofer.engine import neural
from proofer.errors import ProoferError

TEXT = "The miller opened tlie gate, and then lie went down to the ri-\nver with his dog."


class Likes:
    """Stands in for a model that has a taste for one word."""

    masked = False

    def __init__(self, word):
        self.word, self.asked = word, []

    def fits(self, before, readings, after):
        self.asked.append((before, readings, after))
        return [10.0 * (reading == self.word) for reading in readings]


@pytest.fixture
def analysis(analyse):
    """`lie` is a close call, and `tlie` is certain."""
    found = analyse(TEXT)
    gains = {"tlie": 30, "lie": None}
    rows = [row for row in range(len(found)) if found.text(row) in gains]
    return found.adjusted(
        rows,
        [
            [gains[found.text(row)] or np.log(found.keep[row] / found.probability[row])]
            for row in rows
        ],
    )


@pytest.mark.parametrize(("liked", "rises"), [("he", True), ("lie", False)])
def test_only_close_calls_are_rescored_and_no_text_is_written(analysis, monkeypatch, liked, rises):
    model = Likes(liked)
    monkeypatch.setattr(neural, "load", lambda name: model)
    rescored = neural.rescore(analysis, [TEXT], "en")
    row = list(analysis.start).index(TEXT.index(" lie") + 1)
    assert (rescored.probability[row] > analysis.probability[row]) == rises
    assert rescored.replacements == analysis.replacements
    assert set(np.flatnonzero(rescored.keep != analysis.keep)) <= set(neural.close_calls(analysis))
    asked = {readings[0]: (before, after) for before, readings, after in model.asked}
    assert "tlie" not in asked
    assert asked["lie"] == ("The miller opened the gate, and then ", " went down to the")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "proofer.engine.neural.transformer", raising=False)
    with pytest.raises(ProoferError, match=r"needs torch.*ocr-proofer\[neural\]"):
        neural.load("any")


def test_a_folder_without_a_model_is_refused(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(ProoferError, match="cannot be loaded"):
        neural.load(str(tmp_path))


@pytest.mark.parametrize("name", [neural.ENGLISH_MODEL, neural.MULTILINGUAL_MODEL])
def test_the_real_models_read_the_context(name):
    pytest.importorskip("transformers")
    model = neural.load(name)
    asked = neural.Question("When the man came home ", ["lie", "he"], " had nothing to eat")
    assert neural.leads(model, asked)[0] > 3
    asked = neural.Question("She was tired and wanted to ", ["lie", "he"], " down on the bed")
    assert neural.leads(model, asked)[0] < -3
    assert model.fits("a ", ["x" * 2000, "y"], "") == [0, 0]
