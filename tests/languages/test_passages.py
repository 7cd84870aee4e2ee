from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofer.engine.languages import UNKNOWN_LANGUAGE, load_language
from proofer.engine.languages.passages import foreign_passages

CASES = Path(__file__).parent / "foreign"
NOISY = (
    "Tlie prisoner, wlio was a rnan of ahout forty, said tbat he liad never seen tbe wituess\n"
    "hefore, aud i e a la ,o un de- fence was offered. Mr. De la Rue and Senor Juan de Castro\n"
    "gave e v i d e n c e , and he was rcmanded fcr a weck.\n"
)


def found(texts, *codes):
    passages = foreign_passages(texts, [load_language(code) for code in codes])
    return [
        (each.document, texts[each.document][each.start : each.end], each.language)
        for each in passages
    ]


@pytest.mark.parametrize(
    ("name", "code"),
    [("spanish", "es"), ("dutch", "nl"), ("serbian", "sr"), ("old-french", "fr"), ("de", "de")],
)
def test_a_page_in_another_language(name, code):
    page = (CASES / f"{name}.txt").read_text("utf-8")
    assert found([NOISY, page, "", NOISY], "en") == [(1, page.rstrip(".\n"), code)]


def test_quotations_of_a_few_words():
    page = (CASES / "dialect-and-quotations.txt").read_text("utf-8")
    assert found([NOISY, page], "en") == [
        (1, "Wer nicht hören will, muss es eben selber sehen", "de"),
        (1, "Ma non ho mai detto una cosa simile", "it"),
        (1, "un mauvais quart d'heure", "fr"),
    ]


@pytest.mark.parametrize(
    ("quotation", "code"),
    [
        ("nihil est in intellectu quod non prius fuerit in sensu", "la"),
        ("ἐν ἀρχῇ ἦν ὁ λόγος καὶ ὁ λόγος ἦν πρὸς τὸν θεόν", UNKNOWN_LANGUAGE),
    ],
)
def test_an_unmarked_quotation(quotation, code):
    text = f"He was fond of saying that {quotation} whenever he was asked."
    assert found([text], "en") == [(0, quotation, code)]


def test_garbled_print_and_names_are_not_foreign():
    assert found([NOISY] * 3, "en") == []


def test_none_of_a_books_languages_is_foreign():
    german = (CASES / "de.txt").read_text("utf-8")
    assert found([NOISY, german], "en", "de") == []
    assert found([NOISY, german]) == []


def test_a_passage_is_cut_at_the_edge_of_a_page():
    pages = ["Der alte Fischer ging aus dem Haus und", "kam nicht wieder zu seiner Frau"]
    assert found(pages, "en") == [(0, pages[0], "de"), (1, pages[1], "de")]


PIECES = ["und nicht wieder ", "the of ", "\u0301", "İ", "ß", "\n", "\f", "λόγος ", "ъ", "²", "-"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=4))
def test_passages_lie_in_order_inside_their_pages(texts):
    end = 0, 0
    for passage in foreign_passages(texts, [load_language("en")]):
        assert end <= (passage.document, passage.start) < (passage.document, passage.end)
        assert passage.end <= len(texts[passage.document])
        end = passage.document, passage.end
