"""Each text has a modern and an older paragraph. `benchmarks/languages.py` made its OCR."""

from pathlib import Path

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from proofer.document import Document, apply_edits
from proofer.engine.engine import Engine
from proofer.engine.languages import detect_language
from proofer.engine.languages.description import describe

FOLDER = Path(__file__).parent / "rendered"

# A word in an older spelling that no list has, and a misreading of it.
OLDER = {
    "fr": ("connoissoit", "connoissolt"),
    "nl": ("wenschte", "wenschtc"),
    "it": ("necessarj", "nccessarj"),
    "es": ("quexarse", "quexarsc"),
    "pt": ("assumpto", "assurnpto"),
    "sv": ("qvinnorna", "qvinnoma"),
    "da": ("kjendte", "kjcndte"),
    "pl": ("prowincyi", "prowineyi"),
    "cs": ("ustanoviti", "ustanovlti"),
    "uk": ("сьвіт", "сьвіг"),
}


@pytest.fixture(scope="module", params=OLDER)
def engine(request):
    return Engine(request.param)


def texts(code):
    return [(FOLDER / f"{code}.{kind}.txt").read_text("utf-8") for kind in ("gt", "ocr")]


def corrected(engine, text, precision=None):
    analysis = engine.analyse([Document(Path("page.txt"), text)])
    return apply_edits(text, analysis.tuned(precision=precision).edits(0))


@pytest.mark.parametrize("code", OLDER)
def test_it_is_detected_old_or_new_and_misread(code):
    truth, ocr = texts(code)
    assert set(map(detect_language, [*truth.splitlines(), ocr])) == {code}


@pytest.mark.parametrize("code", OLDER)
def test_its_letters_can_be_typed(code):
    language = describe(code)
    letters = set(filter(str.isalpha, texts(code)[0].lower()))
    assert letters <= set(language.alphabet)
    if language.script == "LATIN":
        assert all(each.isascii() or each in language.special_characters for each in letters)


def test_right_text_stays_in_its_own_spelling(engine):
    truth, _ = texts(engine.language)
    assert corrected(engine, truth) == truth


def test_errors_are_cut(engine):
    """Half a page says too little about its OCR for many cures to be sure ones."""
    truth, ocr = texts(engine.language)
    versions = ocr, corrected(engine, ocr), corrected(engine, ocr, precision=0.5)
    before, by_default, at_most = (Levenshtein.distance(t.split(), truth.split()) for t in versions)
    assert at_most < before >= by_default


def test_an_old_spelling_is_repaired_towards_itself(engine):
    printed, read = OLDER[engine.language]
    text = texts(engine.language)[0].replace(printed, read)
    analysis = engine.analyse([Document(Path("page.txt"), text)])
    assert analysis.replacement(int(np.argmax(analysis.doubt))) == printed


def test_a_lost_czech_accent_is_no_old_spelling():
    text = texts("cs")[0] + "Byl to jeho přitel.\n"
    analysis = Engine("cs").analyse([Document(Path("page.txt"), text)])
    assert analysis.replacement(int(np.argmax(analysis.doubt))) == "přítel"


@pytest.mark.parametrize(
    ("name", "code"), [("spanish", "es"), ("dutch", "nl"), ("old-french", "fr")]
)
def test_a_clean_page_is_unchanged(name, code):
    text = (FOLDER.parent / "foreign" / f"{name}.txt").read_text("utf-8")
    assert detect_language(text) == code
    assert corrected(Engine(code), text) == text
