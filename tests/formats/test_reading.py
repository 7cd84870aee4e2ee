"""What each format's reader finds, in samples that all hold the same passage."""

from dataclasses import replace
from pathlib import Path

import pytest

from proofer import ProoferError, formats
from proofer.document import Box, Edit
from proofer.engine.findings import Pair
from proofer.formats.ocr.calamari import voted_positions
from proofer.formats.pdf import as_hocr

SAMPLES = Path(__file__).with_name("samples")
PASSAGE = "Tbe oldferry retum{}\ncd, emp ty & un\nseen.\n"


def word(document, text):
    return next(w for w in document.words if document.text[w.start : w.end] == text)


@pytest.mark.parametrize(
    ("name", "kind", "hyphen", "rest"),
    [
        ("alto.xml", "alto", "¬", "\nA whole line at once\n"),
        ("abbyy.xml", "abbyy", "¬", "\nA whole line at once\n"),
        ("words.hocr", "hocr", "\xad", "\nA whole line at once\n"),
        ("page.xml", "page", "-", "\nA region with\nno lines\n"),
        ("table.tsv", "tsv", "-", ""),
    ],
)
def test_the_format_is_recognised_from_the_content(name, kind, hyphen, rest):
    document = formats.read(Path("misnamed.TXT"), (SAMPLES / name).read_bytes())
    assert (document.format, document.text) == (kind, PASSAGE.format(hyphen) + rest)
    assert document.pages[0].size == (600, 200)
    assert document.lines[0].box == Box(10, 10, 410, 40)
    assert word(document, "oldferry").box == Box(90, 10, 270, 40)
    assert word(document, "Tbe").confidence == pytest.approx(0.4)


@pytest.mark.parametrize("name", ["alto.xml", "abbyy.xml", "words.hocr", "page.xml"])
def test_rivals_and_fonts_reach_the_words(name):
    first = formats.read(SAMPLES / name).words[0]
    assert (first.alternatives, first.font) == (("The",), "bold")


@pytest.mark.parametrize(
    ("name", "text", "font"),
    [
        ("alto.xml", "emp", "italic"),
        ("alto.xml", "ty", "regular"),
        ("abbyy.xml", "oldferry", "Garamond"),
        ("abbyy.xml", "once", "italic"),
        ("words.hocr", "retum\xad", "italic"),
        ("page.xml", "retum-", "italic"),
    ],
)
def test_font_names(name, text, font):
    assert word(formats.read(SAMPLES / name), text).font == font


def test_calamari_gives_the_voted_line_and_exports_text():
    document = formats.read(SAMPLES / "calamari.json")
    assert document.words[0][3:5] == (0.6, ("The", "Te"))
    assert voted_positions(document)[1] == (10, 14, (("b", 0.6), ("h", 0.3), ("", 0.1)))
    assert formats.write(document, [Edit(1, 2, "h")]) == b"The end\n"


def test_icdar_words_with_no_truth_are_left_out_of_the_pair(tmp_path):
    (tmp_path / "1.txt").write_bytes(
        b"[OCR_toInput] Tbe xq zz feny\r\n"
        b"[OCR_aligned] Tbe xq zz fen@y\r\n"
        b"[ GS_aligned] The ##### ferry"
    )
    assert formats.read(tmp_path / "1.txt").text == "Tbe xq zz feny\n"
    assert formats.read_pairs(tmp_path) == [Pair("Tbe feny", "The ferry")]


def test_a_pdf_exports_as_text_and_as_hocr():
    document = formats.read(SAMPLES / "layer.pdf")
    assert document.text == "Tbe ferry re-\nturned empty.\n"
    assert (word(document, "Tbe").font, word(document, "ferry").font) == ("bold", "Helvetica")
    edits = [Edit(0, 3, "<The>")]
    assert formats.write(document, edits) == b"<The> ferry re-\nturned empty.\n"
    hocr = formats.read(Path("layer.hocr"), as_hocr(document, edits))
    assert hocr.text == "<The> ferry re-\nturned empty.\n"
    assert [w.box for w in hocr.words] == [w.box for w in document.words]


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_a_snapshot_restores_the_document(path):
    document = formats.read(path)
    known = path, document.text, document.source, document.encoding
    assert vars(formats.restore(*known, formats.snapshot(document))) == vars(document)
    with pytest.raises(ProoferError, match="damaged"):
        formats.restore(*known, formats.snapshot(replace(document, format="../other")))


def test_three_engines_readings_of_one_page_agree(shared):
    folder = shared / "formats" / "abbyy" / "unlv-8530"
    truth = set(formats.read(folder / "gt.txt").text.split())
    for name in ("abbyy.xml", "ocropy.hocr", "tess4.hocr", "tess5-charboxes.hocr"):
        assert len(truth & set(formats.read(folder / name).text.split())) > 0.75 * len(truth)


def test_the_lowest_index_is_the_reading(shared):
    text = formats.read(shared / "formats" / "page" / "larex" / "gt.xml").text
    assert "ihm dieselben" in text
    assert "ibm dicselben" not in text
