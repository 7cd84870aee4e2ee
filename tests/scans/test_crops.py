from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from proofer import ProoferError, formats
from proofer.scans.braille import as_dots
from proofer.scans.crops import Scans, marked, window
from proofer.scans.images import Frame, find_image, has_coordinates

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"


def page(path, scale=1, mode="L"):
    """A white page with a black patch where the samples have `oldferry`."""
    image = Image.new("L", (600, 200), 255)
    ImageDraw.Draw(image).rectangle((90, 10, 269, 39), fill=0)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.resize((round(600 * scale), round(200 * scale)), 0).convert(mode).save(path)
    return path


def sample(folder, name="alto.xml"):
    folder.mkdir(parents=True, exist_ok=True)
    return formats.read(folder / name, (SAMPLES / name).read_bytes())


def greys(crop):
    return crop.image.convert("L").crop([round(edge) for edge in crop.word]).getextrema()


@pytest.mark.parametrize("name", ["alto.xml", "abbyy.xml", "words.hocr", "page.xml", "table.tsv"])
@pytest.mark.parametrize(("scale", "mode"), [(1, "1"), (0.5, "P"), (2, "RGBA")])
def test_the_word_is_found_in_a_scan_of_any_size(tmp_path, name, scale, mode):
    page((tmp_path / name).with_suffix(".PNG"), scale, mode)
    document, scans = sample(tmp_path, name), Scans()
    assert greys(scans.crop(document, 4, 12)) == (0, 0)
    assert greys(scans.crop(document, 0, 3)) == (255, 255)


@pytest.mark.parametrize(
    "place", ["ocr/harbour.tif", "ocr/Harbour.jpg", "images/harbour.png", "harbour.tif"]
)
def test_a_foreign_path_is_looked_for_near_the_file(tmp_path, place):
    document = sample(tmp_path / "ocr")
    assert find_image(document, 0) is None
    assert Frame(page(tmp_path / place)) == find_image(document, 0)


def test_the_images_folder_comes_first_and_tells_volumes_apart(tmp_path):
    document = sample(tmp_path / "ocr" / "vol2")
    for place in ("ocr/vol2", "masters/vol1", "masters/vol2"):
        last = page(tmp_path / place / "harbour.tif")
    assert find_image(document, 0, tmp_path / "masters").path == last


def test_each_page_gets_its_own_frame(tmp_path):
    frames = [Image.new("L", (9, 9), grey) for grey in (10, 20, 30)]
    frames[0].save(tmp_path / "all.tif", save_all=True, append_images=frames[1:])
    content = "".join(
        f"<div class='ocr_page' title='image \"all.tif\"; ppageno {number}'>"
        "<span class='ocr_line' title='bbox 0 0 9 9'>a</span></div>"
        for number in (1, 2)
    )
    document = formats.read(tmp_path / "part.hocr", content.encode())
    crops = [Scans().crop(document, line.start, line.end) for line in document.lines]
    assert [greys(crop)[0] for crop in crops] == [20, 30]


def test_lines_counted_from_the_bottom(tmp_path):
    page(tmp_path / "old.png")
    lines = (
        f"<span class='ocr_line' title='bbox 90 {y} 270 {y + 30}'>a</span>" for y in (160, 90, 9)
    )
    content = f"<div class='ocr_page'>{''.join(lines)}</div>"
    document = formats.read(tmp_path / "old.html", content.encode())
    assert greys(Scans().crop(document, 0, 1)) == (0, 0)


def test_a_broken_word_shows_both_lines(tmp_path):
    page(tmp_path / "harbour.png")
    document, scans = sample(tmp_path), Scans()
    first, both = scans.crop(document, 13, 18), scans.crop(document, 13, 22)
    assert both.word.left == first.word.left < first.image.width < both.word.right


def test_a_pdf_is_its_own_scan():
    crop = Scans().crop(formats.read(SAMPLES / "layer.pdf"), 4, 9)
    assert greys(crop) == (0, 255)


def test_a_line_file_is_shown_whole_if_it_has_an_image(tmp_path):
    document = formats.read(tmp_path / "0001.gt.txt", b"abcde\n")
    assert not has_coordinates(document)
    page(tmp_path / "0001.bin.png")
    assert has_coordinates(document)
    crop = Scans().crop(document, 1, 2)
    assert (crop.image.size, crop.word.left, crop.word.right) == ((600, 200), 120, 240)


def test_a_missing_or_damaged_image_is_a_notice(tmp_path):
    document = sample(tmp_path)
    with pytest.raises(ProoferError, match="No scan found"):
        Scans().crop(document, 0, 3)
    (tmp_path / "harbour.tif").write_text("not an image")
    with pytest.raises(ProoferError, match="cannot be read"):
        Scans().crop(document, 0, 3)


def test_a_small_panel_shows_the_whole_word_marked(tmp_path):
    page(tmp_path / "harbour.png")
    crop = Scans().crop(sample(tmp_path), 4, 12)
    view = window(crop, 100, 60)
    assert 0 < view.word.left < view.word.right < view.image.width <= 100
    red, _, blue = marked(view).getpixel((50, view.image.height - 1))
    assert red > 200 > blue
    rows, start, end = as_dots(crop, 80, 4)
    assert set(rows[1][start + 1 : end - 1]) == {"⣿"}
    assert set(rows[1][: start - 1] + rows[1][end + 1 :]) == {" "}
