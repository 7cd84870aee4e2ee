"""The PDF shows what the scan shows, and two readers find the corrected words on their print."""

import re
import shutil
import subprocess
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps
from pypdf import PdfReader, PdfWriter

from proofer import ProoferError, formats
from proofer.document import Edit
from proofer.editions.pdf.objects import add, pdf_object, stream

SIZE = 600, 300
WORDS = {"Tbe": (30, 30, 120, 60), "oldferry": (150, 30, 420, 60)}
HELVETICA = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
OLD_TEXT = b"BT /F 20 Tf 60 200 Td (Tbe ferry) Tj ET "
SCAN = b"q 400 0 0 300 0 0 cm /Scan Do Q "
STAMP = b"BT 0 Tr /F 10 Tf 60 40 Td (Library copy) Tj ET "


def scan(mode="L"):
    image = Image.new("L", SIZE, 255)
    ImageDraw.Draw(image).rectangle((30, 30, 419, 59), 0)
    return image.convert(mode)


def page_beside(image, name="p"):
    words = " ".join(
        f"<span class='ocrx_word' title='bbox {' '.join(map(str, box))}'>{text}</span>"
        for text, box in WORDS.items()
    )
    path = image.with_name(f"{name}.hocr")
    path.write_text(
        f"<div class='ocr_page' title='bbox 0 0 600 300'><p class='ocr_line'>{words}</p></div>"
    )
    return formats.read(path)


def rendered(data, size=None):
    page = pypdfium2.PdfDocument(data)[0]
    image = page.render(scale=size[0] / page.get_width() * 0.9999 if size else 1).to_pil()
    return image.convert("L")


def difference(one, other):
    assert one.size == other.size
    return sum(ImageChops.difference(one, other).histogram()[128:]) / one.width / one.height


def by_pdfium(data):
    return formats.read(Path("out.pdf"), data)


def by_poppler(data, *options):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    result = subprocess.run(["pdftotext", *options, "-", "-"], input=data, capture_output=True)
    assert result.stderr == b""
    return re.sub("[\u202a-\u202c]", "", result.stdout.decode())


@pytest.mark.parametrize("word", ["The", "Паромъ", "ſchoͤn", "λόγος", "渡し船", "𝔄𝔅", "שלום"])
def test_both_readers_find_the_corrected_words_in_any_script(tmp_path, edition, word):
    scan().save(tmp_path / "p.png", dpi=(144, 144))
    edits = [[Edit(0, 3, word), Edit(7, 7, " ")]]
    data, notices = edition("pdf", [page_beside(tmp_path / "p.png")], edits)
    assert (
        set(by_pdfium(data).text.split()) == set(by_poppler(data).split()) == {word, "old", "ferry"}
    )
    place = re.search(
        r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">ferry', by_poppler(data, "-bbox")
    )
    assert [2 * float(edge) for edge in place.groups()] == pytest.approx([270, 30, 420, 60], abs=2)
    assert notices == []


