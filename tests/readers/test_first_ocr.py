import shutil

import pytest
from PIL import Image

from proofer import ProoferError, demo, formats
from proofer.readers.first_ocr import with_ocr
from proofer.scans.crops import Scans

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="no Tesseract")


@pytest.fixture
def title():
    with Image.open(demo.FOLDER / "page-1.png") as image:
        return image.crop((0, 30, image.width, 110))


def test_files_that_have_ocr_are_left_alone(tmp_path):
    inputs = [demo.copy_to(tmp_path / "book")]
    assert with_ocr(inputs, tmp_path / "ocr", None) == inputs
    assert not (tmp_path / "ocr").exists()


def test_without_tesseract_the_message_says_how_to_get_it(tmp_path, title, monkeypatch):
    title.save(tmp_path / "1.png")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ProoferError, match="apt install tesseract-ocr"):
        with_ocr([tmp_path / "1.png"], tmp_path / "ocr", "en")


@needs_tesseract
def test_images_are_read_once_and_a_bad_one_is_reported(tmp_path, title):
    scans, reports = tmp_path / "мои scans", []
    scans.mkdir()
    title.save(scans / "it's 1.PNG")
    (scans / "2.png").write_bytes(b"\x89PNG cut short")
    inputs = with_ocr([scans], tmp_path / "ocr", "en", lambda task, done: reports.append(done))
    book = formats.read_book(inputs)
    (document,) = book.documents
    assert "Marram Sound" in document.text
    assert Scans().crop(document, 0, 3).image.width > 100
    assert ([path.name for path, _ in book.failures], reports[-1]) == (["2.png"], 1)
    document.path.write_text("mine")
    assert with_ocr([scans], tmp_path / "ocr", "en") == inputs
    assert (document.path.read_text(), len(list(scans.iterdir()))) == ("mine", 2)


@needs_tesseract
def test_a_pdf_with_no_text_layer_is_read_page_by_page(tmp_path, title):
    blank = Image.new("1", title.size, 1)
    blank.save(tmp_path / "book.pdf", save_all=True, append_images=[title], resolution=300)
    first, second = formats.read_book(with_ocr([tmp_path / "book.pdf"], tmp_path / "o", "en"))[0]
    assert (first.text, "Sound" in second.text) == ("", True)
    assert Scans().crop(second, 0, 3).image.convert("L").getextrema()[0] < 50
