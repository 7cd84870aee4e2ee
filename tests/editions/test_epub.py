"""The e-book has the running text with its structure, and is valid."""

import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from lxml import etree

from proofer import formats
from proofer.document import Edit

FULL = "and the driver told me that it had been a very hard year"


def page(number, *blocks):
    def word(text):
        inside = f"<em>{text[1:]}</em>" if text[0] == "/" else text
        return f"<span class='ocrx_word'>{inside}</span>"

    def line(text):
        return f"<span class='ocr_line'>{' '.join(map(word, text.split()))}</span>"

    body = "".join(
        f"<p class='ocr_par'>{''.join(map(line, block.splitlines()))}</p>"
        for block in (*blocks, str(number))
    )
    return formats.read(Path("page"), f"<div class='ocr_page'>{body}</div>".encode())


@pytest.fixture
def book(edition):
    documents = [
        page(7, "CHAPTER I", "THE FERRY", f"We read /tbe /Times, {FULL}\n" + f"{FULL}\n" * 20),
        page(8, f"{FULL} &amp; &lt;so&gt;\n{FULL}.", "CHAPTER II", f"Then, {FULL}\n{FULL}."),
    ]
    start = documents[0].text.index("tbe")
    edits = [[Edit(start, start + 3, "The London")], [Edit(0, 0, "\x01")]]
    return edition("epub", documents, edits, language="en+la")[0]


def texts(data, name, path):
    root = etree.fromstring(ZipFile(BytesIO(data)).read(f"book/{name}.xhtml"))
    found = root.xpath(path, namespaces={"h": "http://www.w3.org/1999/xhtml"})
    return [each if isinstance(each, str) else "".join(each.itertext()) for each in found]


def test_headings_emphasis_and_page_numbers_are_marked(book):
    assert texts(book, "contents", "//h:nav[1]//h:a") == ["CHAPTER I THE FERRY", "CHAPTER II"]
    assert texts(book, "contents", "//h:nav[2]//h:a") == ["7", "8"]
    assert texts(book, "text-0001", "//h:em") == ["The London Times,"]
    assert texts(book, "text-0001", "//h:p/h:span/@aria-label") == ["8"]
    assert texts(book, "text-0001", "//h:p")[0].endswith(f"& <so> {FULL}.")
    assert texts(book, "text-0002", "//h:h1") == ["CHAPTER II"]


def test_typed_emphasis_and_headings_become_styles(pages, edition):
    data, notices = edition("epub", pages("## The ferry\n\nOne *small* boat, <b>very</b> old.\n"))
    found = [texts(data, "text-0001", f"//h:{name}") for name in ("h1", "em", "strong", "p")]
    assert found == [["The ferry"], ["small"], ["very"], ["One small boat, very old."]]
    assert notices == []
    assert "shown as they were typed" in edition("epub", pages("It is $x^2$ wide."))[1][0]


@pytest.mark.skipif(not shutil.which("epubcheck"), reason="epubcheck is not installed")
def test_it_passes_epubcheck(book, tmp_path):
    (tmp_path / "book.epub").write_bytes(book)
    # Debian's command is the archive itself.
    command = ["java", "-XX:TieredStopAtLevel=1", "-jar", shutil.which("epubcheck")]
    result = subprocess.run(
        [*command, "--failonwarnings", "book.epub"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_the_time_of_day_is_not_in_it(book):
    archive = ZipFile(BytesIO(book))
    assert {member.date_time[3:] for member in archive.infolist()} == {(0, 0, 0)}
    assert b"T00:00:00Z" in archive.read("book/package.opf")
