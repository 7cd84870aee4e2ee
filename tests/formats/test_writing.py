"""What an edit does to the markup around the text."""

import re
from pathlib import Path

import pytest
from lxml import etree

from proofer import formats
from proofer.document import Box, Edit

SAMPLES = Path(__file__).with_name("samples")
BOXED = ["alto.xml", "abbyy.xml", "words.hocr", "table.tsv"]


def edited(name, changes, source=lambda content: content):
    """The file with the first occurrence of each text replaced."""
    document = formats.read(Path(name), source((SAMPLES / name).read_text("utf-8")).encode())
    starts = {old: document.text.index(old) for old in changes}
    return formats.write(
        document, [Edit(n, n + len(old), changes[old]) for old, n in starts.items()]
    )


def boxes(data):
    document = formats.read(Path("page"), data)
    return {document.text[word.start : word.end]: word.box for word in document.words}


def element(data, identifier):
    return etree.fromstring(data).xpath("//*[@ID=$id or @id=$id]", id=identifier)[0]


def whole_words(data):
    strings = etree.fromstring(data).xpath("//*[@SUBS_TYPE]")
    return [(each.get("CONTENT"), each.get("SUBS_CONTENT")) for each in strings]


@pytest.mark.parametrize("name", [*BOXED, "page.xml", "page-2010.xml"])
def test_a_split_divides_the_box(name):
    found = boxes(edited(name, {"oldferry": "old ferry"}))
    assert 90 == found["old"].left < found["old"].right <= found["ferry"].left
    assert found["ferry"].left < found["ferry"].right == 270


@pytest.mark.parametrize("name", BOXED)
def test_a_merge_unites_the_boxes(name):
    assert boxes(edited(name, {"emp ty": "empty"}))["empty"] == Box(90, 50, 210, 80)


@pytest.mark.parametrize("name", BOXED)
def test_an_inserted_word_takes_the_gap_and_moves_no_other(name):
    found = boxes(edited(name, {"& ": "& so "}))
    assert (found["&"], found["un"]) == (Box(230, 50, 250, 80), Box(270, 50, 310, 80))
    assert (found["so"].left, found["so"].right) == (250, 270)


@pytest.mark.parametrize("name", [*BOXED, "page.xml"])
def test_joined_lines_unite_their_boxes(name):
    document = formats.read(Path(name), edited(name, {"un\nseen": "unseen"}))
    assert (document.lines[1].box.top, document.lines[1].box.bottom) == (50, 120)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("alto.xml", "CONTENT='oldferry'", "CONTENT='o&#39;ld\"&lt;&amp;'"),
        ("table.tsv", "oldferry", "o'ld\"<&"),
        ("page-2010.xml", "oldferry", "o'ld\"&lt;&amp;"),
    ],
)
def test_nothing_but_the_word_changes(name, old, new):
    def windows(content):
        return "\ufeff" + content.replace("\n", "\r\n")

    expected = windows((SAMPLES / name).read_text("utf-8")).replace(old, new)
    assert edited(name, {"oldferry": "o'ld\"<&"}, windows) == expected.encode()


@pytest.mark.parametrize(
    ("changes", "wholes", "signs"),
    [
        ({"retum¬\ncd": "return¬\ned"}, [("return", "returned"), ("ed,", "returned")], "¬"),
        ({"cd": "ed"}, [("retum", "retumed"), ("ed,", "retumed")], "¬"),
        ({"¬": "-"}, [("retum", "retumcd"), ("cd,", "retumcd")], "-"),
        ({"¬": ""}, [], ""),
        ({"retum¬\ncd, ": "returned,\n"}, [], ""),
        ({"¬": "", "un\n": "un-\n"}, [("un", "unseen."), ("seen.", "unseen.")], "-"),
    ],
)
def test_alto_keeps_both_halves_of_a_broken_word_in_step(changes, wholes, signs):
    data = edited("alto.xml", changes)
    assert whole_words(data) == wholes
    assert "".join(re.findall('<HYP CONTENT="(.)"', data.decode())) == signs


def test_alto_mends_a_half_whose_partner_is_on_another_page():
    def lone(content):
        return content.replace('SUBS_TYPE="HypPart2" SUBS_CONTENT="retumcd"', "")

    assert whole_words(edited("alto.xml", {"retum": "return"}, lone)) == [("return", "returncd")]


def test_alto_leaves_a_doubly_encoded_sign_out_of_the_whole_word():
    def garbled(content):
        return re.sub("<HYP .*", "", content).replace('"retum"', '"retumÂ¬"')

    assert whole_words(edited("alto.xml", {"cd": "ed"}, garbled))[1] == ("ed,", "retumed")


def test_alto_drops_stale_character_data():
    string = element(edited("alto.xml", {"Tbe": "There"}), "s1")
    assert (string.get("CC"), len(string), string.get("STYLEREFS")) == (None, 0, "heavy")


def test_hocr_drops_stale_character_data_and_keeps_the_style():
    content = edited("words.hocr", {"Tbe": "There", "oldferry": "ferry", "un": "and"}).decode()
    assert "x_wconf 40'><strong>There</strong></span>" in content
    assert not re.search("x_confs|x_bboxes|cuts", content)


def test_hocr_does_not_complete_a_bare_ampersand():
    assert b">&amp;amp;<" in edited("words.hocr", {"&": "&amp;"})


def test_page_changes_all_four_levels():
    data = edited("page.xml", {"Tbe": "Thee"})

    def own(name):
        return element(data, name).findtext("{*}TextEquiv/{*}Unicode")

    assert own("g1") + own("g2") + own("g3") == own("w1") == "Thee"
    assert own("l1") == element(data, "l1").findtext("*/{*}PlainText") == "Thee oldferry retum-"
    assert own("body") == "Thee oldferry retum-\ncd, emp ty & un\nseen."


def test_page_keeps_transkribus_ranges_on_their_letters():
    data = edited("page.xml", {"Tbe": "There", "retum": "return", "emp ty": "empty"})
    assert "{offset:15; length:7;italic:true;}" in element(data, "l1").get("custom")
    assert "{offset:0; length:7;italic:true;}" in element(data, "w3").get("custom")
    assert "sic {offset:10; length:9;}" in element(data, "l2").get("custom")
    assert "offset" not in element(edited("page.xml", {" retum-": ""}), "l1").get("custom")


def test_page_takes_ranges_along_when_lines_are_joined():
    custom = element(edited("page.xml", {"-\n": ""}), "l1").get("custom")
    assert custom.endswith(
        "textStyle {offset:13; length:5;italic:true;} sic {offset:29; length:9;}"
    )


def test_abbyy_keeps_letters_in_their_run():
    runs = etree.fromstring(edited("abbyy.xml", {"Tbe oldferry": "Theoldferry"})).iter(
        "{*}formatting"
    )
    letters = ["".join(run.xpath("*/text()")) for run in runs]
    assert letters[:2] == ["The", "oldferry retum¬"]


def test_tsv_numbers_its_words_afresh():
    rows = [
        row.split("\t")
        for row in edited("table.tsv", {"oldferry": "old ferry"}).decode().split("\n")
    ]
    assert [row[5] for row in rows[3:7]] == ["1", "2", "3", "4"]


def test_markup_holds_any_letter_whatever_its_encoding():
    content = (SAMPLES / "page-2010.xml").read_text("utf-8")
    data = f'<?xml version="1.0" encoding="ISO-8859-1"?>{content}'.encode()
    written = formats.write(formats.read(Path("p.xml"), data), [Edit(0, 3, "äѣ\x1b")])
    assert element(written, "w1").findtext("*/{*}Unicode") == "äѣ\ufffd"
