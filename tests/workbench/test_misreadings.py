import json

import pytest

from proofer.workbench.misreadings import Misreadings
from proofer.workbench.records import Record


@pytest.mark.parametrize(
    ("read", "printed", "category"),
    [
        ("rnill", "mill", "letter_split"),
        ("mk", "ink", "letter_merge"),
        ("tbe", "the", "letter_substitution"),
        ("thisis", "this is", "space_deletion"),
        ("mi ll", "mill", "space_insertion"),
        ("дВа", "два", "case"),
        ("3а", "за", "letter_digit"),
        ("}'es", "yes", "letter_symbol"),
        ("вoда", "вода", "cyrillic_latin"),
        ("so.", "so,", "punctuation"),
        ("hose", "house", "other"),
    ],
)
def test_each_error_has_its_category(read, printed, category):
    counts = Misreadings([Record(read, printed)]).report()["categories"]
    assert {name: count for name, count in counts.items() if count} == {category: 1}


def test_confusions_risks_and_unpaired_tokens():
    pairs = [("tbe", "the")] * 3 + [("the", "the"), ("cat", "cat"), ("~", ""), ("", "lost")]
    report = Misreadings(Record(*pair) for pair in [*pairs, ("ca-\nt", "cat")]).report(["he", "at"])
    [confusion] = report["confusions"]
    assert [confusion[key] for key in ("printed", "read", "count", "rate")] == ["h", "b", 3, 75]
    assert [word["risk"] for word in report["words"]] == [pytest.approx(60), 0]
    assert [report[key] for key in ("tokens", "wrong", "added", "dropped")] == [6, 3, 1, 1]


def test_errors_are_counted_by_font(run, write):
    page = """<html><body><div class="ocr_page"><span class="ocr_line">
        <span class="ocrx_word">the</span> <span class="ocrx_word"><em>0ld</em></span>
        </span></div></body></html>"""
    paths = write("page.hocr", page), write("page.gt.txt", "the old")
    report = json.loads(run("errors", *paths, "--json"))
    assert report["fonts"]["italic"]["error_rate"] == 100
    assert report["fonts"]["italic"]["categories"]["letter_digit"] == 1
    assert report == json.loads(run("errors", "--json", input=run("align", *paths)))


def test_tables_keep_the_text_from_acting_on_the_terminal(run, write):
    tables = run("errors", write("a.txt", "a [b]\x1b[2Jc"), write("b.txt", "a [b]\x1b[2Je"))
    assert "b]\\x1b[2Je" in tables
