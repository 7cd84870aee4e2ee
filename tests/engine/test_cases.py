"""Right text that looks wrong stays, and errors that look right are found."""

from pathlib import Path

import pytest

from proofer import formats
from proofer.document import Document, Edit, apply_edits
from proofer.engine.languages import detect_language
from tests.engine.passages import ENGLISH, ENGLISH_NOISE, misread

CASES = Path(__file__).with_name("cases")
UNCHANGED = sorted((CASES / "unchanged").iterdir())


def changes(analysis, number):
    return [edit.text for edit in analysis.edits(number)]


@pytest.mark.parametrize("path", UNCHANGED, ids=lambda path: path.name)
def test_right_text_stays_alone(engine, path):
    document = formats.read(path)
    assert changes(engine(detect_language(document.text)).analyse([document]), 0) == []


def assert_all_stay_among(noisy, engine):
    documents = [*noisy, *map(formats.read, UNCHANGED)]
    analysis = engine("en").analyse(documents)
    assert len(analysis.edits(0)) > 3
    changed = {path.name: changes(analysis, n) for n, path in enumerate(UNCHANGED, len(noisy))}
    assert {name: texts for name, texts in changed.items() if texts} == {}


def test_right_text_stays_in_a_noisy_book(engine):
    specks = misread(ENGLISH, ENGLISH_NOISE).replace(" and ", " ^ and x ").replace(" of ", " o'f ")
    assert_all_stay_among(
        [Document(Path(), specks.replace("th", "tli", n)) for n in (9, 20)], engine
    )


@pytest.mark.parametrize("count", [10, 40, 150])
def test_right_text_stays_among_old_newspapers(engine, shared, count):
    pages = sorted((shared / "corpus" / "dev" / "en-bln600").glob("*.ocr.txt"))[:count]
    assert_all_stay_among(list(map(formats.read, pages)), engine)


@pytest.mark.parametrize(
    ("name", "cures"),
    [
        ("dp-markup.txt", {"tbe": "the"}),
        ("markdown-min.md", {"tbe": "the"}),
        ("film.srt", {"l think": "I think"}),
        ("l-for-I.txt", {"\nl ": "\nI ", " l ": " I "}),
        ("bar-for-I.txt", {"|": "I"}),
        ("capitals.txt", {"lS": "IS", "lN": "IN"}),
        ("drop-capitals.txt", {"T HE": "THE", "W\nHEN": "\nWHEN", "A FTER": "AFTER"}),
        ("section-sign.txt", {"$": "§"}),
        (
            "merged-words.txt",
            {
                "pleasantoccupations": "pleasant occupations",
                "Theroadfrom": "The road from",
                "extraordinarycircumstance": "extraordinary circumstance",
                "fromBathtoBristol": "from Bath to Bristol",
            },
        ),
        (
            "lost-spaces.txt",
            {
                "thechildrenwerewaiting": "the children were waiting",
                "Howareyou": "How are you",
                "Itwasthebestschool": "It was the best school",
            },
        ),
        (
            "fraktur-hyphen-as-s.txt",
            {"Mans\n": "Man-\n", "Offis\n": "Offi-\n", "ges\n": "ge-\n", "Despos\n": "Despo-\n"},
        ),
        (
            "punctuation.txt",
            {
                "‘‘": "“",
                "’’": "”",
                ".shepherds": "shepherds",
                "horse ,": "horse,",
                "out,": "out.",
                "key '": "key?",
                "twice,.": "twice,",
                ";;": ";",
                "HE last": "THE last",
                "1 shall": "I shall",
            },
        ),
    ],
)
def test_errors_are_flagged_with_the_right_reading_first(engine, name, cures):
    document = formats.read(CASES / "repaired" / name)
    analysis, right = engine(detect_language(document.text)).analyse([document]), document.text
    for read, printed in cures.items():
        assert read in right
        right = right.replace(read, printed)
    flagged = [
        row for row in range(len(analysis)) if analysis.doubt[row] >= analysis.flag_threshold
    ]
    edits = [
        Edit(int(analysis.start[row]), int(analysis.end[row]), analysis.replacement(row))
        for row in flagged
        if analysis.automatic[row]
        or any(near(document.text, analysis, row, read) for read in cures)
    ]
    assert apply_edits(document.text, edits) == right


def test_a_lone_stop_inside_a_sentence_is_asked_about(engine):
    """It is a speck here. Most such stops are commas, and the text cannot tell."""
    document = formats.read(CASES / "repaired" / "punctuation.txt")
    analysis, place = engine("en").analyse([document]), document.text.index(". and a knife")
    (row,) = (analysis.start == place).nonzero()[0]
    assert analysis.doubt[row] > 0.5
    assert not analysis.automatic[row]


def near(text, analysis, row, read):
    start, end = analysis.start[row], analysis.end[row]
    return read in text[max(start - len(read) + 1, 0) : end + len(read) - 1]


def test_marks_that_the_ocr_engine_doubted_are_flagged(engine):
    analysis = engine("en").analyse(
        [formats.read(CASES / "repaired" / "doubtful-punctuation.hocr")]
    )
    flagged = analysis.doubt >= analysis.flag_threshold
    assert {";", ":"} <= {analysis.text(row).strip() for row in flagged.nonzero()[0]}
