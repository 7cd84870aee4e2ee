import json

import pytest
from click.testing import CliRunner
from lxml import etree

from proofer import formats
from proofer.cli import main
from proofer.errors import ProoferError
from proofer.tagging.classes import class_letters, class_names
from proofer.tagging.scoring import collapse, collapsed_errors
from proofer.tagging.voting import read_votes, vote


@pytest.fixture
def votes(tmp_path, prediction):
    def votes(text, typography, pitch=10):
        first = formats.read(prediction(tmp_path / "text/1.json", text))
        second = formats.read(prediction(tmp_path / "type/1.json", typography, pitch))
        return vote(first, second, class_names([]))

    return votes


def test_the_texts_spaces_cut_the_line_whatever_the_typography_model_saw(votes):
    found = votes("abc defg hi", "b biiiiirrr")
    assert [(v.start, v.end, v.font) for v in found] == [
        (0, 3, "bold"),
        (4, 8, "italic"),
        (9, 11, "regular"),
    ]


def test_letters_are_matched_by_position_not_by_count(votes):
    assert [v.font for v in votes("abcd efghi", "NN ff", pitch=20)] == ["N", "f"]


def test_summed_confidence_beats_the_majority_and_a_close_vote_says_so(votes):
    unsure = {"r": 0.5, "i": 0.45}
    (found,) = votes("abc", [unsure, unsure, {"i": 0.99}])
    assert (found.font, found.is_close) == ("italic", True)
    assert found.reason == "typeface unsure: italic 65%, regular 35%"
    assert not votes("abc", "iii")[0].is_close


def test_a_word_with_no_typography_is_flagged(votes):
    assert [(v.font, v.is_close) for v in votes("ab cd", "bb")] == [("bold", False), (None, True)]


def test_a_sentence_that_calamari_tidied_still_finds_its_positions(tmp_path, prediction):
    path = prediction(tmp_path / "1.json", " ab ,  cd")
    content = json.loads(path.read_text())
    content["predictions"][0]["sentence"] = "ab, cd"
    path.write_text(json.dumps(content))
    typography = formats.read(prediction(tmp_path / "2.json", " NN N  ff"))
    assert [v.font for v in vote(formats.read(path), typography, {})] == ["N", "f"]


def test_real_calamari_output_is_cut_into_its_words(shared, tmp_path, prediction):
    text = formats.read(shared / "formats/calamari/010003.json")
    typography = formats.read(prediction(tmp_path / "1.json", "b" + "r" * 20, pitch=40))
    found = vote(text, typography, {})
    assert [text.text[v.start : v.end] for v in found] == text.text.split()
    assert (found[0].font, found[-1].font) == ("b", "r")


def test_missing_or_mistaken_typography_is_named(tmp_path, prediction):
    line = formats.read(prediction(tmp_path / "text/1.json", "ab"))
    prediction(tmp_path / "type/2.json", "bb")
    with pytest.raises(ProoferError, match=r"has no 1\.json"):
        read_votes([line], tmp_path / "type", {})
    with pytest.raises(ProoferError, match="is the text model's"):
        read_votes([line], tmp_path / "text", {})


def test_two_folders_of_predictions_become_entries(tmp_path, prediction):
    lines = [("Aal, m.: ein", "NNNN aaa fff"), ("Fisch.", "ffffff"), ("Abt, m.", "NNNN aa")]
    for number, (text, typography) in enumerate(lines, 9):
        prediction(tmp_path / f"text/{number}.json", text)
        (tmp_path / f"text/{number}.pred.txt").write_text(text)  # Calamari writes both
        prediction(tmp_path / f"type/{number}.json", typography)
    out = tmp_path / "out.xml"
    options = ["--profile=sanders", f"--typography={tmp_path / 'type'}", f"--out={out}"]
    result = CliRunner().invoke(main, ["tag", str(tmp_path / "text"), *options])
    assert result.output == f"Wrote 2 entries to {out}.\n"
    found = etree.parse(out).iter("{*}orth", "{*}gram", "{*}def")
    assert [element.text for element in found] == ["Aal", "m.", "ein Fisch", "Abt", "m."]


def test_collapsing_follows_the_papers_example():
    assert collapse("aaaa ffffFff fff NNNNN ffff") == "affNf"
    score = collapsed_errors([("aaF ff", "aaa NN"), ("ff", "ff aa")])
    assert (score.errors, score.words, score.rate) == (2, 4, 0.5)


def test_every_class_has_a_letter_of_its_own():
    letters = class_letters(["bold", "b", "Arial", "Antiqua", "roman", "small-caps", "12 pt"])
    assert len(set(letters.values())) == len(letters)
    assert (letters["b"], letters["small-caps"]) == ("b", "c")
    assert class_names(["Arial"])["A"] == "Arial"
