import pytest
from PIL import Image, TiffImagePlugin

from proofer import ProoferError
from proofer.scans import pixels
from proofer.scans.pixels import Frame, as_png, count_frames, load


def marked(size=(80, 40)):
    """White, with a black corner at the top left."""
    image = Image.new("L", size, 255)
    image.paste(0, (0, 0, size[0] // 4, size[1] // 4))
    return image


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
def test_a_photograph_is_turned_upright(tmp_path, suffix):
    exif = Image.Exif()
    exif[274] = 6
    marked().rotate(90, expand=True).save(path := tmp_path / f"1{suffix}", exif=exif)
    page = load(Frame(path))
    assert (page.size, page.info["full_size"], page.getpixel((2, 2)) < 50) == ((80, 40),) * 2 + (
        True,
    )


def test_a_photograph_stays_as_its_ocr_saw_it(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    marked().save(path := tmp_path / "1.jpg", exif=exif)
    assert (load(Frame(path), (800, 400)).size, load(Frame(path), (400, 800)).size) == (
        (80, 40),
        (40, 80),
    )


def test_a_resolution_that_is_no_number_is_none(tmp_path):
    nothing = TiffImagePlugin.IFDRational(0, 0)
    marked().save(path := tmp_path / "1.tif", tiffinfo={282: nothing, 283: nothing, 296: 2})
    assert "dpi" not in (page := load(Frame(path))).info and as_png(page)


def test_smaller_copies_in_a_tiff_are_not_pages(tmp_path):
    others = [marked((40, 20)), marked((20, 10)), marked((90, 40))]
    marked().save(path := tmp_path / "1.tif", save_all=True, append_images=others)
    assert (count_frames(path), load(Frame(path, 1)).size) == (2, (90, 40))


@pytest.mark.parametrize(("name", "mode"), [("1.jpg", "RGB"), ("1.png", "1"), ("1.tif", "L")])
def test_a_large_scan_is_reduced_and_keeps_its_measures(tmp_path, monkeypatch, name, mode):
    monkeypatch.setattr(pixels, "WORKING_PIXELS", 100_000)
    marked((1200, 600)).convert(mode).save(path := tmp_path / name, dpi=(600, 600))
    page = load(Frame(path))
    assert page.width * page.height <= 100_000 and page.info["full_size"] == (1200, 600)
    assert page.width / page.info["dpi"][0] == pytest.approx(2, 0.01)


def test_200_megapixels_are_within_the_limit_and_700_are_refused_unread(tmp_path):
    (path := tmp_path / "1.pgm").write_bytes(b"P5 20000 10000 255\n")
    assert count_frames(path) == 1
    path.write_bytes(b"P5 70000 10000 255\n")
    with pytest.raises(ProoferError, match="over 600 megapixels"):
        load(Frame(path))
