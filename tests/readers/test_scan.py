import pytest

from proofer import demo, formats
from proofer.engine.engine import Engine
from proofer.readers import Readers, read_again, read_all
from proofer.scans import ppocr, tesseract
from proofer.scans.crops import Scans
from proofer.scans.strips import Strip
from tests.printing import FERRY, MILL, RUSSIAN, cyrillic_font, hocr_page, printed

MISREAD = ["The rniller walked down to the river.", *MILL[1:]]


def needs(*models):
    missing = set(models).difference(tesseract.installed_models())
    return pytest.mark.skipif(bool(missing), reason=f"Tesseract lacks {missing}")


@pytest.fixture
def no_tesseract(monkeypatch):
    monkeypatch.setenv("PATH", "")


def document(path, content):
    path.write_text(content, "utf-8")
    return formats.read(path)


def read(*documents, language="en", **settings):
    notices = []
    return *read_all(documents, language, Readers(**settings), notify=notices.append), notices


def shown(page, words):
    """What the scan panel shows for these words."""
    start = page.text.index(words)
    return ppocr.read_line(Strip(Scans().crop(page, start, start + len(words)).image)).text


def test_the_lines_are_read_again_and_the_reader_is_named(tmp_path, no_tesseract):
    printed(MILL, tmp_path / "1.png")
    page = document(tmp_path / "1.hocr", hocr_page(MISREAD))
    result, notices = read(page)
    (reading,) = result.readings
    assert (reading.reader, reading.kind, reading.text.splitlines()) == ("PP-OCR", "scan", MILL)
    assert len(reading.confidence) == len(reading.text)
    assert (notices, result.placed(page)) == (["Reading the scans with PP-OCR."], page)
    assert read(page, scans=False) == (result._replace(readings=()), [])


def test_lines_and_ends_of_lines_that_the_ocr_dropped_are_read_in_place(tmp_path):
    printed(MILL + FERRY, tmp_path / "1.png")
    ocr = [MILL[0], None, MILL[2], "A ferry leaves the", FERRY[1], None]
    page = document(tmp_path / "1.hocr", hocr_page(ocr))
    result, _ = read(page)
    assert result.readings[0].text.splitlines() == MILL + FERRY
    places = [page.text.index("before"), len(page.text.rstrip())]
    assert [(line.offset, line.text) for line in result.dropped] == [
        (places[0], MILL[1]),
        (places[1], FERRY[2]),
    ]


@pytest.mark.parametrize(
    ("ocr", "confidence", "lines_read"), [(MILL, 95, 1), (MISREAD, 95, 3), (MILL, 100, 3)]
)
def test_sure_lines_are_spared_only_where_the_ocr_earns_it(tmp_path, ocr, confidence, lines_read):
    printed(MILL, tmp_path / "1.png")
    result, _ = read(document(tmp_path / "1.hocr", hocr_page(ocr, confidence=confidence)))
    assert result.readings[0].text.splitlines() == MILL[:lines_read]


def test_work_resumes_and_a_changed_scan_is_read_anew(tmp_path, monkeypatch, no_tesseract):
    pages = []
    for name, lines in (("1", MILL), ("2", FERRY)):
        printed(lines, tmp_path / f"{name}.png")
        pages.append(document(tmp_path / f"{name}.hocr", hocr_page(lines)))
    first = next(read_again(pages, "en", Readers(), jobs=1))
    whole = read(*pages)
    assert whole[0] == first
    with monkeypatch.context() as patch:
        patch.delattr(ppocr, "read_line")
        assert read(*pages) == whole
    printed([*MILL[:2], "before the morning bell was rung at home."], tmp_path / "1.png")
    assert "morning" in read(*pages)[0].readings[0].text


def test_a_damaged_scan_or_another_page_s_is_named_and_left_out(tmp_path, no_tesseract):
    printed(MILL, tmp_path / "1.png")
    printed(FERRY, tmp_path / "2.png")
    (tmp_path / "3.png").write_bytes(b"\x89PNG cut short")
    *results, notices = read(*(document(tmp_path / f"{n}.hocr", hocr_page(MILL)) for n in "1234"))
    assert [len(result.readings) for result in results] == [1, 0, 0, 0]
    assert notices[-1].startswith("2 scans left out: ")
    assert notices[-1].endswith("2.png does not show the text of 2.hocr.")


def test_text_with_no_scans_is_passed_over_in_silence(tmp_path):
    result, notices = read(document(tmp_path / "1.txt", "\n".join(MILL)))
    assert (result.readings, notices) == ((), [])


