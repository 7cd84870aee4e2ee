"""`correct --as`: one finished file for each book."""

import shutil
import zipfile

import pytest

from proofer import demo, formats
from proofer.collection import parts


@pytest.mark.parametrize("part_size", [800_000, 500])
def test_each_book_becomes_one_text_with_its_corrections(
    proofer, plant, page, contents, tmp_path, monkeypatch, part_size
):
    monkeypatch.setattr(parts, "PART_SIZE", part_size)
    files = {"1.txt": page(0), "a/1.txt": page(1), "a/2.txt": page(2), "x/b/text/1.txt": page(3)}
    shelf = plant(tmp_path / "shelf", files)
    result = proofer("correct", shelf, "--out", tmp_path / "out", "--as", "prose")
    assert result.exit_code == 0 and "Wrote 3 files" in result.stdout
    written = contents(tmp_path / "out")
    assert written.keys() == {"shelf.txt", "a.txt", "x/b.txt"}
    assert written["a.txt"].count(b"keeper") == written["a.txt"].count(b"would not leave") == 2


def test_a_book_comes_out_as_an_e_book_and_as_a_pdf(proofer, tmp_path):
    for name in "page-1.hocr", "page-1.png":
        shutil.copy(demo.FOLDER / name, tmp_path)
    for kind in "epub", "pdf":
        options = ["--out", tmp_path / "out", "--as", kind, "--no-scans"]
        assert proofer("correct", tmp_path / "page-1.hocr", *options).exit_code == 0
    assert zipfile.ZipFile(tmp_path / "out/page-1.epub").read("mimetype") == b"application/epub+zip"
    before, after = (formats.read(tmp_path / it).text for it in ("page-1.hocr", "out/page-1.pdf"))
    assert after.count("thc") < before.count("thc") and "ferry" in after
