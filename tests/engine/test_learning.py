"""Training, lessons and the model file."""

import io
import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from proofer.cli import main
from proofer.document import Document, apply_edits
from proofer.engine.archives import read_archive, write_archive
from proofer.engine.engine import Engine
from proofer.engine.findings import Lesson, Pair
from proofer.engine.learning.training import folds_of, train
from proofer.engine.model import Model
from proofer.errors import ProoferError
from tests.engine.passages import ENGLISH

FIXTURE = Path(__file__).with_name("format-1.model")
UNSEEN = "She looked through the window at the brown water , and thought of the flowers below."


def oddly_read(text):
    """Confusions that no real engine has, so that only learning can explain them."""
    words = text.replace(", ", " , ").split(" ")
    return " ".join(word.replace("w", "qz") if n % 3 else word for n, word in enumerate(words))


def corrected(model, text):
    return apply_edits(text, Engine("en", model).analyse([Document(Path(), text)]).edits(0))


def best_for(model, word):
    return Engine("en", model).suggest(word)[0]


@pytest.fixture(scope="module")
def model():
    return train([Pair(oddly_read(line), line) for line in ENGLISH.splitlines() * 2], "en")


def test_training_teaches_confusions_that_carry_to_new_words(model):
    text = UNSEEN.replace("below", "beloqz").replace("flowers", "floqzers")
    assert corrected(Model.from_bytes(model.to_bytes()), text).replace(" ,", ",") == UNSEEN.replace(
        " ,", ","
    )


def test_training_teaches_habits_of_spacing(model):
    def chance(model):
        analysis = Engine("en", model).analyse([Document(Path(), UNSEEN)])
        return analysis.probability[analysis.start == UNSEEN.index(" ,")].sum()

    assert chance(model) > chance(None)


def test_a_model_of_the_first_format_still_works():
    assert best_for(Model.load(FIXTURE), "qzindoqz").text == "window"


def test_lessons_retrain_the_confusions(analyse):
    text = oddly_read(ENGLISH) + "It lay beloqz the qzindoqz.\n"
    starts = {word: text.index(f" {word} ") + 1 for word in text.split(" ")[:120] if "qz" in word}
    lessons = [
        Lesson(0, at, at + len(word), word, word.replace("qz", "w")) for word, at in starts.items()
    ]
    before, after = analyse(text), analyse(text, lessons=lessons)
    assert after.replacement(len(after) - 1) == "window"
    assert after.probability[-1] > before.probability[-1]


def test_folds_hold_all_the_text_with_both_sides_in_step():
    pair = Pair(ENGLISH.replace("the ", "tlie ") * 40, ENGLISH * 40)
    folds = folds_of([pair], 4)
    pages = [page for fold in folds for page in fold]
    assert len(folds) == 4
    assert "".join(page.ocr for page in pages) == pair.ocr
    assert all(page.ocr.replace("tlie ", "the ") == page.truth for page in pages)


def altered(model, **changes):
    file = io.BytesIO()
    write_archive(file, read_archive(model.to_bytes()) | changes, compress=False)
    return file.getvalue()


def test_a_newer_model_is_refused(model):
    with pytest.raises(ProoferError, match="newer proofer"):
        Model.from_bytes(altered(model, version=3))


def test_damaged_models_are_refused(model):
    whole = model.to_bytes()
    damaged = [whole[:size] for size in range(0, len(whole), len(whole) // 7)]
    damaged += [altered(model, ngram_counts=np.ones(1)), altered(model, words=[1]), b"text"]
    for data in damaged:
        with pytest.raises(ProoferError, match="damaged"):
            Model.from_bytes(data)


def test_a_ranker_that_lacks_features_gives_way_to_the_shipped_one(model):
    odd = Model.from_bytes(altered(model, ranker_features=[], ranker_weights0=np.ones((3, 3))))
    assert best_for(odd, "qzindoqz").text == "window"


def test_a_model_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    file = io.BytesIO()
    np.savez(file, header=np.array([Trap()], object))
    for data in file.getvalue(), pickle.dumps(Trap()):
        with pytest.raises(ProoferError):
            Model.from_bytes(data)
    assert not (tmp_path / "sprung").exists()


def test_train_then_suggest(tmp_path):
    (tmp_path / "page.gt.txt").write_text(ENGLISH)
    (tmp_path / "page.ocr.txt").write_text(oddly_read(ENGLISH))
    out = str(tmp_path / "book.model")
    assert CliRunner().invoke(main, ["train", str(tmp_path), "--out", out]).exit_code == 0
    result = CliRunner().invoke(main, ["suggest", "qzindoqz", "--model", out, "--json"])
    assert json.loads(result.output)["qzindoqz"][0]["text"] == "window"


def test_train_never_overwrites_a_text(tmp_path):
    for name in "page.gt.txt", "page.ocr.txt":
        (tmp_path / name).write_text(ENGLISH)
    result = CliRunner().invoke(
        main, ["train", str(tmp_path), "--out", str(tmp_path / "page.gt.txt")]
    )
    assert (result.exit_code, (tmp_path / "page.gt.txt").read_text()) == (1, ENGLISH)


def test_suggest_prints_ranked_candidates():
    result = CliRunner().invoke(main, ["suggest", "--lang", "en", "souiid", "\x1b[2Jhouse"])
    assert result.output.splitlines()[1].split()[0] == "sound"
    assert "\x1b" not in result.output


def test_words_are_suggested_for_alike_alone_and_together(engine):
    words = ["souiid", "Tlie", "remem-", "ber", "", "depa rtmen t", "souiid"]
    together = engine().suggest_all(words)
    assert [found[0].text for found in together[:2]] == ["sound", "The"]
    for word, found in zip(words, together, strict=True):
        assert [each.text for each in found[:2]] == [
            each.text for each in engine().suggest(word)[:2]
        ]


def test_other_shipped_confusions_change_the_fingerprint(engine):
    priors = engine().knowledge.priors
    other = replace(priors, confusions={**priors.confusions, "en": {}})
    assert Engine("en", priors=other).fingerprint != engine().fingerprint
