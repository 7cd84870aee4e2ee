"""Loading one page of an image file or a PDF."""

import hashlib
import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, cast

from PIL import ExifTags, Image, ImageOps

from proofer import zips
from proofer.errors import ProoferError
from proofer.files import read_at_most
from proofer.formats.folders import is_pdf

MOST_PIXELS = 600_000_000  # a larger image is refused
WORKING_PIXELS = 80_000_000  # a larger one is reduced: this is a broadsheet at 400 dpi
_LONGEST_SIDE = 32_000  # that Tesseract takes
_LARGEST_MEMBER = 2**30  # bytes of an image in an archive, which is read whole
_FORMATS = ["PNG", "TIFF", "JPEG", "JPEG2000", "BMP", "GIF", "WEBP", "PPM"]
_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101

# Pillow's own limit is below what a library's scanner makes of a newspaper or a map.
Image.MAX_IMAGE_PIXELS = 2 * MOST_PIXELS


class Frame(NamedTuple):
    """An image file or PDF, and which of its pages is meant if it has several."""

    path: Path
    number: int = 0

    def __str__(self) -> str:
        return f"{self.path.name}, page {self.number + 1}" if self.number else self.path.name


def count_frames(path: Path) -> int:
    with _reporting(path):
        return len(_pages(path, version_of(path)))


def load(frame: Frame, shape: tuple[float, float] | None = None) -> Image.Image:
    """The page in black and white, grey or RGB, with no more than `WORKING_PIXELS`.

    A photograph is turned upright, unless that is against the `shape` which its OCR gives it.
    `info` has "full_size", in the file's own pixels, and "dpi" if the file gives a credible one.
    """
    with _reporting(frame.path):
        pages = _pages(frame.path, version_of(frame.path))
        number = pages[frame.number if len(pages) > 1 else 0]
        if is_pdf(frame.path):
            return _render(frame.path, number)
        with _opened(frame.path) as image:
            image.seek(number)
            return _decoded(image, shape)


@contextmanager
def opened(frame: Frame) -> Iterator[Image.Image]:
    """A page of an image file, not yet decoded."""
    with _reporting(frame.path), _opened(frame.path) as image:
        pages = _pages(frame.path, version_of(frame.path))
        image.seek(pages[frame.number if len(pages) > 1 else 0])
        yield image


def is_scanned(frame: Frame) -> bool:
    """False for a PDF's page that was set by a computer: no picture covers much of it."""
    if not is_pdf(frame.path):
        return True
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    from proofer.formats import pdf

    with _reporting(frame.path), pdf.opened(source_of(frame.path)) as pages:
        page = pages[frame.number if len(pages) > 1 else 0]
        covered = 0.0
        for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
            left, bottom, right, top = picture.get_bounds()
            covered += (right - left) * (top - bottom)
        return bool(covered > math.prod(page.get_size()) / 3)


def checksum(path: Path) -> str:
    with _reporting(path):
        return _checksum(path, version_of(path))


def as_png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3, dpi=image.info.get("dpi"))
    return buffer.getvalue()


def version_of(path: Path) -> tuple[int, int]:
    """Changes when the file does, or the archive that holds it."""
    status = next(place for place in (path, *path.parents) if place.exists()).stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=16)
def _checksum(path: Path, version: tuple[int, int]) -> str:
    with zips.open_file(path) as file:
        return hashlib.file_digest(cast(io.BufferedIOBase, file), "sha256").hexdigest()


@lru_cache(maxsize=16)
def _pages(path: Path, version: tuple[int, int]) -> list[int]:
    """Which of a file's images are pages. A TIFF may also hold smaller copies of them."""
    if is_pdf(path):
        from proofer.formats import pdf

        with pdf.opened(source_of(path)) as document:
            return list(range(len(document)))
    with _opened(path) as image:
        pages, before = [0], image.size
        for number in range(1, getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
            image.seek(number)
            is_halved = all(abs(a - 2 * b) <= 2 for a, b in zip(before, image.size, strict=True))
            if not (is_halved or image.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK):
                pages.append(number)
            before = image.size
        return pages


def source_of(path: Path) -> Path | bytes:
    return path if path.is_file() else read_at_most(path, _LARGEST_MEMBER)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    # Given a path, Pillow maps an uncompressed TIFF into memory, and garbles one that is turned.
    source = source_of(path)
    file = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
    with file, Image.open(file, formats=_FORMATS) as image:
        yield image


def _decoded(image: Image.Image, shape: tuple[float, float] | None) -> Image.Image:
    width, height = image.size
    if width * height > MOST_PIXELS:
        raise ValueError(f"it has over {MOST_PIXELS // 10**6} megapixels")
    dpi = [float(side) for side in image.info.get("dpi", ())]
    excess = max(math.sqrt(width * height / WORKING_PIXELS), max(image.size) / _LONGEST_SIDE)
    if (factor := math.ceil(excess)) > 1:
        image.draft(None, (width // factor, height // factor))  # a JPEG decodes straight to that
        factor = round(factor * image.width / width)
    image.load()  # which turns a TIFF upright by itself
    is_sideways = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    shrunk = max(width, height) / max(image.size) * factor
    if not (is_sideways and shape and (shape[0] > shape[1]) == (width > height)):
        ImageOps.exif_transpose(image, in_place=True)
    full_size = sorted((width, height), reverse=image.width > image.height)
    page = plain(image)
    if factor > 1:
        page = (page.convert("L") if page.mode == "1" else page).reduce(factor)
    page.info = {"full_size": tuple(full_size)}
    if dpi and all(100 <= side <= 10_000 for side in dpi):  # cameras say 72, whatever they saw
        page.info["dpi"] = tuple(side / shrunk for side in dpi)
    return page


def plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16 bits, which `convert` would clip to white
        return image.convert("I").point(lambda grey: grey / 257).convert("L")
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image.convert(image.mode if image.mode in ("1", "L") else "RGB")


def _render(path: Path, number: int) -> Image.Image:
    from proofer.formats import pdf

    with pdf.opened(source_of(path)) as pages:
        width, height = pages[number].get_size()
        scale = min(pdf.DPI / 72, math.sqrt(WORKING_PIXELS / max(1, width * height)))
        bitmap = pages[number].render(scale=scale)
        image: Image.Image = bitmap.to_pil().convert("RGB")
        bitmap.close()
    image.info = {"dpi": (72 * scale, 72 * scale), "full_size": image.size}
    return image


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise ProoferError(f"{path.name} cannot be read as an image ({error}).") from error
