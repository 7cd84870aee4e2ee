import runpy

import pytest

from proofer.workbench.measures import Measures, measure, total, words


def test_words_ignore_outer_punctuation_and_line_end_hyphens():
    assert words("“Wil-\nliams’s ſon”—no, 24/7 -- *") == ["Williams's", "son", "no", "24/7"]


def test_a_fix_and_a_damaged_word_are_counted_apart():
    result = measure("the cat sat on a mat", "tbe cat sat on a rnat", "the cat set on a mat")
    assert (result.fixed, result.broken, result.changed) == (2, 1, 3)
    assert result.wer_cut == 50
    assert result.harm == pytest.approx(100 / 3)
    assert (result.character_errors_before, result.character_errors_after) == (3, 1)


def test_nothing_to_measure_gives_zeros():
    assert total([]) == measure("", "", "") == Measures()
    assert [name for name, value in Measures().as_dict().items() if value] == ["precision"]


def test_a_wrong_word_for_a_garbled_one_costs_precision_but_is_no_harm():
    result = measure("the Cat sat, on a mat.", "tbe Cat s#t. on a rnat", "the cat set, on a mat")
    assert (result.written, result.miswritten, result.broken) == (3, 1, 1)
    assert result.precision == pytest.approx(200 / 3)
    assert result.marks_cut == pytest.approx(200 / 3)


@pytest.mark.parametrize("name", ["de-cis", "de-nzz", "bg-icdar19", "en-bln600", "ru-civil18"])
def test_counts_agree_with_the_reference_scorer(shared, name):
    reference = runpy.run_path(str(shared / "corpus" / "score.py"))["count"]
    for path in sorted((shared / "corpus" / "dev" / name).glob("*.ocr.txt"))[:3]:
        ocr = path.read_text("utf-8")[:20_000]
        truth = path.with_name(path.name.replace(".ocr.", ".gt.")).read_text("utf-8")[:20_000]
        corrected = ocr.replace("ii", "n").replace("ь", "ѣ").replace(" ,", ",").replace(";", "…")
        assert measure(truth, ocr, corrected)._asdict() == reference(truth, ocr, corrected)
