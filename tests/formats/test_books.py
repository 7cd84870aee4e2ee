import gzip
from pathlib import Path

import pytest

from proofer import ProoferError, formats
from proofer.engine.findings import Pair

SAMPLES = Path(__file__).with_name("samples")


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name, "utf-8")


def test_a_folder_is_its_pages_in_natural_order(tmp_path):
    pages = ["p2.TXT", "p10.ocr.txt", "том 1/стр 1.txt", "том 2/0001.gt.txt"]
    make(tmp_path, *pages, "p10.gt.txt", "p10.ocr2.txt", "p2.PNG", "p2.pdf", ".hidden", "a.proofer")
    (tmp_path / "index.xml").write_text('<?xml version="1.0"?>\n<m:mets xmlns:m="m"/>', "utf-16")
    book = formats.read_book([tmp_path, tmp_path / "p2.TXT"])
    assert (book.names, book.failures) == (pages, [])


def test_a_line_counts_once_whatever_calamari_wrote_for_it(tmp_path):
    make(tmp_path, "1.pred.txt", "1.gt.txt", "2.pred.txt", "2.gt.txt")
    (tmp_path / "1.json").write_bytes((SAMPLES / "calamari.json").read_bytes())
    assert [path.name for path in formats.find_files([tmp_path])] == ["1.json", "2.pred.txt"]


def test_a_tree_is_listed_by_folder_and_without_the_output(tmp_path):
    make(tmp_path, "a/1.txt", "a/2.txt", "b/1.txt", "out/1.txt")
    folders = formats.list_books([tmp_path], skip=tmp_path / "out")
    assert [[page.name for page in book.sources] for book in folders] == [
        ["a/1.txt", "a/2.txt"],
        ["b/1.txt"],
    ]


def test_output_names_never_collide(tmp_path):
    make(tmp_path, "a/1.txt", "b/1.txt")
    line = (SAMPLES / "calamari.json").read_bytes()
    (tmp_path / "b/1.json").write_bytes(line)
    (tmp_path / "b/2.json.gz").write_bytes(gzip.compress(line))
    names = formats.name_files([tmp_path / "a", *sorted((tmp_path / "b").iterdir())])
    assert list(names.values()) == ["a/1.txt", "b/1.json.txt", "b/1.txt", "b/2.txt"]


def test_one_bad_page_does_not_stop_the_others(tmp_path):
    make(tmp_path, "1.txt", "3.txt")
    (tmp_path / "2.xml").write_text("<alto>\n<Layout>\n</alto>")
    book = formats.read_book([tmp_path])
    assert book.names == ["1.txt", "3.txt"]
    assert "2.xml: line 3: malformed XML, mismatched tag" in str(book.failures[0][1])


def test_an_empty_file_among_pages_is_a_blank_page(tmp_path):
    (tmp_path / "1.txt").touch()
    (tmp_path / "2.txt").write_text("two")
    book = formats.read_book([tmp_path])
    assert ([page.text for page in book.documents], book.failures) == (["", "two"], [])
    assert formats.write(book.documents[0], []) == b""


def test_a_book_with_no_text_is_refused(tmp_path):
    (tmp_path / "blank.txt").write_text(" \n")
    with pytest.raises(ProoferError, match="empty"):
        formats.read_book([tmp_path])
    with pytest.raises(ProoferError, match="no such file"):
        formats.read_book([tmp_path / "absent"])


def test_ground_truth_pairs_with_ocr_of_any_format(tmp_path):
    make(tmp_path, "a.ocr.txt", "a.gt.txt", "a.ocr2.txt", "b.gt.txt", "c.txt")
    (tmp_path / "b.json").write_bytes((SAMPLES / "calamari.json").read_bytes())
    assert formats.read_pairs(tmp_path) == [
        Pair("a.ocr.txt", "a.gt.txt", "a.ocr2.txt"),
        Pair("Tbe end\n", "b.gt.txt"),
    ]


def test_a_second_reading_is_found_by_stem_and_is_never_the_truth(tmp_path):
    make(tmp_path, "one/a.txt", "one/b.txt", "one/c.txt", "two/a.txt", "two/b.text", "two/c.gt.txt")
    book = formats.read_book([tmp_path / "one"])
    pages = list(zip(book.documents, book.names, strict=True))
    seconds = [formats.read_second(*page, tmp_path / "two") for page in pages]
    assert seconds == ["two/a.txt", "two/b.text", None]
    assert formats.read_second(*pages[0], tmp_path / "one") is None


def test_an_output_may_not_replace_an_input(tmp_path):
    make(tmp_path, "in/a.txt", "out/a.txt")
    folder, page = tmp_path / "in", tmp_path / "in" / "a.txt"
    for given in (folder, page):
        for target in (folder, page, tmp_path / "out" / ".." / "in"):
            with pytest.raises(ProoferError, match="overwrite"):
                formats.check_output(target, [given])
        formats.check_output(tmp_path / "out", [given])


@pytest.mark.parametrize("folder", [".", "scans", "book"])
def test_the_scans_of_a_whole_books_text_are_not_called_left_out(tmp_path, folder):
    (tmp_path / folder).mkdir(exist_ok=True)
    (tmp_path / "book.txt").write_text("The ferry left the harbour.\n" * 30)
    for name in "1.png", "2.png":
        (tmp_path / folder / name).touch()
    assert formats.read_book([tmp_path]).notices == []
