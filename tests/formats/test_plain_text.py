"""Text files as people really save them."""

import codecs
import random
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from proofer import ProoferError, formats
from proofer.cli import main
from proofer.document import Edit, apply_edits

RUSSIAN = "Паром уходит каждое утро, если нет бури,\nи возвращается к вечеру с письмами.\n"
FINNISH = (
    "Lautta lähtee satamasta joka aamu, jos sää sallii,\nja palaa iltapäivällä kirjeiden kanssa.\n"
)
PATH = Path("page.txt")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "codec", "mark"),
    [
        (RUSSIAN, "utf-8", b""),
        (RUSSIAN, "utf-8", codecs.BOM_UTF8),
        (RUSSIAN, "utf-16-le", codecs.BOM_UTF16_LE),
        (RUSSIAN, "utf-16-be", codecs.BOM_UTF16_BE),
        (FINNISH, "utf-16-le", b""),
        (RUSSIAN, "cp1251", b""),
        (RUSSIAN, "koi8-r", b""),
        (FINNISH, "cp1252", b""),
    ],
)
def test_encoding_and_line_ends_survive_an_edit(text, codec, mark, line_end):
    def saved(content):
        return mark + content.replace("\n", line_end).encode(codec)

    document = formats.read(PATH, saved(text))
    assert document.text == text
    rng = random.Random(codec)
    cuts = sorted(rng.sample(range(len(text)), 8))
    edits = [Edit(*cuts[n : n + 2], rng.choice(["", text[:9], "x\ny"])) for n in range(0, 8, 2)]
    assert formats.write(document, edits) == saved(apply_edits(text, edits))


def test_mixed_line_ends_stay_as_they_are():
    document = formats.read(PATH, b"one\nbro-\r\nkcn\n")
    assert formats.write(document, [Edit(4, 12, "bro-\nken")]) == b"one\nbro-\r\nken\n"


def test_a_letter_that_the_encoding_lacks_is_not_lost():
    document = formats.read(PATH, RUSSIAN.encode("cp1251"))
    edits = [Edit(0, 0, "ѣ")]
    assert formats.write(document, edits) == f"ѣ{RUSSIAN}".encode()
    assert "written as UTF-8" in formats.encoding_notice(document, edits)
    assert formats.encoding_notice(document, [Edit(0, 0, "ъ")]) is None


@pytest.mark.parametrize(
    ("line", "codec"),
    [
        ("Глава вторая", "cp1251"),
        ("ОГЛАВЛЕНИЕ ПЕРВОГО ТОМА", "koi8-r"),
        ("The ferry leaves the harbour every morning at dawn, и returns in the evening.", "cp1251"),
        (RUSSIAN * 9, "cp866"),
    ],
    ids=["short", "capitals", "mixed", "unusual"],
)
def test_an_unclear_encoding_is_asked_for_and_not_guessed(line, codec):
    with pytest.raises(ProoferError, match=r"^page\.txt: .*encoding.*--encoding"):
        formats.read(PATH, line.encode(codec))
    assert formats.read(PATH, line.encode(codec), codec).text == line


def test_a_file_that_no_option_describes_is_asked_for_as_utf_8():
    with pytest.raises(ProoferError, match=r"unclear.*cp1251.*\. Save the file as UTF-8\.$"):
        formats.decode("3а\tза".encode("cp1251"))


@pytest.mark.parametrize(("name", "codec"), [("ru-mixed", "cp1251"), ("bg-icdar19", "koi8-r")])
def test_short_passages_of_real_ocr_are_read_rightly_or_refused(shared, name, codec):
    files = sorted((shared / "corpus/dev" / name).glob("*.ocr.txt"))
    data = "".join(file.read_text("utf-8") for file in files).encode(codec, "ignore")
    rng, read = random.Random(0), 0
    for start in rng.sample(range(len(data) - 300), 1000):
        passage = data[start : start + rng.randint(10, 300)]
        with suppress(ProoferError):
            assert formats.decode(passage) == passage.decode(codec)
            read += 1
    assert read > 500


def test_markup_is_in_the_encoding_that_it_declares():
    line = "<p class='ocr_line'>Паром</p>"
    declared = f'<?xml version="1.0" encoding="KOI8-R"?>{line}'
    for codec in "koi8-r", "utf-8":
        assert formats.read(PATH, declared.encode(codec)).text == "Паром\n"
    with pytest.raises(ProoferError, match=r"line 1 is not valid utf-8.*--encoding"):
        formats.read(PATH, line.encode("koi8-r"))


def test_form_feeds_part_pages_and_nothing_is_normalised():
    text = "cafe\u0301 so\xadft\n\fsecond\n\f"
    document = formats.read(PATH, text.encode())
    assert document.text == text
    assert [text[page.start : page.end] for page in document.pages] == [text[:13], text[13:]]


@pytest.mark.parametrize("text", ["<the ferry> left", "{a} [b]", '<a class="ocr', "<document> 12"])
def test_text_that_looks_like_markup_is_text(text):
    assert formats.read(PATH, text.encode()).format == "text"


def test_the_text_command_prints_a_book_and_reports_its_bad_page(tmp_path):
    (tmp_path / "2.txt").write_bytes("два".encode("utf-16"))
    (tmp_path / "3.txt").write_bytes(b"\x89\0\1\xff" * 99)
    (tmp_path / "10.txt").write_bytes(b"ten\r\n")
    result = CliRunner().invoke(main, ["text", str(tmp_path)])
    assert (result.stdout, result.exit_code) == ("два\nten\n", 1)
    assert "3.txt: this is a binary file" in result.stderr
