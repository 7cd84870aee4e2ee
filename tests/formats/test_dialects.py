"""Files as other programs write them. `test_random_edits` writes each of these back too."""

from pathlib import Path

import pytest

from proofer import formats
from proofer.document import Box, Edit
from proofer.formats import layout
from proofer.formats.ocr import abbyy
from proofer.formats.patching.tree import parse

DIALECTS = Path(__file__).with_name("dialects")


def edited(name, old, new):
    document = formats.read(DIALECTS / name)
    start = document.text.index(old)
    return formats.write(document, [Edit(start, start + len(old), new)]).decode()


def hocr(body):
    return formats.read(Path("page"), f"<div class='ocr_page'>{body}</div>".encode())


def alto(pages, head=""):
    return formats.read(Path("page"), f"<alto>{head}<Layout>{pages}</Layout></alto>".encode())


def block(name, attributes=""):
    line = f"<TextLine ID='l{name}'><String CONTENT='{name}'/></TextLine>"
    return f"<TextBlock ID='{name}' {attributes}>{line}</TextBlock>"


@pytest.mark.parametrize(
    ("name", "kind", "start"),
    [
        ("abbyy-page-root.xml", "abbyy", "The ferry left"),
        ("alto-idnext.xml", "alto", "first\n\nsecond\n\nthird\n"),
        ("alto-no-space.xml", "alto", "The miller walked down to the river, and"),
        ("alto-order.xml", "alto", "first\n\nsecond\n"),
        ("azure.json", "azure", "The ferry left tlie harbour at six\n"),
        ("bare-angle-bracket.html", "hocr", "The !<!--, ferry\n"),
        ("cuneiform.hocr", "hocr", "an ox\n"),
        ("doctr.xml", "hocr", "The ferry left.\n"),
        ("dropcap.hocr", "hocr", "The miller walked\n"),
        ("island_djvu.xml", "djvu", "The ferry\n"),
        ("miniocr.xml", "miniocr", "The ferry left.\n"),
        ("page-index.xml", "page", "first\nsecond\n"),
        ("table.hocr", "hocr", "Prices of grain\n\nwheat\n\ntwelve\n"),
    ],
)
def test_all_the_text_is_read_in_its_order(name, kind, start):
    document = formats.read(DIALECTS / name)
    assert (document.format, document.text[: len(start)]) == (kind, start)


@pytest.mark.parametrize("name", ["textract.json", "azure-documents.json"])
def test_cloud_services_give_boxes_and_confidence(name):
    document = formats.read(DIALECTS / name)
    word, (side, _) = document.words[0], document.pages[0].size
    assert (document.text, word.confidence) == ("Tbe ferry\n", 0.4)
    assert [edge / side for edge in word.box] == pytest.approx([0.1, 0.1, 0.3, 0.15])
    assert edited(name, "Tbe", "The") == "The ferry\n"


def test_a_line_that_repeats_its_words_reads_once_and_both_copies_change():
    assert formats.read(DIALECTS / "line-text-and-words.hocr").text == "The ferry left.\n"
    content = edited("line-text-and-words.hocr", "ferry", "barge")
    assert (content.count("barge"), content.count("ferry")) == (2, 0)


def test_a_word_in_several_strings_stays_in_them():
    content = (DIALECTS / "alto-no-space.xml").read_text()
    assert edited("alto-no-space.xml", "The", "Tho") == content.replace('"he"', '"ho"', 1)
    assert edited("alto-no-space.xml", "The", "T he").count("<SP") == content.count("<SP") + 1


def test_the_boxes_of_a_lines_letters_go_when_they_no_longer_fit():
    assert "x_bboxes" in edited("cuneiform.hocr", "ox", "ax")
    assert "x_bboxes" not in edited("cuneiform.hocr", "ox", "axe")


def test_djvu_boxes_count_from_the_bottom_left_corner_to_the_top_right():
    assert formats.read(DIALECTS / "island_djvu.xml").words[0].box == Box(10, 10, 70, 40)
    assert 'coords="90,40,123,10">fe<' in edited("island_djvu.xml", "ferry", "fe rry")


@pytest.mark.parametrize("word", ["<the>", "<?", "<!--", "<![CDATA[", "a<b"])
def test_a_word_that_was_not_escaped_is_text(word):
    words = " ".join(f"<span class='ocrx_word'>{each}</span>" for each in (word, "end"))
    assert hocr(f"<p class='ocr_line'>{words}</p><!-- <span>no</span> -->").text == f"{word} end\n"


def test_text_beside_lines_is_not_lost():
    line = "<span class='ocr_line'><i class='ocr_dropcap'>T</i><b class='ocrx_word'>he</b>,</span>"
    assert hocr(f"one<br>two {line} three").text == "one\ntwo\nThe,\nthree\n"


@pytest.mark.parametrize(
    ("blocks", "listed", "text"),
    [
        (block("c") + block("x") + block("a", "IDNEXT='c'"), "", "x a c"),
        (
            block("a", "IDNEXT='c'") + block("b", "IDNEXT='a'") + block("c", "IDNEXT='b'"),
            "",
            "a c b",
        ),
        (
            block("x") + f"<ComposedBlock ID='g'>{block('b')}</ComposedBlock>{block('a')}",
            "la g",
            "a b x",
        ),
    ],
)
def test_alto_orders(blocks, listed, text):
    order = (
        f"<ReadingOrder><OrderedGroup><ElementRef REF='{listed}'/></OrderedGroup></ReadingOrder>"
    )
    assert alto(f"<Page>{blocks}</Page>", order).text.split() == text.split()


@pytest.mark.parametrize(("name", "second"), [("p1.png", None), ("all.tif", "all.tif")])
def test_one_image_stands_for_later_pages_only_if_it_can_have_several(name, second):
    document = alto("<Page/><Page/>", f"<Description><fileName>{name}</fileName></Description>")
    assert [page.image for page in document.pages] == [name, second]


def test_only_the_text_inside_a_crop_box_is_read():
    document = formats.read(DIALECTS / "half.pdf")
    width, _ = document.pages[0].size
    assert document.words
    assert all(word.box.left >= 0 and word.box.right <= width for word in document.words)


@pytest.mark.parametrize("name", ["fraktur-styles.xml", "unlv-8530/abbyy.xml"])
def test_the_quick_reading_of_abbyy_is_the_writers(shared, name):
    document = formats.read(shared / "formats" / "abbyy" / name)
    content = document.source.decode()
    sheets = abbyy._sheets(content, parse(content), abbyy._row)
    assert vars(layout.assemble(document, sheets)) == vars(document)
