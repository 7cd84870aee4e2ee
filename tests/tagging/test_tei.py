import random
from pathlib import Path

import pytest

from proofer import formats
from proofer.document import Edit, apply_edits
from proofer.errors import ProoferError


def read(body, header=""):
    content = f"<TEI><teiHeader><title>No</title>{header}</teiHeader><text>{body}</text></TEI>"
    return formats.read(Path("book.xml"), content.encode())


def fonts(document):
    return [(document.text[word.start : word.end], word.font) for word in document.words]


def test_words_take_their_class_from_every_kind_of_rendition():
    document = read(
        """<p><hi rendition="#b">a</hi>, (<hi rend="italic">b</hi>); <hi rendition="#i #g">c</hi>
        <hi style="font-variant: small-caps">d</hi> <hi rendition="#own">e</hi>
        <hi rendition="#aq">f <hi rend="sup">g</hi></hi> h</p>""",
        header='<rendition xml:id="own">font-weight: bold;</rendition>',
    )
    assert fonts(document) == [
        *[("a,", "bold"), ("(b);", "italic"), ("c", "spaced"), ("d", "small-caps")],
        *[("e", "bold"), ("f", "antiqua"), ("g", "antiqua"), ("h", "regular")],
    ]


def test_lines_paragraphs_pages_and_choices():
    document = read(
        """<head>A</head><p>one <lb/>two <pb/>th <lb break="no"/>ree
        f<choice> <sic>u</sic> <corr>o</corr> </choice>ur
        <choice><reg>five</reg><orig>fiue</orig></choice></p>"""
    )
    assert document.text == "A\n\none\ntwo three four fiue\n"
    assert [document.text[page.start : page.end][:3] for page in document.pages] == ["A\n\n", "thr"]


def test_an_edit_changes_its_letters_and_leaves_the_markup():
    document = read("<p><hi rend='b'>tbe</hi>,\r\n  r&#233;d <![CDATA[a<b]]> de<lb/>pot</p>")
    edits = [Edit(0, 4, "the;"), Edit(5, 8, "réd&\nnew"), Edit(9, 10, "c"), Edit(13, 19, "depot")]
    assert formats.write(document, edits).decode().partition("<text>")[2] == (
        "<p><hi rend='b'>the</hi>;\r\n  r&#233;d&amp;<lb/>new c&lt;b depot</p></text></TEI>"
    )


def test_joining_two_paragraphs_is_refused():
    with pytest.raises(ProoferError, match="joins two elements"):
        formats.write(read("<p>a</p><p>b</p>"), [Edit(0, 4, "ab")])


def test_random_edits_read_back_exactly(shared):
    document = formats.read(shared / "formats/tei/kluge-lutz-1898.xml")
    assert formats.write(document, []) == document.source
    for seed in range(10):
        rng = random.Random(seed)
        edits = []
        for word, following in zip(document.words[::2], document.words[1::2], strict=False):
            old = document.text[word.start : following.end]
            if rng.random() < 0.2 and "\n" not in old:
                new = [
                    old.replace(" ", ""),
                    f"<{old}> &",
                    old[::-1],
                    "x y z",
                    old.replace(" ", "\n"),
                ]
                edits.append(Edit(word.start, following.end, rng.choice(new)))
        again = formats.read(document.path, formats.write(document, edits))
        assert again.text == apply_edits(document.text, edits)