@pytest.mark.parametrize(
    ("name", "mode", "options", "as_it_is"),
    [
        ("p.jpg", "RGB", {}, True),
        ("p.jpg", "CMYK", {}, True),
        ("p.jp2", "L", {}, True),
        ("p.png", "1", {}, True),
        ("p.png", "P", {}, True),
        ("p.png", "RGB", {}, True),
        ("p.tif", "1", {"compression": "group4"}, True),
        ("p.tif", "1", {"compression": "group4", "tiffinfo": {262: 0}}, True),
        ("p.tif", "1", {"compression": "group4", "strip_size": 999}, False),
        ("p.tif", "RGB", {"compression": "tiff_lzw"}, False),
        ("p.png", "RGBA", {}, False),
    ],
)
def test_a_scan_looks_the_same_and_keeps_its_bytes(
    tmp_path, edition, name, mode, options, as_it_is
):
    scan(mode).save(tmp_path / name, **options)
    data, _ = edition("pdf", [page_beside(tmp_path / name)])
    assert difference(rendered(data, SIZE), scan()) < 0.005
    body = re.search(rb"/Image.*?stream\n(.*?)\nendstream", data, re.DOTALL)[1]
    assert (body in (tmp_path / name).read_bytes()) == as_it_is


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_photograph_is_turned_upright(tmp_path, edition, suffix, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    stored = scan().transpose(Image.Transpose.TRANSPOSE) if orientation > 4 else scan()
    stored.save(path := tmp_path / f"p.{suffix}", exif=exif)
    upright = ImageOps.exif_transpose(Image.open(BytesIO(path.read_bytes())))
    assert difference(rendered(edition("pdf", [page_beside(path)])[0], SIZE), upright) < 0.005


def pdf_with(path, contents, rotation=0, form=b""):
    writer = PdfWriter()
    picture = {"/Subtype": "/Image", "/Width": 2, "/Height": 1, "/BitsPerComponent": 8}
    resources = {"/Font": {"/F": HELVETICA}, "/ExtGState": {"/Clear": {"/ca": 0}}}
    inner = {"/Subtype": "/Form", "/BBox": [0, 0, 400, 300], "/Resources": resources}
    resources = resources | {
        "/XObject": {
            "/Scan": add(writer, stream(b"\xf0\xc0", {**picture, "/ColorSpace": "/DeviceGray"})),
            "/Form": add(writer, stream(form, inner)),
        }
    }
    shared = {"/Contents": add(writer, stream(contents)), "/Resources": add(writer, resources)}
    for _ in range(2):
        page = writer.add_blank_page(400, 300)
        page.update(pdf_object({**shared, "/CropBox": [20, 10, 380, 290], "/Rotate": rotation}))
    writer.add_outline_item(title="Second", page_number=1)
    writer.add_metadata({"/Title": "The Island"})
    writer.write(path)
    return path


@pytest.mark.parametrize(
    "contents",
    [
        SCAN + b"3 Tr " + OLD_TEXT + STAMP,
        SCAN + b"q /Clear gs " + OLD_TEXT + b"Q " + STAMP,
        OLD_TEXT + SCAN + STAMP,
        SCAN + b"/Form Do " + STAMP + b"q 2 0 0 2 0 0 cm",
    ],
    ids=["invisible", "transparent", "covered", "in a form"],
)
def test_a_pdfs_hidden_text_is_replaced_and_all_else_stays(tmp_path, edition, contents):
    document = formats.read(pdf_with(tmp_path / "in.pdf", contents, form=b"3 Tr " + OLD_TEXT))
    data, notices = edition("pdf", [document], [[Edit(1, 2, "h")]])
    expected = ["Library", "Library", "Tbe", "The", "copy", "copy", "ferry", "ferry"]
    assert sorted(by_pdfium(data).text.split()) == sorted(by_poppler(data).split()) == expected
    assert rendered(data).tobytes() == rendered(document.source).tobytes()
    reader = PdfReader(BytesIO(data), strict=True)
    assert (reader.metadata.title, reader.outline[0].title, notices) == ("The Island", "Second", [])


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_words_lie_on_a_turned_and_cropped_scan(tmp_path, edition, rotation):
    document = page_beside(pdf_with(tmp_path / "p.pdf", SCAN, rotation))
    again = by_pdfium(edition("pdf", [document])[0])
    width, height = again.pages[0].size
    assert (again.text, len(again.pages)) == ("Tbe oldferry\n", 2)
    left, top, right, bottom = again.words[1].box
    shares = [left / width, top / height, right / width, bottom / height]
    assert shares == pytest.approx([0.25, 0.1, 0.7, 0.2], abs=0.01)


def test_a_page_set_in_type_is_left_as_it_is(tmp_path, edition):
    document = formats.read(pdf_with(tmp_path / "in.pdf", SCAN + OLD_TEXT))
    data, notices = edition("pdf", [document], [[Edit(1, 2, "h")]])
    assert rendered(data).tobytes() == rendered(document.source).tobytes()
    assert by_pdfium(data).text == document.text
    assert "own type on 1 page" in notices[0]


def test_pages_with_no_scan_or_no_boxes_keep_their_text_and_are_named(tmp_path, edition):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"Page {name} of the\nbook\n")
    documents = [formats.read(tmp_path / f"{name}.txt") for name in "ab"]
    with pytest.raises(ProoferError, match="needs the scans"):
        edition("pdf", documents)
    scan().save(tmp_path / "a.png")
    data, notices = edition("pdf", documents)
    assert all(f"Page {name} of the\nbook" in by_pdfium(data).text for name in "ab")
    assert ("such as b.txt" in notices[0], "no coordinates" in notices[1]) == (True, True)


def test_a_line_that_was_typed_in_is_found(tmp_path, edition):
    scan().save(tmp_path / "p.png")
    data, _ = edition("pdf", [page_beside(tmp_path / "p.png")], [[Edit(12, 12, "\nhas gone")]])
    assert by_pdfium(data).text == "Tbe oldferry\nhas gone\n"
