import shutil

import pytest
from PIL import Image

from proofer import ProoferError, demo, formats
from proofer.engine.languages import known_codes
from proofer.readers.first_ocr import with_ocr
from proofer.scans import tesseract
from proofer.scans.crops import Scans
from tests.printing import MILL, RUSSIAN, cyrillic_font, printed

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


def texts_of(inputs, folder, language="en"):
    notices = []
    book = formats.read_book(with_ocr(inputs, folder, language, notify=notices.append))
    return [document.text.splitlines() for document in book.documents], notices


def test_every_language_has_its_tesseract_model():
    assert set(known_codes()) <= set(tesseract.MODELS)


@needs_tesseract
def test_a_missing_model_is_named_with_its_package(tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "installed_models", lambda: ["eng"])
    printed(MILL, tmp_path / "1.png")
    with pytest.raises(ProoferError, match=r"no model 'fra'.*apt install tesseract-ocr-fra"):
        with_ocr([tmp_path / "1.png"], tmp_path / "ocr", "fr")


@needs_tesseract
def test_a_note_beside_scans_is_no_reason_to_skip_them(tmp_path):
    printed(MILL, tmp_path / "book" / "1.png")
    (tmp_path / "book" / "README.txt").write_text("Scanned on a Tuesday.")
    found = texts_of([tmp_path / "book"], tmp_path / "ocr", None)
    assert found == ([MILL], ["Reading 1 page with Tesseract eng."])


def test_a_cover_among_pages_that_have_text_is_named_and_left_out(tmp_path):
    printed(MILL, tmp_path / "book" / "cover.png")
    for number in range(9):
        (tmp_path / "book" / f"{number}.txt").write_text(f"Page {number}")
    texts, (notice,) = texts_of([tmp_path / "book"], tmp_path / "ocr")
    assert (len(texts), "cover.png" in notice) == (9, True)


@needs_tesseract
def test_the_scans_behind_a_typed_cover_are_read(tmp_path, shared):
    cover, *pages = texts_of([shared / "cases/files/cover.pdf"], tmp_path)[0]
    assert cover == ["Digitised by the town library"]
    assert [page[0] for page in pages] == ["The miller walked down to the river"] * 2


@pytest.mark.skipif(not {"deu", "frk"} <= set(tesseract.installed_models()), reason="no models")
def test_fraktur_is_told_without_being_named(tmp_path, shared):
    with Image.open(shared / "scans/de-cis/goethe/0036.tif") as scan:
        scan.crop((0, 0, scan.width, scan.height // 2)).save(tmp_path / "1.png")
    (lines,), _ = texts_of([tmp_path / "1.png"], tmp_path / "ocr", None)
    assert "wunderliche Menſchen" in " ".join(lines)


@needs_tesseract
def test_a_script_with_no_model_is_not_read_as_another(tmp_path, monkeypatch):
    monkeypatch.setattr(tesseract, "installed_models", lambda: ["eng"])
    printed(RUSSIAN, tmp_path / "1.png", cyrillic_font())
    with pytest.raises(ProoferError, match="Name it with --lang"):
        with_ocr([tmp_path / "1.png"], tmp_path / "ocr", None)