def test_markdown_gets_its_lines_and_what_it_invented_or_skipped_is_known(tmp_path):
    printed(MILL + FERRY, tmp_path / "scans" / "1.png")
    invented = "Nobody in the village ever forgot that day."
    content = f"# {MILL[0]} {MILL[1]}\n\n{invented} {MILL[2]} {FERRY[0]} {FERRY[2]} {FERRY[2]}\n"
    page = document(tmp_path / "1.md", content)
    result, _ = read(page)
    assert [page.text[a:b] for a, b in result.readings[0].unseen] == [invented, FERRY[2]]
    assert [line.text for line in result.dropped] == [FERRY[1]]
    assert result.readings[0].text.splitlines() == MILL + FERRY
    assert shown(result.placed(page), "every sack") == MILL[1]


@pytest.mark.parametrize("scans", ["book.pdf", "book.tif", "images/"])
def test_a_whole_book_s_text_is_divided_among_its_scans(tmp_path, scans, monkeypatch):
    monkeypatch.setattr("proofer.scans.images._SHORTEST_PAGE", 50)
    if scans.endswith("/"):
        printed(MILL, tmp_path / scans / "9.png")
        printed(FERRY, tmp_path / scans / "10.png")
    else:
        more = {"save_all": True, "append_images": [printed(FERRY)], "resolution": 300}
        printed(MILL).save(tmp_path / scans, **more)
    book = document(tmp_path / "book.txt", " ".join(MILL + FERRY))
    result, _ = read(book)
    placed = result.placed(book)
    assert [placed.text[slice(*page[:2])].strip() for page in placed.pages] == [
        " ".join(MILL),
        " ".join(FERRY),
    ]
    assert (shown(placed, "evening"), shown(placed, "weather")) == (MILL[2], FERRY[1])
    assert result.readings[0].unseen == ()


def test_pictures_that_merely_lie_beside_a_text_add_nothing_to_it(tmp_path):
    for name in "ab":
        printed(FERRY, tmp_path / f"{name}.png")
    result, notices = read(document(tmp_path / "letter.txt", "\n".join(MILL * 6)))
    assert (result.readings, result.lines) == ((), ())
    assert notices[-1] == "letter.txt has none of the text of 2 scans, such as a.png."


def test_boxes_that_miss_their_lines_are_found_anew(tmp_path):
    printed(MILL, tmp_path / "1.png")
    page = document(tmp_path / "1.hocr", hocr_page(MILL).replace("0 0 700 212", "0 0 2100 636"))
    result, _ = read(page)
    assert shown(result.placed(page), "evening") == MILL[2]


def test_a_pdf_that_a_computer_set_is_not_read_again(tmp_path):
    import pypdfium2

    pdf = pypdfium2.PdfDocument.new()
    pdf.new_page(200, 200)
    pdf.save(tmp_path / "1.pdf")
    assert read(document(tmp_path / "1.txt", "\n".join(MILL)))[1] == []


def cyrillic_page(folder):
    printed(RUSSIAN, folder / "1.png", cyrillic_font())
    return document(folder / "1.txt", "\n".join(RUSSIAN))


@needs("rus")
def test_cyrillic_goes_to_tesseract(tmp_path):
    (reading,) = read(cyrillic_page(tmp_path), language="ru")[0].readings
    assert (reading.reader, reading.text.splitlines()) == ("Tesseract rus", RUSSIAN)


def test_a_script_that_no_reader_knows_says_what_to_install(tmp_path, no_tesseract):
    result, (notice,) = read(cyrillic_page(tmp_path), language="ru")
    assert (result.readings, "tesseract-ocr-rus" in notice) == ((), True)


@needs("deu", "frk")
def test_fraktur_goes_to_a_model_that_knows_it(shared):
    page = formats.read(shared / "scans/de-cis/goethe/0036.hocr")
    (reading,) = read(page, language="de")[0].readings
    assert reading.reader in ("Tesseract frk", "Tesseract Fraktur")
    assert "wunderliche Menſchen" in reading.text


def test_fraktur_with_no_model_for_it_says_what_to_install(shared, no_tesseract):
    page = formats.read(shared / "scans/de-cis/goethe/0036.hocr")
    assert "tesseract-ocr-frk" in read(page, language="de")[1][0]


def test_only_the_scan_can_tell_the_year_in_the_demo():
    pages = [formats.read(path) for path in sorted(demo.FOLDER.glob("*.hocr"))]
    *results, _ = read(*pages)

    def year(readings):
        analysis = Engine("en").analyse(pages, readings=readings)
        rows = [row for row in range(len(analysis)) if analysis.text(row) == "18365"]
        return [analysis.replacement(row) for row in rows if analysis.probability[row] > 0.5]

    assert year([[], [], []]) == []
    assert year([result.readings for result in results]) == ["1835"]
